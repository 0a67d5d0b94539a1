"""What the memory says for or against each entity that a node may be."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import islice

from ...text.given_names import FEMALE, MALE
from ...text.kinship import KIN
from ...text.names import Name
from ...text.traits import Sort
from .memory import NEVER, Entity
from .nodes import EAR, VOICE, Place, sex_of, shelf_of
from .reader import Reader
from .relatives import implied, is_other_relative

N_FEATURES = 22
#: How a name fits an entity: it has no name, none alike, one in part, a key, the same.
CLASH, NO_NAME, UNNAMED, UNLIKE, ALIKE, BEARER, SAME = range(-1, 6)
WORDS = (8, 16, 32, 64, 128, 256, 600, 2000)
COUNTS = (1, 2, 3, 5, 10, 25)
PARAGRAPHS = (1, 2, 3, 4, 6, 12, 40)
_SEXES = {None: 0, MALE: 1, FEMALE: 2}
_KIN = {noun: n for n, noun in enumerate(sorted(set(KIN.values())), 1)}
# Nobody says these of a "Miss".
_WEDDED = ("mother", "grandmother", "widow", "ladyship")
# How many entities compete that have no mention among the node's pairs.
_FAR_PEOPLE, _FAR_GROUPS, _FAR_TOPICS = 8, 3, 3


class Clues:
    """Those that a mention and a quotation's speaker or hearer have in common."""

    def __init__(self, reader: Reader, n: int) -> None:
        self.reader, self.memory, self.n = reader, reader.memory, n
        nodes = reader.nodes
        self.sort, self.place = int(nodes.sort[n]), int(nodes.place[n])
        self.now = reader.clock + nodes.word[n]
        self.paragraph = reader.page + nodes.paragraph[n]
        turns = list(self.memory.turns)[::-1]
        #: The latest first, without the one whose hearer is sought.
        self.turns = turns[self.sort == EAR :]
        #: Those whom the words themselves point to.
        self.implied: list[Entity] = []
        last = self.turns[0].paragraph if self.turns else None
        self.pause = 4 if last is None else min(self.paragraph - last, 3)

    def far(self) -> Iterable[Entity | None]:
        """The entities that compete even with no mention among the node's pairs."""
        raise NotImplementedError

    def admits(self, entity: Entity) -> bool:
        raise NotImplementedError

    def name_fit(self, entity: Entity) -> int:
        return NO_NAME

    def of_new(self) -> list[int]:
        """At most `N_FEATURES` values for a new entity."""
        raise NotImplementedError

    def of(self, entity: Entity, recency: int, is_near: bool) -> list[int]:
        """`N_FEATURES` values for a known one. Subclasses add theirs to these."""
        return [
            _SEXES[entity.likely_sex] * 2 + (entity.men + entity.women > 2),
            (entity.sort + 1) * 2 + entity.is_narrator,
            bisect_right(WORDS, self.now - entity.seen) * 2 + is_near,
            min(recency, 8) * 2 + is_near,
            bisect_right(COUNTS, entity.count) * 2 + bool(entity.names),
        ]

    def since(self, paragraph: int) -> int:
        return bisect_right(PARAGRAPHS, self.paragraph - paragraph)

    def history(self, entity: Entity, length: int) -> int:
        """Whether it spoke or heard each of the latest turns."""
        value = 0
        for turn in self.turns[:length]:
            value = value * 3 + (entity is turn.speaker or 2 * (entity is turn.hearer))
        return value

    def recent_people(self, sex: str | None = None) -> Iterable[Entity]:
        known = (e for e in self.memory.recent("people") if e.count > 1 or e.names)
        fitting = (e for e in known if not sex or e.likely_sex in (None, sex))
        return islice(fitting, _FAR_PEOPLE)


