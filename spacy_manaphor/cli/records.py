"""Read JSON and JSONL: a document for each record."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from typing import Any

from ..long import MAX_CHARACTERS, TOO_LONG
from ..text.conversation import CONVERSATION_KEYS, Conversation, is_message
from .document import Document, filler

_SPACE = re.compile(r"\s*")
_BEFORE_ITEM = re.compile(r"\s*[\[,]\s*")
_INDENT = re.compile(r"(\r?\n)([ \t]*)")


def read_jsonl(lines: Iterable[str], name: str, text_field: str) -> Iterator[Document]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        source = f"{name}:{number}"
        document = Document(source, size=len(line), is_part=True, suffix=".jsonl")
        try:
            _fill(document, json.loads(line, strict=False), text_field, to_line)
        except json.JSONDecodeError as error:
            document.problem = (
                f"{source} is not valid JSON ({error.msg} at column {error.pos + 1}). "
                "Mend the line, or use --input-format text if the file is plain text."
            )
        except (ValueError, RecursionError) as error:
            document.problem = (
                f"{source} can't be read as JSON ({error}). Mend the line."
            )
        yield document


def read_json(text: str, name: str, text_field: str) -> Iterator[Document]:
    """The records of an array, or of one or several values in any layout."""
    try:
        found = list(_find_records(text, text_field))
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{name} is not valid JSON ({error.msg.removesuffix(' at')} at line "
            f"{error.lineno}, column {error.colno}). Mend it, or use --input-format "
            "text if the file is plain text."
        ) from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{name} can't be read as JSON ({error}). Mend it.") from None
    done = 0
    for number, (start, end, record) in zip(count(1), found):
        yield filler(name, text[done:start], ".json")
        raw, done = text[start:end], end
        document = Document(
            f"{name}:{number}", size=len(raw), is_part=True, suffix=".json", raw=raw
        )
        _fill(document, record, text_field, partial(_laid_out_like, raw))
        yield document
    yield filler(name, text[done:], ".json")


def is_json(text: str) -> bool:
    """Prose can open with a bracket too, so the whole text has to parse."""
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    if isinstance(value, list):
        return not any(isinstance(item, int) for item in value)  # "[1]" is a citation.
    return isinstance(value, dict) and bool(value)


def to_line(record: Any) -> str:
    line = json.dumps(record, ensure_ascii=False)
    # Some readers end a line at these, although JSON does not.
    for char in "\x85\u2028\u2029":
        line = line.replace(char, f"\\u{ord(char):04x}")
    return f"{line}\n"


def _find_records(text: str, text_field: str) -> Iterator[tuple[int, int, Any]]:
    """Each record with its place, so that the rest can be written back as it is."""
    parse = json.JSONDecoder(strict=False).raw_decode
    end = 0
    while (start := _skip(_SPACE, text, end)) < len(text):
        value, end = parse(text, start)
        if isinstance(value, list) and not (
            _is_chat(value) and text_field not in value[0]
        ):
            stop = start
            for item in value:
                first = _skip(_BEFORE_ITEM, text, stop)
                _, stop = parse(text, first)
                yield first, stop, item
        else:
            yield start, end, value


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    return match.end() if (match := pattern.match(text, at)) else at


def _is_chat(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and is_message(value[0])


def _fill(
    document: Document, record: Any, text_field: str, dump: Callable[[Any], str]
) -> None:
    """Give the document the record's text, or else its problem."""
    is_bare = _is_chat(record)
    fields = {CONVERSATION_KEYS[0]: record} if is_bare else record
    try:
        key = _find_key(fields, text_field)
    except ValueError as error:
        document.problem = f"{document.source} {error}"
        return
    value = fields[key]
    try:
        content = value if isinstance(value, str) else Conversation.read(value, key)
    except TypeError as error:
        document.problem = f"{document.source} has a bad turn: {error}"
        return
    if len(content) > MAX_CHARACTERS:
        document.problem = f"{document.source} {TOO_LONG}"
        return

    def respell(new: Any) -> str:
        if new == value and document.raw:
            return document.raw
        return dump(new if is_bare else {**fields, key: new})

    document.content, document.fields, document.respell = content, fields, respell
    document.messages = None if isinstance(value, str) else value


def _find_key(fields: Any, text_field: str) -> str:
    if not isinstance(fields, dict):
        raise ValueError(
            f'is not a JSON object. Write it as {{"{text_field}": "..."}}.'
        )
    if isinstance(value := fields.get(text_field), str | list):
        return text_field
    for key in CONVERSATION_KEYS:
        if value is None and isinstance(fields.get(key), list):
            return key
    if text_field in fields:
        raise ValueError(
            f"has {json.dumps(value):.40} in {text_field!r}. "
            "Give it a string, or a list of turns."
        )
    if fields.keys() & {"role", "speaker"}:
        raise ValueError(
            f"has no field {text_field!r}, and looks like one turn of a chat. To read "
            'the turns together, put them in one record: {"messages": [...]}. To read '
            "each alone, name the field that holds its text with --text-field."
        )
    raise ValueError(
        f"has no field {text_field!r}, only {list(fields)!r:.100}. "
        "Name the field that holds the text with --text-field."
    )


def _laid_out_like(raw: str, record: Any) -> str:
    if not (breaks := _INDENT.findall(raw)):
        return json.dumps(record, ensure_ascii=False)
    (newline, inner), (_, outer) = breaks[0], breaks[-1]
    text = json.dumps(record, ensure_ascii=False, indent=inner.removeprefix(outer))
    return text.replace("\n", newline + outer)
