"""Text as the base pipeline reads it best, with the way back to the text as typed."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from .layout import find_breaks, straighten

_NEWLINE = re.compile(r"\r\n|[\n\r\u2028\u2029\x85]")
# Terminal colour codes, soft hyphens, and marks of width and direction.
_INVISIBLE = re.compile(
    r"(?:\x1b\[[0-9;]{0,20}m|[\xad\u200b\u200e\u200f\u2060\ufeff])++"
)
_ACCENTED = re.compile(r"[^\W\d][\u0300-\u036f]{1,3}")
_GAP = r"[\s\x00-\x1f\x7f-\x9f]"
_ODD_GAP = re.compile(rf"(?:^|(?! (?!{_GAP}|\Z))){_GAP}++")
_WRAPPED_AT_DASH = re.compile(r"\w(?:--?|—)$")
# The tokenizer's time grows with the square of the distance between two spaces.
_HUGE_WORD = re.compile(r"\w{200,}+")
_UNBROKEN = re.compile(r"\S{200}\w*+()(?=\S)")
_NEEDS_CAPITAL = re.compile(r"(?:^|[.!?][\"')]? |\n)[\"'(]?\w|\bi\b")


@dataclass(frozen=True)
class CleanText:
    """A text, and for each character the stretch of the original that it stands for."""

    text: str
    starts: list[int]
    ends: list[int]

    def __add__(self, other: Self) -> "CleanText":
        return CleanText(
            self.text + other.text, self.starts + other.starts, self.ends + other.ends
        )

    def original(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def position(self, original: int) -> int:
        """Where this character of the original is in the clean text."""
        return bisect_left(self.starts, original)

    def tail(self, start: int) -> "CleanText":
        return CleanText(self.text[start:], self.starts[start:], self.ends[start:])

    def followed_by(self, separator: str, at: int) -> "CleanText":
        return self + CleanText(separator, [at] * len(separator), [at] * len(separator))

    def replace(
        self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]
    ) -> "CleanText":
        """Replace each match, or its group if the pattern has one."""
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for match in pattern.finditer(self.text):
            start, end = match.span(pattern.groups)
            new = replacement(match)
            parts += self.text[done:start], new
            first = self.starts[start]
            last = self.ends[end - 1] if end > start else first
            starts += self.starts[done:start] + [first] * len(new)
            ends += self.ends[done:start] + [last] * len(new)
            done = end
        if not parts:
            return self
        return CleanText("".join(parts), starts, ends) + self.tail(done)


def clean(text: str, offset: int = 0) -> CleanText:
    """One line a paragraph, single spaces, straight quotes, nothing invisible."""
    end = offset + len(text)
    cleaned = CleanText(
        straighten(text), list(range(offset, end)), list(range(offset + 1, end + 1))
    )
    cleaned = cleaned.replace(_INVISIBLE, lambda match: "")
    cleaned = cleaned.replace(_ACCENTED, lambda m: unicodedata.normalize("NFC", m[0]))
    cleaned = _tidy_gaps(cleaned)
    cleaned = CleanText(_uncapitalize(cleaned.text), cleaned.starts, cleaned.ends)
    cleaned = cleaned.replace(_HUGE_WORD, lambda match: match[0][:40])
    return cleaned.replace(_UNBROKEN, lambda match: " ")


def count_newlines(gap: str) -> int:
    return len(_NEWLINE.findall(gap)) + gap.count("\u2029")


def _tidy_gaps(cleaned: CleanText) -> CleanText:
    text = cleaned.text
    breaks = list(find_breaks(text)) if _NEWLINE.search(text) else []

    def tidy(gap: re.Match[str]) -> str:
        start, end = gap.span()
        if start == 0 or end == len(text):
            return ""
        newlines = count_newlines(gap[0])
        if newlines > 1 or bisect_right(breaks, end) > bisect_left(breaks, start):
            return "\n\n" if newlines > 1 else "\n"
        wrapped = newlines and _WRAPPED_AT_DASH.search(text[max(0, start - 3) : start])
        return "" if wrapped else " "

    return cleaned.replace(_ODD_GAP, tidy)


def _uncapitalize(text: str) -> str:
    """Taggers take words in capitals for names. The length stays the same."""
    if not text.isupper():
        return text
    lower = "".join(char.lower()[0] for char in text)
    return _NEEDS_CAPITAL.sub(lambda match: text[match.start() : match.end()], lower)
