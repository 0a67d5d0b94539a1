"""Losses over logits. Each returns the loss and its gradient."""

from typing import Any

import numpy as np
from scipy.special import expit

from .layers import Floats


def softmax(logits: Floats) -> Floats:
    exps = np.exp(logits - logits.max())
    return exps / exps.sum()


def softmax_runs(logits: Floats, runs: Any) -> Floats:
    """A softmax over each run of logits. No run may be empty."""
    starts = np.cumsum(runs) - runs
    exps = np.exp(logits - np.repeat(np.maximum.reduceat(logits, starts), runs))
    return exps / np.repeat(np.add.reduceat(exps, starts), runs)


def choice_loss(logits: Floats, right: Any, runs: Any = None) -> tuple[float, Floats]:
    """Each run is a choice in which any right option counts. With none it is masked."""
    if not len(logits):
        return 0.0, logits
    runs = np.array([len(logits)]) if runs is None else np.asarray(runs)
    starts = np.cumsum(runs) - runs
    known = np.add.reduceat(right, starts, dtype="int64") > 0
    guess = softmax_runs(logits, runs)
    truth = softmax_runs(np.where(right, logits, np.float32(-1e9)), runs)
    mass = np.add.reduceat(guess * right, starts)[known]
    return -float(np.log(mass + 1e-12).sum()), (guess - truth) * np.repeat(known, runs)


def label_loss(logits: Floats, right: Any) -> tuple[float, Floats]:
    """Each row is a choice."""
    rows, labels = logits.shape
    loss, gradient = choice_loss(logits.ravel(), right.ravel(), np.full(rows, labels))
    return loss, gradient.reshape(rows, labels)


def binary_loss(
    logits: Floats, truth: Any, weight: float = 1.0
) -> tuple[float, Floats]:
    """`truth` is 1, 0, or -1 where it is unknown."""
    known = np.asarray(truth) >= 0
    loss = np.logaddexp(0, np.where(truth == 1, -logits, logits))[known].sum()
    gradient = (expit(logits) - truth) * known * weight
    return weight * float(loss), gradient.astype("float32")
