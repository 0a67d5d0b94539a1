"""The `doc._` and `token._` attributes."""

from collections.abc import Container, Iterable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Token

from . import storage
from .additions import write_quotations
from .entity_views import entity_headed_by, view_entity, view_quotation
from .plain import to_plain
from .records import Entity, Quotation
from .schema import ATTRIBUTES, Record, validate
from .span_group import ANAPHORS, kind_of
from .views import first_from, view


def register_extensions() -> None:
    for attribute in ATTRIBUTES:
        if not Doc.has_extension(attribute):
            Doc.set_extension(
                attribute,
                getter=partial(_get_all, attribute),
                setter=partial(_set_all, attribute),
            )
        if not Token.has_extension(attribute[:-1]):
            Token.set_extension(
                attribute[:-1],
                getter=partial(_get_one, attribute),
                setter=partial(_refuse, attribute[:-1], [attribute]),
            )
    if not Token.has_extension("anaphor_kind"):
        Token.set_extension(
            "anaphor_kind",
            getter=_get_kind,
            setter=partial(_refuse, "anaphor_kind", ANAPHORS),
        )
    if not Doc.has_extension("entities"):
        Doc.set_extension("entities", getter=_get_entities, setter=_set_entities)
    if not Doc.has_extension("quotations"):
        Doc.set_extension("quotations", getter=_get_quotations, setter=_set_quotations)
    if not Token.has_extension("entity"):
        Token.set_extension(
            "entity",
            getter=_get_entity,
            setter=partial(_refuse, "entity", ["entities"]),
        )


def _get_all(attribute: str, doc: Doc) -> list[Any] | None:
    records = storage.read(doc).get(attribute)
    return None if records is None else [view(doc, attribute, r) for r in records]


def _get_one(attribute: str, token: Token) -> Any:
    record = _record_of(attribute, token)
    return None if record is None else view(token.doc, attribute, record)


def _get_kind(token: Token) -> str:
    """Always a string, since Matcher can compare neither a record nor None."""
    found = (_record_of(attribute, token) for attribute in ANAPHORS)
    return next(map(kind_of, filter(None, found)), "")


def _record_of(attribute: str, token: Token) -> Record | None:
    records = storage.records(token.doc, attribute)
    at = first_from(records, token.idx)
    if at < len(records) and records[at]["word"][0] < token.idx + len(token):
        return records[at]
    return None


def _set_all(attribute: str, doc: Doc, records: Iterable[Any] | None) -> None:
    stored = storage.read(doc)
    changes = {
        attribute: None if records is None else to_plain(doc, attribute, records)
    }
    if attribute == "one_anaphors":
        changes["one_uses"] = stored.get("one_uses")
    elif attribute == "one_uses" and stored.get("one_anaphors"):
        uses = changes["one_uses"] or ()
        others = {tuple(use["word"]) for use in uses if use["use"] != "anaphoric"}
        changes["one_anaphors"] = [
            a for a in stored["one_anaphors"] if tuple(a["word"]) not in others
        ]
    checked = validate({**changes, "preceding": stored.get("preceding")}, doc.text)
    storage.write(doc, **{key: checked[key] for key in changes})


def _get_entities(doc: Doc) -> list[Entity] | None:
    stored = storage.read(doc).get("entities")
    return None if stored is None else [view_entity(doc, e) for e in stored]


def _get_quotations(doc: Doc) -> list[Quotation] | None:
    stored = storage.read(doc).get("quotations")
    return None if stored is None else [view_quotation(doc, q) for q in stored]


def _get_entity(token: Token) -> Entity | None:
    stored = entity_headed_by(token)
    return None if stored is None else view_entity(token.doc, stored)


def _set_entities(doc: Doc, entities: Iterable[Entity] | None) -> None:
    plain = None if entities is None else to_plain(doc, "entities", entities)
    if quotations := storage.read(doc).get("quotations"):
        ids = {entity["id"] for entity in plain or ()}
        quotations = [_among(ids, quotation) for quotation in quotations]
    both = {"entities": plain, "quotations": quotations}
    storage.write(doc, **validate(both, doc.text))


def _set_quotations(doc: Doc, quotations: Iterable[Quotation] | None) -> None:
    plain = None if quotations is None else to_plain(doc, "quotations", quotations)
    both = {"entities": storage.read(doc).get("entities"), "quotations": plain}
    write_quotations(doc, validate(both, doc.text)["quotations"])


def _among(ids: Container[int], quotation: Record) -> Record:
    """The quotation without a speaker or addressees that are no longer entities."""
    kept = dict(quotation)
    if "speaker" in kept and kept["speaker"] not in ids:
        kept["speaker"] = None
    if "addressees" in kept:
        kept["addressees"] = [number for number in kept["addressees"] if number in ids]
    return kept


def _refuse(name: str, attributes: Iterable[str], token: Token, value: object) -> None:
    lists = " or ".join(f"doc._.{attribute}" for attribute in attributes)
    raise AttributeError(f"token._.{name} can't be set. Assign a list to {lists}.")
