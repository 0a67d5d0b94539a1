"""SIM2: the longest common subsequence, and the subset-tree kernel."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from .trees import Tree

DECAY = 0.4


class Subsequences:
    """Measures other sequences against this one."""

    def __init__(self, words: Sequence[str]) -> None:
        self._length = len(words)
        self._places: dict[str, int] = defaultdict(int)
        for n, word in enumerate(words):
            self._places[word] |= 1 << n

    def longest(self, other: Sequence[str]) -> int:
        # A row of the usual table as one integer, with a zero bit wherever it steps up.
        row = ones = (1 << self._length) - 1
        for word in other:
            matches = row & self._places.get(word, 0)
            row = ((row + matches) | (row - matches)) & ones
        return self._length - row.bit_count()

    def similarity(self, other: Sequence[str]) -> float:
        """The longest common subsequence over the mean of the two lengths."""
        return 2 * self.longest(other) / (self._length + len(other))


class Fragments:
    """Measures other trees against this forest, by the subset-tree kernel.

    The kernel sums over all pairs of nodes the tree fragments rooted at both, each
    weighted by `decay` for every production in it. The bag of words adds 1 for each
    pair of equal leaves. For a forest it is the sum over the trees.
    """

    def __init__(self, forest: Sequence[Tree], decay: float = DECAY) -> None:
        self._decay = decay
        self._leaves = Counter(leaf for tree in forest for leaf in tree.leaves)
        # Equal subtrees share their fragments, so each is kept once, with a count.
        self._counts: Counter[int] = Counter()
        self._with_production: dict[str, list[tuple[int, tuple[int, ...]]]] = {}
        subtrees: dict[tuple[str, tuple[int, ...]], int] = {}
        for tree in forest:
            numbers: list[int] = []
            for production, below in zip(tree.productions, tree.children, strict=True):
                key = production, tuple(numbers[child] for child in below)
                if key not in subtrees:
                    subtrees[key] = len(subtrees)
                    same = self._with_production.setdefault(production, [])
                    same.append((subtrees[key], key[1]))
                numbers.append(subtrees[key])
            self._counts.update(numbers)

    def kernel(self, tree: Tree) -> float:
        total = float(sum(self._leaves.get(leaf, 0) for leaf in tree.leaves))
        shared: dict[tuple[int, int], float] = {}
        for node, production in enumerate(tree.productions):
            for own, below in self._with_production.get(production, ()):
                fragments = self._decay
                for pair in zip(below, tree.children[node], strict=True):
                    fragments *= 1 + shared.get(pair, 0.0)
                shared[own, node] = fragments
                total += fragments * self._counts[own]
        return total
