"""Read CSV and TSV: a document for each row."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, tee
from typing import NamedTuple

from ..long import MAX_CHARACTERS, TOO_LONG
from ..output.csv import is_formula
from .document import Document, filler

SEPARATORS = ",\t;|"
# A table of one column is not split, whatever its cells hold.
_NO_SEPARATOR = "\x1f"
_SAMPLE_ROWS = 30
_QUOTED = re.compile(r'"[^"]*"')
_NAME = re.compile(r"[^\W\d][\w.-]*(?<!\.)|")
_NAME_OF_WORDS = re.compile(r"[^\W\d][\w.-]*(?: [\w()-]+){0,3}(?<!\.)|")


class _Dialect(NamedTuple):
    separator: str
    #: A space follows each separator.
    is_spaced: bool = False


class _Row(NamedTuple):
    line: int
    raw: str
    cells: list[str]
    #: Its quotation marks don't follow CSV's rules, so they are taken as text.
    is_literal: bool = False

    @property
    def is_empty(self) -> bool:
        return not any(cell.strip() for cell in self.cells)


class _Header(NamedTuple):
    dialect: _Dialect
    row: _Row
    #: The first rows under it, without empty ones.
    below: list[_Row]

    @property
    def fit(self) -> float:
        """The share of those rows that have as many cells as it has."""
        same = [len(row.cells) == len(self.row.cells) for row in self.below]
        return sum(same) / len(same) if same else 0.0

    def column(self, name: str) -> int | None:
        """People capitalize a header, and leave spaces in it."""
        cells = self.row.cells
        near = [n for n, cell in enumerate(cells) if _plain(cell) == _plain(name)]
        return min(near, key=lambda n: cells[n] != name, default=None)


def read_table(
    lines: Iterable[str], name: str, text_field: str, usual: str, suffix: str | None
) -> Iterator[Document]:
    """`usual` is the separator to try first; `suffix` is the file's, if a table's."""
    lines, sample = tee(lines)
    headers = _find_headers(sample, usual)
    del sample  # It would hold on to every line.
    header, at = _choose(headers, name, text_field)
    dialect, width = header.dialect, len(header.row.cells)
    separator = dialect.separator if width > 1 else usual
    suffix = suffix or (".tsv" if separator == "\t" else ".csv")
    names = _name_columns(header)
    top = list(islice(lines, header.row.line - 1))
    rows = _read_rows(lines, dialect, header.row.line)
    heading = filler(name, "".join(top) + next(rows).raw, suffix)
    heading.columns = dict.fromkeys(names[:at] + names[at + 1 :], "")
    yield heading
    for row in rows:
        if row.is_empty:
            yield filler(name, row.raw, suffix)
            continue
        source = f"{name}:{row.line}"
        document = Document(
            source, size=len(row.raw), is_part=True, suffix=suffix, raw=row.raw
        )
        if problem := _check(row, dialect, width, len(names), at):
            document.problem = f"{source} {problem}"
        else:
            document.content = row.cells[at]
            document.fields = dict(
                zip(names, chain(row.cells, [""] * width), strict=False)
            )
            document.columns = {key: document.fields[key] for key in heading.columns}
            document.respell = partial(_respell, row, dialect, separator, at)
        yield document


def looks_like_table(text: str, text_field: str, is_named: bool) -> bool:
    """Whether a text that could be prose is a table, with or without that column.

    `is_named` says that the user named the column, so less evidence will do.
    """
    headers = _find_headers(io.StringIO(text, newline=""), ",")
    return any(
        _is_convincing(h, text_field, is_named, h.row.line == headers[0].row.line)
        for h in headers
    )


def _is_convincing(
    header: _Header, text_field: str, is_named: bool, is_first: bool
) -> bool:
    cells, (separator, is_spaced) = header.row.cells, header.dialect
    has_column = header.column(text_field) is not None
    if len(cells) == 1:
        return is_named and has_column and is_first
    if separator == "|" and not cells[0].strip():
        return False  # Markdown's tables are part of a text.
    if has_column and header.fit == 1 and len(header.below) >= 3:
        return True
    # Prose has a space after its commas, and more than a word between them.
    is_terse = all(map(_NAME.fullmatch, cells))
    if has_column and is_named:
        return (is_terse or not is_spaced) and (header.fit >= 0.5 or not header.below)
    if is_spaced or not all(map(_NAME_OF_WORDS.fullmatch, cells)):
        return False
    if has_column:
        return header.fit >= (0.5 if is_first else 1)
    return header.fit == 1 and (is_named or (is_first and is_terse))


def _find_headers(lines: Iterator[str], usual: str) -> list[_Header]:
    """Each of the first rows as a header, read with each separator that it has."""
    # The default limit is 128 KB, less than a chapter.
    csv.field_size_limit(2**31 - 1)
    separators = dict.fromkeys(usual + SEPARATORS + _NO_SEPARATOR)
    headers = []
    for separator, copy in zip(separators, tee(lines, len(separators)), strict=True):
        read = _read_rows(copy, _Dialect(separator, is_spaced=True))
        rows = list(islice((row for row in read if not row.is_empty), _SAMPLE_ROWS))
        for n, row in enumerate(rows):
            if len(row.cells) > 1 or separator == _NO_SEPARATOR:
                is_spaced = f"{separator} " in _QUOTED.sub('""', row.raw)
                dialect = _Dialect(separator, is_spaced)
                headers.append(_Header(dialect, row, rows[n + 1 :]))
    return sorted(headers, key=lambda header: header.row.line)


def _choose(
    headers: Sequence[_Header], name: str, text_field: str
) -> tuple[_Header, int]:
    """The header, and the text's column. A title may stand above it."""

    def rank(header: _Header) -> tuple[bool, bool]:
        is_wide = len(header.row.cells) > 1
        return is_wide and header.fit >= 0.5, not is_wide

    found = [(h, at) for h in headers if (at := h.column(text_field)) is not None]
    if found:
        return max(found, key=lambda item: rank(item[0]))
    if not headers:
        raise ValueError(
            f"{name} is empty. A table needs a header that names its columns."
        )
    likely = max(headers, key=lambda h: (len(h.row.cells) > 1, round(h.fit, 1)))
    raise ValueError(
        f"{name} is a table with no column {text_field!r}, only "
        f"{likely.row.cells!r:.200}. Name the column that holds the text with "
        "--text-field, add a header if it has none, or use --input-format text."
    )


