"""Write resolved documents in the format that was asked for."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, TextIO

from ..long import Piece
from ..long.engine import results_json
from ..output import conllu, csv, html, pretty
from ..output.rewrite import rewrite
from ..results.entity_schema import ENTITY_KEYS, entity_keys_in
from ..results.schema import ATTRIBUTES, FORMAT_VERSION
from ..text.conversation import replace_texts
from .document import Document
from .records import to_line


class Format(StrEnum):
    PRETTY = "pretty"
    JSONL = "jsonl"
    TEXT = "text"
    HTML = "html"
    CONLLU = "conllu"
    CSV = "csv"


@dataclass(frozen=True)
class Writer:
    """Its repr is part of what output folders store, so add no field to that."""

    format: Format
    text_field: str
    kinds: Sequence[str]
    min_score: float
    #: For CSV: the other columns of all the tables that go to one file.
    columns: Sequence[str] = field(default=(), repr=False)
    _conllu_hashes: set[str] = field(default_factory=set, init=False, repr=False)

    @property
    def can_append(self) -> bool:
        """Whether a file is its documents one after another, which a page is not."""
        return self.format is not Format.HTML

    def suffix(self, input_suffix: str) -> str:
        if self.format is Format.TEXT:
            return input_suffix
        return ".pretty.txt" if self.format is Format.PRETTY else f".{self.format}"

    def begin(self, out: TextIO) -> None:
        if self.format is Format.CSV:
            csv.write_header(out, self.columns)

    def can_continue(self, file: Path) -> bool:
        """False for a table that an earlier release began with other columns."""
        opening = io.StringIO()
        self.begin(opening)
        expected = opening.getvalue().encode(errors="backslashreplace")
        with file.open("rb") as begun:
            return begun.read(len(expected)) == expected

    def write(self, document: Document, pieces: Iterable[Piece], out: TextIO) -> None:
        source, columns = document.source, document.columns
        match self.format:
            case Format.PRETTY:
                pretty.write_pretty(
                    pieces,
                    out,
                    source=source,
                    columns=columns,
                    show_speakers=document.messages is not None,
                )
            case Format.CSV:
                cells = [columns.get(name, "") for name in self.columns]
                csv.write_rows(pieces, out, source=source, extra=cells)
            case Format.CONLLU:
                conllu.write_conllu(
                    pieces,
                    out,
                    source=source,
                    used=self._conllu_hashes,
                    columns=columns,
                )
            case Format.JSONL:
                results = results_json(document.content, pieces)
                out.write(to_line(_record(document, results)))
            case Format.TEXT:
                self._write_text(document, pieces, out)

    def write_unresolved(self, document: Document, out: TextIO) -> None:
        """A table or a JSON value is whole only with all that it had."""
        if self.format is Format.TEXT:
            out.write(document.raw)

    def write_page(
        self, documents: Iterable[tuple[Document, Iterable[Piece]]], out: TextIO
    ) -> None:
        html.write_page(((d.source, p, d.columns) for d, p in documents), out)

    def _write_text(
        self, document: Document, pieces: Iterable[Piece], out: TextIO
    ) -> None:
        texts = (
            rewrite(doc, kinds=self.kinds, min_score=self.min_score).text
            for _, doc in pieces
        )
        if document.respell is None:
            out.writelines(texts)
        elif document.messages is None:
            out.write(document.respell("".join(texts)))
        else:
            messages = self._rewrite_turns(document.messages, document.text, pieces)
            out.write(document.respell(messages))

    def _rewrite_turns(
        self, messages: list[Any], text: str, pieces: Iterable[Piece]
    ) -> list[Any]:
        """Each turn by itself, so that it can be read without the others."""
        edits = [
            (offset + edit.start, offset + edit.end, edit.replacement)
            for offset, doc in pieces
            for turn in doc.spans.get("turns", ())
            for edit in rewrite(turn, kinds=self.kinds, min_score=self.min_score).edits
        ][::-1]

        def apply(done: int, stop: int) -> str:
            parts = []
            while edits and edits[-1][0] < stop:
                start, end, replacement = edits.pop()
                if done <= start and end <= stop:
                    parts += [text[done:start], replacement]
                    done = end
            return "".join([*parts, text[done:stop]])

        return replace_texts(messages, apply)


def _record(document: Document, results: dict[str, Any]) -> dict[str, Any]:
    """The results beside the input's own fields, none of which is lost."""
    fields = dict(document.fields or {})
    results = {**results, "text": document.text}
    is_ours = fields.get("version") in range(1, FORMAT_VERSION + 1) and all(
        attribute in fields for attribute in ATTRIBUTES
    )
    # Earlier output may still hold the input's own "entities".
    theirs = set(ENTITY_KEYS).difference(entity_keys_in(fields)) if is_ours else results
    for key in results:
        if key in fields and fields[key] != results[key] and key in theirs:
            spare = f"input_{key}"
            while spare in fields:
                spare = f"input_{spare}"
            fields[spare] = fields.pop(key)
    return {"source": document.source, **fields, **results}
