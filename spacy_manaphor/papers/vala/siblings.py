"""SIM1: may two mentions be antecedents of one anaphor? The features are table 5's."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import expit

from ...text import forms
from ...text.phrases import first_conjunct, governor
from ...text.traits import PLURAL, Sort, sort_of
from .text import (
    ROLES,
    TYPES,
    Text,
    list_of,
    role_of,
    sentence_position,
    type_of,
    wording,
)

_MAX_WORD_DISTANCE = 30
_EXCLUDERS = {"except", "excepting", "exclude", "excluding"}
_QUANTIFIERS = {"all", "any", "both", "each", "every", "few", "many", "most", "no"}
_QUANTIFIERS |= {"several", "some", "either", "neither"}
_MODIFIERS = {"amod", "nmod", "poss", "nummod", "prep", "relcl", "acl", "appos"}
_ROLE_PAIRS = list(product(ROLES, repeat=2))
_TYPE_PAIRS = list(product(TYPES, repeat=2))

_OF_MENTION = (
    "type=pronoun",
    "type=proper",
    "animacy=animate",
    "animacy=unknown",
    "person=first",
    "person=third",
    "singular",
    "quantified",
    "modifiers",
    "position=first",
    "position=last",
    *(f"dependency={role}" for role in ROLES),
)
FEATURES = (
    *(f"{which} {name}" for which in ("earlier", "later") for name in _OF_MENTION),
    "head match",
    "word distance",
    "sentence distance",
    "coordination=and",
    "governor=except",
    *(f"types={a}-{b}" for a, b in _TYPE_PAIRS),
    *(f"dependencies={a}-{b}" for a, b in _ROLE_PAIRS),
    "conjunctive pairings",
    *(f"pairings={a}-{b}" for a, b in _ROLE_PAIRS),
)


class _Description(NamedTuple):
    wording: str
    type: int
    role: int  # An index into ROLES, or -1.
    list: int  # The first conjunct, or -1.
    is_excluded: bool
    features: tuple[float, ...]


class PairFeatures:
    """The features of pairs of one text's mentions."""

    def __init__(self, text: Text) -> None:
        self.words = text.words
        self._mentions = {i: _describe(text, i) for i in text.mentions}
        self._pairings = self._count_pairings()

    def __call__(self, heads: Sequence[int]) -> np.ndarray:
        """A row of FEATURES for each pair, in the order of `combinations`."""
        a, b = np.triu_indices(len(heads), 1)
        columns = zip(*(self._mentions[i] for i in heads), strict=True)
        wordings, types, roles, lists, excluded, own = map(np.array, columns)
        at = np.array(heads)
        lower = np.array([self.words.lower[i] for i in heads])
        sentence = np.array([self.words.sentence[i] for i in heads])
        role_pair = np.where(
            (roles[a] < 0) | (roles[b] < 0), -1, roles[a] * len(ROLES) + roles[b]
        )
        counts = np.zeros((len(a), 1 + len(_ROLE_PAIRS)))
        for row, pair in enumerate(combinations(wordings.tolist(), 2)):
            for column, count in self._pairings.get(pair, {}).items():
                counts[row, column] = count
        return np.column_stack(
            [
                own[a],
                own[b],
                lower[a] == lower[b],
                np.minimum(at[b] - at[a], _MAX_WORD_DISTANCE) / _MAX_WORD_DISTANCE,
                sentence[b] - sentence[a],
                (lists[a] == lists[b]) & (lists[a] >= 0),
                excluded[a] | excluded[b],
                (types[a] * len(TYPES) + types[b])[:, None] == range(len(_TYPE_PAIRS)),
                role_pair[:, None] == range(len(_ROLE_PAIRS)),
                # Raw counts would grow with the length of the text.
                np.log1p(counts),
            ]
        )

    def _count_pairings(self) -> dict[tuple[str, str], Counter[int]]:
        """How often the text has two wordings as conjuncts, or as co-arguments."""
        arguments = defaultdict(list)
        for i, mention in self._mentions.items():
            arguments[governor(self.words, i)].append(mention)
        counts: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        for mentions in arguments.values():
            for pair in combinations(mentions, 2):
                for a, b in (pair, pair[::-1]):
                    if a.list == b.list >= 0:
                        counts[a.wording, b.wording][0] += 1
                    if min(a.role, b.role) >= 0:
                        column = 1 + a.role * len(ROLES) + b.role
                        counts[a.wording, b.wording][column] += 1
        return counts


def _describe(text: Text, i: int) -> _Description:
    words = text.words
    kind, role, sort = type_of(words, i), role_of(words, i), sort_of(words, i)
    animate, children = text.is_animate(i), words.children[i]
    features = (
        kind == "pronoun",
        kind == "proper",
        animate is True,
        animate is None,
        sort in (Sort.SPEAKER, Sort.WE),
        sort not in (Sort.SPEAKER, Sort.WE, Sort.HEARER),
        sort not in PLURAL and sort not in (Sort.THEY, Sort.WE, Sort.BOTH, Sort.ONES),
        words.lower[i] in forms.INDEFINITES
        or any(words.lower[j] in _QUANTIFIERS for j in (i, *children))
        or any(words.dep[j] == "nummod" for j in children),
        sum(words.dep[j] in _MODIFIERS for j in children),
        *sentence_position(words, i),
        *(role == other for other in ROLES),
    )
    first = list_of(words, i)
    return _Description(
        wording(words, i),
        TYPES.index(kind),
        ROLES.index(role) if role in ROLES else -1,
        -1 if first is None else first,
        # The second is for "except for Mary".
        any(
            words.lower[j] in _EXCLUDERS or words.lemma[j] in _EXCLUDERS
            for j in (words.head[first_conjunct(words, i)], governor(words, i))
        ),
        tuple(map(float, features)),
    )


class Cluster(NamedTuple):
    heads: list[int]
    cohesion: float  # The mean similarity of its pairs.


@dataclass(frozen=True)
class SiblingModel:
    weights: dict[str, float]
    bias: float
    #: Clusters merge while their mean similarity is at least this.
    cut: float = 0.5

    def clusters(self, features: PairFeatures, heads: Sequence[int]) -> list[Cluster]:
        """The clusters of two or more mentions, by average linkage."""
        if len(heads) < 2:
            return []
        weights = [self.weights[name] for name in FEATURES]
        similarity = expit(features(heads) @ weights + self.bias)
        tree = linkage(1 - similarity, method="average")
        labels = fcluster(tree, 1 - self.cut, criterion="distance")
        square = squareform(similarity)
        groups = (np.flatnonzero(labels == label) for label in np.unique(labels))
        return [
            Cluster(
                [heads[n] for n in group.tolist()],
                square[np.ix_(group, group)].sum() / (len(group) * (len(group) - 1)),
            )
            for group in groups
            if len(group) > 1
        ]
