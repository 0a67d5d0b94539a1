"""What speaks for or against each entity as a quotation's speaker or hearer."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import islice

from .clues import COUNTS, WORDS, Clues
from .memory import Entity
from .nodes import EAR, VOICE
from .outlook import Outlook
from .reader import Reader
from .tags import is_spoken_to

_FAR_SPEAKERS = 6


class PartyClues(Clues):
    def __init__(self, reader: Reader, n: int, outlook: Outlook) -> None:
        super().__init__(reader, n)
        self.speaker = reader.party(n, VOICE).entity if self.sort == EAR else None
        self.other = self.speaker or (self.turns[0].speaker if self.turns else None)
        self.cues, self.named = outlook.cues(n), outlook.named(n)
        self.is_tagged = self.cues[0] is not None
        people = islice(self.memory.recent("people"), 30)
        told = sorted(people, key=lambda entity: -entity.seen_in_narration)
        self.told = {entity: rank for rank, entity in enumerate(told[:4])}
        if self.sort == VOICE and self.pause == 1 and not self.is_tagged:
            self.implied = self._addressed()

    def _addressed(self) -> list[Entity]:
        """After a paragraph with "said Ann to the porter", the porter answers."""
        nodes, hearer = self.reader.nodes, self.turns[0].hearer
        is_told = any(
            nodes.paragraph[n] == nodes.paragraph[self.n] - 1
            and nodes.quote[n] < 0
            and is_spoken_to(nodes.words, nodes.word[n])
            and self.reader.entity(n) is hearer
            for n in range(nodes.n_mentions)
        )
        return [hearer] if hearer and is_told else []

    def far(self) -> Iterable[Entity | None]:
        yield self.memory.narrator
        yield from islice(self.memory.recent("speakers"), _FAR_SPEAKERS)
        yield from (turn.hearer for turn in self.turns[:2])
        yield from (cue.entity for cue in self.cues if cue)
        yield from self.told
        yield from self.recent_people()

    def admits(self, entity: Entity) -> bool:
        return entity is not self.speaker

    def of_new(self) -> list[int]:
        cues = (
            (1 + bool(cue.entity) * 2 + bool(cue.sign.key)) * 4 + cue.distance
            if cue
            else 0
            for cue in self.cues
        )
        return [self.pause, min(len(self.turns), 2), *cues]

    def of(self, entity: Entity, recency: int, is_near: bool) -> list[int]:
        pause, now = self.pause, self.now
        history = self.history(entity, 2)
        # Earlier turns may be wrong. Tags, vocatives and narration show who is there.
        shown = max(entity.tagged, entity.called)
        present = self.since(max(shown, entity.narrated))
        partner = entity.partners.get(self.other.serial, 0) if self.other else 0
        return [
            *super().of(entity, recency, is_near),
            self.history(entity, 3) * 5 + pause,
            (self.since(entity.spoke) * 8 + self.since(entity.heard)) * 2
            + self.is_tagged,
            (history * 4 + self.since(shown) // 2) * 2 + (pause < 2),
            self._parity(entity.tagged) * 2 + self.is_tagged,
            self._parity(entity.called) * 2 + self.is_tagged,
            present * 5 + self.told.get(entity, 4),
            bisect_right(WORDS, now - entity.acted) * 5 + pause,
            self.since(entity.discussed) * 2
            + (entity.discussed > max(shown, entity.narrated)),
            self.named.get(entity, 0),
            bisect_right(COUNTS, partner) * 4 + min(entity.turns, 3),
            (present * 3 + self.history(entity, 1)) * 2 + bool(entity.names),
            *(cue.fit(entity) * 4 + cue.distance if cue else 0 for cue in self.cues),
        ]

    def _parity(self, paragraph: int) -> int:
        """How long ago that was. In unbroken talk, odd or even tells the turn."""
        steps = self.paragraph - paragraph
        return max(steps, 0) if steps < 7 else 7 + steps % 2 if steps < 20 else 9
