"""Tell the line breaks that end a paragraph or a message from hard wraps."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from . import forms

#: Stands for a character of markup, which takes up room on its line but is not read.
UNREAD = "\x01"
NEWLINE = re.compile(r"\r\n|[\n\r\u2028\u2029\x85]")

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
# So many lines must run on at about one width to show a text's margin.
_MIN_WRAPS = 3
_MIN_MARGIN = 45


class _Line(NamedTuple):
    start: int
    indent: int
    width: int
    text: str


def find_breaks(text: str) -> Iterator[int]:
    """Offsets at which a paragraph, an item or a message starts."""
    blocks = list(_blocks(text))
    margin = _margin(blocks)
    for block in blocks:
        yield block[0].start
        if len(block) > 1:
            yield from _line_breaks(block, margin)


def _blocks(text: str) -> Iterator[list[_Line]]:
    block: list[_Line] = []
    for match in _LINE.finditer(text):
        line = match[0].rstrip()
        if shown := line.replace(UNREAD, "").strip():
            indent = len(line) - len(line.lstrip())
            block.append(_Line(match.start(), indent, len(line), shown))
        elif block:
            yield block
            block = []
    if block:
        yield block


def _margin(blocks: list[list[_Line]]) -> int:
    """The column at which the text is wrapped, or 0 if it is not."""
    pairs = [pair for block in blocks for pair in pairwise(block)]
    widths = sorted(
        line.width
        for line, after in pairs
        if after.text[0].islower() and line.text[-1] not in ".!?"
    )
    if len(widths) < max(_MIN_WRAPS, len(pairs) / 4):
        return 0
    low, margin = widths[len(widths) // 4], widths[len(widths) * 9 // 10]
    return margin if margin >= _MIN_MARGIN and low > margin * 0.75 else 0


def _is_wrapped(line: _Line, after: _Line, margin: int) -> bool:
    reach = line.width + 1 + len(after.text.split(None, 1)[0])
    is_indented = after.indent > line.indent and _is_closed(line.text)
    return margin * 0.75 < reach and line.width < margin * 1.2 and not is_indented


def _line_breaks(block: list[_Line], margin: int) -> Iterator[int]:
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
    is_ragged = not any(closed) and 2 * sum(full) <= len(full)
    is_list = is_ragged or (width < _NARROW and (not punctuated or capitals))
    for n, (line, after) in enumerate(pairwise(block)):
        if _is_wrapped(line, after, margin):
            is_break = False
        elif closed[n]:
            is_tagged = line.text[-1] in "\"'" and after.text[0].islower()  # said Ann
            is_break = is_list or not (full[n] and (wrapped or is_tagged))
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
    return closed and not ends_in_title(line)


def ends_in_title(line: str) -> bool:
    last = _LAST_WORD.search(line[-8:])
    return last is not None and last[0][:-1].lower() in forms.SHORT_TITLES


def _runs_on(line: str) -> bool:
    last = line.rsplit(None, 1)[-1]
    return last.endswith((",", "-")) or last in _LEADING or ends_in_title(line)


def _opens_sentence(line: str) -> bool:
    first = re.match(r"[A-Z][a-z]+(?='| [a-z]|,)", line)
    return first is not None and first[0].lower() in _OPENERS
