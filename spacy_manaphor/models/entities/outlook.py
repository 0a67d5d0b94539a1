"""What the coming paragraphs show of who is talking: tags, vocatives and names.

A tag several turns on settles the untagged turns before it, as speakers alternate.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from ...text.traits import Sort
from .memory import Entity
from .nodes import Nodes, Place, sex_of, shelf_of
from .reader import Reader

# In paragraphs: how far alternation is followed, and how far names are looked for.
_MAX_RUN, _MAX_AHEAD = 10, 14
#: How a sign fits an entity.
_ABSENT, _OTHER, _OTHER_SEX, _UNKNOWN, _SAME_SEX, _MAYBE, _SAME = range(7)


class Sign(NamedTuple):
    """A tag, a vocative or a name."""

    nodes: Nodes
    n: int
    key: Hashable
    bearers: frozenset[Hashable]


class Cue(NamedTuple):
    """A sign as it stands when a quotation is reached."""

    #: 0 in the quotation's own paragraph, 1 in the next two, and then 2 and 3.
    distance: int
    sign: Sign
    entity: Entity | None

    def fit(self, entity: Entity) -> int:
        nodes, n, _, bearers = self.sign
        if self.entity is not None:
            return _SAME if self.entity is entity else _OTHER
        sex, own = sex_of(nodes.sort[n]), entity.likely_sex
        if sex and own and sex != own:
            return _OTHER_SEX
        if name := nodes.name[n]:
            if name in entity.names or not bearers.isdisjoint(entity.keys):
                return _MAYBE
            if entity.names:
                return _OTHER
        elif nodes.noun[n] in entity.nouns:
            return _MAYBE
        if entity.is_narrator and nodes.place[n] == Place.TAG:
            return _OTHER
        return _SAME_SEX if sex and own else _UNKNOWN


class Outlook:
    def __init__(self, reader: Reader, following: Nodes | None) -> None:
        """following: The next window's nodes, since this one ends too soon."""
        self._reader = reader
        self._signs: dict[int, list[Sign]] = defaultdict(list)
        self._spoken: set[int] = set()
        self._add(reader.nodes, 0)
        if following is not None:
            self._add(following, reader.nodes.window.stretch.stop)

    def _add(self, nodes: Nodes, start: int) -> None:
        roster = self._reader.memory.roster
        self._spoken.update(nodes.paragraph[nodes.n_mentions :])
        for n in range(nodes.n_mentions):
            name, place = nodes.name[n], nodes.place[n]
            is_sign = name or place in (Place.TAG, Place.VOCATIVE)
            is_person = shelf_of(nodes.sort[n]) == "people"
            if is_sign and is_person and nodes.word[n] >= start:
                key, bearers = roster.identify(name) if name else (None, frozenset())
                self._signs[nodes.paragraph[n]].append(Sign(nodes, n, key, bearers))

    def cues(self, n: int) -> list[Cue | None]:
        """The nearest tag and the nearest vocative: in this quotation's paragraph, an
        odd number of paragraphs on, and an even number, while the talk is unbroken.
        """
        nodes = self._reader.nodes
        found: list[Cue | None] = [None] * 6
        for step in range(_MAX_RUN):
            paragraph = nodes.paragraph[n] + step
            if paragraph not in self._spoken:
                break
            signs = self._signs.get(paragraph, [])
            if step == 0:
                signs = sorted(signs, key=lambda s: not self._belongs(s, n))
            for sign in signs:
                place = sign.nodes.place[sign.n]
                at = 2 * (step and 2 - step % 2) + (place == Place.VOCATIVE)
                if place in (Place.TAG, Place.VOCATIVE) and found[at] is None:
                    far = (
                        min((step + 1) // 2, 3) if step else not self._belongs(sign, n)
                    )
                    found[at] = Cue(far, sign, self._entity(sign))
        return found

    def named(self, n: int) -> dict[Entity, int]:
        """For each entity that is named from this paragraph on, how and how soon."""
        nodes, found = self._reader.nodes, {}
        for step in reversed(range(_MAX_AHEAD)):
            for sign in reversed(self._signs.get(nodes.paragraph[n] + step, ())):
                if sign.key and (entity := self._entity(sign)):
                    place = sign.nodes.place[sign.n]
                    distance = min(step, 2) + (step > 3) + (step > 7)
                    is_subject = sign.nodes.role[sign.n] == 1
                    found[entity] = 1 + (place * 5 + distance) * 2 + is_subject
        return found

    def _belongs(self, sign: Sign, n: int) -> bool:
        nodes, quote = self._reader.nodes, self._reader.nodes.quote[n]
        is_near = sign.nodes is nodes
        return is_near and quote in (nodes.quote[sign.n], nodes.reports[sign.n])

    def _entity(self, sign: Sign) -> Entity | None:
        reader = self._reader
        if sign.nodes is reader.nodes:
            return reader.entity(sign.n)
        if sign.nodes.sort[sign.n] == Sort.SPEAKER:
            return reader.memory.narrator
        return reader.memory.by_key.get(sign.key)
