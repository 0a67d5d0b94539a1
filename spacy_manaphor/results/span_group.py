"""`doc.spans["anaphors"]`, which shows the results to spaCy's own tools."""

from collections.abc import Iterable, Iterator
from copy import deepcopy

from spacy.tokens import Doc, Span, SpanGroup

from .schema import Record, Results

SPANS_KEY = "anaphors"
ANAPHORS = ("one_anaphors", "plural_anaphors")

# The first character, the end, and the label.
_Labelled = tuple[int, int, str]


def kind_of(anaphor: Record) -> str:
    """A plural's kind, or "one"."""
    return anaphor.get("kind", "one")


def update_span_group(doc: Doc, results: Results) -> None:
    if not results.keys() & ANAPHORS:
        doc.spans.pop(SPANS_KEY, None)
        return
    ones, plurals = (results.get(attribute, ()) for attribute in ANAPHORS)
    # The words that a reader takes for the anaphor: "one", but "the two".
    shown = [(one["word"], one) for one in ones]
    shown += [(plural.get("span") or plural["word"], plural) for plural in plurals]
    places = [(start, end, kind_of(anaphor)) for (start, end), anaphor in shown]
    doc.spans[SPANS_KEY] = _CharacterGroup(doc, sorted(places))


class _CharacterGroup(SpanGroup):
    """A span group that keeps to its characters when the Doc is retokenised.

    A plain one counts tokens. After `merge_entities` it would show other words, and
    make `Doc.copy` and `Doc.from_docs` fail.
    """

    def __init__(self, doc: Doc, places: Iterable[_Labelled]) -> None:
        self._places = list(places)
        self._tokenization = _tokenization(doc)
        super().__init__(doc, name=SPANS_KEY, attrs={}, spans=self._spans(doc))

    def __getitem__(self, i: int) -> Span:
        self._align()
        return super().__getitem__(i)

    def __iter__(self) -> Iterator[Span]:
        self._align()
        return map(super().__getitem__, range(len(self)))

    def to_bytes(self) -> bytes:
        self._align()
        return super().to_bytes()

    def copy(self, doc: Doc | None = None) -> SpanGroup:
        places = [(span.start_char, span.end_char, span.label_) for span in self]
        group = _CharacterGroup(self.doc if doc is None else doc, places)
        group.attrs = deepcopy(self.attrs)
        return group

    def _align(self) -> None:
        doc = self.doc
        if (tokenization := _tokenization(doc)) != self._tokenization:
            spans = self._spans(doc)
            aligned = SpanGroup(doc, name=self.name, attrs=self.attrs, spans=spans)
            self.from_bytes(aligned.to_bytes())
            self._tokenization = tokenization

    def _spans(self, doc: Doc) -> list[Span]:
        spans = (doc.char_span(*at, alignment_mode="expand") for at in self._places)
        return list(filter(None, spans))


def _tokenization(doc: Doc) -> int:
    return hash(doc.to_array("IDX").tobytes())
