"""The sentences from before a piece of a long text that its links point into.

They are stored as plain data under "preceding", and links reach them by negative
offsets, counted back from the start of the piece.
"""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span

from . import storage
from .schema import Record


class Placed(NamedTuple):
    """A Doc and the offset at which its text starts."""

    offset: int
    doc: Doc

    def covers(self, offsets: Sequence[int]) -> bool:
        if not len(self.doc):
            return False
        last = self.doc[-1]
        end = self.offset + last.idx + len(last.text_with_ws)
        return self.offset <= offsets[0] and offsets[1] <= end


def excerpts_of(doc: Doc) -> list[Placed]:
    """The Doc's excerpts as Docs. They are built once, so their Spans compare equal."""
    stored = storage.read(doc).get("preceding", {}).get("excerpts")
    if not stored:
        return []
    return storage.derived(
        doc,
        "excerpts",
        stored,
        lambda: [build_excerpt(doc, excerpt) for excerpt in stored],
    )


def locate(doc: Doc, offsets: Sequence[int]) -> Placed:
    """The Doc itself, or the excerpt that holds these characters."""
    if offsets[0] >= 0:
        return Placed(0, doc)
    return next(excerpt for excerpt in excerpts_of(doc) if excerpt.covers(offsets))


def offset_within(doc: Doc, other: Doc) -> int | None:
    """Where `other` starts, if it is the Doc or one of its excerpts."""
    if other is doc:
        return 0
    return next((at for at, excerpt in excerpts_of(doc) if excerpt is other), None)


def to_excerpt(span: Span, start: int) -> Record:
    inside = range(span.start, span.end)
    return {
        "start": start,
        "words": [token.text for token in span],
        "spaces": [bool(token.whitespace_) for token in span],
        "tags": [token.tag_ for token in span],
        "pos": [token.pos_ for token in span],
        "morphs": [str(token.morph) for token in span],
        "lemmas": [token.lemma_ for token in span],
        "heads": [(t.head.i if t.head.i in inside else t.i) - span.start for t in span],
        "deps": [token.dep_ if token.head.i in inside else "ROOT" for token in span],
    }


def build_excerpt(doc: Doc, excerpt: Record) -> Placed:
    columns: Record = {
        key: list(column) for key, column in excerpt.items() if key != "start"
    }
    return Placed(excerpt["start"], Doc(doc.vocab, **columns))
