"""Carry a parse from the clean text back to the text as typed."""

import re
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..text.cleaning import CleanText
from ..text.rows import without_cycles

_COLUMNS: list[Any] = ["HEAD", "DEP", "ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"]
_COLUMNS += ["TAG", "POS", "MORPH", "LEMMA", "NORM"]
_HEAD, _DEP, _IOB, _TAG, _POS = map(
    _COLUMNS.index, ("HEAD", "DEP", "ENT_IOB", "TAG", "POS")
)
_CHUNK = re.compile(r"\s+|\S+")
_INSIDE, _OUTSIDE, _BEGIN = 1, 2, 3


def restore_doc(parsed: Doc, cleaned: CleanText, text: str, start: int) -> Doc:
    """A Doc of `text[start:]` with the annotations of its clean text's tokens."""
    words: list[str] = []
    spaces: list[bool] = []
    place: dict[int, int] = {}
    done = start

    def add_gap(until: int) -> None:
        for gap in _CHUNK.findall(text, done, until):
            if words and gap.startswith(" ") and not spaces[-1]:
                spaces[-1], gap = True, gap[1:]
            if gap:
                words.append(gap)
                spaces.append(False)

    for token in parsed:
        first, last = cleaned.original(token.idx, token.idx + len(token))
        first = max(first, done)
        if first < last and not token.is_space:
            add_gap(first)
            place[token.i] = len(words)
            words.append(text[first:last])
            spaces.append(False)
            done = last
    add_gap(len(text))
    doc = Doc(parsed.vocab, words=words, spaces=spaces)
    if words:
        doc.from_array(_COLUMNS, _annotations(parsed, cleaned, doc, place))
    for key, group in parsed.spans.items():
        doc.spans[key] = [
            Span(doc, place[s.start], place[s.end - 1] + 1, s.label, kb_id=s.kb_id)
            for s in group
            if len(s) and s.start in place and s.end - 1 in place
        ]
    return doc


def _annotations(
    parsed: Doc, cleaned: CleanText, doc: Doc, place: dict[int, int]
) -> Any:
    strings = doc.vocab.strings
    table = np.zeros((len(doc), len(_COLUMNS)), dtype="uint64")
    table[:, [_DEP, _TAG, _POS]] = [strings.add(s) for s in ("dep", "_SP", "SPACE")]
    table[:, _IOB] = outside = _OUTSIDE if parsed.has_annotation("ENT_IOB") else 0
    table[:, -2] = table[:, -1] = doc.to_array("ORTH")
    table[list(place.values())] = parsed.to_array(_COLUMNS)[list(place)]
    for old, new in place.items():
        # The parser read a stand-in for this, whose lemma and entity type are not its.
        at = parsed[old].idx
        if at + 1 < len(cleaned.text) and cleaned.starts[at] == cleaned.starts[at + 1]:
            table[new, -2] = table[new, -1] = doc[new].orth
            table[new, _IOB:_TAG] = outside, 0, 0, 0
    heads = _heads(parsed, place)
    last = min(heads, default=0)
    for i, token in enumerate(doc):
        if i not in heads and not token.is_space:
            table[i, [_TAG, _POS]] = [strings.add(s) for s in ("XX", "X")]
        if i in heads:
            if table[i, _IOB] == _INSIDE:
                if last < i and table[last, _IOB] != _OUTSIDE:
                    table[last + 1 : i, _IOB:_TAG] = table[i, _IOB:_TAG]
                else:
                    table[i, _IOB] = _BEGIN
            last = i
        # Markup hangs on the word before it, as whitespace does in a parser's output.
        head = heads.get(i, last)
        table[i, _HEAD] = (head - i) % 2**64
        if head == i:
            table[i, _DEP] = strings.add("ROOT")
        elif table[i, _DEP] == strings.add("ROOT"):
            table[i, _DEP] = strings.add("dep")
    return table


def _heads(parsed: Doc, place: dict[int, int]) -> dict[int, int]:
    """Words whose head is whitespace, or lies before the cut, get the next best."""
    heads = {}
    stand_ins: dict[int, int] = {}
    steps = parsed.to_array("HEAD").astype("int64").tolist()
    above = without_cycles([i + step for i, step in enumerate(steps)])
    for old, new in place.items():
        head = above[old]
        while head not in place and above[head] != head:
            head = above[head]
        heads[new] = place[head] if head in place else stand_ins.setdefault(head, new)
    return heads
