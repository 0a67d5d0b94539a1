"""Fit the sibling model on the candidates of anaphors whose antecedents are known."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np
from sklearn.linear_model import LogisticRegression

from spacy_manaphor.papers.vala.siblings import FEATURES, PairFeatures, SiblingModel
from spacy_manaphor.papers.vala.text import Text

from .gold import LabelledPassage, nearest_mentions

L2 = 0.2

#: The features of the candidates' pairs, and whether each candidate is an antecedent.
Window = tuple[np.ndarray, list[bool]]


def fit_siblings(windows: Iterable[Window]) -> SiblingModel:
    rows, labels = [], []
    for features, chosen in windows:
        rows.append(features)
        labels += [a and b for a, b in combinations(chosen, 2)]
    if len(set(labels)) < 2:
        raise ValueError(
            "The sibling model has nothing to learn from. Give it a corpus in "
            "which some 'they' or 'them' has two or more members."
        )
    model = LogisticRegression(C=1 / L2, solver="newton-cholesky")
    model.fit(np.concatenate(rows), labels)
    weights = dict(zip(FEATURES, model.coef_[0].tolist(), strict=True))
    return SiblingModel(weights, float(model.intercept_[0]))


def passage_windows(passage: LabelledPassage) -> Iterator[Window]:
    text = Text(passage.doc)
    return text_windows(
        text,
        (
            (i, nearest_mentions(text.words, record, text.candidates(i)))
            for i, record in passage.sets.items()
        ),
    )


def text_windows(
    text: Text, anaphors: Iterable[tuple[int, Sequence[int]]]
) -> Iterator[Window]:
    features = PairFeatures(text)
    for anaphor, antecedents in anaphors:
        candidates = text.candidates(anaphor)
        if sum(chosen := [i in antecedents for i in candidates]) > 1:
            yield features(candidates), chosen