class MentionClues(Clues):
    def __init__(self, reader: Reader, n: int) -> None:
        super().__init__(reader, n)
        nodes, words, i = reader.nodes, reader.nodes.words, reader.nodes.word[n]
        self.name, self.identity = nodes.name[n], reader.identities[n]
        self.sex, self.given = sex_of(self.sort), reader.given.get(n)
        self.speaker = reader.party(n, VOICE).entity
        self.hearer = reader.party(n, EAR).entity
        self.noun, self.is_quoted = nodes.noun[n], self.place >= Place.QUOTED
        self.owner = reader.owner(n) if self.noun else None
        self.implied = list(implied(self.memory, self.noun, self.owner))
        self.article = self._article(i) if self.noun else 0
        is_argument = nodes.role[n] in (1, 2, 3)
        self.governor = reader.clock + nodes.governor[n] if is_argument else None
        self.is_reflexive = words.lower[i].endswith(("self", "selves"))
        self.kin = _KIN.get(self.noun, 0)
        self._fits: dict[Entity, int] = {}

    def _article(self, i: int) -> int:
        words = self.reader.nodes.words
        below = [words.lower[c] for c in words.children[i] if words.dep[c] == "det"]
        if self.owner or not below:
            return int(self.owner is not None)
        return 2 if below[0] in ("the", "this", "that", "these", "those") else 3

    def far(self) -> Iterable[Entity | None]:
        memory, sort = self.memory, self.sort
        if sort in (Sort.SPEAKER, Sort.HEARER) or self.place == Place.VOCATIVE:
            yield from (self.speaker, self.hearer)
        if sort in (Sort.SPEAKER, Sort.HEARER):
            return
        if self.name and self.identity:
            yield from memory.called(self.name)
            yield from map(memory.by_key.get, sorted(self.identity.bearers))
        yield from memory.called(self.noun)
        yield from self.implied
        if self.owner:
            yield from memory.called((self.noun, self.owner.serial))
        if (shelf := shelf_of(sort)) == "people":
            yield from self.recent_people(self.sex)
        elif shelf == "groups":
            yield from islice(memory.recent(shelf), _FAR_GROUPS)
        elif sort == Sort.IT:
            topics = (entity for entity in memory.recent(shelf) if entity.count > 1)
            yield from islice(topics, _FAR_TOPICS)

    def admits(self, entity: Entity) -> bool:
        if entity is self.owner or not entity.may_be(self.sex):
            return False
        if self.noun in _WEDDED and entity.style == 3:
            return False
        noun = self.name.title if self.name else self.noun
        if not self.given and is_other_relative(entity, noun):
            return False
        if self.given and entity.has_given(self.given.source):
            return False
        return self.name is None or self.name_fit(entity) != CLASH

    def name_fit(self, entity: Entity) -> int:
        if self.name is None:
            return NO_NAME
        if entity not in self._fits:
            self._fits[entity] = self._name_fit(self.name, entity)
        return self._fits[entity]

    def _name_fit(self, name: Name, entity: Entity) -> int:
        roster = self.memory.roster
        key, bearers = roster.identify(name)
        if entity.is_narrator and key and roster.is_narrated(key):
            return CLASH
        if name in entity.names:
            return SAME
        if not bearers.isdisjoint(entity.keys):
            return CLASH if key else BEARER
        own = key or name
        others = [k for k in entity.keys if isinstance(k, Name)] or list(entity.names)
        if not others:
            return UNNAMED
        titled = [other for other in entity.names if other.title and name.title]
        if not all(roster.may_be_one(own, other) for other in (*others, *titled)):
            return CLASH
        return ALIKE if any(set(own.parts) & set(o.parts) for o in others) else UNLIKE

    def of_new(self) -> list[int]:
        is_shared = bool(self.identity and self.identity.bearers)
        is_known = self.owner and self.memory.called((self.noun, self.owner.serial))
        return [
            self.place,
            self.article,
            is_shared,
            self.pause,
            self.kin * 2 + bool(is_known),
        ]

    def of(self, entity: Entity, recency: int, is_near: bool) -> list[int]:
        now, place = self.now, self.place
        party = (entity is self.speaker) + 2 * (entity is self.hearer)
        quoted = self.is_quoted
        seen = bisect_right(WORDS, now - entity.seen)
        fit = self.name_fit(entity)
        # A shared name may pass to another bearer when this one is long gone.
        if fit == SAME and seen == len(WORDS):
            fit = BEARER
        same_noun = 0
        if owners := entity.nouns.get(self.noun):
            has_owner = self.owner is not None and self.owner.serial in owners
            same_noun = 4 if has_owner else 1 + (-1 not in owners) + bool(self.owner)
        return [
            *super().of(entity, recency, is_near),
            (party * 5 + place) * 2 + entity.is_narrator,
            self.since(entity.spoke) * 5 + place,
            self.since(entity.heard) * 5 + place,
            self.history(entity, 2) * 3 + min(place, 2) if self.pause < 3 else -1,
            fit * 9 + (seen if self.name else 0),
            (same_noun * 4 + self.article) * 3 + seen // 3,
            bisect_right(WORDS, now - entity.seen_in_narration) * 2 + quoted,
            bisect_right(WORDS, now - entity.subject) * 2 + (entity.turns > 0),
            (entity.governor == self.governor) * 2 + self.is_reflexive,
            (entity.narrated == NEVER) * 2 + quoted,
            self.since(entity.discussed) * 2 + quoted,
            self.since(max(entity.tagged, entity.called)) * 3 + min(place, 2),
            bisect_right(WORDS, now - entity.acted) * 2 + quoted,
            (fit + 1) * 4 + party,
            *self._kinship(entity),
        ]

    def _kinship(self, entity: Entity) -> tuple[int, int, int]:
        """A "mother" is a "Mrs." of her child's surname, and not their "sister"."""
        if not self.kin:
            return 0, 0, 0
        owner, others, is_mutual, is_family = self.owner, 0, False, False
        for noun in entity.nouns.keys() & _KIN.keys() - {self.noun}:
            others = max(others, 1 + bool(owner and owner.serial in entity.nouns[noun]))
        if owner:
            relatives = (owner.nouns[noun] for noun in owner.nouns.keys() & _KIN.keys())
            is_mutual = any(entity.serial in serials for serials in relatives)
            is_family = not owner.surnames.isdisjoint(entity.surnames)
        return (
            1 + self.kin * 4 + entity.style,
            1 + others * 2 + is_mutual,
            1 + is_family * 2 + bool(owner and owner.surnames and entity.surnames),
        )
