"""What the parse says about words and pairs of words, as categorical features."""

from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from spacy.util import registry

from ..errors import check_version
from ..text import forms
from ..text.lexicon import LEXICON_VERSION, attribute, noun_class
from ..text.phrases import determiner, first_conjunct, governor
from ..text.traits import NAMES, Sort, name_start, sort_of
from ..text.words import Words, per_word

Ints = NDArray[np.int64]

#: Saved models keep theirs, so a changed feature needs a new one.
_VERSION = 1
_ROLES = {"nsubj": 1, "nsubjpass": 1, "dobj": 2, "dative": 2, "pobj": 3, "poss": 4}
_ROLES |= {"attr": 5, "appos": 6, "compound": 7, "npadvmod": 8, "ROOT": 9, "amod": 10}
_N_IDS = 9
_NO_PERSON = int(Sort.ONE)
_EDGES = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45, 70, 110, 160])


@lru_cache(maxsize=1 << 16)
def feature_id(feature: str) -> int:
    return crc32(feature.encode(errors="replace"))


def bucket(values: Ints) -> Ints:
    """Signed counts, coarser as they grow."""
    return np.sign(values) * _EDGES.searchsorted(np.abs(values), side="right")


class _Columns(NamedTuple):
    """What is compared of two words: a number each, or an array for several words."""

    at: Any
    sort: Any
    role: Any
    lemma: Any
    determiner: Any
    noun_class: Any
    attribute: Any
    clause: Any
    governor: Any
    verb: Any
    list_head: Any
    name: Any
    speaks: Any
    sentence: Any
    paragraph: Any
    quote: Any


class Table:
    """Features of some words of one text, which are numbered by their place in `at`."""

    def __init__(self, words: Words, at: Sequence[int]) -> None:
        self.words = words
        self.at = np.array(at, dtype="int64")
        packed = b"".join([_describe(words, i) for i in at])
        rows = (
            np.frombuffer(packed, "int64")
            .reshape(-1, _N_IDS + len(_Columns._fields))
            .copy()
        )
        self.ids, self._columns = rows[:, :_N_IDS], rows[:, _N_IDS:].T
        own = _Columns(*self._columns)
        self.sort, self.role, self.lemma = own.sort, own.role, own.lemma
        self.governor, self.list_head = own.governor, own.list_head
        self.sentence = own.sentence

    def pair_ids(self, left: Ints, right: Ints) -> Ints:
        """Features of each pair, a row for each."""
        sides = self._columns[:, left], self._columns[:, right]
        a, b = (_Columns(*side) for side in sides)
        same = _Columns(*(sides[0] == sides[1]).astype("int64"))
        distance = bucket(a.at - b.at)
        sentences = _clip(a.sentence - b.sentence, -2, 6) + 2
        paragraphs = _clip(a.paragraph - b.paragraph, -2, 4) + 2
        quoted = (a.quote > 0) * 4 + (b.quote > 0) * 2 + same.quote
        syntax = (
            same.governor
            + 2 * (a.governor == b.at)
            + 4 * (b.governor == a.at)
            + 8 * same.list_head
            + 16 * (a.clause == b.governor)
            + 32 * same.clause
        )
        persons = np.minimum(a.sort, _NO_PERSON) * 16 + np.minimum(b.sort, _NO_PERSON)
        columns = [
            distance,
            bucket(left - right),
            sentences * 16 + b.role,
            sentences * 32 + b.sort,
            a.sort * 32 + b.sort,
            (a.role * 16 + b.role) * 2 + same.sentence,
            syntax * 16 + b.role,
            syntax * 32 + _clip(distance, -6, 6),
            (persons * 8 + quoted) * 8 + paragraphs,
            ((quoted * 8 + paragraphs) * 2 + a.speaks) * 2 + b.speaks,
            (same.lemma * 2 + same.name) * 32 + a.sort,
            same.verb * 2 + same.role + 4 * same.sentence,
            a.determiner * 31 + b.determiner,
            same.noun_class + 2 * same.attribute * (a.attribute > 0),
        ]
        return np.array(columns).T


def _clip(values: Ints, least: int, most: int) -> Ints:
    """Several times as fast as `np.clip` on short arrays."""
    return np.minimum(np.maximum(values, least), most)


