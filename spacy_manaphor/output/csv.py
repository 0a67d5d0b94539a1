"""Results as a table, with a row for each anaphor and member."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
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
    "form",
    "known",
)

_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?%?")

_Cell = str | float | None


def write_header(out: TextIO, extra: Sequence[str] = ()) -> None:
    """`extra` names the input's own columns, which give way to ours in a clash."""
    names = list(HEADER)
    for own in extra:
        name = _inert_lines(own)
        while name in names or (name != own and name in extra):
            name = f"input_{name}"
        names.append(name)
    csv.writer(out, lineterminator="\n").writerow(names)


def write_rows(
    pieces: Pieces, out: TextIO, *, source: str, extra: Sequence[str] = ()
) -> None:
    writer = csv.writer(out, lineterminator="\n")
    cells = [_inert_lines(cell) for cell in extra]
    for offset, doc in pieces:
        for link in read_links(doc, offset):
            for row in _rows(link, source):
                writer.writerow([*(_inert(row[column]) for column in HEADER), *cells])


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would take a cell with this text for one."""
    return unicodedata.normalize("NFKC", text.lstrip()[:1]) in ("=", "+", "-", "@")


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
            "form": link.form,
            "known": "; ".join(member.label for member in link.known),
        }


def _inert(cell: _Cell) -> _Cell:
    """A leading apostrophe keeps a spreadsheet from taking text for a formula."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell).strip()
    return f"'{text}" if is_formula(text) else text


def _inert_lines(cell: str) -> str:
    """The same for a cell of the input, which keeps its lines and its numbers."""
    text = "\n".join(map(printable, cell.splitlines())).strip()
    return f"'{text}" if is_formula(text) and not _NUMBER.fullmatch(text) else text
