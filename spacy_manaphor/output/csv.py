"""Results as a table, with a row for each anaphor and member."""

import csv
import unicodedata
from collections.abc import Iterator
from typing import TextIO

from .links import Link, Pieces, Target, join_texts, read_links
from .printable import printable

HEADER = (
    "source",
    "anaphor",
    "start_char",
    "end_char",
    "kind",
    "score",
    "mention",
    "mention_start_char",
    "mention_end_char",
    "head",
    "entity",
    "name",
    "antecedent_type",
    "relation",
    "inherited",
    "contrasting",
    "fill",
)

_Cell = str | float | None


def write_header(out: TextIO) -> None:
    csv.writer(out, lineterminator="\n").writerow(HEADER)


def write_rows(pieces: Pieces, out: TextIO, *, source: str) -> None:
    writer = csv.DictWriter(out, HEADER, lineterminator="\n")
    for offset, doc in pieces:
        for link in read_links(doc, offset):
            for row in _rows(link, source):
                writer.writerow({column: _inert(cell) for column, cell in row.items()})


def _rows(link: Link, source: str) -> Iterator[dict[str, _Cell]]:
    for target in link.targets or [Target(None, None)]:
        start, end, mention = target.mention or (None, None, None)
        yield {
            "source": source,
            "anaphor": link.word.text,
            "start_char": link.word.start,
            "end_char": link.word.end,
            "kind": link.kind,
            "score": link.score,
            "mention": mention,
            "mention_start_char": start,
            "mention_end_char": end,
            "head": target.head.text if target.head else None,
            "entity": target.entity,
            "name": target.name,
            "antecedent_type": link.antecedent_type,
            "relation": link.relation,
            "inherited": join_texts(link.inherited),
            "contrasting": join_texts(link.contrasting),
            "fill": link.fill,
        }


def _inert(cell: _Cell) -> _Cell:
    """A leading apostrophe keeps a spreadsheet from taking text for a formula."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell).strip()
    first = unicodedata.normalize("NFKC", text[:1])
    return f"'{text}" if first in ("=", "+", "-", "@") else text
