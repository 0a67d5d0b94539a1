"""The network that all the models are built on: words, then pairs of words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model

from .encoders.base import Encoding
from .features import Table
from .layers import (
    Backprop,
    EmbedFeatures,
    Floats,
    Ints,
    Project,
    dense,
    max_rows,
    relu,
    split_rows,
    sum_rows,
)
from .windows import Window


class Nodes(NamedTuple):
    states: NDArray[np.float16]  # (n_nodes, width)
    ids: Ints  # (n_nodes, n_features)


class Pairs(NamedTuple):
    left: Ints  # (n_pairs,)
    right: Ints  # (n_pairs,)
    links: NDArray[np.uint8]  # (n_pairs, n_channels)
    ids: Ints  # (n_pairs, n_features)


class View:
    """Some of a window's points, numbered as in the table, as input to a network."""

    def __init__(self, window: Window, encoding: Encoding, table: Table) -> None:
        rows = np.searchsorted(window.points, table.at)
        self.table = table
        self.nodes = Nodes(encoding.states[rows], table.ids)
        self._links = encoding.links[rows[:, None], rows]

    def pairs(self, left: Any, right: Any) -> Pairs:
        left, right = np.asarray(left, "int64"), np.asarray(right, "int64")
        links = np.concatenate([self._links[left, right], self._links[right, left]], 1)
        return Pairs(left, right, links, self.table.pair_ids(left, right))


def collate_nodes(batch: Sequence[Nodes]) -> Nodes:
    return Nodes(*map(np.concatenate, zip(*batch, strict=True)))


def node_starts(batch: Sequence[Nodes]) -> Ints:
    return np.cumsum([0, *(len(nodes.ids) for nodes in batch[:-1])])


def collate_pairs(batch: Sequence[Pairs], starts: Ints) -> Pairs:
    """One batch of pairs, given where the nodes of each item start."""
    shift = np.repeat(starts, [len(pairs.left) for pairs in batch])
    left, right, links, ids = map(np.concatenate, zip(*batch, strict=True))
    return Pairs(left + shift, right + shift, links, ids)


def NodeEncoder(width: int, rows: int) -> Model:
    """Nodes -> a vector for each."""
    return Model(
        "node_encoder",
        _encode_nodes,
        init=_init_nodes,
        layers=[Project(width), EmbedFeatures(width, rows)],
        attrs={"dropout_rate": 0.0},
    )


def _init_nodes(model: Model, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize(X=X.states)
    model.layers[1].initialize()


def _encode_nodes(
    model: Model, nodes: Nodes, is_train: bool
) -> tuple[Floats, Backprop]:
    states, bp_states = model.layers[0](nodes.states, is_train)
    features, bp_features = model.layers[1](nodes.ids, is_train)
    Y, bp_relu = relu(states + features, model.attrs["dropout_rate"] * is_train)

    def backprop(dY: Floats) -> None:
        dY = bp_relu(dY)
        bp_states(dY)
        bp_features(dY)

    return Y, backprop


def PairEncoder(width: int, node_width: int, rows: int) -> Model:
    """(node vectors, Pairs) -> a vector for each pair."""
    return Model(
        "pair_encoder",
        _encode_pairs,
        init=_init_pairs,
        layers=[
            Project(width),
            EmbedFeatures(width, rows),
            dense(4 * width, node_width),
            dense(width, width),
        ],
        attrs={"dropout_rate": 0.0},
    )


def _init_pairs(model: Model, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize(X=X.links)
    for layer in model.layers[1:]:
        layer.initialize()


def _encode_pairs(
    model: Model, inputs: tuple[Floats, Pairs], is_train: bool
) -> tuple[Floats, Backprop]:
    vectors, pairs = inputs
    project, embed, spread, refine = model.layers
    hidden, bp_links = project(pairs.links, is_train)
    features, bp_features = embed(pairs.ids, is_train)
    parts, bp_spread = spread(vectors, is_train)
    # Each side adds one part of its vector, and the two multiply another.
    parts = [np.ascontiguousarray(part) for part in np.split(parts, 4, axis=1)]
    factors = parts[2][pairs.left], parts[3][pairs.right]
    hidden += features
    hidden += parts[0][pairs.left]
    hidden += parts[1][pairs.right]
    hidden += factors[0] * factors[1]
    first, bp_first = relu(hidden, model.attrs["dropout_rate"] / 2 * is_train)
    refined, bp_refine = refine(first, is_train)
    second, bp_second = relu(refined)

    def backprop(dY: Floats) -> Floats:
        d_hidden = bp_first(dY + bp_refine(bp_second(dY)))
        bp_links(d_hidden)
        bp_features(d_hidden)
        d_parts = [
            sum_rows(d_hidden, pairs.left, len(vectors)),
            sum_rows(d_hidden, pairs.right, len(vectors)),
            sum_rows(d_hidden * factors[1], pairs.left, len(vectors)),
            sum_rows(d_hidden * factors[0], pairs.right, len(vectors)),
        ]
        return bp_spread(np.concatenate(d_parts, axis=1))

    return first + second, backprop


def PairScorer(name: str, nO: int, width: int, rows: int) -> Model:
    """Inputs with `nodes`, `pairs` and `runs` -> `nO` scores for each run.

    `runs` are the lengths of consecutive pairs that are pooled into one answer.
    """
    return Model(
        name,
        _score_pairs,
        init=_init_scorer,
        layers=[
            NodeEncoder(width, rows),
            PairEncoder(width, width, rows),
            dense(nO, width),
        ],
    )


def _init_scorer(model: Model, X: Any = None, Y: Any = None) -> None:
    nodes = [inputs.nodes for inputs in X]
    model.layers[0].initialize(X=collate_nodes(nodes))
    model.layers[1].initialize(
        X=collate_pairs([inputs.pairs for inputs in X], node_starts(nodes))
    )
    model.layers[2].initialize()


def _score_pairs(
    model: Model, batch: Sequence[Any], is_train: bool
) -> tuple[list[Floats], Backprop]:
    nodes = [inputs.nodes for inputs in batch]
    pairs = collate_pairs([inputs.pairs for inputs in batch], node_starts(nodes))
    runs = np.concatenate([inputs.runs for inputs in batch])
    vectors, bp_nodes = model.layers[0](collate_nodes(nodes), is_train)
    hidden, bp_pairs = model.layers[1]((vectors, pairs), is_train)
    pooled, bp_pool = max_rows(model, hidden, runs)
    scores, bp_scores = model.layers[2](pooled, is_train)

    def backprop(d_scores: list[Floats]) -> None:
        bp_nodes(bp_pairs(bp_pool(bp_scores(np.concatenate(d_scores)))))

    return split_rows(scores, [len(inputs.runs) for inputs in batch]), backprop
