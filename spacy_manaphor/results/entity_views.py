"""Build entities and quotations from stored data."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from spacy.tokens import Doc, Token

from . import storage
from .lazy_list import LazyList
from .records import Entity, Mention, Quotation, Source
from .schema import Record
from .views import span_at


def entities_by_id(doc: Doc) -> dict[int, Record]:
    stored = storage.records(doc, "entities")
    return storage.derived(
        doc, "entities_by_id", stored, lambda: {e["id"]: e for e in stored}
    )


def view_entity(doc: Doc, entity: Record) -> Entity:
    return _entity_among(entities_by_id(doc), doc, entity)


def view_mention(doc: Doc, mention: Record) -> Mention:
    return Mention(
        span_at(doc, mention.get("span") or mention["head"]),
        span_at(doc, mention["head"])[-1],
        score=mention.get("score", 1.0),
        _source=Source(doc, mention),
    )


def view_quotation(doc: Doc, quotation: Record) -> Quotation:
    entity = partial(_entity_with_id, entities_by_id(doc), doc)
    speaker = quotation.get("speaker")
    return Quotation(
        span_at(doc, quotation["span"]),
        None if speaker is None else entity(speaker),
        [entity(number) for number in quotation.get("addressees", ())],
        score=quotation.get("score", 1.0),
        _source=Source(doc, quotation),
    )


def _entity_among(by_id: Mapping[int, Record], doc: Doc, entity: Record) -> Entity:
    name, members = entity.get("name"), entity.get("members", ())
    return Entity(
        entity["id"],
        name,
        aliases=list(entity.get("aliases", ())),
        is_named=entity.get("is_named", name is not None),
        kind=entity.get("kind"),
        is_narrator=entity.get("is_narrator", False),
        mentions=LazyList(doc, entity["mentions"], view_mention),
        members=LazyList(doc, members, partial(_entity_with_id, by_id)),
        _source=Source(doc, entity),
    )


def _entity_with_id(by_id: Mapping[int, Record], doc: Doc, number: int) -> Entity:
    return _entity_among(by_id, doc, by_id[number])


class _Head(NamedTuple):
    end: int
    span: Sequence[int]
    entity: Record


def entity_headed_by(token: Token) -> Record | None:
    """The stored entity of the mention that this token heads."""
    stored = storage.records(token.doc, "entities")
    heads = storage.derived(token.doc, "heads", stored, lambda: _heads(stored))
    start, end = token.idx, token.idx + len(token)
    first, stop = (
        bisect_right(heads, at, key=attrgetter("end")) for at in (start, end)
    )

    def misfit(head: _Head) -> tuple[bool, int]:
        # "Ann" rather than "Ann and Tom", and in a merged token "her uncle", not "her".
        left, right = head.span
        return not (left <= start and end <= right), abs(right - left - len(token))

    return min(heads[first:stop], key=misfit).entity if first < stop else None


def _heads(entities: Sequence[Record]) -> list[_Head]:
    heads = (
        _Head(mention["head"][1], mention.get("span") or mention["head"], entity)
        for entity in entities
        for mention in entity["mentions"]
    )
    return sorted(heads, key=attrgetter("end"))
