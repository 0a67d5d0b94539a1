"""The student's network: each word hears from its neighbours in the text and the parse.

It is written once, for numpy arrays and torch tensors alike.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...text.words import Words
from ..arrays import Array, Params, embed, library_of, linear, relu, take
from ..features import feature_id
from ..layers import Floats, Ints, table_rows
from .vectors import vector_table

DEPTH = 4
N_NEIGHBOURS = 6
N_FEATURE_ROWS = 2048
#: Rows of the word table.
UNKNOWN, BLANK = 0, 1


class Sentences(NamedTuple):
    """The network's input. No word hears from another sentence."""

    rows: Ints  # (n_words,): of the word table
    vectors: Floats  # (n_words, vector_width)
    ids: Ints  # (n_words, n_features): the first three give the word away
    neighbours: Ints  # (n_words, N_NEIGHBOURS): the word itself where it has none

    def with_blanks(self, at: Ints) -> "Sentences":
        """These words keep only their place in the parse."""
        rows, vectors, ids = self.rows.copy(), self.vectors.copy(), self.ids.copy()
        rows[at], vectors[at], ids[at, :3] = BLANK, 0, 0
        return Sentences(rows, vectors, ids, self.neighbours)


def describe(words: Words, stretch: range, vocabulary: Mapping[str, int]) -> Sentences:
    part = slice(stretch.start, stretch.stop)
    texts, lowers, lemmas = words.text[part], words.lower[part], words.lemma[part]
    rows = [
        vocabulary.get(text) or vocabulary.get(lower) or vocabulary.get(lemma, UNKNOWN)
        for text, lower, lemma in zip(texts, lowers, lemmas, strict=True)
    ]
    vector_rows, vectors = vector_table()
    here, head = np.arange(len(stretch)), np.array(words.head[part]) - stretch.start
    features = [
        [feature_id(lower[-3:]) for lower in lowers],
        list(map(feature_id, words.tag[part])),
        [text[:1].isupper() + text.isupper() for text in texts],
        list(map(feature_id, words.dep[part])),
        (head - here).clip(-4, 4) + 4,
        np.array(words.quote[part]) > 0,
    ]
    return Sentences(
        np.array(rows, dtype="int64"),
        vectors[[vector_rows.get(lower, 0) for lower in lowers]],
        table_rows(np.array(features, dtype="int64").T, N_FEATURE_ROWS),
        _neighbours(head, np.array(words.sentence[part])),
    )


def _neighbours(head: Ints, sentence: Ints) -> Ints:
    here = np.arange(len(head))

    def near(others: Ints) -> Ints:
        clipped = others.clip(0, len(here) - 1)
        is_near = (clipped == others) & (sentence[clipped] == sentence)
        return np.where(is_near, others, here)

    head = near(head)
    first, last = here.copy(), here.copy()
    np.minimum.at(first, head, here)
    np.maximum.at(last, head, here)
    columns = [near(here - 1), near(here + 1), head, head[head], first, last]
    return np.stack(columns, axis=1)


def embed_words(p: Params, x: Sentences) -> Array:
    """What is known of each word out of context: (n_words, width)."""
    return linear(p, "word", take(p["word_table"], x.rows)) + x.vectors @ p["vector_W"]


def read(p: Params, x: Sentences, embedded: Array | None = None) -> Array:
    """(n_words, width). embedded: From `embed_words`, if the caller has that."""
    embedded = embed_words(p, x) if embedded is None else embedded
    states = embedded + embed(p["feature_table"], x.ids)
    for n in range(DEPTH):
        own = _normalise(states)
        heard = take(own @ p[f"tell{n}_W"], x.neighbours).reshape(len(own), -1)
        hidden = relu(linear(p, f"own{n}", own) + heard @ p[f"hear{n}_W"])
        states = states + hidden @ p[f"answer{n}_W"]
    return _normalise(states)


def fill_scores(p: Params, blanks: Array, embedded: Array) -> Array:
    """How much likelier each word is in each blank than elsewhere, as a log."""
    return linear(p, "wish", blanks) @ linear(p, "offer", embedded).T


def repeat_scores(p: Params, blanks: Array, nouns: Array) -> Array:
    """The logit that each blank repeats each noun, from both contexts."""
    return linear(p, "echo", blanks) @ linear(p, "call", nouns).T


def _normalise(X: Array) -> Array:
    return X / library_of(X).sqrt((X * X).mean(-1)[:, None] + 1e-5)
