"""A Doc as a table of words, which looks the same however the text was typed.

Whitespace tokens are left out, merged tokens are taken apart again, and curly
quotes are straightened. Everything else in the package counts in these words.
"""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from spacy.tokens import Doc

from . import forms
from .cache import cache_of
from .layout import find_breaks, number_quotes, straighten

Offsets = tuple[int, int]

_COLUMNS: list[Any] = ["IDX", "LENGTH", "TAG", "DEP", "LEMMA", "HEAD", "SENT_START"]
_PIECE = re.compile(r"[^\W_]+(?:\.(?=\s))?|'s\b|\S")
_INNER_ANAPHOR = re.compile(
    rf"(?<![^\W_])(?<!\w[./@_])(?:{'|'.join(sorted(forms.ONES | forms.PLURALS))})"
    r"(?![^\W_]|[./@_]\w|://)",
    re.IGNORECASE,
)
_RECENT_WORDS = 50_000


class _Row(NamedTuple):
    start: int
    end: int
    tag: str
    dep: str
    lemma: str


class Words:
    """Parallel lists with an item for each word. Get one from `read_words`."""

    def __init__(self, doc: Doc) -> None:
        self.source = doc.text
        self._plain = straighten(self.source)
        rows, self.head, sentence_starts = _read_rows(doc, self._plain)
        self.start = [row.start for row in rows]
        self.end = [row.end for row in rows]
        self.tag = [row.tag for row in rows]
        self.dep = [row.dep for row in rows]
        self.text = [self._plain[row.start : row.end] for row in rows]
        self.lower = [text.lower() for text in self.text]
        self.lemma = [
            row.lemma.lower() or lower
            for row, lower in zip(rows, self.lower, strict=True)
        ]
        self.speaker: list[str | None] = [None] * len(rows)
        self.hearer: list[str | None] = [None] * len(rows)
        breaks = {bisect_left(self.start, at) for at in find_breaks(self._plain)}
        turns = _read_turns(doc)
        hearers = _hearers([speaker for _, _, speaker in turns])
        for (start, end, speaker), hearer in zip(turns, hearers, strict=True):
            inside = self.within((start, end))
            breaks.add(inside.start)
            for i in inside:
                self.speaker[i], self.hearer[i] = speaker or None, hearer
        self.paragraph = _count_up(breaks, len(rows))
        self.sentence = _count_up(breaks | sentence_starts, len(rows))
        self.quote = number_quotes(self._plain, self.start, self.text, self.paragraph)

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.head]
        for i, head in enumerate(self.head):
            if head != i:
                children[head].append(i)
        return children

    def lower_at(self, i: int) -> str:
        """The word in lower case, or "" beyond either end of the text."""
        return self.lower[i] if 0 <= i < len(self.lower) else ""

    def tag_at(self, i: int) -> str:
        return self.tag[i] if 0 <= i < len(self.tag) else ""

    def offsets(self, first: int, last: int | None = None) -> Offsets:
        """Characters from word `first` through word `last`."""
        return self.start[first], self.end[first if last is None else last]

    def within(self, offsets: Sequence[int]) -> range:
        """The words that overlap these characters."""
        start, end = offsets
        return range(bisect_right(self.end, start), bisect_left(self.start, end))

    def quoted(self, first: int, last: int) -> str:
        """The text of these words as typed, on one line."""
        return " ".join(self.source[self.start[first] : self.end[last]].split())

    def sentence_of(self, i: int) -> range:
        number = self.sentence[i]
        return range(
            bisect_left(self.sentence, number), bisect_right(self.sentence, number)
        )


def read_words(doc: Doc) -> Words:
    """The Doc's words. The components share them through a cache of recent texts."""
    digest = hashlib.blake2b(doc.to_array(["ORTH", "SPACY", *_COLUMNS]).tobytes())
    digest.update(repr(_read_turns(doc)).encode())
    key = digest.digest()
    recent: OrderedDict[bytes, Words] = cache_of(doc.vocab).local("words", OrderedDict)
    words = recent.pop(key, None)
    if words is None:
        words = Words(doc)
        if len(recent) % 64 == 0 or len(words) > 1000:
            held = sum(len(other) + 1 for other in recent.values())
            while held > _RECENT_WORDS:
                held -= len(recent.popitem(last=False)[1]) + 1
    recent[key] = words
    return words


