"""Section 4.2: which surface features tell m-anaphors from 1-anaphors."""

from collections.abc import Iterable

import numpy as np
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from spacy_manaphor.papers.vala.text import ROLES, list_of, role_of, sentence_position
from spacy_manaphor.text.phrases import governor
from spacy_manaphor.text.words import Words

from .siblings import L2

FEATURES = (
    "Sentence position = first",
    "Sentence position = last",
    *(f"Dependency = {role}" for role in ROLES),
    "Coordinated",
    "Negation",
    "Modality",
)


def regress(
    anaphors: Iterable[tuple[Words, int, bool]],
) -> dict[str, tuple[float, float]]:
    """Each feature's coefficient and p-value, given which anaphors are m-anaphors."""
    rows = [(*_features(words, i), is_multiple) for words, i, is_multiple in anaphors]
    table = np.array(rows, dtype=float).reshape(-1, len(FEATURES) + 1)
    return {FEATURES[n]: fit for n, fit in wald(table[:, :-1], table[:, -1]).items()}


def wald(table: np.ndarray, labels: np.ndarray) -> dict[int, tuple[float, float]]:
    """Each varying column's coefficient in a logistic regression, and Wald's p-value.

    The penalty keeps the estimates finite, since nearly every pronoun has one of the
    three roles.
    """
    kept = [n for n, column in enumerate(table.T) if len(set(column)) > 1]
    if not kept or len(set(labels)) < 2:
        return {}
    table = table[:, kept]
    model = LogisticRegression(C=1 / L2, tol=1e-8, max_iter=1000).fit(table, labels)
    chances = model.predict_proba(table)
    design = np.column_stack([table, np.ones(len(table))])
    information = design.T @ (design * chances.prod(axis=1, keepdims=True))
    information += np.diag([L2] * len(kept) + [0])
    errors = np.sqrt(np.diag(np.linalg.pinv(information)))[:-1]
    return {
        n: (float(weight), float(2 * norm.sf(abs(weight / error))))
        for n, weight, error in zip(kept, model.coef_[0], errors, strict=True)
    }


def _features(words: Words, i: int) -> tuple[bool, ...]:
    clause = words.children[governor(words, i)]
    return (
        *sentence_position(words, i),
        *(role_of(words, i) == role for role in ROLES),
        list_of(words, i) is not None,
        any(words.dep[j] == "neg" for j in clause),
        any(words.tag[j] == "MD" for j in clause),
    )
