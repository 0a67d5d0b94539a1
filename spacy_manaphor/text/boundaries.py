"""Mend sentence boundaries where the layout or the spelling knows better."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

from spacy.lang.en.stop_words import STOP_WORDS

from .cleaning import CleanText
from .labels import is_label
from .layout import Layout
from .rows import Row

# The parser saw this full stop as an initial's, or glued to a citation mark.
_FULL_STOP = re.compile(r"(?<=\w)[.!?] (?=[A-Z])")
_MAX_DEPTH = 50


def mend_sentences(
    rows: list[Row], words: Sequence[str], cleaned: CleanText, layout: Layout
) -> list[int]:
    """Returns the rows before which a sentence had to end, in order."""
    starts = [row.start for row in rows]
    ends = {bisect_left(starts, at) for at in map(cleaned.position, layout.breaks)}
    # The parser may have ended a sentence at a line break or a mark, which we skip.
    skipped = [*layout.line_starts, *(m.end for m in layout.markup if m.kind == "mark")]
    for at in cleaned.starts.searchsorted(skipped).tolist():
        i = bisect_left(starts, at)
        is_parted = 0 < i < len(rows) and rows[i].opens_sentence and i not in ends
        if is_parted and _runs_on(words[i - 1], words[i]):
            _join(rows, i)
    ends.update(
        i
        for match in _FULL_STOP.finditer(cleaned.text)
        if _ends_sentence(rows, words, i := bisect_left(starts, match.end()))
    )
    cuts = sorted(i for i in ends if 0 < i < len(rows))
    _cut(rows, cuts)
    return cuts


def _runs_on(before: str, word: str) -> bool:
    is_opener = word.istitle() and word != "I" and word.lower() in STOP_WORDS
    return (before[-1].isalnum() or before in (",", "-")) and not is_opener


def _join(rows: list[Row], i: int) -> None:
    """Make the sentence that starts here a part of the one before."""
    rows[i].opens_sentence = False
    first, second = _root(rows, i - 1), _root(rows, i)
    if first == second:
        return
    is_clause = [rows[root].tag.startswith(("VB", "MD")) for root in (first, second)]
    if is_clause == [False, True]:
        rows[first].dep, rows[first].head = "nsubj", second
    else:
        rows[second].dep, rows[second].head = "conj" if is_clause[1] else "dep", first


def _root(rows: Sequence[Row], i: int) -> int:
    for _ in range(_MAX_DEPTH):
        i = rows[i].head
    return i


def _ends_sentence(rows: Sequence[Row], words: Sequence[str], i: int) -> bool:
    """Whether a sentence starts at this capital after a full stop."""
    if not 1 < i < len(rows) or rows[i].opens_sentence:
        return False
    if len(before := words[i - 1]) == 2 and before[0].isupper():
        return words[i].lower() in STOP_WORDS  # "Felix M. They", not "Felix M. Hale"
    is_guessed = rows[i - 1].head == i - 2 and rows[i - 1].lemma == before
    return before in (".", "!", "?") and (is_guessed or is_label(words[i - 2]))


def _cut(rows: list[Row], breaks: Iterable[int]) -> None:
    """Start a sentence at each break, and drop the arcs that cross it."""
    for first, stop in pairwise([0, *breaks, len(rows)]):
        for i in range(first, stop):
            row = rows[i]
            row.opens_sentence = row.opens_sentence or i == first
            if not first <= row.head < stop:
                row.head = i
                row.dep = row.dep if row.dep == "punct" else "ROOT"
