"""Read a window's nodes in order, and settle those that need no choice."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from ...text.kinship import KIN
from ...text.phrases import mention_extent
from ...text.quotes import straighten
from ...text.traits import Sort, name_end
from .frames import Frame
from .memory import IGNORED, Entity, Given, Memory
from .nodes import EAR, VOICE, Nodes, Place
from .noting import note

_MAX_LINKED = 600
_WEATHER = frozenset({"rain", "snow", "drizzle", "sleet", "thunder"})


class Link(NamedTuple):
    #: None for a word that refers to nothing, or a quotation that is no speech.
    entity: Entity | None
    score: float


class Reader:
    """The memory as it stands at each node of one window."""

    def __init__(
        self,
        memory: Memory,
        nodes: Nodes,
        offset: int,
        given: Mapping[int, Given],
        frames: Sequence[Frame],
    ) -> None:
        """offset: Of the Doc in the whole text. given: The user's keys for words."""
        self.memory, self.nodes = memory, nodes
        self.given = {
            n: key
            for n, i in enumerate(nodes.window.mentions)
            if (key := given.get(i) or self._in_cast(n))
        }
        words, own, stretch = nodes.words, nodes.window.own, nodes.window.stretch
        self._frames = sorted(
            (
                f
                for f in frames
                if f.words.start < stretch.stop and stretch.start < f.words.stop
            ),
            key=lambda frame: len(frame.words),
        )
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
        self.node_at = {i: n for n, i in enumerate(nodes.window.mentions)}
        for n, key in self.given.items():
            self._anticipate(n, key)

    def _anticipate(self, n: int, key: Given) -> None:
        """A chain is its name's entity at once, even if a pronoun comes first."""
        memory, identity = self.memory, self.identities[n]
        name = identity and identity.key
        if key.source == "chain" and key not in memory.by_key and name:
            if not (named := memory.keyed(name)).has_given("chain"):
                memory.add_key(named, key)
        elif key.source == "record" and name and name not in memory.by_key:
            memory.add_key(memory.by_key[key], name)
        elif key.source == "record" and self._is_narrators(n) and not memory.narrator:
            memory.set_narrator(memory.by_key[key])

    def read(self, decide: Callable[[int, Link | None], Link]) -> dict[int, Link]:
        """decide: From a node, and the link that the rules settle if any, its link."""
        nodes, linked, found = self.nodes, self.memory.linked, {}
        for n in nodes.order:
            if nodes.is_own[n]:
                found[n] = self._links[n] = link = decide(n, self._settled(n))
                linked[self._keys[n]] = link
                if link.entity is not None:
                    note(self, n, link.entity, link.score)
        while len(linked) > _MAX_LINKED:
            linked.popitem(last=False)
        return found

    def entity(self, n: int) -> Entity | None:
        """The node's entity if it has one yet, or if its name or form foretells it."""
        if (link := self._links[n]) is not None:
            return link[0] and link[0].current()
        if self.nodes.sort[n] == Sort.SPEAKER and self.nodes.quote[n] < 0:
            return self.party(n, VOICE).entity
        return self.memory.by_key.get(self.key(n))

    def key(self, n: int) -> Hashable:
        identity = self.identities[n]
        return self.given.get(n) or (identity.key if identity else None)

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
        if framed := self._framed(n, role, is_speech=True):
            return Link(framed, 1.0)
        if (quote := self.nodes.quote[n]) >= 0:
            voice = self.nodes.voice_of(quote)
            spoken, own = self._links[voice], self._links[voice + role - VOICE]
            if spoken is None or spoken[0] is not None:
                return (
                    Link(own[0].current(), own[1]) if own and own[0] else Link(None, 0)
                )
        return Link(self._outer(n, role, make), 1.0)

    def owner(self, n: int) -> Entity | None:
        """The possessor. A bare "Mamma" in a quotation is its speaker's."""
        nodes, words, i = self.nodes, self.nodes.words, self.nodes.word[n]
        before = {words.dep[child]: child for child in words.children[i]}
        if (node := self.node_at.get(before.get("poss", -1))) is not None:
            return self.entity(node)
        is_bare = nodes.noun[n] in KIN and not before.keys() & {"det", "poss", "prep"}
        return self.party(n, VOICE).entity if is_bare and nodes.quote[n] >= 0 else None

    def _framed(self, n: int, role: int, is_speech: bool) -> Entity | None:
        middle = (self.nodes.word[n] + self.nodes.last[n]) // 2
        for frame in self._frames:
            entity = frame.speaker if role == VOICE else frame.hearer
            if entity and middle in frame.words and frame.is_speech == is_speech:
                return entity.current()
        return None

    def _outer(self, n: int, role: int, make: bool) -> Entity | None:
        """The speaker or hearer of a letter or a turn, or else the narrator."""
        words, memory, i = self.nodes.words, self.memory, self.nodes.word[n]
        if framed := self._framed(n, role, is_speech=False):
            return framed
        if (label := words.speaker[i]) is not None:
            if role == EAR and (called := self._called(n)):
                return called
            label = label if role == VOICE else words.hearer[i]
            return None if label is None else memory.speaker(label)
        if role == VOICE and make and memory.narrator is None:
            memory.set_narrator(memory.new())
        return memory.narrator if role == VOICE else None

    def _called(self, n: int) -> Entity | None:
        """The one of a conversation's speakers whom a vocative in this turn names."""
        for other in self.nodes.calls_around(n):
            entity = self.memory.speaker_named(self.key(other))
            if entity and entity is not self._outer(n, VOICE, make=False):
                return entity
        return None

    def _is_narrators(self, n: int) -> bool:
        nodes, i = self.nodes, self.nodes.word[n]
        is_told = nodes.quote[n] < 0 and nodes.words.speaker[i] is None
        is_framed = any(i in frame.words for frame in self._frames)
        return nodes.sort[n] == Sort.SPEAKER and is_told and not is_framed

    def _is_weather(self, n: int) -> bool:
        """ "It is raining" is too rare in the labelled texts to be learned."""
        words, i = self.nodes.words, self.nodes.word[n]
        return words.dep[i] == "nsubj" and words.lemma[words.head[i]] in _WEATHER

    def _settled(self, n: int) -> Link | None:
        nodes, memory = self.nodes, self.memory
        sort, key = nodes.sort[n], self.key(n)
        if key in memory.by_key:
            return Link(memory.by_key[key], 1.0)
        if key == IGNORED or (sort == Sort.IT and not key and self._is_weather(n)):
            return Link(None, 1.0)
        if sort == Sort.SPEAKER and nodes.place[n] != Place.NESTED:
            link = self.party(n, VOICE, make=True)
            return link if link.entity else None
        if sort == Sort.HEARER and nodes.quote[n] < 0 and not key:
            hearer = self._framed(n, EAR, True) or self._framed(n, EAR, False)
            if hearer := hearer or self._called(n):
                return Link(hearer, 1.0)
        return self._settled_party(n) if sort >= VOICE else None

    def _settled_party(self, n: int) -> Link | None:
        nodes, role, quote = self.nodes, self.nodes.sort[n], self.nodes.quote[n]
        if framed := self._framed(n, role, is_speech=True):
            return Link(framed, 1.0)
        # The user's word for an "I" or a "you" is one for its quotation too.
        person = Sort.SPEAKER if role == VOICE else Sort.HEARER
        for other, key in self.given.items():
            is_inside = (
                nodes.quote[other] == quote and nodes.place[other] != Place.NESTED
            )
            if is_inside and nodes.sort[other] == person and key in self.memory.by_key:
                return Link(self.memory.by_key[key], 1.0)
        continues = nodes.window.quotes[quote].continues
        if continues and n - 2 >= nodes.n_mentions and (before := self._links[n - 2]):
            return Link(before[0] and before[0].current(), before[1])
        if role == EAR and (voice := self._links[n - 1]) and voice[0] is None:
            return Link(None, 1.0)
        return None
