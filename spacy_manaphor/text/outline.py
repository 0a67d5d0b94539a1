"""A text's paragraphs, sentences and turns, found without a parser."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from . import forms
from .conversation import Turn
from .layout import read_layout

_END = re.compile(
    r"(?<![^\W_])([^\W_]*+)([.!?…])[\"'”’)\]_*]*+\s++(?=[\"'“‘(\[_*]*+([^\W_]))"
)
_MAX_SENTENCE = 1000


class Outline:
    """For saved results, which have no parse."""

    def __init__(self, text: str, turns: Sequence[Turn] = ()) -> None:
        layout = read_layout(text, turns)
        self.text = text
        #: Those that were given, or else those that are typed as `Name: text`.
        self.turns = layout.turns
        self._breaks = layout.breaks
        ends = (
            match.end() for match in _END.finditer(text) if _is_end(*match.groups())
        )
        self.sentence_starts = sorted({0, *layout.breaks, *ends})

    def paragraph(self, at: int) -> int:
        return bisect_right(self._breaks, at)

    def speaker(self, at: int) -> str | None:
        """The label of the turn that holds this character."""
        n = bisect_right(self.turns, at, key=lambda turn: turn.start) - 1
        return self.turns[n].speaker if n >= 0 and at < self.turns[n].end else None

    def sentence(self, span: Sequence[int], limit: int = _MAX_SENTENCE) -> str:
        """Those with these characters, on one line, and cut to about `limit`."""
        starts, text, at = self.sentence_starts, self.text, span[0]
        start, n = starts[bisect_right(starts, at) - 1], bisect_left(starts, span[1])
        end = starts[n] if n < len(starts) else len(text)
        first = max(start, min(at - limit // 2, end - limit))
        last = min(end, first + limit)
        words = text[first:last].split()
        if first > start:
            words[: len(words) > 2] = ["…"]
        if last < end:
            words[len(words) - (len(words) > 2) :] = ["…"]
        return " ".join(words)


def _is_end(word: str, mark: str, following: str) -> bool:
    is_initial = len(word) == 1 and word.isupper() and word != "I"
    is_short = mark == "." and (is_initial or word.lower() in forms.ABBREVIATIONS)
    return not (is_short or following.islower())
