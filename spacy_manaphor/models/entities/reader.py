"""Read a window's nodes in order, and give each one an entity."""

from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from ...text.given_names import FEMALE, MALE
from ...text.names import Name
from ...text.phrases import mention_extent
from ...text.quotes import straighten
from ...text.traits import FEMALE as FEMALE_SORTS
from ...text.traits import MALE as MALE_SORTS
from ...text.traits import NAMES, Sort, name_end
from .inputs import PERSONS
from .memory import IGNORED, Entity, Given, Memory
from .nodes import EAR, VOICE, Nodes, Place

_PLURALS = {Sort.THEY, Sort.WE, Sort.BOTH, Sort.PEOPLE, Sort.PLURAL_NAME}
_MAX_LINKED = 600
_INTRODUCTIONS = (["my", "name", "is"], ["my", "name", "'s"], ["call", "me"])


class Link(NamedTuple):
    #: None for a word that refers to nothing, or a quotation that is no speech.
    entity: Entity | None
    score: float


def sex_of(sort: int) -> str | None:
    return MALE if sort in MALE_SORTS else FEMALE if sort in FEMALE_SORTS else None


def shelf_of(sort: int) -> str:
    if sort in _PLURALS:
        return "groups"
    is_person = sort in PERSONS or sort in (Sort.SPEAKER, Sort.HEARER, VOICE, EAR)
    return "people" if is_person and sort != Sort.OTHER else "things"


