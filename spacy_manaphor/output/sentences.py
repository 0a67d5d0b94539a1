"""A text as a stream of sentences, each with its anaphors and linked mentions."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from spacy.tokens import Doc

from ..text.words import Words, read_words
from .links import Link, Pieces, Place, read_links

# How many characters are held back, because the next piece may point into them.
_HELD_BACK = 20_000


class Mark(NamedTuple):
    """Words that an anaphor points to."""

    start: int
    end: int
    role: str  # "antecedent", "member" or "group"; or "modifier" within an antecedent.


class Segment(NamedTuple):
    """A stretch of text with the same marks throughout."""

    start: int
    text: str
    marks: list[Mark]
    link: Link | None


@dataclass
class Sentence:
    start: int
    text: str  # With the whitespace after it, so that sentences tile the text.
    opens_paragraph: bool
    doc: Doc
    offset: int  # Of `doc` in the whole text.
    words: Words
    indices: range  # Into `words`.
    words_before: int  # How many words the whole text has before this sentence.
    links: list[Link] = field(default_factory=list)
    marks: set[Mark] = field(default_factory=set)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def words_of(self, place: Place) -> range:
        """The indices of the sentence's words that overlap this place."""
        found = self.words.within((place.start - self.offset, place.end - self.offset))
        return range(
            max(found.start, self.indices.start), min(found.stop, self.indices.stop)
        )

    def segments(self) -> Iterator[Segment]:
        places: list[Mark | Place] = [*self.marks, *(x.shown for x in self.links)]
        cuts = {at for p in places for at in p[:2] if self.start < at < self.end}
        waiting = sorted(self.marks, reverse=True)
        links = self.links[::-1]
        marks: list[Mark] = []
        for start, end in pairwise(sorted({self.start, self.end, *cuts})):
            while waiting and waiting[-1].start <= start:
                marks.append(waiting.pop())
            marks = [mark for mark in marks if mark.end > start]
            while links and links[-1].shown.end <= start:
                links.pop()
            link = links[-1] if links and links[-1].shown.start <= start else None
            text = self.text[start - self.start : end - self.start]
            yield Segment(start, text, marks[:], link)


class Backlog:
    """The sentences that are not written yet."""

    def __init__(self) -> None:
        self._sentences: list[Sentence] = []
        self._leading = ""
        self._word_count = 0

    def add(self, offset: int, doc: Doc) -> list[Link]:
        """Take in the next piece, and return its anaphors."""
        self._split(offset, doc)
        links = read_links(doc, offset)
        for link in links:
            if sentence := self.at(link.word.start):
                sentence.links.append(link)
            for mark in marks_of(link):
                at = mark.start
                while at < mark.end and (sentence := self.at(at)):
                    sentence.marks.add(mark)
                    at = sentence.end
        return links

    def at(self, character: int) -> Sentence | None:
        """The sentence with this character, if it is still here."""
        n = bisect_right(self._sentences, character, key=lambda s: s.start) - 1
        found = n >= 0 and character < self._sentences[n].end
        return self._sentences[n] if found else None

    def release(self, *, everything: bool = False) -> list[Sentence]:
        sentences = self._sentences
        limit = sentences[-1].end - _HELD_BACK if sentences else 0
        done = bisect_right(sentences, limit, key=lambda sentence: sentence.end)
        done = len(sentences) if everything else done
        self._sentences = sentences[done:]
        return sentences[:done]

    def _split(self, offset: int, doc: Doc) -> None:
        words = read_words(doc, verbatim=True)
        text = words.source
        leading = text[: words.start[0]] if len(words) else text
        if self._sentences:
            self._sentences[-1].text += leading
        else:
            self._leading += leading
        for _, group in groupby(range(len(words)), words.sentence.__getitem__):
            indices = list(group)
            first, stop = indices[0], indices[-1] + 1
            end = words.start[stop] if stop < len(words) else len(text)
            self._sentences.append(
                Sentence(
                    offset + words.start[first] - len(self._leading),
                    self._leading + text[words.start[first] : end],
                    self._opens_paragraph(words, first),
                    doc,
                    offset,
                    words,
                    range(first, stop),
                    self._word_count + first,
                )
            )
            self._leading = ""
        self._word_count += len(words)

    def _opens_paragraph(self, words: Words, i: int) -> bool:
        if i and words.paragraph[i] == words.paragraph[i - 1]:
            return False
        if i and not words.text[i].startswith("|"):
            return True
        # A piece or a table's cell may start in the middle of a line.
        before = self._sentences[-1].text if self._sentences else "\n"
        return bool(re.search(r"[\n\r]", before[len(before.rstrip()) :]))


def read_sentences(pieces: Pieces) -> Iterator[Sentence]:
    backlog = Backlog()
    for offset, doc in pieces:
        backlog.add(offset, doc)
        yield from backlog.release()
    yield from backlog.release(everything=True)


def marks_of(link: Link) -> list[Mark]:
    role = {"one": "antecedent", "group": "group"}.get(link.kind, "member")
    return [
        *(
            Mark(*t.mention[:2], role)
            for t in (*link.targets, *link.known)
            if t.mention
        ),
        *(Mark(*m[:2], "modifier") for m in (*link.inherited, *link.contrasting)),
    ]
