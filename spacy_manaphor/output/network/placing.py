"""Place the nodes and their labels so that none covers another. Lengths are points."""

from itertools import combinations

import networkx as nx
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_MARGIN = 5.0
_GAP = 2.0
_CLEARANCE = 9.0
_EVENNESS, _CROWDING = 0.8, 30.0
_ROUNDS, _TRIES = 500, 30
_SIDES = np.array(
    [(0, -1), (0, 1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]
)


def place(
    graph: nx.Graph, radii: Floats, labels: Floats, size: Floats
) -> tuple[Floats, Floats]:
    """The centres of the nodes and of their labels, in about this width and height.

    labels: The width and the height of each, (n_nodes, 2).
    """
    nodes = _clear_edges(graph, _arrange(graph) * size, radii, size)
    # Each node gets room for a label below it, which then moves if it finds better.
    room = np.stack([np.maximum(labels[:, 0], 2 * radii), labels[:, 1] + 2 * radii], 1)
    drop = (labels[:, 1:] + _GAP) / 2 * (0, 1)
    nodes = _separate(nodes - drop, room + _GAP + 2 * _MARGIN) + drop
    return nodes, _place_labels(graph, nodes, radii, labels)


def _arrange(graph: nx.Graph) -> Floats:
    """In the unit square, with heavy edges shorter."""
    heaviest = max(weight for *_, weight in graph.edges(data="weight"))

    def length(a: str, b: str, edge: dict[str, int]) -> float:
        return 2 - np.log1p(edge["weight"]) / np.log1p(heaviest)

    paths = dict(nx.shortest_path_length(graph, weight=length))
    # Parts that no path joins stand side by side, and not far apart.
    farthest = max(max(lengths.values()) for lengths in paths.values())
    distances = {a: {b: paths[a].get(b, farthest + 0.5) for b in graph} for a in graph}
    start = nx.spring_layout(graph, weight=None, seed=0)
    points = np.array(list(nx.kamada_kawai_layout(graph, distances, start).values()))
    points -= points.mean(0)
    # The longest axis lies across the page.
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    # The main characters would huddle in the middle, so even out the density.
    distance = np.linalg.norm(points, axis=1, keepdims=True) + 1e-9
    rank = distance.argsort(0).argsort(0) + 0.5
    even = points / distance * np.sqrt(rank / len(graph)) * distance.max()
    points += (even - points) * _EVENNESS * (len(graph) > 3)
    extent = np.ptp(points, axis=0)
    return (points - points.min(0)) / np.maximum(extent, extent[0] / 2)


def _clear_edges(
    graph: nx.Graph, wanted: Floats, radii: Floats, size: Floats
) -> Floats:
    """Nudge nodes off other people's edges, which would seem to end at them."""
    weights = nx.to_numpy_array(graph)
    weights = np.sqrt(weights / weights.max())
    pairs = np.array(np.triu(weights).nonzero())
    spacing = np.sqrt(size.prod() / len(graph))
    nodes, random = wanted.copy(), np.random.default_rng(0)
    for reach in np.geomspace(0.6, 0.1, 12) * spacing:
        for n in range(len(nodes)):
            moves = random.normal(0, reach, (_TRIES, 1, 2))
            moves[0] = 0
            places = np.clip(nodes[n] + moves, 0, size)
            others = np.arange(len(nodes)) != n
            theirs = pairs[:, (pairs != n).all(0)]
            own = weights[n].nonzero()[0]
            starts, ends = nodes[theirs]
            on_theirs = _depth(places, starts, ends, radii[n]) @ weights[tuple(theirs)]
            # (n_tries, n_nodes, n_own)
            on_own = _depth(nodes[:, None], places[:, None], nodes[own], radii[:, None])
            on_own[:, own, np.arange(len(own))] = 0
            apart = np.linalg.norm(places - nodes[others], axis=2) / spacing
            strayed = np.linalg.norm(places[:, 0] - wanted[n], axis=1) / spacing
            costs = on_theirs + on_own[:, others].sum(1) @ weights[n, own]
            costs += _CROWDING * (np.maximum(0.9 - apart, 0) ** 2).sum(1) + strayed**2
            nodes[n] = places[costs.argmin(), 0]
    return nodes


def _depth(points: Floats, starts: Floats, ends: Floats, radii: Floats) -> Floats:
    """From 1 for a point on the line to 0 for one that is clear of it."""
    along, off = ends - starts, points - starts
    share = (off * along).sum(-1) / ((along**2).sum(-1) + 1e-9)
    distance = np.linalg.norm(off - share.clip(0, 1)[..., None] * along, axis=-1)
    return np.maximum(1 - distance / (radii + _CLEARANCE), 0)


def _separate(centres: Floats, sizes: Floats) -> Floats:
    """Push boxes apart, each pair along the axis on which they overlap less."""
    needed = (sizes[:, None] + sizes) / 2
    order = np.sign(np.subtract.outer(*[np.arange(len(sizes))] * 2))[..., None]
    for _ in range(_ROUNDS):
        between = centres[:, None] - centres + order * 1e-3
        depth = np.maximum(needed - np.abs(between), 0) * np.abs(order)
        depth[depth > depth[..., ::-1]] = 0
        if depth.max() < 0.5:
            break
        # A slight swelling keeps a crowd from jamming.
        centres = centres * 1.001 + (np.sign(between) * depth).sum(1) / 2
    return centres


def _place_labels(
    graph: nx.Graph, nodes: Floats, radii: Floats, labels: Floats
) -> Floats:
    """Each label takes the free side of its node where it hides the least ink."""
    weights = nx.to_numpy_array(graph)
    pairs = np.array([p for p in combinations(range(len(nodes)), 2) if weights[p]]).T
    starts, ends = nodes[pairs]
    steps = np.linspace(0, 1, 40)[:, None, None]
    dots = starts + steps * (ends - starts)  # (n_steps, n_edges, 2)
    ink = weights[tuple(pairs)] * np.linalg.norm(ends - starts, axis=1)

    directions = _SIDES / np.linalg.norm(_SIDES, axis=1, keepdims=True)
    # (n_nodes, n_sides, 2)
    options = nodes[:, None] + directions * (radii + _GAP)[:, None, None]
    options += _SIDES * labels[:, None] / 2
    centres = np.concatenate([options[:, 0], nodes])
    sizes = np.concatenate([labels, np.stack([2 * radii] * 2, 1)])
    for n in [*range(len(nodes))] * 2:
        others = np.delete(np.arange(len(centres)), [n, len(nodes) + n])
        reach = (sizes[others] + labels[n]) / 2 + _MARGIN
        costs = [
            (
                (np.abs(centres[others] - option) < reach).all(1).sum(),
                ((np.abs(dots - option) < labels[n] / 2).all(2) * ink).sum(),
            )
            for option in options[n]
        ]
        centres[n] = options[n, costs.index(min(costs))]
    return centres[: len(nodes)]