def _read_turns(doc: Doc) -> list[tuple[int, int, str]]:
    turns = doc.spans.get("turns", ())
    return sorted((t.start_char, t.end_char, t.label_) for t in turns if len(t))


def _hearers(speakers: list[str]) -> list[str | None]:
    """Whom each turn addresses: the last other speaker, or at first the next one."""
    hearer = next((other for other in speakers if other != speakers[0]), "")
    hearers = []
    for last, speaker in zip(speakers[:1] + speakers, speakers, strict=False):
        hearer = hearer if speaker == last else last
        hearers.append(hearer or None)
    return hearers


def _count_up(starts: set[int], length: int) -> list[int]:
    numbers, number = [], 0
    for i in range(length):
        number += i > 0 and i in starts
        numbers.append(number)
    return numbers


def _read_rows(doc: Doc, text: str) -> tuple[list[_Row], list[int], set[int]]:
    """The words, the head of each, and those that start a sentence."""
    table: Any = doc.to_array(_COLUMNS).reshape(len(doc), len(_COLUMNS))
    strings = {
        key: doc.vocab.strings[key] for key in set(table[:, 2:5].ravel().tolist())
    }
    head_steps = table[:, 5].astype("int64").tolist()
    rows: list[_Row] = []
    owners: list[int] = []
    word_of: dict[int, int] = {}
    sentence_starts = set()
    for t, (start, length, tag, dep, lemma, _, opens) in enumerate(table.tolist()):
        if opens == 1:
            sentence_starts.add(len(rows))
        token = text[start : start + length]
        row = _Row(start, start + length, strings[tag], strings[dep], strings[lemma])
        if token.isalnum() or not _needs_splitting(token):
            word_of[t] = len(rows)
            rows.append(row)
            owners.append(t)
        elif parts := list(_split(token, row)):
            main = next(i for i, part in enumerate(parts) if part.dep == row.dep)
            word_of[t] = len(rows) + main
            rows += parts
            owners += [t] * len(parts)
    heads = []
    for i, t in enumerate(owners):
        if word_of[t] == i:
            t += head_steps[t]
            while t not in word_of and head_steps[t]:
                t += head_steps[t]
        heads.append(word_of.get(t, i))
    return rows, heads, sentence_starts


def _needs_splitting(token: str) -> bool:
    # The tokenizer takes the end of "so was I." for an initial.
    return (
        token == "I." or token.split() != [token] or bool(_INNER_ANAPHOR.search(token))
    )


def _split(token: str, whole: _Row) -> Iterator[_Row]:
    """Guess the words of a merged token, whose own tags are lost."""
    pieces = list(_PIECE.finditer(token))
    lowers = [piece.group().lower() for piece in pieces]
    end = lowers.index("of", 1) if "of" in lowers[1:] else len(pieces)
    main = max((i for i in range(end) if lowers[i][0].isalnum()), default=0)
    for i, (piece, lower) in enumerate(zip(pieces, lowers, strict=True)):
        if i == main:
            tag, dep = whole.tag, whole.dep
        else:
            tag, dep = _guess_role(piece.group())
            if lowers[i + 1 : i + 2] == ["'s"]:
                dep = "poss"
            if dep == whole.dep:
                dep = "nmod" if dep != "nmod" else "dep"
        lemma = (
            whole.lemma.rpartition(" ")[2] if i == main == len(pieces) - 1 else lower
        )
        yield _Row(
            whole.start + piece.start(), whole.start + piece.end(), tag, dep, lemma
        )


def _guess_role(word: str) -> tuple[str, str]:
    lower = word.lower()
    if lower == "'s":
        return "POS", "case"
    if not word[0].isalnum():
        return ("HYPH" if word == "-" else ","), "punct"
    if lower in forms.DETERMINERS:
        return "DT", "det"
    if lower in forms.POSSESSIVES:
        return "PRP$", "poss"
    if lower in forms.NUMBERS or word.isdigit():
        return "CD", "nummod"
    if word[0].isupper():
        return "NNP", "compound"
    return "JJ", "amod"
