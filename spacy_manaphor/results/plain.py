"""Turn records into the plain data that a Doc stores."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from spacy.tokens import Doc, Span, Token

from .excerpts import offset_within
from .records import Member, OneAnaphor, OneUse, PluralAnaphor
from .schema import Record

_TYPES = {
    "one_uses": OneUse,
    "one_anaphors": OneAnaphor,
    "plural_anaphors": PluralAnaphor,
}
_SENSE = ("antecedent_type", "relation", "inherited", "contrasting", "fill")


def to_plain(doc: Doc, attribute: str, records: Iterable[Any]) -> list[Record]:
    expected = _TYPES[attribute]
    listed = list(records) if isinstance(records, Iterable) else None
    if listed is None or not all(isinstance(record, expected) for record in listed):
        raise TypeError(
            f"doc._.{attribute} takes a list of spacy_manaphor.{expected.__name__} "
            f"records, or None, but was given {records!r:.80}"
        )
    return [_record(doc, record) for record in listed]


def _record(doc: Doc, record: OneUse | OneAnaphor | PluralAnaphor) -> Record:
    plain = {f.name: _value(doc, getattr(record, f.name)) for f in fields(record)}
    token, word = plain.pop("token"), [plain.pop("start_char"), plain.pop("end_char")]
    if not token[0] < word[1] <= token[1]:
        raise ValueError(
            f"start_char and end_char, {word}, lie outside the token "
            f"{record.token.text!r}. Leave them out to take them from the token."
        )
    if isinstance(record, OneAnaphor):
        plain["candidates"] = [
            {"span": span, "score": score} for span, score in plain["candidates"]
        ]
        # None means "not computed" here, which gold data says by a missing key.
        for name in _SENSE:
            if plain[name] is None:
                del plain[name]
    return {"word": word, **plain}


def _value(doc: Doc, value: Any) -> Any:
    if isinstance(value, Span | Token):
        if (at := offset_within(doc, value.doc)) is None:
            raise ValueError(
                f"{value.text!r} belongs to another Doc. Build records from the Doc "
                "that will hold them, or copy results with to_json and from_json."
            )
        if isinstance(value, Token):
            return [at + value.idx, at + value.idx + len(value)]
        return [at + value.start_char, at + value.end_char]
    if isinstance(value, Member):
        return {f.name: _value(doc, getattr(value, f.name)) for f in fields(value)}
    if isinstance(value, PluralAnaphor):
        at = offset_within(doc, value.token.doc) or 0
        return [at + value.start_char, at + value.end_char]
    if isinstance(value, list | tuple):
        return [_value(doc, item) for item in value]
    return value
