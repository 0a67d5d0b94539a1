"""Read files of gold records, and remember where each record came from."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..output.json import to_json
from ..results.schema import Results
from ..text.files import LineReader, read_lines
from .conllu import read_conllu
from .labels import read_gold

_SUFFIXES = (".jsonl", ".conllu")


class Passage(NamedTuple):
    where: str
    text: str
    gold: Results


class BadRecord(NamedTuple):
    """The message starts with the file and the line."""

    message: str


def read_passages(
    paths: Iterable[Path],
    upstream: Path | None = None,
    max_length: int = 1_000_000,
    read: LineReader = read_lines,
) -> tuple[list[Passage], list[str]]:
    """The good records of these files and folders, and a message for each bad one."""
    passages, errors = [], []
    for where, record in _read_paths(paths, read):
        if isinstance(record, BadRecord):
            errors.append(record.message)
            continue
        try:
            text, gold = read_gold(record, upstream)
        except ValueError as error:
            errors.append(f"{where}: {error}")
            continue
        if len(text) > max_length:
            errors.append(
                f"{where}: the text has {len(text):,} characters, but the base "
                f"pipeline takes {max_length:,}. Cut it into several records."
            )
        else:
            passages.append(Passage(where, text, gold))
    return passages, errors


def _read_paths(paths: Iterable[Path], read: LineReader) -> Iterator[tuple[str, Any]]:
    for path in paths:
        files = _files_in(path) if path.is_dir() else [path]
        if not files:
            yield "", BadRecord(f"{path}: the folder has no .jsonl or .conllu files.")
        for file in files:
            try:
                yield from _read_file(file, read)
            except OSError as error:
                yield "", BadRecord(f"{file}: can't read it: {error.strerror}.")
            except ValueError as error:
                named = str(file) in str(error)
                yield "", BadRecord(str(error) if named else f"{file}: {error}")


def _files_in(folder: Path) -> list[Path]:
    return sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in _SUFFIXES
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )


def _read_file(path: Path, read: LineReader) -> Iterator[tuple[str, Any]]:
    suffix = path.suffix.lower()
    if suffix == ".conllu":
        records: Iterable[Any] = read_conllu(path, read)
    elif suffix == ".spacy":
        records = map(to_json, DocBin().from_disk(path).get_docs(Vocab()))
    else:
        yield from _read_jsonl(path, read)
        return
    for number, record in enumerate(records, 1):
        yield f"{path}, document {record.get('id') or number}", record


def _read_jsonl(path: Path, read: LineReader) -> Iterator[tuple[str, Any]]:
    lines = enumerate(map(str.strip, read(path)), 1)
    for count, (number, line) in enumerate(item for item in lines if item[1]):
        where = f"{path}:{number}"
        if count == 0 and (line == "{" or line.startswith("[")):
            raise ValueError(
                f"{where}: this is one JSON value, not JSON Lines. Put each record on "
                "a line of its own, with no list around them."
            )
        try:
            yield where, json.loads(line)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            yield where, BadRecord(f"{where}: not valid JSON: {cause}.")
