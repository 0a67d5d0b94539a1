"""Where to cut a long text."""

import re
from collections.abc import Iterator

from ..text.cleaning import count_newlines
from ..text.layout import read_layout

_WORD = re.compile(r"(\S+)(\s*)")
# Three letters rule out "Mr." and "Mrs.".
_SENTENCE_END = re.compile(r"(?:(?:[a-z]{3}|[A-Z]{4})\.|[!?…])[\"'”’)\]_*]*$")
# Characters. An HTML comment or a book's header is known only by its end.
_LOOK_AHEAD = 10_000


def cut(text: str, size: int, max_length: int) -> Iterator[range]:
    """Stretches that tile the text, cut at a paragraph, else a sentence, else a word.

    `size` counts any run of whitespace as one character, so that a text is cut at the
    same words however it is wrapped. `max_length` counts every character.
    """
    start = 0
    while len(text) - start > size:
        end = _next_cut(text, start, size, max_length)
        if end < len(text):
            end = _outside_markup(text, start, end, max_length)
        if end == len(text):
            break
        yield range(start, end)
        start = end
    yield range(start, len(text))


def _next_cut(text: str, start: int, size: int, max_length: int) -> int:
    limit = min(len(text), start + max_length)
    best, best_rank, used = None, 0, 0
    for match in _WORD.finditer(text, start, limit):
        word, gap = match.groups()
        if used + len(word) > size:
            return best or match.start() + size - used
        used += len(word) + 1
        if match.end() == limit:
            break
        rank = 0
        if used > size // 2:
            newlines = count_newlines(gap)
            is_closed = _SENTENCE_END.search(word[-12:]) is not None
            rank = 4 if newlines > 1 else 2 + newlines if is_closed else 1
        if rank >= best_rank:
            best, best_rank = match.end(), rank
    return best if best and limit < len(text) else limit


def _outside_markup(text: str, start: int, end: int, max_length: int) -> int:
    """Cut before a block of code or the like, or after one that fills the stretch."""
    for reach in (end + _LOOK_AHEAD, start + max_length):
        markup = read_layout(text[start:reach]).markup
        across = next((m for m in markup if m.start < end - start < m.end), None)
        if across is None:
            return end
        if text[start : start + across.start].strip():
            return start + across.start
    assert across is not None
    return start + across.end
