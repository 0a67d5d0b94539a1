"""MUC, B-cubed and CEAF-e for chains that may share mentions.

The usual scorers need each mention to be in one chain. Here a mention counts once
for each of its chains, and its copies in the key and the response are paired one to
one, so that the paired chains are as alike as can be. The usual definitions then
apply. Without shared mentions the scores are the usual ones.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment


class ChainScores(NamedTuple):
    """F1, from 0 to 1."""

    muc: float
    b_cubed: float
    ceaf_e: float

    @property
    def mean(self) -> float:
        return sum(self) / len(self)


def score_chains(
    key: Iterable[Collection[int]], response: Iterable[Collection[int]]
) -> ChainScores:
    """Chains of one mention are left out, as in the CoNLL shared task."""
    gold, found = (
        [set(c) for c in side if len(set(c)) > 1] for side in (key, response)
    )
    if not gold or not found:
        return ChainScores(0.0, 0.0, 0.0)
    rows, columns = (np.array([len(c) for c in side]) for side in (gold, found))
    common = _common(gold, found, rows[:, None] + columns)
    links = np.maximum(common - 1, 0).sum()
    dice = 2 * common / (rows[:, None] + columns)
    aligned = dice[linear_sum_assignment(dice, maximize=True)].sum()
    return ChainScores(
        _f1(links / (rows - 1).sum(), links / (columns - 1).sum()),
        _f1(
            (common**2 / rows[:, None]).sum() / rows.sum(),
            (common**2 / columns).sum() / columns.sum(),
        ),
        _f1(aligned / len(gold), aligned / len(found)),
    )


def _common(
    gold: Sequence[set[int]], found: Sequence[set[int]], sizes: np.ndarray
) -> np.ndarray:
    """How many paired copies each two chains have."""
    chains_of: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, chains in enumerate((gold, found)):
        for number, chain in enumerate(chains):
            for mention in chain:
                chains_of[mention][side].append(number)
    shared = [np.ix_(*both) for both in chains_of.values() if all(both)]
    likeness, common = np.zeros(sizes.shape), np.zeros(sizes.shape)
    for block in shared:
        likeness[block] += 1 / sizes[block]
    for rows, columns in shared:
        a, b = linear_sum_assignment(likeness[rows, columns], maximize=True)
        common[rows[a, 0], columns[0, b]] += 1
    return common


def _f1(recall: float, precision: float) -> float:
    return float(2 * recall * precision / (recall + precision)) if recall else 0.0
