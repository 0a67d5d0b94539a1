"""Tell what form an input has, and read the documents in it."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ..long import MAX_CHARACTERS, TOO_LONG
from ..text.files import without_marks
from .document import Document
from .inputs import Input, is_stdout
from .opening import as_text, peek_text
from .records import is_json, read_json, read_jsonl
from .tables import looks_like_table, read_table

DEFAULT_FIELD = "text"

# What looks like plain text may yet prove to be a table of many documents.
_MAX_READ = 4 * MAX_CHARACTERS
_GZIP = b"\x1f\x8b"
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_TAB_SUFFIXES = (".tsv", ".tab")
_TABLE_SUFFIXES = (".csv", ".psv", *_TAB_SUFFIXES)
_OPENS_RECORD = re.compile(r'\s*(?:\[\s*){0,2}\{\s*"')
# An array, or a record whose first line leaves it open.
_OPENS_VALUE = re.compile(
    r'\s*(?:\[\s*(?:\[\s*)?[{\]]|\[[ \t]*[\r\n]|\{(?:.*[,{\[])?[ \t\r]*\n\s*["}]|'
    r"\{.*\[[ \t\r]*\n\s*\{)"
)


class InputFormat(StrEnum):
    AUTO = "auto"
    TEXT = "text"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"


@dataclass(frozen=True)
class Reader:
    format: InputFormat = InputFormat.AUTO
    #: None unless the user named one.
    text_field: str | None = None
    encoding: str | None = None

    def read(self, source: Input) -> Iterator[Document]:
        """A problem with the input as a whole is its last document."""
        try:
            with _open(source) as stream:
                if (source.size or 0) > _MAX_READ and self._is_plain(stream, source):
                    raise _too_long(source.name)
                with as_text(stream, source.name, self.encoding) as text:
                    yield from self._read(text, source)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            problem = f"{source.name} is a damaged gzip file ({error}). Copy it again."
            yield Document(source.name, problem=problem)
        except OSError as error:
            problem = f"Can't read {source.name}: {error.strerror or error}."
            yield Document(source.name, problem=problem)
        except ValueError as error:
            yield Document(source.name, problem=str(error))

    @property
    def field(self) -> str:
        return DEFAULT_FIELD if self.text_field is None else self.text_field

    def _is_plain(self, stream: io.BufferedReader, source: Input) -> bool:
        """Whether it surely holds no records, told without reading it."""
        if self.format is not InputFormat.AUTO:
            return self.format is InputFormat.TEXT
        form = _guess(source.unpacked.suffix.lower(), head="")
        return form is InputFormat.TEXT and b"{" not in stream.peek()

    def _read(self, stream: io.TextIOWrapper, source: Input) -> Iterator[Document]:
        name, suffix = source.name, source.unpacked.suffix.lower()
        head = peek_text(stream)
        form = _guess(suffix, head) if self.format is InputFormat.AUTO else self.format
        match form:
            case InputFormat.JSONL if _OPENS_VALUE.match(head):
                raise ValueError(
                    f"{name} holds one JSON value, not a record on each line. "
                    "Use --input-format json."
                )
            case InputFormat.JSONL:
                return read_jsonl(without_marks(stream), name, self.field)
            case InputFormat.JSON:
                text = stream.read().removeprefix("\ufeff")
                return read_json(text, name, self.field)
            case InputFormat.CSV | InputFormat.TSV:
                usual = "\t" if form is InputFormat.TSV else ","
                own = suffix if suffix in _TABLE_SUFFIXES else None
                return read_table(without_marks(stream), name, self.field, usual, own)
        return self._read_text(stream, source)

    def _read_text(self, stream: io.TextIOWrapper, source: Input) -> Iterator[Document]:
        name = source.name
        if len(text := stream.read(_MAX_READ + 1)) > _MAX_READ:
            raise _too_long(name)
        text = text.removeprefix("\ufeff")
        if self.format is InputFormat.AUTO:
            if is_json(text):
                return read_json(text, name, self.field)
            if looks_like_table(text, self.field, self.text_field is not None):
                lines = io.StringIO(text, newline="")
                return read_table(lines, name, self.field, ",", None)
        if len(text) > MAX_CHARACTERS:
            raise _too_long(name)
        return iter([Document(name, text, size=source.size or len(text))])


def _too_long(name: str) -> ValueError:
    return ValueError(f"{name} {TOO_LONG} If it is a table, use --input-format csv.")


def _guess(suffix: str, head: str) -> InputFormat:
    if suffix in _TABLE_SUFFIXES:
        return InputFormat.TSV if suffix in _TAB_SUFFIXES else InputFormat.CSV
    if suffix not in _JSON_SUFFIXES and not _OPENS_RECORD.match(head):
        return InputFormat.TEXT
    is_array = suffix == ".json" and head.lstrip().startswith("[")
    is_value = is_array or _OPENS_VALUE.match(head)
    return InputFormat.JSON if is_value else InputFormat.JSONL


@contextmanager
def _open(source: Input) -> Iterator[io.BufferedReader]:
    if source.path is None:
        stdin: Any = sys.stdin.buffer
        stream = io.BufferedReader(stdin)
    elif source.size is not None and is_stdout(source.path):
        raise ValueError(
            f"{source.name} is where the output goes, so it is not read. "
            "Redirect the output to a file that is not an input."
        )
    else:
        stream = source.path.open("rb")
    try:
        if stream.peek().startswith(_GZIP):
            unpacked: Any = gzip.GzipFile(fileobj=stream)
            yield io.BufferedReader(unpacked)
        else:
            yield stream
    finally:
        if source.path is None:
            stream.detach()
        else:
            stream.close()
