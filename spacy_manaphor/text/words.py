"""A Doc as a table of words, which looks the same however the text was typed.

Whitespace and markup are left out, merged tokens are taken apart again, and curly
quotes are straightened. Everything else in the package counts in these words.
"""

import hashlib
from bisect import bisect_left, bisect_right
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, wraps
from typing import Any, TypeVar

from spacy.tokens import Doc

from .cache import cache_of
from .cleaning import OPAQUE, CleanText, clean
from .conversation import Turn
from .layout import read_layout
from .quotes import number_quotes, straighten
from .repairs import repair
from .rows import COLUMNS, read_rows

T = TypeVar("T")
Offsets = tuple[int, int]

_RECENT_WORDS = 50_000


class Words:
    """Parallel lists with an item for each word. Get one from `read_words`."""

    def __init__(self, doc: Doc, verbatim: bool = False) -> None:
        self.source = source = doc.text
        layout = read_layout(source, _read_turns(doc))
        #: The heads of the items of each list of noun phrases.
        self.lists: list[list[int]] = []
        if verbatim:
            cleaned = CleanText.of(straighten(source).replace(OPAQUE, "?"))
            rows = read_rows(doc, cleaned)
        else:
            cleaned = clean(source, layout)
            rows, self.lists = repair(read_rows(doc, cleaned), cleaned, layout)
        self.cleaned = cleaned
        #: What a model has made of these words, for the other components too.
        self.computed: dict[Hashable, Any] = {}
        self.described: dict[str, dict[int, Any]] = defaultdict(dict)
        self._firsts = [row.start for row in rows]
        self._stops = [row.end for row in rows]
        self.start: list[int] = cleaned.starts[self._firsts].tolist()
        self.end: list[int] = cleaned.ends[[i - 1 for i in self._stops]].tolist()
        self.tag = [row.tag for row in rows]
        self.dep = [row.dep for row in rows]
        self.head = [row.head for row in rows]
        self.text = [cleaned.text[row.start : row.end] for row in rows]

        self.markup = [] if verbatim else layout.markup
        #: The words that are "code", an "address", a "name" like Ann_Lee or a "title".
        self.opaque = {i: row.opaque for i, row in enumerate(rows) if row.opaque}
        for i in self.opaque:
            if self.text[i] == OPAQUE:
                self.text[i] = rows[i].lemma = self.quoted(i, i)
        self.lower = [text.lower() for text in self.text]
        self.lemma = [
            row.lemma.lower() or lower
            for row, lower in zip(rows, self.lower, strict=True)
        ]

        #: The words of the items of each list, whatever they hold.
        self.items = [list(map(self.within, items)) for items in layout.lists if items]

        self.speaker: list[str | None] = [None] * len(rows)
        self.hearer: list[str | None] = [None] * len(rows)
        hearers = _hearers([turn.speaker for turn in layout.turns])
        for (start, end, speaker), hearer in zip(layout.turns, hearers, strict=True):
            for i in self.within((start, end)):
                self.speaker[i], self.hearer[i] = speaker or None, hearer
        breaks = {bisect_left(self.start, at) for at in layout.breaks}
        openings = {i for i, row in enumerate(rows) if row.opens_sentence}
        self.paragraph = _count_up(breaks, len(rows))
        self.sentence = _count_up(breaks | openings, len(rows))
        self.quote = number_quotes(
            cleaned.text, self._firsts, self.text, self.paragraph
        )

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def children(self) -> list[tuple[int, ...]]:
        children = defaultdict(list)
        for i, head in enumerate(self.head):
            if head != i:
                children[head].append(i)
        # The garbage collector need not visit tuples of numbers.
        return [tuple(children.pop(i, ())) for i in range(len(self))]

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

    def first_at(self, start: int) -> int:
        """The first word that reaches beyond this character."""
        return bisect_right(self.end, start)

    def touches(self, i: int) -> bool:
        """Whether no space parts the word from the one before it."""
        return 0 < i < len(self) and self._firsts[i] == self._stops[i - 1]

    def quoted(self, first: int, last: int) -> str:
        """The text of these words as typed, on one line and without markup."""
        cleaned, inside = self.cleaned, slice(self._firsts[first], self._stops[last])
        if (text := cleaned.text[inside]) == self.source[
            self.start[first] : self.end[last]
        ]:
            return " ".join(text.split())
        places = zip(cleaned.starts[inside], cleaned.ends[inside], strict=True)
        typed = (
            " " if char.isspace() else self.source[start:end]
            for char, (start, end) in zip(text, places, strict=True)
        )
        return " ".join("".join(typed).split())

    def paragraph_of(self, i: int) -> range:
        number = self.paragraph[i]
        return range(
            bisect_left(self.paragraph, number), bisect_right(self.paragraph, number)
        )

    def sentence_of(self, i: int) -> range:
        number = self.sentence[i]
        return range(
            bisect_left(self.sentence, number), bisect_right(self.sentence, number)
        )


def per_word(describe: Callable[[Words, int], T]) -> Callable[[Words, int], T]:
    """Keep the answers, which every component asks for, and each window again."""

    @wraps(describe)
    def remembered(words: Words, i: int) -> T:
        known = words.described[describe.__qualname__]
        if i not in known:
            known[i] = describe(words, i)
        return known[i]

    return remembered


def read_words(doc: Doc, verbatim: bool = False) -> Words:
    """The Doc's words. The components share them through a cache of recent texts.

    verbatim: Markup is words too, for outputs that show every character.
    """
    digest = hashlib.blake2b(doc.to_array(["ORTH", "SPACY", *COLUMNS]).tobytes())
    digest.update(repr((verbatim, _read_turns(doc))).encode())
    key = digest.digest()
    recent: OrderedDict[bytes, Words] = cache_of(doc.vocab).local("words", OrderedDict)
    words = recent.pop(key, None)
    if words is None:
        words = Words(doc, verbatim)
        if len(recent) % 64 == 0 or len(words) > 1000:
            held = sum(len(other) + 1 for other in recent.values())
            while held > _RECENT_WORDS:
                held -= len(recent.popitem(last=False)[1]) + 1
    recent[key] = words
    return words


def _read_turns(doc: Doc) -> list[Turn]:
    turns = doc.spans.get("turns", ())
    return sorted(Turn(t.start_char, t.end_char, t.label_) for t in turns if len(t))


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
