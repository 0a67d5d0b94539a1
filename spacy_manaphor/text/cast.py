"""Read a cast: the table of names that a user edits in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from .files import read_lines
from .quotes import straighten

EntityKind = Literal["person", "organization", "place", "thing", "group"]
ENTITY_KINDS: tuple[str, ...] = get_args(EntityKind)
COLUMNS = ("name", "aliases", "kind", "narrator", "ignore")
BETWEEN_ALIASES = re.compile(r"[|;\r\n]")

_SPELLINGS = {
    "alias": "aliases",
    "is_narrator": "narrator",
    "ignored": "ignore",
    "organisation": "organization",
}
_SEPARATORS = ",;\t"
# A table of one column is not split, whatever its cells hold.
_NO_SEPARATOR = "\x1f"
_BEFORE_FORMULA = re.compile(r"^'(?=\s*[-=+@\uff0d\uff1d\uff0b\uff20])")
_YES, _NO = ("yes", "y", "x", "true", "1"), ("", "no", "n", "-", "false", "0")


class CastRow(NamedTuple):
    name: str
    aliases: tuple[str, ...] = ()
    kind: str | None = None
    is_narrator: bool = False
    is_ignored: bool = False
    #: As a spreadsheet numbers it: from 1, with the header and the empty rows.
    row: int = 0


def read_cast(path: str | Path) -> list[CastRow]:
    """The rows that are not empty. Raises a ValueError that names a bad one."""
    try:
        cast = list(_read("".join(read_lines(Path(path)))))
        _check_distinct(cast)
    except UnicodeError as error:
        raise ValueError(f"{path}: {error}. Save it as CSV in UTF-8.") from None
    except ValueError as error:
        raise ValueError(f"{path}, {error}") from None
    return cast


def fold(name: str) -> str:
    """The same for two spellings that a cast takes for one."""
    return " ".join(straighten(name).casefold().split())


def _read(text: str) -> Iterator[CastRow]:
    top, separator, header = _find_header(text)
    if twice := [column for column in COLUMNS if header.count(column) > 1]:
        raise ValueError(f"row {top}: two columns are named {twice[0]}. Keep one.")
    for row, cells in _rows(text, separator):
        if row <= top:
            continue
        if "".join(cells[len(header) :]).strip():
            raise ValueError(
                f"row {row}: it has {len(cells)} cells, but the header has "
                f"{len(header)}. Put | between aliases, and double quotes around a "
                f"cell that holds {separator!r}."
            )
        named = dict(zip(header, cells, strict=False))
        values = [named.get(column, "").strip() for column in COLUMNS]
        # A column of check boxes has FALSE in its empty rows.
        if values[0] or any(value.casefold() not in _NO for value in values):
            yield _cast_row(row, *values)


def _find_header(text: str) -> tuple[int, str, list[str]]:
    """The header's row, separator and columns. A title may stand above it."""
    found = []
    for separator in _SEPARATORS:
        # With another table's separator, the quotation marks seem to be astray.
        with suppress(ValueError):
            for row, cells in _rows(text, separator):
                if "name" in (header := list(map(_keyword, cells))):
                    found.append((row, separator, header))
                    break
    if not found:
        raise ValueError(
            "row 1: no column is headed name. Start the file with a header, such as "
            f"{','.join(COLUMNS)}."
        )
    row, separator, header = min(found, key=lambda item: item[0])
    return row, separator if len(header) > 1 else _NO_SEPARATOR, header


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    row = 0
    try:
        for row, cells in enumerate(reader, 1):
            yield row, cells
    except csv.Error:
        raise ValueError(
            f"row {row + 1}: a quotation mark does not close its cell. Put the cell "
            "in double quotes, and double those inside it."
        ) from None


def _cast_row(
    row: int, name: str, aliases: str, kind: str, narrator: str, ignore: str
) -> CastRow:
    if not (name := _as_name(name)):
        raise ValueError(f"row {row}: it has no name. Give it one, or delete the row.")
    if kind and _keyword(kind) not in ENTITY_KINDS:
        known = ", ".join(ENTITY_KINDS)
        raise ValueError(
            f"row {row}: {kind!r:.60} is no kind. Write one of {known}, "
            "or leave the cell empty."
        )
    others = dict.fromkeys(map(_as_name, BETWEEN_ALIASES.split(aliases)))
    return CastRow(
        name,
        tuple(alias for alias in others if alias not in ("", name)),
        _keyword(kind) or None,
        _is_ticked(row, "narrator", narrator),
        _is_ticked(row, "ignore", ignore),
        row,
    )


def _keyword(cell: str) -> str:
    word = cell.strip().casefold()
    return _SPELLINGS.get(word, word)


def _as_name(cell: str) -> str:
    return " ".join(_BEFORE_FORMULA.sub("", cell.strip()).split())


def _is_ticked(row: int, column: str, cell: str) -> bool:
    if cell.casefold() not in (*_YES, *_NO):
        raise ValueError(
            f"row {row}: {column} is {cell!r:.60}. Write yes, or leave the cell empty."
        )
    return cell.casefold() in _YES


def _check_distinct(cast: Sequence[CastRow]) -> None:
    owners: dict[str, CastRow] = {}
    for entry in cast:
        for name in (entry.name, *entry.aliases):
            if (owner := owners.setdefault(fold(name), entry)) is not entry:
                raise ValueError(
                    f"row {entry.row}: {name!r} already stands for {owner.name!r} in "
                    f"row {owner.row}. Remove it from one of the rows, or join them."
                )
    if len(narrators := [entry for entry in cast if entry.is_narrator]) > 1:
        first, second, *_ = narrators
        raise ValueError(
            f"row {second.row}: {second.name!r} is a second narrator, after "
            f"{first.name!r} in row {first.row}. Mark only the one who tells the "
            "whole text."
        )
