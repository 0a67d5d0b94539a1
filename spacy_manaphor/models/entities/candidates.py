"""The entities that a node may be, each with what the memory says for or against it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from ...text.given_names import FEMALE, MALE
from ...text.names import Name
from ...text.traits import Sort
from .memory import NEVER, Entity, Given
from .nodes import EAR, VOICE, Place
from .reader import Reader, sex_of, shelf_of

N_FEATURES = 15
#: How a name fits an entity: it has no name, none alike, one in part, a key, the same.
CLASH, NO_NAME, UNNAMED, UNLIKE, ALIKE, BEARER, SAME = range(-1, 6)
_WORDS = (8, 16, 32, 64, 128, 256, 600, 2000)
_COUNTS = (1, 2, 3, 5, 10, 25)
_PARAGRAPHS = (1, 2, 3, 4, 6, 12, 40)
_SEXES = {None: 0, MALE: 1, FEMALE: 2}
# How many entities compete that have no mention among the node's pairs.
_FAR_PEOPLE, _FAR_SPEAKERS, _FAR_GROUPS = 8, 6, 3


class Candidates(NamedTuple):
    #: The first is None, for a new entity.
    entities: list[Entity | None]
    ids: list[list[int]]
    #: For each of the node's pairs its place in `entities`, or -1.
    of_pair: list[int]
    #: For a name, how well it fits each entity's names.
    fits: list[int]

    def has_key(self, at: int) -> bool:
        entity = self.entities[at]
        return entity is not None and bool(entity.keys)


def find_candidates(reader: Reader, n: int, paired: Sequence[int]) -> Candidates:
    """paired: The nodes that this one is paired with, itself first."""
    anaphor = _Anaphor(reader, n)
    near = [reader.entity(other) for other in paired[1:]]
    found = dict.fromkeys(filter(None, [*near, *anaphor.far()]))
    entities = sorted(filter(anaphor.admits, found), key=lambda entity: -entity.seen)
    place = {entity: at for at, entity in enumerate(entities, 1)}
    of_pair = [0, *(place.get(entity, -1) if entity else -1 for entity in near)]
    ids = [anaphor.describe(entity, at, at in of_pair) for entity, at in place.items()]
    return Candidates(
        [None, *entities],
        [anaphor.describe_new(), *ids],
        of_pair,
        [NO_NAME, *map(anaphor.name_fit, entities)],
    )


class _Anaphor:
    def __init__(self, reader: Reader, n: int) -> None:
        self.reader, self.memory, self.n = reader, reader.memory, n
        nodes, words = reader.nodes, reader.nodes.words
        self.sort, self.place, i = nodes.sort[n], int(nodes.place[n]), nodes.word[n]
        self.name, self.identity = nodes.name[n], reader.identities[n]
        self.now, self.paragraph = reader.clock + i, reader.page + nodes.paragraph[n]
        self.sex = sex_of(self.sort)
        self.speaker = reader.party(n, VOICE).entity if self.sort != VOICE else None
        self.hearer = reader.party(n, EAR).entity if self.sort < VOICE else None
        is_noun = Sort.ONES < self.sort < VOICE and not self.name
        self.lemma = words.lemma[i] if is_noun else ""
        self.owner = reader.owner(n) if is_noun else None
        self.article = self._article(i) if is_noun else 0
        row = nodes.first_row[n]
        is_argument = self.sort < VOICE and nodes.table.role[row] in (1, 2, 3)
        self.governor = (
            reader.clock + nodes.table.governor[row] if is_argument else None
        )
        self.is_reflexive = words.lower[i].endswith(("self", "selves"))
        self.around = self._around() if self.sort >= VOICE else {}
        turns = list(self.memory.turns)[::-1]
        if self.sort == EAR and turns:
            del turns[0]
        self.turns = turns[:4]
        self.pause = min(self.paragraph - turns[0][0], 3) if turns else 4

    def _article(self, i: int) -> int:
        words = self.reader.nodes.words
        below = [words.lower[c] for c in words.children[i] if words.dep[c] == "det"]
        if self.owner or not below:
            return int(self.owner is not None)
        return 2 if below[0] in ("the", "this", "that", "these", "those") else 3

    def _around(self) -> dict[Entity, int]:
        """For each entity, bits for where it is named in and next to the quotation."""
        reader, nodes, n = self.reader, self.reader.nodes, self.n
        bits: dict[Entity, int] = defaultdict(int)
        for other in range(nodes.n_mentions):
            step, place = (
                nodes.paragraph[other] - nodes.paragraph[n],
                nodes.place[other],
            )
            is_called = nodes.name[other] or place in (Place.TAG, Place.VOCATIVE)
            if abs(step) > 2 or not is_called or not (entity := reader.entity(other)):
                continue
            if place == Place.TAG:
                bits[entity] |= {0: 1, 1: 2, 2: 4}.get(step, 0)
            elif place == Place.VOCATIVE:
                bits[entity] |= {0: 8, 1: 16, -1: 32, 2: 64}.get(step, 0)
            elif step == 0 and place != Place.NARRATION:
                bits[entity] |= 128
        return bits

    def far(self) -> Iterable[Entity | None]:
        memory, sort = self.memory, self.sort
        if sort in (Sort.SPEAKER, Sort.HEARER) or self.place == Place.VOCATIVE:
            yield from (self.speaker, self.hearer)
        if sort in (Sort.SPEAKER, Sort.HEARER):
            return
        if self.name and self.identity:
            yield from memory.called(self.name)
            yield from map(memory.by_key.get, sorted(self.identity.bearers))
        yield from memory.called(self.lemma)
        if sort >= VOICE:
            yield memory.narrator
            yield from islice(memory.recent("speakers"), _FAR_SPEAKERS)
            yield from (turn[2] for turn in self.turns[:2])
        if (shelf := shelf_of(sort)) == "people":
            known = (e for e in memory.recent(shelf) if e.count > 1 or e.names)
            fitting = (
                e for e in known if not self.sex or e.likely_sex in (None, self.sex)
            )
            yield from islice(fitting, _FAR_PEOPLE)
        elif shelf == "groups":
            yield from islice(memory.recent(shelf), _FAR_GROUPS)

    def admits(self, entity: Entity) -> bool:
        if entity is self.owner or (self.sort == EAR and entity is self.speaker):
            return False
        if self.sex and entity.sex and self.sex != entity.sex:
            return False
        given = self.reader.key(self.n)
        if isinstance(given, Given) and entity.has_given(given.source):
            return False
        return self.name is None or self.name_fit(entity) != CLASH

    def name_fit(self, entity: Entity) -> int:
        if self.name is None or self.identity is None:
            return NO_NAME
        roster, key = self.memory.roster, self.identity.key or self.name
        if entity.is_narrator and self.identity.key and roster.is_narrated(key):
            return CLASH
        if self.name in entity.names:
            return SAME
        if not self.identity.bearers.isdisjoint(entity.keys):
            return BEARER
        others = [k for k in entity.keys if isinstance(k, Name)] or list(entity.names)
        if not others:
            return UNNAMED
        titled = [name for name in entity.names if name.title and self.name.title]
        if not all(roster.may_be_one(key, other) for other in (*others, *titled)):
            return CLASH
        return (
            ALIKE
            if any(set(key.parts) & set(other.parts) for other in others)
            else UNLIKE
        )

    def describe_new(self) -> list[int]:
        is_shared = bool(self.identity and self.identity.bearers)
        own = [self.place, self.article, is_shared, self.pause]
        own += [0] * (N_FEATURES - len(own))
        return [-1 - (value * 32 + self.sort) for value in own]

    def describe(self, entity: Entity, recency: int, is_near: bool) -> list[int]:
        now, paragraph = self.now, self.paragraph
        party = (entity is self.speaker) + 2 * (entity is self.hearer)
        history = 0
        for _, speaker, hearer, _ in self.turns[:2]:
            history = history * 3 + (entity is speaker or 2 * (entity is hearer))
        spoke = bisect_right(_PARAGRAPHS, paragraph - entity.spoke)
        heard = bisect_right(_PARAGRAPHS, paragraph - entity.heard)
        owner = entity.nouns.get(self.lemma)
        same_noun = 0
        if owner is not None:
            same_noun = (
                1
                + (owner >= 0)
                + (owner == (self.owner.serial if self.owner else -1)) * 2
            )
        seen = bisect_right(_WORDS, now - entity.seen)
        is_named, quoted = bool(entity.names), self.place >= Place.QUOTED
        fit = self.name_fit(entity)
        # A shared name may pass to another bearer when this one is long gone.
        if fit == SAME and seen == len(_WORDS):
            fit = BEARER
        bits = self.around.get(entity, 0)
        values = [
            _SEXES[entity.likely_sex] * 2 + (entity.sexes.total() > 2),
            (entity.sort + 1) * 2 + entity.is_narrator,
            seen * 2 + is_near,
            min(recency, 8) * 2 + is_near,
            bisect_right(_COUNTS, entity.count) * 2 + is_named,
            (party * 5 + self.place) * 2 + entity.is_narrator,
            (spoke * 8 + heard) * 2 + quoted,
            (history * 5 + self.pause) * 5 + self.place,
            fit * 9 + (seen if self.name else 0),
            (same_noun * 4 + self.article) * 3 + seen // 3,
            bisect_right(_WORDS, now - entity.seen_in_narration) * 2 + quoted,
            bisect_right(_WORDS, now - entity.subject) * 4 + min(entity.turns, 3),
            (entity.governor == self.governor) * 2 + self.is_reflexive,
            bits & 0b1000111
            if self.sort >= VOICE
            else entity.seen_in_narration == NEVER,
            bits & 0b10111000,
        ]
        return [value * 32 + self.sort for value in values]
