"""Build records from stored data."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from . import storage
from .excerpts import locate
from .records import Candidate, Member, OneAnaphor, OneUse, PluralAnaphor, Source
from .schema import Record, form_of


def view(doc: Doc, attribute: str, record: Record) -> Any:
    return _BUILDERS[attribute](doc, record)


def first_from(records: Sequence[Record], start: int) -> int:
    """The index of the first record whose word starts at or after this character."""
    return bisect_left(records, start, key=lambda record: record["word"][0])


def span_at(doc: Doc, offsets: Sequence[int]) -> Span:
    """The tokens that cover these characters, however the Doc is tokenised now."""
    at, holder = locate(doc, offsets)
    span = holder.char_span(offsets[0] - at, offsets[1] - at, alignment_mode="expand")
    assert span is not None
    return span


def _token_at(doc: Doc, offsets: Sequence[int]) -> Token:
    return span_at(doc, offsets)[-1]


def _maybe_span(doc: Doc, offsets: Sequence[int] | None) -> Span | None:
    return span_at(doc, offsets) if offsets else None


def _spans(doc: Doc, many: Sequence[Sequence[int]] | None) -> list[Span] | None:
    return None if many is None else [span_at(doc, offsets) for offsets in many]


def _shared_fields(doc: Doc, record: Record) -> dict[str, Any]:
    start, end = record["word"]
    at = locate(doc, record["word"]).offset
    return {
        "token": _token_at(doc, record["word"]),
        "start_char": start - at,
        "end_char": end - at,
        "score": record.get("score", 1.0),
        "_source": Source(doc, record),
    }


def _one_use(doc: Doc, record: Record) -> OneUse:
    return OneUse(
        use=record["use"], subtype=record.get("subtype"), **_shared_fields(doc, record)
    )


def _one_anaphor(doc: Doc, record: Record) -> OneAnaphor:
    head = record.get("antecedent_head")
    return OneAnaphor(
        span=span_at(doc, record.get("span") or record["word"]),
        modifiers=_spans(doc, record.get("modifiers")) or [],
        antecedent=_maybe_span(doc, record.get("antecedent")),
        antecedent_head=_token_at(doc, head) if head else None,
        candidates=[
            Candidate(span_at(doc, candidate["span"]), candidate["score"])
            for candidate in record.get("candidates", ())
        ],
        antecedent_type=record.get("antecedent_type"),
        relation=record.get("relation"),
        inherited=_spans(doc, record.get("inherited")),
        contrasting=_spans(doc, record.get("contrasting")),
        fill=record.get("fill"),
        form=record.get("form", "one"),
        referent=_maybe_span(doc, record.get("referent")),
        referent_score=record.get("referent_score"),  # type: ignore[arg-type]
        **_shared_fields(doc, record),
    )


def view_member(doc: Doc, member: Record) -> Member:
    return Member(
        span_at(doc, member.get("span") or member["head"]),
        _token_at(doc, member["head"]),
        name=member.get("name"),
        name_span=_maybe_span(doc, member.get("name_span")),
        entity=member.get("entity"),
        _source=Source(doc, member),
    )


def _plural_anaphor(doc: Doc, record: Record) -> PluralAnaphor:
    return _plural_among(doc, storage.records(doc, "plural_anaphors"), record)


def _plural_among(doc: Doc, records: Sequence[Record], record: Record) -> PluralAnaphor:
    previous: Any = None
    if word := record.get("previous"):
        if word[0] < 0:
            before = storage.read(doc)["preceding"]["plural_anaphors"]
            earlier = next(other for other in before if other["word"][0] == word[0])
        else:
            earlier = records[first_from(records, word[0])]
        previous = partial(_plural_among, doc, records, earlier)
    # Of a single token, the record takes just the word's own characters.
    tokens = span_at(doc, record["word"])
    form: Any = record.get("form") or (form_of(tokens.text) if tokens[1:] else None)
    return PluralAnaphor(
        span=span_at(doc, record.get("span") or record["word"]),
        kind=record["kind"],
        members=[view_member(doc, member) for member in record.get("members", ())],
        previous=previous,
        form=form,
        known=[view_member(doc, member) for member in record.get("known", ())],
        **_shared_fields(doc, record),
    )


_BUILDERS = {
    "one_uses": _one_use,
    "one_anaphors": _one_anaphor,
    "plural_anaphors": _plural_anaphor,
}
