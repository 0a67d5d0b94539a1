"""Tell the entities as they were given from what the plurals have added to them.

The members of plurals become entities, and groups get members. A component that runs
again must start from the same entities, so the Doc notes how to undo that.
"""

from collections.abc import Sequence

from spacy.tokens import Doc

from . import storage
from .schema import Record


def write_tracked(
    doc: Doc, entities: Sequence[Record], quotations: Sequence[Record]
) -> None:
    notes = {storage.ENTITY_NOTES: {"is_tracked": True}}
    storage.write(doc, entities=entities, quotations=quotations, **notes)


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
        "is_tracked": are_tracked(doc),
        "added": [e["id"] for e in entities if e["id"] not in given],
        "originals": [given[e["id"]] for e in entities if given.get(e["id"], e) != e],
    }
    storage.write(doc, entities=entities, **{storage.ENTITY_NOTES: notes})


def _notes(doc: Doc) -> Record:
    return storage.read(doc).get(storage.ENTITY_NOTES, {})
