"""Turn records into the plain data that a Doc stores."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

from spacy.tokens import Doc, Span, Token

from .entity_views import view_entity, view_mention, view_quotation
from .excerpts import offset_within
from .lazy_list import LazyList
from .records import (
    Entity,
    Member,
    Mention,
    OneAnaphor,
    OneUse,
    PluralAnaphor,
    Quotation,
)
from .schema import SENSE_FIELDS, Record, without_outdated_known
from .views import view, view_member

_TYPES = {
    "one_uses": OneUse,
    "one_anaphors": OneAnaphor,
    "plural_anaphors": PluralAnaphor,
    "entities": Entity,
    "quotations": Quotation,
}
# Stored keys that no field shows. Each holds while these fields stay as they were.
_UNSHOWN = {"below_threshold": ("word", "use", "score"), "mentions": ("head",)}


def to_plain(doc: Doc, attribute: str, records: Iterable[Any]) -> list[Record]:
    expected = _TYPES[attribute]
    listed = list(records) if isinstance(records, Iterable) else None
    if listed is None or not all(isinstance(record, expected) for record in listed):
        raise TypeError(
            f"doc._.{attribute} takes a list of spacy_manaphor.{expected.__name__} "
            f"records, or None, but was given {records!r:.80}"
        )
    if expected is Entity:
        return [_edited(doc, record, view_entity, members=[]) for record in listed]
    if expected is Quotation:
        return [
            _edited(doc, record, view_quotation, speaker=None, addressees=[])
            for record in listed
        ]
    return [_record(doc, attribute, record) for record in listed]


def _record(
    doc: Doc, attribute: str, record: OneUse | OneAnaphor | PluralAnaphor
) -> Record:
    plain = _word_fields(doc, record)
    # None means "not computed" here, which gold data says by a missing key.
    unknown = {name for name in SENSE_FIELDS if plain.get(name) is None}
    if plain.get("referent") is None:
        unknown |= {"referent", "referent_score"}
    if record._source and record._source.doc is doc:
        stored = record._source.stored
        # The anaphor that it continued may be gone by now.
        as_read = _word_fields(doc, view(doc, attribute, {**stored, "previous": None}))
        as_read["previous"] = stored.get("previous") and list(stored["previous"])
        unknown = {
            name
            for name in unknown
            if as_read.get(name.removesuffix("_score")) is not None
        }
        if plain.get("known") == as_read.get("known"):
            plain = without_outdated_known(plain)
        plain = _edit(stored, as_read, plain)
    return {name: value for name, value in plain.items() if name not in unknown}


def _edited(
    doc: Doc,
    record: Entity | Quotation | Member | Mention,
    build: Callable[[Doc, Record], Any],
    **no_ids: object,
) -> Record:
    """`no_ids` has the fields that refer to entities, each with its empty value."""
    plain = _fields(doc, record)
    if not (record._source and record._source.doc is doc):
        return plain
    stored = record._source.stored
    # The entities that it referred to may be gone by now.
    as_read = _fields(doc, build(doc, {**stored, **no_ids}))
    as_read |= {key: _value(doc, stored[key]) for key in no_ids if key in stored}
    return _edit(stored, as_read, plain)


def _edit(stored: Record, as_read: Record, now: Record) -> Record:
    """The stored data, with only the fields that have changed since it was read.

    A record shows less than is stored: not whether None is null or a missing key, nor
    the exact characters within a merged token.
    """
    changes = {name: value for name, value in now.items() if value != as_read[name]}
    outdated = {key for key, names in _UNSHOWN.items() if changes.keys() & names}
    return {key: stored[key] for key in stored if key not in outdated} | changes


def _word_fields(doc: Doc, record: OneUse | OneAnaphor | PluralAnaphor) -> Record:
    plain = _fields(doc, record)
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
    return {"word": word, **plain}


def _fields(doc: Doc, record: Any) -> Record:
    names = (field.name for field in fields(record) if field.name != "_source")
    return {name: _value(doc, getattr(record, name)) for name in names}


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
        return _edited(doc, value, view_member)
    if isinstance(value, Mention):
        return _edited(doc, value, view_mention)
    if isinstance(value, Entity):
        if value.mentions:
            _value(doc, value.mentions[0].span)  # Refuses that of another Doc.
        return value.id
    if isinstance(value, PluralAnaphor):
        at = offset_within(doc, value.token.doc) or 0
        return [at + value.start_char, at + value.end_char]
    if isinstance(value, list | tuple | LazyList):
        return [_value(doc, item) for item in value]
    return value
