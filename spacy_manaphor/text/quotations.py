"""Find quoted stretches in a clean text, with double or single marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .words import Words

_PARAGRAPH = re.compile(r"[^\n]+")
_MARK = re.compile("[\"']")
_BEFORE_OPENING = " ([-—:"
_ELIDED = re.compile(
    r"(?:em|tis|twas|twill|twould|cause|bout|im|er|ere|ad|ave|e|un|n|til|round|\d+s?)\b"
)
_STOPS = '.,;:!?-—…")'


class Quoted(NamedTuple):
    """One paragraph's part of a quotation, with its marks."""

    start: int
    end: int
    #: It goes on from the last paragraph, which left its quotation open.
    continues: bool


def find_quoted(text: str) -> Iterator[Quoted]:
    """In characters. A quotation within another is not listed."""
    for at, _, quotes in _paragraphs(text):
        yield from (Quoted(at + start, at + end, goes) for start, end, goes in quotes)


def paragraphs_with_quotes(text: str) -> Iterator[tuple[str, list[Quoted]]]:
    """The same for each paragraph, counted from its start."""
    return ((line, quotes) for _, line, quotes in _paragraphs(text))


def _paragraphs(text: str) -> Iterator[tuple[int, str, list[Quoted]]]:
    left_open = ""
    for paragraph in _PARAGRAPH.finditer(text):
        line, quotes = paragraph[0], []
        start, resumes, left_open = -1, line[0] == left_open, ""
        for i in (match.start() for match in _MARK.finditer(line)):
            if start < 0:
                start = i if _opens(line, i) else -1
            elif line[i] == line[start] and _closes(line, i):
                quotes.append(Quoted(start, i + 1, start == 0 and resumes))
                start = -1
        # A lone single mark is an apostrophe, unless it opens a speech.
        if start >= 0 and (line[start] == '"' or line[start + 1].isupper()):
            quotes.append(Quoted(start, len(line), start == 0 and resumes))
            left_open = line[start]
        yield paragraph.start(), line, quotes


def quoted_words(words: Words) -> list[Quoted]:
    """The same in words."""
    found: list[Quoted] = []
    for start, end, continues in find_quoted(words.cleaned.text):
        inside = words.within(words.cleaned.original(start, end))
        has_words = any(words.text[i][0].isalnum() or i in words.opaque for i in inside)
        if (
            has_words
            and len(inside) > 1
            and not (found and inside.start < found[-1].end)
        ):
            found.append(Quoted(inside.start, inside.stop, continues))
    return found


def _opens(line: str, i: int) -> bool:
    before, after = line[i - 1 : i] or " ", line[i + 1 : i + 2]
    if not after.strip() and not (i == 0 and after):
        return False
    if line[i] == '"':
        return before in _BEFORE_OPENING or (before in ",." and after.isalpha())
    return before in _BEFORE_OPENING and not _ELIDED.match(line, i + 1)


def _closes(line: str, i: int) -> bool:
    before, after = line[i - 1], line[i + 1 : i + 2]
    if line[i] == '"':
        return not (before == " " and after.isalnum())
    if before in _STOPS:
        return not after.isalnum() or (
            before in "-—" and not _ELIDED.match(line, i + 1)
        )
    if after.isalnum() or before == " ":
        return False
    # "the boys' room" and "goin' home" stand inside a speech that ends later.
    later = re.compile(r"(?<=[.,;:!?—-])'(?!\w)|(?<= )('(?=[A-Z]))").search(line, i + 1)
    return before not in "snho" or later is None or bool(later[1])
