"""Write resolved documents in the format that was asked for."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TextIO

from ..long import Piece
from ..output import conllu, csv, html, pretty
from ..output.json import join_json
from ..output.rewrite import rewrite
from ..results.schema import ATTRIBUTES, FORMAT_VERSION
from .inputs import Document


class Format(StrEnum):
    PRETTY = "pretty"
    JSONL = "jsonl"
    TEXT = "text"
    HTML = "html"
    CONLLU = "conllu"
    CSV = "csv"


@dataclass(frozen=True)
class Writer:
    format: Format
    text_field: str
    kinds: Sequence[str]
    min_score: float
    _conllu_hashes: set[str] = field(default_factory=set, init=False)

    @property
    def can_append(self) -> bool:
        """Whether a file is its documents one after another, which a page is not."""
        return self.format is not Format.HTML

    def suffix(self, is_jsonl: bool) -> str:
        if self.format is Format.TEXT:
            return ".jsonl" if is_jsonl else ".txt"
        return ".pretty.txt" if self.format is Format.PRETTY else f".{self.format}"

    def begin(self, out: TextIO) -> None:
        self._conllu_hashes.clear()
        if self.format is Format.CSV:
            csv.write_header(out)

    def write(self, document: Document, pieces: Iterable[Piece], out: TextIO) -> None:
        match self.format:
            case Format.PRETTY:
                pretty.write_pretty(pieces, out, source=document.source)
            case Format.CSV:
                csv.write_rows(pieces, out, source=document.source)
            case Format.CONLLU:
                conllu.write_conllu(
                    pieces, out, source=document.source, used=self._conllu_hashes
                )
            case Format.JSONL:
                _write_line(_record(document, join_json(pieces)), out)
            case Format.TEXT:
                self._write_text(document, pieces, out)

    def write_page(
        self, documents: Iterable[tuple[Document, Iterable[Piece]]], out: TextIO
    ) -> None:
        html.write_page(((d.source, pieces) for d, pieces in documents), out)

    def _write_text(
        self, document: Document, pieces: Iterable[Piece], out: TextIO
    ) -> None:
        texts = (
            rewrite(doc, kinds=self.kinds, min_score=self.min_score).text
            for _, doc in pieces
        )
        if document.fields is None:
            out.writelines(texts)
        else:
            _write_line({**document.fields, self.text_field: "".join(texts)}, out)


def _record(document: Document, results: dict[str, Any]) -> dict[str, Any]:
    """The results beside the input's own fields, none of which is lost."""
    fields = dict(document.fields or {})
    results = {**results, "text": document.text}
    is_ours = fields.get("version") == FORMAT_VERSION and all(
        attribute in fields for attribute in ATTRIBUTES
    )
    for key in results:
        if key in fields and fields[key] != results[key] and not is_ours:
            spare = f"input_{key}"
            while spare in fields:
                spare = f"input_{spare}"
            fields[spare] = fields.pop(key)
    return {"source": document.source, **fields, **results}


def _write_line(record: dict[str, Any], out: TextIO) -> None:
    line = json.dumps(record, ensure_ascii=False)
    # Some readers end a line at these, although JSON does not.
    for char in "\x85\u2028\u2029":
        line = line.replace(char, f"\\u{ord(char):04x}")
    out.write(f"{line}\n")
