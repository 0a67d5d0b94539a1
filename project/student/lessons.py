"""What the student learns from: the teacher's word embeddings, and its states."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from transformers import AutoModel, AutoTokenizer

from spacy_manaphor.models.encoders.student_network import Sentences, describe
from spacy_manaphor.models.entities.model import TrackerModel
from spacy_manaphor.models.features import feature_id
from spacy_manaphor.models.layers import Floats, Ints
from spacy_manaphor.text import forms
from spacy_manaphor.text.kin import kin_form
from spacy_manaphor.text.words import Words, read_words

#: Anaphors are few, and the teacher's states for them hold its answers.
_ONE, _ANAPHOR = 15, 3


class Passage(NamedTuple):
    sentences: Sentences
    #: For each common noun its lemma's id, and 0 for any other word.
    lemmas: Ints
    #: The words that have a state of the teacher's.
    points: Ints
    states: Any  # (n_points, teacher_width)
    #: How much each point's state counts.
    weights: Floats


def read_embeddings(folder: Path) -> tuple[list[str], Floats]:
    """The words that are one piece for the teacher, after UNKNOWN and BLANK."""
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModel.from_pretrained(folder)
    table = model.get_input_embeddings().weight.detach().numpy()
    pieces = tokenizer.batch_decode([[n] for n in range(len(table))])
    rows = {
        piece[1:]: n
        for n, piece in enumerate(pieces)
        if piece[:1] == " " and piece[1:].isascii() and piece[1:].isalpha()
    }
    # Marks and clitics follow a word with no space.
    for text in [*".,;:!?\"'()-", "--", "'s", "'t", "'re", "'ll", "'ve", "'d", "'m"]:
        rows[text] = pieces.index(text)
    rows["n't"] = rows.pop("'t")
    vectors = table[list(rows.values())]
    vectors = (vectors - vectors.mean(0)) / vectors.std()
    return ["", " ", *rows], np.pad(vectors, ((2, 0), (0, 0)))


def read_passages(
    docs: Iterable[Doc], teacher: TrackerModel, vocabulary: Mapping[str, int]
) -> Iterator[Passage]:
    """One for each of the tracker's windows, whose encodings are in the cache."""
    for doc in docs:
        words = read_words(doc)
        for window, encoding in teacher.encoded(words):
            own, points = window.own, np.array(window.points)
            is_own = (own.start <= points) & (points < own.stop)
            lemmas = [
                feature_id(words.lemma[i]) * (words.tag[i] in ("NN", "NNS"))
                for i in own
            ]
            yield Passage(
                describe(words, own, vocabulary),
                np.array(lemmas),
                points[is_own] - own.start,
                encoding.states[is_own],
                np.array([_weight(words, i) for i in points[is_own]], "float32"),
            )


def _weight(words: Words, i: int) -> int:
    if words.lower[i] in forms.ONES:
        return _ONE
    return _ANAPHOR if words.lower[i] in forms.PLURALS or kin_form(words, i) else 1
