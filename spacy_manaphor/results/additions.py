"""Tell the entities as they were given from what the plurals have added to them.

The members of plurals become entities, and groups get members. A component that runs
again must start from the same entities, so the Doc notes how to undo that.
"""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..text import forms
from . import storage
from .schema import Record


def write_tracked(
    doc: Doc, entities: Sequence[Record], quotations: Sequence[Record]
) -> None:
    known = hand_set(doc)
    own = {"is_tracked": True} | ({"hand_set": known} if any(known) else {})
    notes = {storage.ENTITY_NOTES: own}
    storage.write(doc, entities=entities, quotations=quotations, **notes)


def hand_set(doc: Doc) -> tuple[Sequence[Record], Sequence[Record]]:
    """The user's entities and quotations, also after the tracker has added its own."""
    if are_tracked(doc):
        entities, quotations = _notes(doc).get("hand_set", ((), ()))
        return entities, quotations
    return given_entities(doc) or (), storage.records(doc, "quotations")


def write_quotations(doc: Doc, quotations: Sequence[Record] | None) -> None:
    """Store the user's. Of the tracker's entities, those that they name are theirs
    too, but for each "I" and "you", which follow from who speaks.
    """
    notes = _notes(doc)
    if are_tracked(doc):
        text, parties = doc.text, forms.SPEAKER | forms.HEARER
        known = {entity["id"]: entity for entity in hand_set(doc)[0]}
        named = {
            number
            for quotation in quotations or ()
            for number in (quotation.get("speaker"), *quotation.get("addressees", ()))
        }
        for entity in storage.records(doc, "entities"):
            if entity["id"] in named - known.keys():
                kept = [
                    mention
                    for mention in entity["mentions"]
                    if text[slice(*mention["head"])].lower() not in parties
                ]
                known[entity["id"]] = {**entity, "members": [], "mentions": kept}
        notes = {**notes, "hand_set": (list(known.values()), quotations or ())}
    storage.write(doc, quotations=quotations, **{storage.ENTITY_NOTES: notes or None})


def are_tracked(doc: Doc) -> bool:
    """False for entities that a user has set."""
    return bool(_notes(doc).get("is_tracked"))


def given_entities(doc: Doc) -> list[Record] | None:
    if (entities := storage.read(doc).get("entities")) is None:
        return None
    notes = _notes(doc)
    added = set(notes.get("added", ()))
    originals = {entity["id"]: entity for entity in notes.get("originals", ())}
    return [originals.get(e["id"], e) for e in entities if e["id"] not in added]


def write_extended(doc: Doc, entities: Sequence[Record]) -> None:
    """Store the given entities with their additions."""
    given = {entity["id"]: entity for entity in given_entities(doc) or ()}
    notes = {
        **_notes(doc),
        "added": [e["id"] for e in entities if e["id"] not in given],
        "originals": [given[e["id"]] for e in entities if given.get(e["id"], e) != e],
    }
    storage.write(doc, entities=entities, **{storage.ENTITY_NOTES: notes})


def _notes(doc: Doc) -> Record:
    return storage.read(doc).get(storage.ENTITY_NOTES, {})
