"""Tell the line breaks that end a paragraph or a message from hard wraps."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from . import forms

#: Stands for a character of markup, which takes up room on its line but is not read.
UNREAD = "\x01"

_LINE = re.compile(r"[^\n\r\u2028\u2029\x85]*(?:\r\n|[\n\r\u2028\u2029\x85]|$)")
_LAST_WORD = re.compile(r"[^\W\d_]+\.?$")
# No sentence ends in one of these.
_LEADING = set("a an the and or but of my your our their with from than".split())
# With a capital, these start a sentence.
_OPENERS = (forms.THEY | forms.WE | forms.HE | forms.SHE | forms.IT) | set(
    "you what how why where when who there but and so yes no oh".split()
)
# Nobody wraps prose to fewer columns without punctuating it.
_NARROW = 60


class _Line(NamedTuple):
    start: int
    width: int
    text: str


def find_breaks(text: str) -> Iterator[int]:
    """Offsets at which a paragraph, an item or a message starts."""
    block: list[_Line] = []
    for match in _LINE.finditer(text):
        line = match[0].rstrip()
        if shown := line.replace(UNREAD, "").strip():
            block.append(_Line(match.start(), len(line), shown))
        elif block:
            yield block[0].start
            yield from _line_breaks(block)
            block = []


def _line_breaks(block: list[_Line]) -> Iterator[int]:
    width = max(line.width for line in block)
    closed = [_is_closed(line.text) for line in block]
    # A line is full if the next word would not have fitted on it.
    full = [
        line.width + 1 + len(after.text.split()[0]) > width * 0.9
        for line, after in pairwise(block)
    ]
    wrapped = any(f and not c for f, c in zip(full, closed, strict=False))
    punctuated = 3 * sum(closed) > len(block) or closed[-1]
    capitals = len(block) > 2 and not any(line.text[0].islower() for line in block)
    is_list = width < _NARROW and (not punctuated or capitals)
    for n, (line, after) in enumerate(pairwise(block)):
        if closed[n]:
            is_break = is_list or not (wrapped and full[n])
        elif _runs_on(line.text):
            is_break = False
        elif is_list or _opens_sentence(after.text):
            is_break = True
        else:
            is_break = not full[n] and (not punctuated or after.text[0].isupper())
        if is_break:
            yield after.start


def _is_closed(line: str) -> bool:
    closed = line.rstrip("\"')]_* ").endswith((".", "!", "?", "…"))
    return closed and not _ends_in_title(line)


def _ends_in_title(line: str) -> bool:
    last = _LAST_WORD.search(line[-8:])
    return last is not None and last[0][:-1].lower() in forms.SHORT_TITLES


def _runs_on(line: str) -> bool:
    last = line.rsplit(None, 1)[-1]
    return last.endswith((",", "-")) or last in _LEADING or _ends_in_title(line)


def _opens_sentence(line: str) -> bool:
    first = re.match(r"[A-Z][a-z]+(?='| [a-z]|,)", line)
    return first is not None and first[0].lower() in _OPENERS