class Reader:
    """The memory as it stands at each node of one window."""

    def __init__(
        self, memory: Memory, nodes: Nodes, offset: int, given: Mapping[int, Given]
    ) -> None:
        """offset: Of the Doc in the whole text. given: The user's keys for words."""
        self.memory, self.nodes = memory, nodes
        self._given = {
            n: key
            for n, i in enumerate(nodes.window.mentions)
            if (key := given.get(i) or self._in_cast(n))
        }
        words, own = nodes.words, nodes.window.own
        self.clock = memory.words_read - own.start
        self.page = memory.paragraphs_read - words.paragraph[max(0, own.start - 1)]
        memory.words_read += len(own)
        memory.paragraphs_read = self.page + words.paragraph[own.stop - 1]
        self._keys = [
            (offset + words.start[i], max(sort, VOICE - 1))
            for i, sort in zip(nodes.word, nodes.sort, strict=True)
        ]
        self._links = [memory.linked.get(key) for key in self._keys]
        self.identities = [name and memory.roster.identify(name) for name in nodes.name]
        # A chain is its name's entity from the start, even if a pronoun comes first.
        for n, key in self._given.items():
            identity = self.identities[n]
            if key.source == "chain" and key not in memory.by_key and identity:
                named = identity.key and memory.keyed(identity.key)
                if named and not named.has_given("chain"):
                    memory.add_key(named, key)
        self.node_at = {i: n for n, i in enumerate(nodes.window.mentions)}

    def read(self, decide: Callable[[int, Link | None], Link]) -> dict[int, Link]:
        """decide: From a node, and the link that the rules settle if any, its link."""
        nodes, linked, found = self.nodes, self.memory.linked, {}
        for n in nodes.order:
            if nodes.is_own[n]:
                found[n] = self._links[n] = link = decide(n, self._settled(n))
                linked[self._keys[n]] = link
                if link.entity is not None:
                    self._note(n, link.entity)
        while len(linked) > _MAX_LINKED:
            linked.popitem(last=False)
        return found

    def entity(self, n: int) -> Entity | None:
        """The node's entity if it has one yet, or if its name or form foretells it."""
        if (link := self._links[n]) is not None:
            return link[0] and link[0].current()
        if self.nodes.sort[n] == Sort.SPEAKER and self.nodes.quote[n] < 0:
            return self._outer(n, VOICE, make=False)
        return self.memory.by_key.get(self.key(n))

    def key(self, n: int) -> Hashable:
        identity = self.identities[n]
        return self._given.get(n) or (identity.key if identity else None)

    def _in_cast(self, n: int) -> Given | None:
        nodes, cast = self.nodes, self.memory.cast
        if not cast or nodes.sort[n] <= Sort.ONES:
            return None
        words, i, name = nodes.words, nodes.word[n], nodes.name[n]
        extent = (
            (nodes.name_start[n], name_end(words, i))
            if name
            else mention_extent(words, i)
        )
        spelled = straighten(words.quoted(*extent)).lower()
        return cast.get(spelled) or (name and cast.get(name))

    def party(self, n: int, role: int, make: bool = False) -> Link:
        """Who says (VOICE) or hears (EAR) the node's words."""
        if (quote := self.nodes.quote[n]) >= 0:
            voice = self.nodes.voice_of(quote)
            spoken, own = self._links[voice], self._links[voice + role - VOICE]
            if spoken is None or spoken[0] is not None:
                return (
                    Link(own[0].current(), own[1]) if own and own[0] else Link(None, 0)
                )
        return Link(self._outer(n, role, make), 1.0)

    def owner(self, n: int) -> Entity | None:
        words, i = self.nodes.words, self.nodes.word[n]
        owners = (c for c in words.children[i] if words.dep[c] == "poss")
        node = self.node_at.get(next(owners, -1))
        return None if node is None else self.entity(node)

    def _outer(self, n: int, role: int, make: bool) -> Entity | None:
        """A turn's speaker or hearer, or else the narrator."""
        words, memory, i = self.nodes.words, self.memory, self.nodes.word[n]
        if words.speaker[i] is not None:
            label = words.speaker[i] if role == VOICE else words.hearer[i]
            return None if label is None else memory.speaker(label)
        if role == VOICE and make and memory.narrator is None:
            memory.narrator = memory.new()
            memory.narrator.is_narrator = True
        return memory.narrator if role == VOICE else None

    def _settled(self, n: int) -> Link | None:
        nodes, memory = self.nodes, self.memory
        sort, key = nodes.sort[n], self.key(n)
        if key in memory.by_key:
            return Link(memory.by_key[key], 1.0)
        if key == IGNORED:
            return Link(None, 1.0)
        if sort == Sort.SPEAKER and nodes.place[n] != Place.NESTED:
            link = self.party(n, VOICE, make=True)
            return link if link.entity else None
        continues = sort >= VOICE and nodes.window.quotes[nodes.quote[n]].continues
        if continues and n - 2 >= nodes.n_mentions and (before := self._links[n - 2]):
            return Link(before[0] and before[0].current(), before[1])
        if sort == EAR and (voice := self._links[n - 1]) and voice[0] is None:
            return Link(None, 1.0)
        return None

    def _note(self, n: int, entity: Entity) -> None:
        nodes, memory = self.nodes, self.memory
        sort, i = nodes.sort[n], nodes.word[n]
        entity.seen = max(entity.seen, self.clock + i)
        if sort in (VOICE, EAR):
            self._note_turn(n, entity)
            return
        entity.count += 1
        if sex := sex_of(sort):
            entity.sexes[sex] += 1
        if _worth(sort) > _worth(entity.sort):
            entity.sort = sort
        memory.touch(entity, shelf_of(sort))
        row = nodes.first_row[n]
        if nodes.quote[n] < 0:
            entity.seen_in_narration = self.clock + i
        if nodes.table.role[row] == 1:
            entity.subject = self.clock + i
        if nodes.table.role[row] in (1, 2, 3):
            entity.governor = self.clock + int(nodes.table.governor[row])
        if (key := self.key(n)) is not None:
            memory.add_key(entity, key)
        if name := nodes.name[n]:
            self._note_name(n, name, entity)
        elif sort > Sort.ONES:
            owner = self.owner(n)
            memory.add_noun(entity, nodes.words.lemma[i], owner.serial if owner else -1)
            if entity.description is None and nodes.place[n] != Place.VOCATIVE:
                entity.description = nodes.words.quoted(*mention_extent(nodes.words, i))

    def _note_name(self, n: int, name: Name, entity: Entity) -> None:
        nodes, memory = self.nodes, self.memory
        words, first = nodes.words, nodes.name_start[n]
        entity.names[name] += 1
        entity.spellings[words.quoted(first, name_end(words, nodes.word[n]))] += 1
        entity.sex = entity.sex or sex_of(nodes.sort[n])
        memory.index(entity, name)
        identity = self.identities[n]
        if identity and identity.key:
            other = memory.by_key.get(identity.key)
            if other is None:
                memory.add_key(entity, identity.key)
            elif (
                other is not entity and n in self._given and _may_absorb(entity, other)
            ):
                # The user's chain is incomplete, and the name joins it to the rest.
                memory.merge(entity, other)
        if name.title:
            memory.add_noun(entity, name.title, -1)
        if nodes.place[n] == Place.VOCATIVE and memory.turns:
            memory.turns[-1][3] = entity
        if any(
            words.lower[max(0, first - len(s)) : first] == s for s in _INTRODUCTIONS
        ):
            speaker = self.party(n, VOICE).entity
            if speaker and speaker is not entity and not speaker.names:
                memory.merge(speaker, entity)

    def _note_turn(self, n: int, entity: Entity) -> None:
        memory = self.memory
        paragraph = self.page + self.nodes.paragraph[n]
        if self.nodes.sort[n] == EAR:
            entity.heard = paragraph
            if memory.turns:
                memory.turns[-1][2] = entity
            return
        entity.spoke = paragraph
        memory.touch(entity, "people")
        memory.touch(entity, "speakers")
        last = memory.turns[-1] if memory.turns else None
        if last and last[1] is entity and paragraph - last[0] <= 1:
            last[0] = paragraph
            return
        entity.turns += 1
        memory.turns.append([paragraph, entity, None, None])
        if entity.is_narrator and last and last[3] and paragraph - last[0] <= 1:
            self._name_narrator(entity, last[3].current())

    def _name_narrator(self, narrator: Entity, called: Entity) -> None:
        """The narrator answers to a name that the narration itself never uses."""
        roster, votes = self.memory.roster, self.memory.narrator_votes
        keys = [key for key in called.keys if isinstance(key, Name)]
        if called is narrator or len(keys) < len(called.keys) or called.turns > 2:
            return
        own = [key for key in narrator.keys if isinstance(key, Name)]
        fits = all(roster.may_be_one(a, b) for a in keys for b in own)
        if keys and fits and not any(map(roster.is_narrated, keys)):
            votes[called] += 1
            if votes[called] > len(own):
                self.memory.merge(narrator, called)


def _may_absorb(entity: Entity, other: Entity) -> bool:
    sources = (key.source for key in entity.keys if isinstance(key, Given))
    is_named = any(isinstance(key, Name) for key in entity.keys)
    return not (is_named or other.is_narrator or any(map(other.has_given, sources)))


def _worth(sort: int) -> int:
    return -1 if sort < 0 else 2 if sort in NAMES else int(sort > Sort.ONES)
