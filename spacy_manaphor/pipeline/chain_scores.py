"""MUC, B-cubed and CEAF-e for chains that may share mentions.

The usual scorers need each mention to be in one chain. Here a mention counts once
for each of its chains, and its copies in the key and the response are paired one to
one, so that the paired chains are as alike as can be. The usual definitions then
apply. Without shared mentions the scores are the usual ones.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

Chains = Iterable[Collection[Hashable]]


class ChainScores(NamedTuple):
    """F1, from 0 to 1."""

    muc: float
    b_cubed: float
    ceaf_e: float

    @property
    def mean(self) -> float:
        return sum(self) / len(self)


def score_chains(key: Chains, response: Chains) -> ChainScores:
    return summarize_chains(count_chains(key, response))


def count_chains(key: Chains, response: Chains) -> Counter[str]:
    """The parts of each recall and precision, which add up over a corpus.

    Chains of one mention are left out, as in the CoNLL shared task.
    """
    gold, found = (
        [set(c) for c in side if len(set(c)) > 1] for side in (key, response)
    )
    rows, columns = (np.array([len(c) for c in side]) for side in (gold, found))
    common = _common(gold, found, rows[:, None] + columns)
    links = np.maximum(common - 1, 0).sum()
    dice = 2 * common / (rows[:, None] + columns)
    aligned = dice[best_pairs(dice)].sum()
    parts = {
        "muc recall": (links, (rows - 1).sum()),
        "muc precision": (links, (columns - 1).sum()),
        "b_cubed recall": ((common**2 / rows[:, None]).sum(), rows.sum()),
        "b_cubed precision": ((common**2 / columns).sum(), columns.sum()),
        "ceaf_e recall": (aligned, len(gold)),
        "ceaf_e precision": (aligned, len(found)),
    }
    counts = {f"{name} right": float(part) for name, (part, _) in parts.items()}
    return Counter(counts | {name: int(whole) for name, (_, whole) in parts.items()})


def summarize_chains(counts: Counter[str]) -> ChainScores:
    def f1(metric: str) -> float:
        recall, precision = (
            counts[f"{name} right"] / (counts[name] or 1)
            for name in (f"{metric} recall", f"{metric} precision")
        )
        return 2 * recall * precision / (recall + precision) if recall else 0.0

    return ChainScores(*map(f1, ChainScores._fields))


def _common(
    gold: Sequence[set[Hashable]], found: Sequence[set[Hashable]], sizes: np.ndarray
) -> np.ndarray:
    """How many paired copies each two chains have."""
    chains_of: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(
        lambda: ([], [])
    )
    for side, chains in enumerate((gold, found)):
        for number, chain in enumerate(chains):
            for mention in chain:
                chains_of[mention][side].append(number)
    shared = [np.ix_(*both) for both in chains_of.values() if all(both)]
    likeness, common = np.zeros(sizes.shape), np.zeros(sizes.shape)
    for block in shared:
        likeness[block] += 1 / sizes[block]
    for rows, columns in shared:
        a, b = best_pairs(likeness[rows, columns])
        common[rows[a, 0], columns[0, b]] += 1
    return common


def best_pairs(worth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the columns of the best pairing, one to one."""
    # This import would add half a second to the start of every pipeline.
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment(worth, maximize=True)
