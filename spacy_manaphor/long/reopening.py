"""Put saved results back on a Doc of their whole text, however long it is."""

import re
from bisect import bisect_left
from itertools import accumulate

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..output.json import from_json, outline_of, turns_of
from ..results.schema import Record
from . import storable, stretches_of
from .processing import Stages, turns_within

_TOKEN = re.compile(r"([^\W_]+|\S|\s+)( ?)")


def reopen(results: Record, vocab: Vocab) -> Doc:
    """With words and sentences by rule, and no parse."""
    text = storable(results["text"])
    tokens = _TOKEN.findall(text)
    offsets = list(accumulate((len(word + gap) for word, gap in tokens), initial=0))
    starts = {bisect_left(offsets, at) for at in outline_of(results).sentence_starts}
    doc = Doc(
        vocab,
        words=[word for word, _ in tokens],
        spaces=[bool(gap) for _, gap in tokens],
        sent_starts=[i in starts for i in range(len(tokens))],
    )
    return from_json(doc, results | {"text": text})


def reopen_parsed(results: Record, nlp: Language) -> Doc:
    """With the parse that `resolve_long` would give. None of our components runs."""
    text, turns, stages = storable(results["text"]), turns_of(results), Stages(nlp)
    parts = (
        (text[part.start : part.stop], turns_within(turns, part.start, part.stop))
        for part in stretches_of(nlp, text)
    )
    docs = [stages.parse([part])[0].as_typed() for part in parts]
    doc = Doc.from_docs(docs, ensure_whitespace=False)
    return from_json(doc, results | {"text": text})
