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
        if not _entities(first["text"]).isdisjoint(_entities(second["text"])):
            continue
        gap = rng.choice([" ", "\n\n"]) if first["text"][-1] in ".!?" else "\n\n"
        shifted = shift(second, len(first["text"] + gap))
        labels: Record = {
            key: first.get(key, []) + shifted.get(key, [])
            for key in ("ones", "plurals", "chains")
            if key in first or key in second
        }
        yield {"text": first["text"] + gap + second["text"], **labels}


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
