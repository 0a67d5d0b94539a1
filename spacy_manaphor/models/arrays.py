"""Parts for networks that are written once, for numpy and torch alike."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from thinc.api import Model

Array = Any
Params = Mapping[str, Array]
Dropout = Callable[[Array], Array]
#: The logit of what is masked out.
IMPOSSIBLE = -1e4
#: Copies of so many rows would not stay in the processor's cache.
_MANY_IDS = 5000


def params_of(model: Model) -> dict[str, Array]:
    return {name: model.get_param(name) for name in model.param_names}


def library_of(X: Array) -> Any:
    if isinstance(X, np.ndarray | np.generic):
        return np
    import torch

    return torch


def linear(p: Params, name: str, X: Array) -> Array:
    W, b = p[f"{name}_W"], p[f"{name}_b"]
    if X.ndim > 2:
        # Numpy would multiply each matrix of a stack by itself.
        return linear(p, name, X.reshape(-1, len(W))).reshape(*X.shape[:-1], len(b))
    Y = X @ W
    Y += b
    return Y


def relu(X: Array) -> Array:
    return np.maximum(X, 0) if isinstance(X, np.ndarray) else X.relu()


def take(X: Array, rows: Array) -> Array:
    """`X[rows]`, whose gradient torch would take many times as long over."""
    if isinstance(X, np.ndarray):
        return X[rows]
    taken = X.index_select(0, library_of(X).as_tensor(rows).flatten())
    return taken.reshape(*rows.shape, *X.shape[1:])


def embed(table: Array, ids: Array) -> Array:
    """The sum of the rows that the last axis of `ids` names."""
    if isinstance(table, np.ndarray) and ids.size < _MANY_IDS:
        # Along the first axis, a sum adds whole blocks.
        return np.add.reduce(table.take(ids.transpose(-1, *range(ids.ndim - 1)), 0))
    if isinstance(table, np.ndarray):
        bags = as_bags(ids, np.ones(ids.size, table.dtype), len(table))
        return (bags @ table).reshape(*ids.shape[:-1], table.shape[1])
    from torch.nn.functional import embedding_bag

    sums = embedding_bag(ids.reshape(-1, ids.shape[-1]), table, mode="sum")
    return sums.reshape(*ids.shape[:-1], table.shape[1])


def as_bags(ids: np.ndarray, weights: np.ndarray, n_rows: int) -> csr_matrix:
    """Times a table, it sums the rows that the last axis of `ids` names."""
    starts = np.arange(0, ids.size + 1, ids.shape[-1], dtype="int32")
    rows = ids.astype("int32").ravel()
    return csr_matrix((weights, rows, starts), shape=(len(starts) - 1, n_rows))


def pair_states(p: Params, x: Any, nodes: Array) -> Array:
    """A vector for each pair of nodes. x has left, right, links and pair_ids."""
    sides = linear(p, "sides", nodes)  # (n_nodes, 4 * width)
    width = sides.shape[1] // 4
    a, b = take(sides[:, : 2 * width], x.left), take(sides[:, 2 * width :], x.right)
    # Standardising the weights costs less than standardising every pair.
    weights = p["link_W"] * p["link_scale"][:, None]
    hidden = x.links @ weights
    hidden += p["link_b"] - p["link_mean"] @ weights
    hidden += embed(p["pair_table"], x.pair_ids)
    hidden += a[:, :width]
    hidden += b[:, :width]
    hidden += a[:, width:] * b[:, width:]
    hidden = relu(hidden)  # (n_pairs, width)
    return hidden + relu(linear(p, "refine", hidden))


def softplus(X: Array) -> Array:
    return library_of(X).logaddexp(X, X * 0)


def sigmoid(X: Array) -> Array:
    return (library_of(X).tanh(X / 2) + 1) / 2


def log_softmax(X: Array) -> Array:
    if not isinstance(X, np.ndarray):
        return X.log_softmax(-1)
    X = X - X.max(-1, keepdims=True)
    return X - np.log(np.exp(X).sum(-1, keepdims=True))


def masked(logits: Array, mask: Array) -> Array:
    return library_of(logits).where(mask, logits, IMPOSSIBLE)


def standardise(model: Model, name: str, arrays: list[np.ndarray]) -> None:
    """Set the params NAME_mean and NAME_scale from a sample of a frozen input."""
    sample = np.concatenate(arrays)[:50_000].astype("float32")
    spread = sample.std(0)
    # A floor, in case a feature hardly varies in a small sample.
    spread = np.maximum(spread, 0.3 * np.median(spread) + 1e-3)
    model.set_param(f"{name}_mean", sample.mean(0))
    model.set_param(f"{name}_scale", 1 / spread)
