"""Where to cut a long text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..text.cleaning import count_newlines

_WORD = re.compile(r"(\S+)(\s*)")
# Three letters rule out "Mr." and "Mrs.".
_SENTENCE_END = re.compile(r"(?:(?:[a-z]{3}|[A-Z]{4})\.|[!?…])[\"'”’)\]_*]*$")


class Cut(NamedTuple):
    start: int
    end: int
    #: What stands between this stretch and the next in the clean text.
    separator: str


def cut(text: str, size: int, max_length: int) -> Iterator[Cut]:
    """Stretches that tile the text, cut at a paragraph, else a sentence, else a word.

    `size` counts any run of whitespace as one character, so that a text is cut at the
    same words however it is wrapped. `max_length` counts every character.
    """
    start = 0
    while len(text) - start > size:
        stretch = _next_stretch(text, start, size, max_length)
        if stretch.end == len(text):
            break
        yield stretch
        start = stretch.end
    yield Cut(start, len(text), "")


def _next_stretch(text: str, start: int, size: int, max_length: int) -> Cut:
    limit = min(len(text), start + max_length)
    best, best_rank, used = None, 0, 0
    for match in _WORD.finditer(text, start, limit):
        word, gap = match.groups()
        if used + len(word) > size:
            return best or Cut(start, match.start() + size - used, " ")
        used += len(word) + 1
        if match.end() == limit:
            break
        if used > size // 2:
            newlines = count_newlines(gap)
            is_closed = _SENTENCE_END.search(word[-12:]) is not None
            rank = 4 if newlines > 1 else 2 + newlines if is_closed else 1
            if rank >= best_rank:
                best_rank = rank
                best = Cut(start, match.end(), {4: "\n\n", 3: "\n"}.get(rank, " "))
        else:
            best = Cut(start, match.end(), " ")
    return best if best and limit < len(text) else Cut(start, limit, " ")
