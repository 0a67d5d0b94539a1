"""Find the files to resolve, and read the documents in them."""

import hashlib
import io
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from ..long import MAX_CHARACTERS, TOO_LONG
from ..text.files import decode, decode_lines, peek_text

_STDIN = Path("-")
_MAX_BYTES = 4 * MAX_CHARACTERS
_JSONL_SUFFIXES = (".jsonl", ".ndjson", ".json")
_OPENS_RECORD = re.compile(r'\s*\{\s*"')
_OPENS_ONE_VALUE = re.compile(r"\s*(?:\[\s*\{|\{[ \t]*[\r\n]+[ \t]+\")")


class InputFormat(StrEnum):
    AUTO = "auto"
    TEXT = "text"
    JSONL = "jsonl"


@dataclass(frozen=True)
class Input:
    """A file, or standard input."""

    #: As the user gave it, for messages and results.
    name: str
    path: Path | None
    #: Its place in an output folder.
    relative: Path

    @property
    def size(self) -> int | None:
        """Its bytes, if they can be known without reading it."""
        try:
            return (
                self.path.stat().st_size if self.path and self.path.is_file() else None
            )
        except OSError:
            return None

    def digest(self) -> str | None:
        """None for a stream, which can be read only once."""
        if self.path is None or self.size is None:
            return None
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass
class Document:
    """A text to resolve, or the problem that was found in its place."""

    source: str
    text: str = ""
    #: The JSONL record that holds the text.
    fields: dict[str, Any] | None = None
    #: About how many bytes of its input it takes up.
    size: int = 0
    problem: str | None = None
    #: It is one line of a JSONL input, and not the whole input.
    is_line: bool = False


def find_inputs(paths: Sequence[Path], output: Path | None) -> list[Input]:
    """Each file once; those of a folder in order of name, without hidden ones."""
    folders = [
        path if os.path.isdir(path) else path.parent  # noqa: PTH112 (it never raises)
        for path in (_absolute(path) for path in paths if path != _STDIN)
    ]
    root = _common_folder(folders)
    found: dict[Path, Input] = {}
    for path in paths:
        if path == _STDIN:
            found[path] = Input("stdin", None, Path("stdin"))
            continue
        for file in _walk(path, output) if os.path.isdir(path) else [path]:  # noqa: PTH112
            full = _absolute(file)
            relative = full.relative_to(root or full.anchor)
            found.setdefault(full, Input(str(file), file, relative))
    return list(found.values())


def read_documents(
    source: Input, input_format: InputFormat, text_field: str, encoding: str | None
) -> Iterator[Document]:
    try:
        if source.path is None:
            stdin: Any = sys.stdin.buffer
            stream = io.BufferedReader(stdin)
            try:
                yield from _read(stream, source, input_format, text_field, encoding)
            finally:
                stream.detach()
        elif source.size is not None and _is_stdout(source.path):
            raise ValueError(
                f"{source.name} is where the output goes, so it is not read. "
                "Redirect the output to a file that is not an input."
            )
        else:
            with source.path.open("rb") as stream:
                yield from _read(stream, source, input_format, text_field, encoding)
    except OSError as error:
        problem = f"Can't read {source.name}: {error.strerror or error}."
        yield Document(source.name, problem=problem)
    except ValueError as error:
        yield Document(source.name, problem=str(error))


def _absolute(path: Path) -> Path:
    # Unlike Path.resolve, this leaves a link under the name that the user knows.
    return Path(os.path.abspath(path))  # noqa: PTH100


def _common_folder(folders: Sequence[Path]) -> str | None:
    try:
        return os.path.commonpath(folders)
    except ValueError:  # There are none, or they are on different drives.
        return None


def _walk(top: Path, output: Path | None) -> Iterator[Path]:
    skipped = output.resolve() if output else None
    visited = set()

    def walk(folder: Path) -> Iterator[Path]:
        if (real := folder.resolve()) in visited or real == skipped:
            return
        visited.add(real)
        try:
            children = sorted(p for p in folder.iterdir() if not p.name.startswith("."))
            are_folders = [child.is_dir() for child in children]
        except OSError:
            yield folder  # Reading it will fail, and say why.
            return
        for child, is_folder in zip(children, are_folders, strict=True):
            if is_folder:
                yield from walk(child)
            elif not (child.is_fifo() or child.is_socket() or _is_stdout(child)):
                yield child

    return walk(top)


def _is_stdout(path: Path) -> bool:
    """True for out.txt in `manaphor resolve . > out.txt`."""
    with suppress(OSError, ValueError):
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False


def _read(
    stream: io.BufferedReader,
    source: Input,
    input_format: InputFormat,
    text_field: str,
    encoding: str | None,
) -> Iterator[Document]:
    name, head = source.name, peek_text(stream, encoding)
    if input_format is InputFormat.AUTO:
        suffix = source.relative.suffix.lower()
        is_jsonl = suffix in _JSONL_SUFFIXES or bool(_OPENS_RECORD.match(head))
    else:
        is_jsonl = input_format is InputFormat.JSONL
    if not is_jsonl:
        yield _read_text(stream, source, encoding)
    elif _OPENS_ONE_VALUE.match(head):
        raise ValueError(
            f"{name} holds one JSON value, not a record on each line. Convert it to "
            "JSONL, for example with `jq -c '.[]'` for a list."
        )
    else:
        for number, line in enumerate(decode_lines(stream, name, encoding), 1):
            if line.strip():
                yield _read_record(line, f"{name}:{number}", text_field)


def _read_text(
    stream: io.BufferedReader, source: Input, encoding: str | None
) -> Document:
    if (source.size or 0) <= _MAX_BYTES:
        data = stream.read(_MAX_BYTES + 1)
        if len(data) <= _MAX_BYTES:
            text = decode(data, source.name, encoding)
            if len(text) <= MAX_CHARACTERS:
                return Document(source.name, text, size=len(data))
    raise ValueError(f"{source.name} {TOO_LONG}")


def _read_record(line: str, source: str, text_field: str) -> Document:
    def bad(problem: str) -> Document:
        return Document(source, "", None, len(line), f"{source} {problem}", True)

    try:
        fields = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        return bad(
            f"is not valid JSON ({error.msg} at column {error.pos + 1}). Mend the "
            "line, or use --input-format text if the file is plain text."
        )
    except (ValueError, RecursionError) as error:
        return bad(f"can't be read as JSON ({error}). Mend the line.")
    if not isinstance(fields, dict):
        return bad(f'is not a JSON object. Write it as {{"{text_field}": "..."}}.')
    if text_field not in fields:
        return bad(
            f"has no field {text_field!r}, only {list(fields)!r:.100}. "
            "Name the field that holds the text with --text-field."
        )
    if not isinstance(text := fields[text_field], str):
        return bad(f"has {json.dumps(text):.40} in {text_field!r}. Give it a string.")
    if len(text) > MAX_CHARACTERS:
        return bad(TOO_LONG)
    return Document(source, text, fields, len(line), is_line=True)
