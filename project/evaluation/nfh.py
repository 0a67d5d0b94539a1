"""Elazar and Goldberg's numeric fused heads, as gold records for *one*."""

from collections.abc import Iterator
from pathlib import Path

import srsly

from spacy_manaphor.results.schema import Record

_GLUED = {*",.;:!?)%", "...", "'s", "n't", "'ll", "'m", "'d", "'ve", "'re", "na", "ta"}


def read_nfh(upstream: Path, of_one: bool = True) -> Iterator[Record]:
    """The dev items whose head is in the text, with a line for each turn.

    They are those for "one", or else those for the other numbers.
    `heads` lists the alternative heads; any word with the lemma of one is right.
    """
    path = upstream / "nfh" / "data" / "resolution" / "processed" / "nfh_dev.jsonl"
    for item in srsly.read_jsonl(path):
        tokens, anchors = item["tokens"], item["anchors_indices"]
        if ([tokens[i].lower() for i in anchors] == ["one"]) != of_one:
            continue
        if not isinstance(item["head"][0], int):
            continue
        text, offsets = "", []
        lines = item["line_indices"]
        for i, token in enumerate(tokens):
            if i and lines[i] != lines[i - 1]:
                text += "\n"
            elif i and token not in _GLUED and "-" not in (token, tokens[i - 1]):
                text += " "
            offsets.append((len(text), len(text) + len(token)))
            text += token
        heads = [offsets[i] for i in item["head"]]
        word = offsets[anchors[0]][0], offsets[anchors[-1]][1]
        yield {"text": text, "word": word, "heads": heads}
