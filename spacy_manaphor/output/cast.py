"""Draft a cast from plain results, for a person to correct in a spreadsheet."""

import csv
from collections import Counter
from dataclasses import dataclass, field
from typing import TextIO

from ..results.entity_schema import name_of
from ..results.schema import Record
from ..text.cast import BETWEEN_ALIASES, COLUMNS, fold
from .csv import inert
from .json import outline_of
from .printable import printable

_NOTES = ("mentions", "quotations", "shared", "sample")
_MAX_SAMPLE = 200


@dataclass
class _Row:
    name: str
    sample: str = ""
    #: Each spelling, by its folded form.
    aliases: dict[str, str] = field(default_factory=dict)
    kinds: Counter[str | None] = field(default_factory=Counter)
    mentions: int = 0
    as_narrator: int = 0
    quotations: int = 0


class Draft:
    """The named entities of one work, which may come in several documents."""

    def __init__(self) -> None:
        self._rows: dict[str, _Row] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, results: Record) -> None:
        outline = outline_of(results)
        spoken = Counter(q.get("speaker") for q in results.get("quotations") or ())
        for entity in results["entities"]:
            if not (name := printable(name_of(entity) or "")):
                continue
            row = self._rows.setdefault(fold(name), _Row(name))
            count = len(entity["mentions"])
            row.mentions += count
            row.as_narrator += (count + 1) * entity.get("is_narrator", False)
            row.quotations += spoken[entity["id"]]
            row.kinds[entity.get("kind")] += count
            for alias in map(printable, entity.get("aliases", ())):
                if not BETWEEN_ALIASES.search(alias):
                    row.aliases.setdefault(fold(alias), alias)
            if count and not row.sample:
                at = _first_naming(entity, name, outline.text)
                row.sample = outline.sentence((at, at + 1), _MAX_SAMPLE)

    def write(self, out: TextIO) -> None:
        """A cast may have one narrator, and each name only once."""
        rows = sorted(self._rows.values(), key=lambda row: (-row.mentions, row.name))
        narrator = max(rows, key=lambda row: row.as_narrator, default=None)
        owners = Counter(key for row in rows for key in {fold(row.name), *row.aliases})
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow([*COLUMNS, *_NOTES])
        for row in rows:
            others = [
                (k, name) for k, name in row.aliases.items() if k != fold(row.name)
            ]
            cells = (
                row.name,
                "|".join(alias for key, alias in others if owners[key] == 1),
                row.kinds.most_common(1)[0][0],
                "yes" if row is narrator and row.as_narrator else "",
                "",
                row.mentions,
                row.quotations,
                "|".join(alias for key, alias in others if owners[key] > 1),
                row.sample,
            )
            writer.writerow(map(inert, cells))


def _first_naming(entity: Record, name: str, text: str) -> int:
    """Where the name first stands, or else the first mention."""
    spans = [mention.get("span") or mention["head"] for mention in entity["mentions"]]
    named = (start for start, end in spans if fold(text[start:end]) == fold(name))
    return next(named, spans[0][0])
