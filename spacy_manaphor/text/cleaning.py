"""A text's prose alone, with the way back to the text as typed."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import unescape

import numpy as np
from numpy.typing import NDArray

from .labels import LABEL_AT_END
from .layout import Layout, read_layout
from .lines import NEWLINE
from .markup import HIDDEN
from .quotes import straighten

#: Stands in a clean text for markup that is read as one word, such as inline code.
OPAQUE = "\ufffc"

# Terminal colour codes, soft hyphens, and marks of width and direction.
_INVISIBLE = re.compile(
    r"(?:\x1b\[[0-9;]{0,20}m|[\xad\u200b\u200e\u200f\u2060\ufeff])++"
)
_ACCENTED = re.compile(r"[^\W\d][\u0300-\u036f]{1,3}")
_ENTITY = re.compile(r"&(?:#\d{2,5}|#x[0-9a-fA-F]{2,4}|[a-zA-Z]{2,8});")
_GAP = r"[\s\x00-\x1f\x7f-\x9f]"
_ODD_GAP = re.compile(rf"(?:^|(?! (?!{_GAP}|\Z))){_GAP}++")
_WRAPPED_AT_DASH = re.compile(r"\w(?:--?|—)$")
# The tokenizer's time grows with the square of the distance between two spaces.
_HUGE_WORD = re.compile(r"\w{200,}+")
_UNBROKEN = re.compile(r"\S{200}\w*+()(?=\S)")
_NEEDS_CAPITAL = re.compile(r"(?:^|[.!?][\"')]? |\n)[\"'(]?\w|\bi\b")
# Any tagger takes this for a name.
_STAND_IN = "Acme"


@dataclass(frozen=True)
class CleanText:
    """A text, and for each character the stretch of the original that it stands for."""

    text: str
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    @classmethod
    def of(cls, text: str) -> "CleanText":
        return cls(text, np.arange(len(text)), np.arange(1, len(text) + 1))

    def original(self, start: int, end: int) -> tuple[int, int]:
        return int(self.starts[start]), int(self.ends[end - 1])

    def position(self, original: int) -> int:
        """Where this character of the original is in the clean text."""
        return int(self.starts.searchsorted(original))

    def edit(self, edits: Iterable[tuple[int, int, str]]) -> "CleanText":
        """Put each new text in place of [start, end]. The edits are in order."""
        parts: list[str] = []
        starts: list[NDArray[np.int64]] = []
        ends: list[NDArray[np.int64]] = []
        done = 0
        for start, end, new in edits:
            if start == len(self.text):
                break
            first = self.starts[start]
            last = self.ends[end - 1] if end > start else first
            parts += self.text[done:start], new
            starts += self.starts[done:start], np.full(len(new), first)
            ends += self.ends[done:start], np.full(len(new), last)
            done = end
        if not parts:
            return self
        return CleanText(
            "".join([*parts, self.text[done:]]),
            np.concatenate([*starts, self.starts[done:]]),
            np.concatenate([*ends, self.ends[done:]]),
        )

    def replace(
        self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]
    ) -> "CleanText":
        """Replace each match, or its group if the pattern has one."""
        matches = pattern.finditer(self.text)
        return self.edit((*m.span(pattern.groups), replacement(m)) for m in matches)


def clean(text: str, layout: Layout | None = None) -> CleanText:
    """One line a paragraph, single spaces, straight quotes, and no markup."""
    layout = layout or read_layout(text)
    cleaned = CleanText.of(text.replace(OPAQUE, " ")).edit(
        (start, end, "\n\n" if kind == "block" else OPAQUE * (kind not in HIDDEN))
        for start, end, kind in layout.markup
    )
    cleaned = cleaned.replace(_ENTITY, _unescape)
    cleaned = cleaned.replace(_INVISIBLE, lambda match: "")
    if not text.isascii():
        cleaned = cleaned.replace(
            _ACCENTED, lambda m: unicodedata.normalize("NFC", m[0])
        )
    cleaned = _tidy_gaps(cleaned, layout.breaks)
    plain = _uncapitalize(straighten(cleaned.text))
    return CleanText(plain, cleaned.starts, cleaned.ends)


def for_parser(cleaned: CleanText) -> CleanText:
    """The clean text in a form that spaCy's tokenizer and tagger read well."""
    cleaned = cleaned.replace(LABEL_AT_END, lambda match: " ")
    cleaned = cleaned.replace(re.compile(OPAQUE), lambda match: _STAND_IN)
    cleaned = cleaned.replace(_HUGE_WORD, lambda match: match[0][:40])
    return cleaned.replace(_UNBROKEN, lambda match: " ")


def count_newlines(gap: str) -> int:
    return len(NEWLINE.findall(gap)) + gap.count("\u2029")


def _unescape(entity: re.Match[str]) -> str:
    character = unescape(entity[0])
    return character if len(character) == 1 and character != OPAQUE else " "


def _tidy_gaps(cleaned: CleanText, breaks: list[int]) -> CleanText:
    text = cleaned.text

    def tidy(gap: re.Match[str]) -> str:
        start, end = gap.span()
        if start == 0 or end == len(text):
            return ""
        if not (newlines := count_newlines(gap[0])):
            return " "
        first, last = cleaned.ends[start - 1], cleaned.starts[end]
        if newlines > 1 or bisect_right(breaks, last) > bisect_left(breaks, first):
            return "\n\n" if newlines > 1 else "\n"
        return "" if _WRAPPED_AT_DASH.search(text[max(0, start - 3) : start]) else " "

    return cleaned.replace(_ODD_GAP, tidy)


def _uncapitalize(text: str) -> str:
    """Taggers take words in capitals for names. The length stays the same."""
    if not text.isupper():
        return text
    lower = "".join(char.lower()[0] for char in text)
    return _NEEDS_CAPITAL.sub(lambda match: text[match.start() : match.end()], lower)
