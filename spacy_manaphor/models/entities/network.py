"""The tracker's network. It is written once, for numpy arrays and torch tensors alike,
so that it runs without torch and takes its gradients from it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from thinc.api import Model, glorot_uniform_init

from ..arrays import (
    Array,
    Dropout,
    Params,
    embed,
    linear,
    pair_states,
    params_of,
    relu,
    standardise,
)
from ..layers import table_rows
from .inputs import Inputs
from .memory import CLASSES

#: These standardise the frozen inputs, and are not learned.
FIXED = ("state_mean", "state_scale", "link_mean", "link_scale")
_TABLES = ("node_table", "pair_table", "entity_table")
_LAYERS = "node classes link sides refine pair anaphor evidence weigh entity".split()
#: Logits are clipped to this before they become odds.
MAX_LOGIT = 30


class Scores(NamedTuple):
    classes: Array  # (n_nodes, n_classes)
    pairs: Array  # (n_pairs,)
    anaphors: Array  # (n_nodes, width): each node's part in ranking its entities


def TrackerNetwork(width: int, node_width: int, rows: int) -> Model:
    names = [*FIXED, *_TABLES, *(f"{name}_{p}" for name in _LAYERS for p in "Wb")]
    return Model(
        "tracker_network",
        _forward,
        init=_init,
        dims={"width": width, "node_width": node_width, "rows": rows},
        params=dict.fromkeys(names),
        attrs={"dropout_rate": 0.0},
    )


def prepared(p: Params, x: Inputs) -> Inputs:
    """With floats, and with rows of the tables for ids."""
    return x._replace(
        states=x.states.astype("float32"),
        links=x.links.astype("float32"),
        node_ids=table_rows(x.node_ids, len(p["node_table"])),
        pair_ids=table_rows(x.pair_ids, len(p["pair_table"])),
    )


def score_nodes(p: Params, x: Inputs, drop: Dropout = lambda X: X) -> Scores:
    """The input's ids are rows of the tables."""
    states = drop((x.states - p["state_mean"]) * p["state_scale"])
    nodes = linear(p, "node", states) + embed(p["node_table"], x.node_ids)
    nodes = drop(relu(nodes))  # (n_nodes, node_width)
    pairs = linear(p, "pair", pair_states(p, x, nodes))[:, 0]
    return Scores(linear(p, "classes", nodes), pairs, linear(p, "anaphor", nodes))


def score_entities(p: Params, anaphors: Array, ids: Array, evidence: Array) -> Array:
    """evidence: For each candidate, the log of the sum over its pairs, or 0."""
    hidden = anaphors + embed(p["entity_table"], ids)
    hidden = relu(hidden + linear(p, "evidence", evidence[:, None] * 0.2))
    hidden = hidden + relu(linear(p, "weigh", hidden))
    return evidence + linear(p, "entity", hidden)[:, 0]


def _forward(model: Model, inputs: Inputs, is_train: bool) -> tuple[Scores, Callable]:
    p = params_of(model)
    return score_nodes(p, prepared(p, inputs)), lambda d_scores: None


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    width, node_width, rows = map(model.get_dim, ("width", "node_width", "rows"))
    standardise(model, "state", [x.states for x in X])
    standardise(model, "link", [x.links for x in X])
    sizes = (rows // 2, node_width), (rows, width), (rows * 2, width)
    for name, size in zip(_TABLES, sizes, strict=True):
        # Zeros, so that a feature that training never saw adds nothing.
        model.set_param(name, model.ops.alloc2f(*size))
    shapes = [
        (X[0].states.shape[1], node_width),
        (node_width, len(CLASSES)),
        (X[0].links.shape[1], width),
        (node_width, 4 * width),
        (width, width),
        (width, 1),
        (node_width, width),
        (1, width),
        (width, width),
        (width, 1),
    ]
    for name, shape in zip(_LAYERS, shapes, strict=True):
        scale = 0.3 if name in ("node", "link", "sides") else 1.0
        model.set_param(f"{name}_W", glorot_uniform_init(model.ops, shape) * scale)
        model.set_param(f"{name}_b", model.ops.alloc1f(shape[1]))
