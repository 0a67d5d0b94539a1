"""Novels whose characters people have labelled: Pride and Prejudice, and PDNC's."""

import csv
import re
from ast import literal_eval
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from spacy_manaphor.text import forms
from spacy_manaphor.text.words import Offsets

from ..fetch import PDNC_NOVELS
from .pride import NOT_CHARACTERS, read_pride

_PDNC_CHARACTERS = 150_000
_FORMS = {
    **dict.fromkeys((*forms.THEY, "both", "em", "'em"), "they"),
    **dict.fromkeys(forms.WE, "we"),
    **dict.fromkeys(("you", "your", "yours", "yourselves"), "you"),
}
_ARTICLES = ("a", "an", "the")
_TITLES = {
    *_ARTICLES,
    *"mr. mrs. miss dr. sir lady lord old young count colonel major captain".split(),
    *"madame mlle. monsieur signor professor".split(),
}
_ME = re.compile(r"\b(I|[Mm]e|[Mm]y|myself)\b")
_WORD = re.compile(r"[^\W_]+")
_LOST_APOSTROPHE = re.compile(r"(?<=[A-Za-z]) (?=(s|t|ll|ve|re|d|m)\b)")
_ENDS_IN_TITLE = re.compile(r"(Mrs?\.|Miss|Lady)\s+$")


class Quote(NamedTuple):
    span: Offsets
    speaker: str
    #: How the text tells who speaks: explicit, anaphoric or implicit.
    type: str


@dataclass
class Book:
    name: str
    text: str
    #: The character of each singular mention.
    single: dict[Offsets, str] = field(default_factory=dict)
    #: The characters of each plural; none for a word that must get no set.
    plural: dict[Offsets, set[str]] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    quotes: list[Quote] = field(default_factory=list)

    def form(self, span: Offsets) -> str:
        return _FORMS.get(self.text[slice(*span)].lower(), "noun")

    def add(self, span: Offsets, characters: set[str]) -> None:
        if len(characters) > 1:
            self.plural[span] = characters
        elif self.form(span) in ("you", "noun"):
            self.single[span] = min(characters)
            if self.form(span) == "you":
                self.plural[span] = set()

    def part(self, start: int, end: int) -> "Book":
        """The text up to `end`, with only the labels from `start` on."""

        def has(span: Offsets) -> bool:
            return start <= span[0] and span[1] <= end

        return replace(
            self,
            text=self.text[:end],
            single={span: who for span, who in self.single.items() if has(span)},
            plural={span: who for span, who in self.plural.items() if has(span)},
            quotes=[quote for quote in self.quotes if has(quote.span)],
        )


def read_books(upstream: Path) -> dict[str, list[Book]]:
    """All of Pride and Prejudice, and the start of each of PDNC's novels."""
    starts = []
    for name in PDNC_NOVELS:
        book = read_pdnc(upstream / "pdnc" / "data" / name)
        if len(book.text) > _PDNC_CHARACTERS:
            book = book.part(0, book.text.rindex("\n\n", 0, _PDNC_CHARACTERS))
        starts.append(book)
    return {"pride": [read_pride_book(upstream)], "pdnc": starts}


def read_pride_book(upstream: Path) -> Book:
    text, labels = read_pride(upstream)
    book = Book("pride", text)
    for span, names in labels.items():
        if names == {"NON-CHARACTER"} and book.form(span) != "noun":
            book.plural[span] = set()
        elif not names & NOT_CHARACTERS:
            book.add(span, {" ".join(name.split()) for name in names})
    return book


def read_pdnc(folder: Path) -> Book:
    """PDNC labels only quotations. Names and "I" are labelled here, by rule."""
    text = (folder / "novel_text.txt").read_text(encoding="utf-8")
    aliases = _read_aliases(folder / "character_info.csv")
    book = Book(folder.name, _LOST_APOSTROPHE.sub("'", text), aliases=aliases)
    quoted: set[int] = set()
    labelled: set[int] = set()
    for row in _read_rows(folder / "quotation_info.csv"):
        mentions, characters = (
            chain.from_iterable(literal_eval(row[column]))
            for column in ("mentionSpansList", "mentionEntitiesList")
        )
        for (start, end), names in zip(mentions, characters, strict=False):
            labelled.update(range(start, end))
            _add_mention(book, start, end, names)
        spans = [(start, end) for start, end in literal_eval(row["quoteByteSpans"])]
        quoted.update(i for span in spans for i in range(*span))
        speaker = aliases.get(row["speaker"], row["speaker"])
        if spans and _is_character(speaker):
            book.quotes.append(Quote(spans[0], speaker, row["quoteType"].lower()))
            for span in spans:
                book.single |= {
                    m.span(): speaker for m in _ME.finditer(book.text, *span)
                }
    if narrator := aliases.get("_narr"):
        told = (m for m in _ME.finditer(book.text) if m.start() not in quoted)
        book.single |= {match.span(): narrator for match in told}
    _add_names(book, labelled)
    return book


def _read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _is_character(name: str) -> bool:
    """PDNC's placeholders, such as _group, start with an underscore."""
    return not name.startswith("_")


def _read_aliases(path: Path) -> dict[str, str]:
    """The names, and the words of names, that only one character has."""
    listed, parts = defaultdict(set), defaultdict(set)
    for row in _read_rows(path):
        for name in {row["Main Name"], *literal_eval(row["Aliases"])}:
            listed[name].add(row["Main Name"])
            words = name.split()
            for word in words if words[0].lower() not in _ARTICLES else ():
                if word.lower() not in _TITLES and len(word) > 2:
                    parts[word].add(row["Main Name"])
    return {name: min(who) for name, who in (parts | listed).items() if len(who) == 1}


def _add_mention(book: Book, start: int, end: int, names: list[str]) -> None:
    words = list(_WORD.finditer(book.text, start, end))
    if words and names and all(map(_is_character, names)):
        head = words[-2] if len(words) > 1 and words[-1][0] == "s" else words[-1]
        book.add(head.span(), {book.aliases.get(name, name) for name in names})


def _add_names(book: Book, labelled: set[int]) -> None:
    names = sorted(filter(_is_character, book.aliases), key=len, reverse=True)
    pattern = "|".join(r"\s+".join(map(re.escape, name.split())) for name in names)
    for match in re.finditer(rf"\b(?:{pattern})\b(?!\s+[A-Z][a-z])", book.text):
        start = match.start()
        has_title = _ENDS_IN_TITLE.search(book.text, max(0, start - 8), start)
        who = book.aliases.get(" ".join(match[0].split()))
        if who and start not in labelled and not has_title:
            book.single[match.span()] = who
