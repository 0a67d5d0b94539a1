"""Results as a table, with a row for each anaphor and member."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TextIO

from spacy.tokens import Doc

from ..results import storage
from ..results.entity_schema import name_of
from ..results.entity_views import entities_by_id
from ..results.schema import Record
from ..text.conversation import Turn
from ..text.outline import Outline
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
    "sentence",
    "speaker",
    "member_kind",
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
        for row in _piece_rows(doc, offset):
            row["source"] = source
            writer.writerow([*(inert(row[column]) for column in HEADER), *cells])


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would take a cell with this text for one."""
    return unicodedata.normalize("NFKC", text.lstrip()[:1]) in ("=", "+", "-", "@")


def _piece_rows(doc: Doc, offset: int) -> Iterator[dict[str, _Cell]]:
    if not (links := read_links(doc, offset)):
        return
    turns = (t for t in doc.spans.get("turns", ()) if len(t))
    outline = Outline(
        doc.text, [Turn(t.start_char, t.end_char, t.label_) for t in turns]
    )
    entities = entities_by_id(doc)
    waiting = list(storage.records(doc, "quotations"))[::-1]
    # The quotations that hold the anaphor, the innermost last.
    around: list[Record] = []
    for link in links:
        at = link.word.start - offset
        while waiting and waiting[-1]["span"][0] <= at:
            around.append(waiting.pop())
        around = [quotation for quotation in around if at < quotation["span"][1]]
        speaker = outline.speaker(at)
        if around:
            entity = entities.get(around[-1].get("speaker", -1), {})
            speaker = name_of(entity) or entity.get("name")
        context = {"sentence": outline.sentence((at, at + 1)), "speaker": speaker}
        for row in _rows(link, entities):
            yield {**row, **context}


def _rows(link: Link, entities: Mapping[Any, Record]) -> Iterator[dict[str, _Cell]]:
    for target in link.targets or [Target(None, None)]:
        start, end, mention = target.mention or (None, None, None)
        yield {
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
            "member_kind": entities.get(target.entity, {}).get("kind"),
        }


def inert(cell: _Cell) -> _Cell:
    """A leading apostrophe keeps a spreadsheet from taking text for a formula."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell).strip()
    return f"'{text}" if is_formula(text) else text


def _inert_lines(cell: str) -> str:
    """The same for a cell of the input, which keeps its lines and its numbers."""
    text = "\n".join(map(printable, cell.splitlines())).strip()
    return f"'{text}" if is_formula(text) and not _NUMBER.fullmatch(text) else text
