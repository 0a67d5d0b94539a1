"""Passages around each doubtful *one* of the training novels."""

import re
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import srsly
from spacy.tokens import Doc

from spacy_manaphor.training.sources import document_text

# The labelled passages have enough of "no one" and "one of".
_ONE = re.compile(
    r"(?<!\bno\s)(?<!some\s)(?<!\bany\s)(?<!every\s)(?<!-)"
    r"\bones?\b(?!-\w|\s+(?:of|another)\b)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"""(?<=[a-z]{2}[.!?;])(?<!Mrs\.)["”’']?\s+|\n\s*\n""")
#: In characters: how far a passage starts before its *one*, and may end after it.
_BEFORE, _AFTER = (400, 150), 250
#: Of the passages whose *one* plainly counts a noun, one in so many is kept.
_COUNTING = 8


def read_passages(corpus: Path, upstream: Path) -> Iterator[str]:
    """They leave out what the corpus labels."""
    records = list(srsly.read_jsonl(corpus / "one-train.jsonl"))
    for file in sorted({r["file"] for r in records if r["source"] == "litbank"}):
        text, done = document_text(upstream / "litbank" / file), _BEFORE[0]
        labelled = {
            r["start"] + one["word"][0]
            for r in records
            if r["file"] == file
            for one in r["ones"]
        }
        for at in (match.start() for match in _ONE.finditer(text)):
            if at < done or at in labelled:
                continue
            start = _SENTENCE_END.search(text, at - _BEFORE[0], at - _BEFORE[1])
            if start and (end := _SENTENCE_END.search(text, at, at + _AFTER)):
                done = end.end()
                yield text[start.end() : done].strip()


def is_doubtful(doc: Doc) -> bool:
    ones = [token for token in doc if token.lower_ in ("one", "ones")]
    counts = all(one.dep_ == "nummod" and one.head.i == one.i + 1 for one in ones)
    return not counts or crc32(doc.text.encode()) % _COUNTING == 0
