"""Join the entities and quotations of the pieces of a long text."""

from collections.abc import Iterable, Mapping, Sequence

from ..results.schema import Record, Results, all_members

_MARKS = tuple("\"'\u2018\u2019\u201c\u201d\u00ab\u00bb")


def merge_entities(
    joined: Results, cuts: Iterable[int], absorbed: Iterable[Record]
) -> None:
    """Change the pieces' lists, laid end to end, into those of the whole text.

    absorbed: The `id` and `absorbed` of entities that the pieces don't list.
    """
    renumbered = _renumbering(joined.get("entities", absorbed))
    if "entities" in joined:
        joined["entities"] = _merge(joined["entities"], renumbered)
    for plural in joined["plural_anaphors"] or ():
        for member in all_members(plural):
            _renumber(member, renumbered, "entity")
    if "quotations" in joined:
        for quotation in joined["quotations"]:
            _renumber(quotation, renumbered, "speaker", "addressees")
        joined["quotations"] = _mend(joined["quotations"], joined["text"], cuts)


def _renumbering(entities: Iterable[Record]) -> dict[int, int]:
    """The final id for each one that was absorbed."""
    absorbed_by: dict[int, int] = {}

    def final(number: int) -> int:
        while number in absorbed_by:
            number = absorbed_by[number]
        return number

    for entity in entities:
        for earlier in entity.get("absorbed", ()):
            if (old := final(earlier)) != (new := final(entity["id"])):
                absorbed_by[old] = new
    return {number: final(number) for number in absorbed_by}


def _merge(entities: Sequence[Record], renumbered: Mapping[int, int]) -> list[Record]:
    merged: dict[int, Record] = {}
    # The absorbed come first, so that the fields of those that remain win.
    for entity in sorted(entities, key=lambda entity: entity["id"] not in renumbered):
        _renumber(entity, renumbered, "id", "members")
        whole = merged.setdefault(entity["id"], {**entity, "mentions": []})
        whole["mentions"] += entity.pop("mentions")
        whole |= entity
    for number, whole in merged.items():
        whole.pop("absorbed", None)
        whole["mentions"].sort(key=lambda mention: mention["head"])
        if number in whole.get("members", ()):
            whole["members"].remove(number)
    return [merged[number] for number in sorted(merged)]


def _renumber(record: Record, renumbered: Mapping[int, int], *keys: str) -> None:
    for key in keys:
        if isinstance(ids := record.get(key), list):
            record[key] = list(dict.fromkeys(renumbered.get(n, n) for n in ids))
        elif ids is not None and ids in renumbered:
            record[key] = renumbered[ids]


def _mend(quotations: Iterable[Record], text: str, cuts: Iterable[int]) -> list[Record]:
    """Join a quotation that is still open at a cut to its speaker's next words."""
    mended: list[Record] = []
    places = set(cuts)
    for quotation in quotations:
        if mended and _goes_on(mended[-1], quotation, text, places):
            mended[-1]["span"][1] = quotation["span"][1]
        else:
            mended.append(quotation)
    return mended


def _goes_on(first: Record, second: Record, text: str, cuts: set[int]) -> bool:
    (start, end), resumed = first["span"], second["span"][0]
    return (
        first.get("speaker") == second.get("speaker")
        and not text[end:resumed].strip()
        and not cuts.isdisjoint(range(end, resumed + 1))
        and text.startswith(_MARKS, start)
        and not text[start:end].rstrip().endswith(_MARKS)
    )
