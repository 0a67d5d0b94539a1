"""Choose the edits and apply them."""

from collections.abc import Iterable, Sequence
from numbers import Real

from spacy.tokens import Doc, Span

from ...results import storage
from ...results.schema import SET_KINDS, Record
from ...results.views import first_from
from ...text.words import read_words
from .edits import Edit, Rewrite
from .guard import is_safe
from .ones import edit_ones
from .plurals import edit_plurals

KINDS = ("one", *SET_KINDS)
DEFAULT_MIN_SCORE = 0.7


def rewrite(
    doc_or_span: Doc | Span,
    *,
    kinds: str | Iterable[str] = KINDS,
    min_score: float = DEFAULT_MIN_SCORE,
) -> Rewrite:
    """The text with its anaphors spelled out. The Doc is not changed.

    >>> rewrite(nlp("Ivo phoned Lena. They're leaving today.")).text
    'Ivo phoned Lena. Ivo and Lena are leaving today.'

    doc_or_span: A processed Doc, or the part of one that you want back.
    kinds: What to replace: any of "one", "split" and "coordinated".
    min_score: Anaphors with a lower score stay as they are.
    """
    if not isinstance(doc_or_span, Doc | Span):
        raise TypeError(
            f"rewrite takes a Doc or a Span, not {type(doc_or_span).__name__}. "
            "Process a text first: rewrite(nlp(text))."
        )
    chosen = _check_kinds(kinds)
    _check_score(min_score)
    doc, text = doc_or_span.doc, doc_or_span.text
    start = doc_or_span.start_char if isinstance(doc_or_span, Span) else 0
    end = start + len(text)

    def sure(attribute: str) -> list[Record]:
        records = storage.records(doc, attribute)
        return [
            record
            for record in records[first_from(records, start) : first_from(records, end)]
            if record.get("score", 1.0) >= min_score
            and record.get("kind", "one") in chosen
        ]

    ones, plurals = sure("one_anaphors"), sure("plural_anaphors")
    if not ones and not plurals:
        return Rewrite(text, [])
    words = read_words(doc)
    found = [
        *edit_ones(doc, words, ones),
        *edit_plurals(doc, words, plurals, words.within((start, end))),
    ]
    edits: list[Edit] = []
    for edit in sorted(found, key=lambda edit: edit.start):
        is_free = edit.start >= (edits[-1].end if edits else start) and edit.end <= end
        if is_free and is_safe(words, edit):
            edits.append(edit)
    return Rewrite(_apply(text, edits, start), edits)


def _apply(text: str, edits: Sequence[Edit], offset: int) -> str:
    parts, done = [], 0
    for edit in edits:
        parts += [text[done : edit.start - offset], edit.replacement]
        done = edit.end - offset
    return "".join([*parts, text[done:]])


def _check_kinds(kinds: str | Iterable[str]) -> list[str]:
    many = isinstance(kinds, Iterable) and not isinstance(kinds, str)
    chosen = list(kinds) if many else [kinds]
    for kind in chosen:
        if kind not in KINDS:
            raise ValueError(
                f"Can't rewrite the kind {kind!r}. Choose from: {', '.join(KINDS)}."
            )
    return [str(kind) for kind in chosen]


def _check_score(score: float) -> None:
    if isinstance(score, bool) or not (isinstance(score, Real) and 0 <= score <= 1):
        raise ValueError(
            f"min_score must be a number from 0 to 1, such as 0.8, but is {score!r}."
        )
