"""Which entities are the people of a network, and what they are called."""

from collections.abc import Iterable, Sequence

from ...results.entity_schema import name_of
from ...results.schema import Record
from ...text.cast import CastRow, fold


def name_people(entities: Iterable[Record], cast: Sequence[CastRow]) -> dict[int, str]:
    """The name of each named person and of the narrator, by id.

    The results may have been made without the cast, so it merges, renames and drops.
    """
    rows = {fold(name): row for row in cast for name in (row.name, *row.aliases)}
    narrator = next((row for row in cast if row.is_narrator), None)
    people = {}
    for entity in entities:
        name, kind = name_of(entity), entity.get("kind")
        spellings = [name, *entity.get("aliases", ())] if name else []
        row = next(filter(None, (rows.get(fold(s)) for s in spellings)), None)
        if entity.get("is_narrator"):
            row = narrator or row
        if row:
            name, kind = None if row.is_ignored else row.name, row.kind or kind
        if name and kind in ("person", None):
            people[entity["id"]] = name
    return people
