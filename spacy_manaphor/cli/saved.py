"""Read what `resolve --format jsonl` wrote, and someone may have corrected since."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..output.json import checked_results, turns_of
from ..results.schema import ATTRIBUTES, Record, check_format
from ..text.conversation import Conversation
from .document import Document
from .inputs import Input
from .reading import Reader
from .records import to_line


@dataclass(frozen=True)
class ResultsReader(Reader):
    #: Whether a document that has no results is let through, to be resolved.
    takes_texts: bool = False

    def read(self, source: Input) -> Iterator[Document]:
        for document in super().read(source):
            if document.is_filler:
                continue
            document.raw, fields = "", document.fields or {}
            if "version" in fields and fields.keys() & set(ATTRIBUTES):
                try:
                    document = _reopened(document, fields)
                except ValueError as error:
                    document.content = ""
                    document.problem = f"{document.source} has bad results: {error}"
            elif not (document.problem or self.takes_texts):
                problem = (
                    f"{document.source} holds no results. Make them with `manaphor "
                    "resolve --format jsonl`."
                )
                document = Document(
                    source.name, problem=problem, is_part=document.is_part
                )
            yield document


def _reopened(line: Document, fields: Record) -> Document:
    """The document as it was when it was resolved, as far as its results tell."""
    check_format("it", fields["version"])
    if not isinstance(text := fields.get("text"), str):
        raise ValueError("they lack their text. Keep the field 'text' as it was.")
    results = {"version": fields["version"], "text": text}
    results |= checked_results(fields, text)
    own = {key: value for key, value in fields.items() if key not in results}
    source = own.get("source")
    document = Document(
        source if isinstance(source, str) else line.source,
        Conversation(text, turns) if (turns := turns_of(results)) else text,
        fields,
        line.size,
        results=results,
    )
    if others := {key: value for key, value in own.items() if key != "source"}:
        document.is_part, document.suffix = True, ".jsonl"
        document.columns = {
            key: str(value)
            for key, value in others.items()
            if isinstance(value, str | int | float) and value != text
        }
        key = next((k for k, v in others.items() if _holds(v, text)), "text")
        document.messages = own[key] if isinstance(own.get(key), list) else None
        document.respell = lambda new: to_line({**own, key: new})
    return document


def _holds(value: Any, text: str) -> bool:
    """Whether this field is the one that the text was taken from."""
    with suppress(TypeError):
        return value == text or Conversation.read(value).text == text
    return False
