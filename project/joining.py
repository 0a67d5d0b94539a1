"""Join short passages into longer ones, in which most of the text is a distraction.

A written passage holds little but its answer. A model that saw only those would take
members and antecedents from any neighbouring sentence.
"""

import random
import re
from collections.abc import Iterator, Sequence

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_manaphor.results.offsets import shift
from spacy_manaphor.results.schema import Record
from spacy_manaphor.text import forms

_SHARE = 0.35
_LABELS = ("ones", "plurals", "chains")
_WORD = re.compile(r"[^\W\d_]{3,}|\b(?:I|[Mm][ey]|[Ww]e|us)\b")
_PARTICIPANTS = forms.SPEAKER | forms.HEARER | forms.WE


def join_passages(records: Sequence[Record]) -> Iterator[Record]:
    """Records in the compact format, each made of two that have nobody in common."""
    rng = random.Random(0)
    # A word with no antecedent might find one in the passage beside it.
    usable = [record for record in records if _is_settled(record)]
    if len(usable) < 2:
        return
    for _ in range(int(len(usable) * _SHARE)):
        first, second = rng.sample(usable, 2)
        if not _in_common(first, second):
            yield _join(first, second, rng)


def pack_passages(records: Sequence[Record], words: int) -> Iterator[Record]:
    """Each record once, joined with unrelated ones until it has this many words."""
    rng = random.Random(0)
    short: list[Record] = []
    for record in records:
        if not (_is_settled(record) and record.keys() <= {"text", *_LABELS}):
            yield record
            continue
        # Who "I" is matters to plurals only.
        harmless = set() if "plurals" in record else {"I"}
        if first := next((r for r in short if _in_common(r, record) <= harmless), None):
            short.remove(first)
            record = _join(first, record, rng)
        if len(record["text"].split()) < words:
            short.append(record)
        else:
            yield record
    yield from short


def _join(first: Record, second: Record, rng: random.Random) -> Record:
    gap = rng.choice([" ", "\n\n"]) if first["text"][-1] in ".!?" else "\n\n"
    shifted = shift(second, len(first["text"] + gap))
    labels: Record = {
        key: first.get(key, []) + shifted.get(key, [])
        for key in _LABELS
        if key in first or key in second
    }
    return {"text": first["text"] + gap + second["text"], **labels}


def _in_common(first: Record, second: Record) -> set[str]:
    return _entities(first["text"]) & _entities(second["text"])


def _is_settled(record: Record) -> bool:
    return all(one.get("head", True) for one in record.get("ones", ())) and all(
        plural["kind"] != "outside" for plural in record.get("plurals", ())
    )


def _entities(text: str) -> set[str]:
    """The words by which two passages might seem to speak of the same thing."""
    words = {word.lower() for word in _WORD.findall(text)}
    return {
        *(words - STOP_WORDS - forms.ONES),
        *(["I"] if words & _PARTICIPANTS else []),
    }