def _plain(name: str) -> str:
    return " ".join(name.replace("_", " ").split()).casefold()


def _name_columns(header: _Header) -> list[str]:
    """A name of its own for each column, up to the last that is in use."""
    cells = [cell.strip() for cell in header.row.cells]
    while not cells[-1] and not any(
        "".join(row.cells[len(cells) - 1 : len(cells)]).strip() for row in header.below
    ):
        cells.pop()
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell or f"column_{number}"
        while name in names or (name != cell and name in cells):
            name = f"{name}_{number}"
        names[name] = None
    return list(names)


def _read_rows(
    lines: Iterator[str], dialect: _Dialect, line: int = 1
) -> Iterator[_Row]:
    taken: list[str] = []
    given_back: list[str] = []

    def feed() -> str | None:
        if (text := given_back.pop() if given_back else next(lines, None)) is not None:
            taken.append(text)
        return text

    while True:
        reader = csv.reader(
            iter(feed, None),
            delimiter=dialect.separator,
            skipinitialspace=dialect.is_spaced,
            strict=True,
        )
        try:
            if (cells := next(reader, None)) is None:
                return
            yield _Row(line, "".join(taken), cells)
        except csv.Error:
            # A stray quotation mark must not swallow the rows after it.
            given_back += taken[:0:-1]
            del taken[1:]
            cells = taken[0].rstrip("\r\n").split(dialect.separator)
            yield _Row(line, taken[0], cells, is_literal=True)
        line += len(taken)
        taken.clear()


def _check(row: _Row, dialect: _Dialect, width: int, named: int, at: int) -> str | None:
    # Tabs and pipes are often written with no quoting at all.
    is_open = dialect.separator in ",;" and row.raw.count('"') % 2
    if row.is_literal and (is_open or len(row.cells) != width):
        return (
            "has a quotation mark that does not close its cell. Put the cell in "
            "double quotes, and double those inside it."
        )
    if len(row.cells) <= at or "".join(row.cells[named:]).strip():
        return (
            f"has {len(row.cells)} cell(s), but the header names {named}. Put a cell "
            f"that holds {dialect.separator!r} or a line break in double quotes."
        )
    return TOO_LONG if len(row.cells[at]) > MAX_CHARACTERS else None


def _respell(row: _Row, dialect: _Dialect, separator: str, at: int, text: str) -> str:
    """The row with this text in its cell, and every other character as it was."""
    end = -1
    for cell in row.cells[: at + 1]:
        start = end + 1
        while (
            dialect.is_spaced and not row.is_literal and row.raw.startswith(" ", start)
        ):
            start += 1
        is_quoted = row.raw.startswith('"', start) and not row.is_literal
        end = start + len(cell) + (cell.count('"') + 2 if is_quoted else 0)
    # "They left" can become "@ann and @tom left".
    if is_formula(text) and not is_formula(cell):
        text = f"'{text}"
    opens_quote = text.startswith('"') and not row.is_literal
    if is_quoted or opens_quote or (separator in text and separator not in cell):
        text = '"{}"'.format(text.replace('"', '""'))
    return row.raw[:start] + text + row.raw[end:]
