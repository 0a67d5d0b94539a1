"""How a text is laid out: paragraphs, turns typed as lines, and quotations."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

_STRAIGHT = str.maketrans("‘’‚‛“”„‟", "''''\"\"\"\"")
_ENDS_IN_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof)\.$")
_LINE = re.compile(r"[^\n\r\u2028\u2029\x85]*(?:\r\n|[\n\r\u2028\u2029\x85]|$)")


def straighten(text: str) -> str:
    """Straighten curly quotes. Offsets stay as they are."""
    return text.translate(_STRAIGHT)


def find_breaks(text: str) -> Iterator[int]:
    """Offsets at which a paragraph or a turn starts. A hard wrap is no break."""
    block: list[tuple[int, str]] = []
    for match in _LINE.finditer(text):
        if line := match.group().rstrip():
            block.append((match.start(), line))
        elif block:
            yield block[0][0]
            yield from _line_breaks(block)
            block = []


def _line_breaks(block: list[tuple[int, str]]) -> Iterator[int]:
    width = max(len(line) for _, line in block)
    ends = [
        (start, _is_closed(line), len(line) + 1 + len(after.split()[0]) > width * 0.9)
        for (_, line), (start, after) in pairwise(block)
    ]
    wrapped = any(full and not closed for _, closed, full in ends)
    punctuated = 3 * sum(_is_closed(line) for _, line in block) > len(block) or (
        _is_closed(block[-1][1])
    )
    for start, closed, full in ends:
        if (closed and not (wrapped and full)) or not (punctuated or full):
            yield start


def _is_closed(line: str) -> bool:
    closed = line.rstrip("\"')]_* ").endswith((".", "!", "?", "…"))
    return closed and not _ENDS_IN_TITLE.search(line[-6:])


def number_quotes(
    text: str, starts: Sequence[int], words: Sequence[str], paragraphs: Sequence[int]
) -> list[int]:
    """For each word the number of the quotation that holds it, or 0 outside any."""
    numbers = []
    count, mark = 0, ""
    for i, (start, word) in enumerate(zip(starts, words, strict=True)):
        if i and paragraphs[i] != paragraphs[i - 1]:
            mark = ""
        if word in ('"', "'"):
            before, after = text[start - 1 : start], text[start + 1 : start + 2]
            opens = not before.strip(" \t\r\n\xa0([-—") and bool(after.strip())
            if word == mark and not opens and not (word == "'" and before.isalpha()):
                mark = ""
            elif not mark and opens:
                count, mark = count + 1, word
        numbers.append(count if mark else 0)
    return numbers
