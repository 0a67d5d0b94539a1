"""Carry a parse and its results from the clean text back to the text as typed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..results import storage
from ..results.offsets import map_offsets
from ..results.schema import ATTRIBUTES, Results
from ..text.cleaning import CleanText

_COLUMNS: list[Any] = ["HEAD", "DEP", "ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"]
_COLUMNS += ["TAG", "POS", "MORPH", "LEMMA", "NORM"]
_HEAD, _DEP, _IOB, _TAG, _POS = map(
    _COLUMNS.index, ("HEAD", "DEP", "ENT_IOB", "TAG", "POS")
)
_INSIDE, _OUTSIDE, _BEGIN = 1, 2, 3


def restore_doc(
    parsed: Doc, cleaned: CleanText, text: str, start: int, end: int
) -> Doc:
    """A Doc of `text[start:end]` with the annotations of its clean text's tokens."""
    words: list[str] = []
    spaces: list[bool] = []
    place: dict[int, int] = {}
    done = start

    def add_gap(until: int) -> None:
        gap = text[done:until]
        if words and gap.startswith(" "):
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
    add_gap(end)
    doc = Doc(parsed.vocab, words=words, spaces=spaces)
    if words:
        doc.from_array(_COLUMNS, _annotations(parsed, doc, place))
    for key, group in parsed.spans.items():
        doc.spans[key] = [
            Span(doc, place[s.start], place[s.end - 1] + 1, s.label, kb_id=s.kb_id)
            for s in group
            if len(s) and s.start in place and s.end - 1 in place
        ]
    return doc


def restore_results(parsed: Doc, cleaned: CleanText, text: str) -> Results:
    """The results with offsets into the original, and names and fills as typed."""
    stored = storage.read(parsed)
    results = {
        key: map_offsets(stored[key], cleaned.original)
        for key in ATTRIBUTES
        if key in stored
    }
    for anaphor in results.get("plural_anaphors", ()):
        for member in anaphor.get("members", ()):
            if member.get("name") and member.get("name_span"):
                typed = _on_one_line(text, member["name_span"])
                if len(typed) == len(member["name"]):
                    member["name"] = typed
    for anaphor in results.get("one_anaphors", ()):
        if anaphor.get("fill") and anaphor.get("antecedent"):
            typed = _on_one_line(text, anaphor["antecedent"])
            if "’" in typed:
                anaphor["fill"] = anaphor["fill"].replace("'", "’")
            if typed.isupper() and text[slice(*anaphor["word"])].isupper():
                anaphor["fill"] = anaphor["fill"].upper()
    return results


def _on_one_line(text: str, offsets: Sequence[int]) -> str:
    return " ".join(text[offsets[0] : offsets[1]].split())


def _annotations(parsed: Doc, doc: Doc, place: dict[int, int]) -> Any:
    strings = doc.vocab.strings
    table = np.zeros((len(doc), len(_COLUMNS)), dtype="uint64")
    table[:, [_DEP, _TAG, _POS]] = [strings.add(s) for s in ("dep", "_SP", "SPACE")]
    table[:, _IOB] = _OUTSIDE if parsed.has_annotation("ENT_IOB") else 0
    table[:, -2] = table[:, -1] = doc.to_array("ORTH")
    table[list(place.values())] = parsed.to_array(_COLUMNS)[list(place)]
    heads = _heads(parsed, place)
    last = min(heads, default=0)
    for i in range(len(doc)):
        if i in heads:
            if table[i, _IOB] == _INSIDE:
                if last < i and table[last, _IOB] != _OUTSIDE:
                    table[last + 1 : i, _IOB:_TAG] = table[i, _IOB:_TAG]
                else:
                    table[i, _IOB] = _BEGIN
            last = i
        # Whitespace hangs on the word before it, as it does in a parser's output.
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
    for old, new in place.items():
        head = old + steps[old]
        while head not in place and steps[head]:
            head += steps[head]
        heads[new] = place[head] if head in place else stand_ins.setdefault(head, new)
    return heads