Featurizer = Callable[[Words, Sequence[int]], Table]


@registry.misc("spacy_manaphor.ParseFeatures.v1")
def make_parse_features(version: int = 1, lexicon: int = 1) -> Featurizer:
    """version: Of the features here and in one/clues.py.
    lexicon: The version of the word classes that they look words up in.
    """
    check_version("The model's set of features", version, _VERSION)
    check_version("The model's lexicon", lexicon, LEXICON_VERSION)
    return Table


def context_ids(words: Words, at: Sequence[int]) -> Ints:
    """A closer look at the neighbours of each word, for classifying it."""
    return as_ids([_context(words, i) for i in at])


def as_ids(rows: list[list[str]]) -> Ints:
    return np.array([list(map(feature_id, row)) for row in rows], dtype="int64")


@per_word
def _describe(words: Words, i: int) -> bytes:
    """Its ids and its columns, packed."""
    sort, lemma, dep = sort_of(words, i), words.lemma[i], words.dep[i]
    first, above = first_conjunct(words, i), governor(words, i)
    role, det = words.dep[first], determiner(words, i)
    preposition = words.lower[words.head[first]] if role == "pobj" else ""
    listed = first != i or any(words.dep[c] == "conj" for c in words.children[i])
    start = name_start(words, i) if sort in NAMES else i
    speaks = role == "nsubj" and words.lemma[above] in forms.SPEECH_VERBS
    negated = any(words.dep[child] == "neg" for child in words.children[above])
    opening = min(start, *words.children[i][:1], i)
    excluded = not forms.EXCLUDERS.isdisjoint(
        words.lower[max(0, opening - 2) : opening]
    )
    broad, kind = noun_class(lemma), attribute(words.lower[i])
    features = [
        f"sort {sort}",
        f"word {words.lower[i] if sort <= Sort.ONES else words.tag[i]}",
        f"dep {dep} {role} {words.dep[above]}",
        f"role {role} {preposition}",
        f"det {det} {words.tag[i]}",
        f"class {broad} {words.tag[i]}",
        f"list {listed} {excluded} {negated} {words.quote[i] > 0}",
        f"before {_shape(words, start - 1)}",
        f"after {_shape(words, i + 1)}",
    ]
    columns = _Columns(
        i,
        int(sort),
        _ROLES.get(role, 0),
        feature_id(lemma),
        feature_id(det) % 997,
        feature_id(broad),
        feature_id(kind) if kind else 0,
        words.head[above],
        above,
        feature_id(words.lemma[above]),
        first,
        feature_id(" ".join(words.lower[start : i + 1])),
        speaks,
        words.sentence[i],
        words.paragraph[i],
        words.quote[i],
    )
    return array("q", [*map(feature_id, features), *columns]).tobytes()


def _shape(words: Words, i: int) -> str:
    """A function word itself, or the tag of any other."""
    tag = words.tag_at(i)
    return tag if tag.startswith(("NN", "VB", "JJ", "RB", "CD")) else words.lower_at(i)


def _context(words: Words, i: int) -> list[str]:
    word, tag = words.lower_at, words.tag_at
    head = words.head[i]
    below = " ".join(sorted({words.dep[child] for child in words.children[i]}))
    return [
        *(f"w{step} {word(i + step)}" for step in (-2, -1, 1, 2)),
        *(f"t{step} {tag(i + step)}" for step in (-2, -1, 1, 2)),
        f"w-2-1 {word(i - 2)} {word(i - 1)}",
        f"w-1+1 {word(i - 1)} {word(i + 1)}",
        f"w+1+2 {word(i + 1)} {word(i + 2)}",
        f"t-1+1 {_shape(words, i - 1)} {word(i)} {_shape(words, i + 1)}",
        f"t+1+2 {_shape(words, i + 1)} {_shape(words, i + 2)}",
        f"own {words.text[i]} {tag(i)} {words.dep[i]}",
        f"head {words.dep[i]} {words.lemma[head]}",
        f"head tag {words.dep[i]} {tag(head)} {head > i}",
        f"below {below}",
        f"other {not {'other', 'another'}.isdisjoint(words.lower[i + 1 : i + 20])}",
    ]
