"""The answers that compete for one anaphor: none, unresolved, a group or a set."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...models.features import bucket
from ...models.layers import Floats, Ints
from ...models.pairs import Pairs
from .clusters import Clusters
from .question import PluralQuestion

# Columns of an entity's scores. The anaphor's own row, the first, uses the later ones.
MEMBER, GROUP, LIKELY, NONE, UNRESOLVED, LISTED = range(6)
SIZES = slice(6, 10)
ENTITY_COLUMNS = 10
# Columns of the scores for two entities.
SIBLINGS, COORDINATED = range(2)


class Subsets(NamedTuple):
    """All sets of two or more out of some entities, a row for each."""

    entities: Floats  # 1 where the set has the entity
    pairs: Floats  # a weight where it has both entities of the pair
    sizes: Floats  # 1 at its size: 2, 3, 4 or more
    first: Ints
    second: Ints


@cache
def subsets(count: int) -> Subsets:
    sets = [s for size in range(2, count + 1) for s in combinations(range(count), size)]
    entities = np.array([[i in s for i in range(count)] for s in sets], dtype="float32")
    entities = entities.reshape(len(sets), count)
    first, second = np.triu_indices(count, 1)
    size = entities.sum(1)
    pairs = entities[:, first] * entities[:, second] / (size[:, None] - 1)
    sizes = np.eye(4, dtype="float32")[np.minimum(size, 5).astype(int) - 2]
    return Subsets(entities, pairs, sizes, first, second)


class Options:
    """An anaphor's candidate entities. Number 0 is the anaphor itself.

    Its logits are in this order: none, unresolved, each entity as a group, each set.
    """

    def __init__(
        self, question: PluralQuestion, clusters: Clusters, rows: slice
    ) -> None:
        self.question, self.clusters, self.rows = question, clusters, rows
        self.nodes = question.membership.right[rows]
        self.anaphor = int(self.nodes[0])
        self.labels, self.entity_of, self.sizes = np.unique(
            clusters.labels[self.nodes], return_inverse=True, return_counts=True
        )
        # Mentions before the anaphor come first, and among those the nearest.
        back = self.anaphor - self.nodes
        self.distance = np.where(back >= 0, back, 1000 - back)
        self.order = np.lexsort((self.distance, self.entity_of))
        self.nearest = self.order[np.cumsum(self.sizes) - self.sizes]

    def entity_ids(self) -> Ints:
        table, nodes = self.question.table, self.nodes

        def count(flags: np.ndarray) -> Ints:
            return np.bincount(self.entity_of, flags).astype("int64")

        sort = table.sort[nodes[self.nearest]]
        named = count(np.array([self.question.names[n] is not None for n in nodes])) > 0
        here = count(table.sentence[nodes] == table.sentence[self.anaphor])
        recency = np.argsort(np.argsort(self.distance[self.nearest]))
        frequency = np.argsort(np.argsort(-self.sizes[1:], kind="stable"))
        columns = [
            bucket(self.sizes) * 2 + named,
            bucket(recency),
            np.r_[-1, bucket(frequency)],
            np.minimum(here, 3) * 2 + (self.distance[self.nearest] > 1000),
            bucket(count(table.role[nodes] == 1)),
            sort * 32 + table.sort[self.anaphor],
        ]
        return np.stack(columns, axis=1)

    def shortlist(self, entity_scores: Floats) -> Pairs:
        """Keep the likeliest members, and return a pair of mentions for every two."""
        table, most = self.question.table, self.question.settings.shortlist
        best = 1 + np.argsort(-entity_scores[1:, LIKELY], kind="stable")[:most]
        self.short = best[np.argsort(self.nodes[self.nearest[best]])]
        self.subsets = subsets(len(self.short))
        place = np.full(len(self.labels), -1)
        place[self.short] = np.arange(len(self.short))
        kept = np.flatnonzero(place[self.entity_of] >= 0)
        nodes, owner = self.nodes[kept], place[self.entity_of[kept]]

        # The mentions that have most to do with each other stand for two entities.
        a, b = np.nonzero(owner[:, None] < owner)
        before = (nodes[a] < self.anaphor) & (nodes[b] < self.anaphor)
        listed = (table.list_head[nodes[a]] == table.list_head[nodes[b]]) & before
        shared = (table.governor[nodes[a]] == table.governor[nodes[b]]) & before
        near = table.sentence[nodes[a]] == table.sentence[nodes[b]]
        cost = (
            self.distance[kept[a]] + self.distance[kept[b]] - 999 * listed - 20 * shared
        )
        cell = owner[a] * most + owner[b]
        order = np.lexsort((cost, cell))
        _, starts, slot = np.unique(cell[order], return_index=True, return_inverse=True)
        left, right = nodes[a[order[starts]]], nodes[b[order[starts]]]
        pairs = self.question.view.pairs(
            np.maximum(left, right), np.minimum(left, right)
        )

        counts = [
            np.bincount(slot, f[order]).astype("int64") for f in (listed, shared, near)
        ]
        labels = self.labels[self.short]
        affinity = self.clusters.affinity[
            labels[self.subsets.first], labels[self.subsets.second]
        ]
        extra = np.stack(
            [*map(bucket, counts), (affinity**0.5 * 8).astype("int64")], axis=1
        )
        self.listed = self._listed_sets(nodes, owner)
        return pairs._replace(ids=np.concatenate([pairs.ids, extra], axis=1))

    def _listed_sets(self, nodes: Ints, owner: Ints) -> Floats:
        """1 for each set that an earlier phrase lists exactly."""
        before = nodes < self.anaphor
        heads, lists = np.unique(
            self.question.table.list_head[nodes[before]], return_inverse=True
        )
        masks = np.zeros(len(heads), dtype="int64")
        np.bitwise_or.at(masks, lists, 1 << owner[before])
        own = self.subsets.entities @ (1 << np.arange(len(self.short)))
        return np.isin(own, masks).astype("float32")

    @property
    def first_set(self) -> int:
        return len(self.labels) + 1

    def logits(self, entities: Floats, siblings: Floats) -> Floats:
        own, sets = entities[0], self.subsets
        set_logits = (
            sets.entities @ entities[self.short, MEMBER]
            + sets.pairs @ siblings[:, SIBLINGS]
            + sets.sizes @ own[SIZES]
            + self.listed * own[LISTED]
        )
        return np.concatenate(
            [own[[NONE, UNRESOLVED]], entities[1:, GROUP], set_logits]
        )

    def backprop(
        self, d_logits: Floats, d_entities: Floats, d_siblings: Floats
    ) -> None:
        """Add the gradient of the logits to that of the scores."""
        d_sets, sets = d_logits[self.first_set :], self.subsets
        d_entities[0, [NONE, UNRESOLVED]] += d_logits[:2]
        d_entities[1:, GROUP] += d_logits[2 : self.first_set]
        d_entities[self.short, MEMBER] += d_sets @ sets.entities
        d_siblings[:, SIBLINGS] += d_sets @ sets.pairs
        d_entities[0, SIZES] += d_sets @ sets.sizes
        d_entities[0, LISTED] += d_sets @ self.listed
