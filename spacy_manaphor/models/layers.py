"""Small thinc layers for frozen inputs and categorical features."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.api import Linear, Model, glorot_uniform_init

from .arrays import as_bags

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Backprop = Callable[[Any], Any]


def Project(nO: int) -> Model:
    """Standardise frozen inputs, apply dropout and project. No gradient flows back."""
    return Model(
        "project",
        _project,
        init=_init_project,
        dims={"nO": nO},
        params={"W": None, "mean": None, "scale": None},
        attrs={"dropout_rate": 0.0},
    )


def _init_project(model: Model, X: Any = None, Y: Any = None) -> None:
    sample = X[:20_000].astype("float32")
    spread = sample.std(0)
    # A floor, in case a feature hardly varies in a small sample.
    spread = np.maximum(spread, 0.3 * np.median(spread) + 1e-3)
    model.set_param("mean", sample.mean(0))
    model.set_param("scale", 1 / spread)
    shape = (X.shape[1], model.get_dim("nO"))
    model.set_param("W", glorot_uniform_init(model.ops, shape) * 0.3)


def _project(model: Model, X: Any, is_train: bool) -> tuple[Floats, Backprop]:
    rate = model.attrs["dropout_rate"] if is_train else 0.0
    scale = np.asarray(model.get_param("scale"))[:, None] / np.float32(1 - rate)
    centred = X.astype("float32")
    centred -= model.get_param("mean")
    if rate:
        centred *= _kept(centred.shape, rate)

    def backprop(dY: Floats) -> None:
        model.inc_grad("W", _dot(model, centred, dY, trans1=True) * scale)

    return _dot(model, centred, model.get_param("W") * scale), backprop


def EmbedFeatures(nO: int, rows: int) -> Model:
    """Sum a hashed embedding for each column of integers."""
    return Model(
        "embed_features",
        _embed,
        init=_init_embed,
        dims={"nO": nO, "nV": rows},
        params={"E": None},
        attrs={"dropout_rate": 0.0},
    )


def _init_embed(model: Model, X: Any = None, Y: Any = None) -> None:
    # Zeros, so that a feature that training never saw adds nothing.
    model.set_param("E", model.ops.alloc2f(model.get_dim("nV"), model.get_dim("nO")))


def _embed(model: Model, ids: Ints, is_train: bool) -> tuple[Floats, Backprop]:
    n_rows = model.get_dim("nV")
    weights = np.ones(ids.size, dtype="float32")
    if is_train and (rate := model.attrs["dropout_rate"] / 2):
        weights *= _kept(weights.shape, rate) / np.float32(1 - rate)
    bags = as_bags(table_rows(ids, n_rows), weights, n_rows)
    return bags @ model.get_param("E"), lambda dY: model.inc_grad("E", bags.T @ dY)


_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def table_rows(ids: Ints, rows: int) -> Ints:
    """Hash each column's values apart."""
    mixed = (ids * 64 + np.arange(ids.shape[1])).view("uint64") * _GOLDEN_RATIO
    mixed = (mixed >> np.uint64(40)).view("int64")
    # The remainder, several times as fast as by `%`.
    return mixed - mixed // rows * rows


def dense(nO: int, nI: int) -> Model:
    """A linear layer that, unlike thinc's, accepts a batch with no rows."""
    layer = Linear(nO, nI, init_W=glorot_uniform_init)
    return Model("dense", _dense, init=_init_dense, layers=[layer])


def _init_dense(model: Model, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize()


def _dense(model: Model, X: Floats, is_train: bool) -> tuple[Floats, Backprop]:
    (layer,) = model.layers
    if not len(X):
        empty = np.zeros((0, layer.get_dim("nO")), "float32")
        return empty, lambda dY: np.zeros_like(X)
    return layer(np.ascontiguousarray(X), is_train)


def relu(X: Floats, dropout: float = 0.0) -> tuple[Floats, Backprop]:
    if not dropout:
        return np.maximum(X, 0), lambda dY: dY * (X > 0)
    gate = ((X > 0) & _kept(X.shape, dropout)) * np.float32(1 / (1 - dropout))
    return X * gate, lambda dY: dY * gate


def sum_rows(X: Floats, index: Ints, count: int) -> Floats:
    """Add each row of X to row `index` of the result: the gradient of `Y[index]`."""
    return as_bags(index[:, None], np.ones(len(index), "float32"), count).T @ X


def max_rows(model: Model, X: Floats, lengths: Any) -> tuple[Floats, Backprop]:
    """The maximum over each run of rows. No run may be empty."""
    if not len(X):
        return X, lambda dY: dY
    ops: Any = model.ops
    sizes = np.asarray(lengths, dtype="int32")
    Y, which = ops.reduce_max(np.ascontiguousarray(X), sizes)
    return Y, lambda dY: ops.backprop_reduce_max(np.ascontiguousarray(dY), which, sizes)


def split_rows(X: Floats, lengths: Sequence[int]) -> list[Floats]:
    return np.split(X, np.cumsum(lengths)[:-1])


def _kept(shape: tuple[int, ...], rate: float) -> NDArray[np.bool_]:
    # Random bytes are many times faster to draw than floats.
    rng = np.random.default_rng(np.random.randint(2**31))
    noise = rng.bit_generator.random_raw(int(np.prod(shape)) // 8 + 1).view("uint8")
    return noise[: int(np.prod(shape))].reshape(shape) >= round(rate * 256)


def _dot(model: Model, X: Any, Y: Any, trans1: bool = False) -> Floats:
    if not X.size or not Y.size:
        return (X.T if trans1 else X) @ Y
    ops: Any = model.ops
    return np.asarray(ops.gemm(X, np.ascontiguousarray(Y), trans1=trans1))
