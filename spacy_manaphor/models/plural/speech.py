"""Who says each word, and to whom."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ...results.schema import Record
from ...text.words import Words


class Speech(NamedTuple):
    """A quotation or a turn. A party is an entity's id, or a turn's label."""

    start: int
    stop: int
    speaker: int | str | None
    hearers: tuple[int | str, ...]
    score: float
    is_turn: bool


class Speeches:
    def __init__(self, words: Words, quotations: Sequence[Record]) -> None:
        self._turns: list[Speech] = []
        for label, run in groupby(range(len(words)), words.speaker.__getitem__):
            inside = list(run)
            if label is not None:
                hearers = tuple(filter(None, [words.hearer[inside[0]]]))
                self._turns.append(
                    Speech(inside[0], inside[-1] + 1, label, hearers, 1.0, True)
                )
        self._quotations = [
            Speech(
                said.start,
                said.stop,
                quotation.get("speaker"),
                tuple(quotation.get("addressees", ())),
                quotation.get("score", 1.0),
                False,
            )
            for quotation in quotations
            if (said := words.within(quotation["span"]))
        ]
        #: In the order in which they start.
        self.all = sorted([*self._turns, *self._quotations], key=_start)

    def at(self, i: int) -> Speech | None:
        """The innermost one that holds this word."""
        for speeches in (self._quotations, self._turns):
            n = bisect_right(speeches, i, key=_start)
            if n and i < speeches[n - 1].stop:
                return speeches[n - 1]
        return None

    def after(self, i: int, reach: int) -> list[Speech]:
        first, stop = (bisect_right(self.all, at, key=_start) for at in (i, i + reach))
        return self.all[first:stop]


def _start(speech: Speech) -> int:
    return speech.start
