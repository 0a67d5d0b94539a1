"""Mistakes that training makes on purpose.

A reader who is always told the true speakers learns to trust the earlier turns
blindly, and then never recovers from a wrong one.
"""

from collections.abc import Sequence
from random import Random

from ...text.traits import Sort
from .memory import Entity
from .nodes import EAR, VOICE, Place
from .reader import Reader

# The chance that a turn ends a mistake, and how much rarer one is in mid-talk.
_RECOVERY, _RARER = 0.15, 8
_NEAREST = 4


class Slips:
    def __init__(self, rate: float, seed: int) -> None:
        """rate: The chance of mistaking someone who joins a talk with no cue."""
        self._rate, self._random = rate, Random(seed)
        self._mistaken: dict[Entity, Entity] = {}
        self._quote: int | None = None

    def spoils(self, reader: Reader, n: int) -> bool:
        """Whether the node is in a quotation whose speaker or hearer was mistaken."""
        nodes, quote = reader.nodes, reader.nodes.quote[n]
        is_inside = quote >= 0 and nodes.window.quotes[quote].start == self._quote
        return is_inside and nodes.sort[n] != VOICE

    def taken_for(
        self, reader: Reader, n: int, true: Entity, rivals: Sequence[Entity]
    ) -> Entity:
        """The entity that the reader is told for this node."""
        nodes, mistaken = reader.nodes, self._mistaken
        sort, paragraph = nodes.sort[n], reader.page + nodes.paragraph[n]
        if sort < VOICE:
            is_party = sort in (Sort.SPEAKER, Sort.HEARER)
            if is_party and self.spoils(reader, n):
                return mistaken.get(true, true)
            if nodes.place[n] in (Place.TAG, Place.VOCATIVE, Place.NARRATION):
                if true in mistaken and mistaken.get(mistaken[true]) is true:
                    del mistaken[mistaken[true]]
                mistaken.pop(true, None)
            return true
        is_shown = true.narrated == paragraph if sort == VOICE else _calls(reader, n)
        is_new_turn = sort == VOICE and true.spoke != paragraph
        if (is_shown and true in mistaken) or (is_new_turn and self._draw(_RECOVERY)):
            mistaken.clear()
        elif not (is_shown or mistaken) and rivals:
            self._slip(reader, sort, true, rivals)
        taken = mistaken.get(true, true)
        if sort == EAR and taken is reader.party(n, VOICE).entity:
            return true
        if taken is not true:
            self._quote = nodes.window.quotes[nodes.quote[n]].start
        return taken

    def _slip(
        self, reader: Reader, sort: int, true: Entity, rivals: Sequence[Entity]
    ) -> None:
        turns = list(reader.memory.turns)[-3 : -1 if sort == EAR else None]
        talking = [turn.speaker for turn in turns[-2:]]
        if self._draw(self._rate / (_RARER if true in talking else 1)):
            people = [e for e in rivals if e.likely_sex or e.turns] or rivals
            wrong = self._mistaken[true] = self._random.choice(people[:_NEAREST])
            if wrong in talking and sort == VOICE:
                self._mistaken[wrong] = true

    def _draw(self, chance: float) -> bool:
        return self._random.random() < chance


def _calls(reader: Reader, n: int) -> bool:
    nodes = reader.nodes
    return any(
        nodes.name[other] and nodes.place[other] == Place.VOCATIVE
        for other in range(nodes.n_mentions)
        if nodes.paragraph[other] == nodes.paragraph[n]
    )
