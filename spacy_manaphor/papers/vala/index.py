"""The external corpus of *they* and *them* sentences, and retrieval from it."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from . import files
from .coreference import Traits
from .similarity import DECAY, Fragments, Subsequences
from .trees import Tree

# Shared words say less about a subsequence than productions do about the kernel.
SHORTLISTS = {"lcs": 200, "tree": 20}


class Entry(NamedTuple):
    tree: Tree
    norm: float  # The root of the tree's kernel with itself.
    pronoun: Traits
    words_after: int


def save_entries(path: Path, entries: Iterable[Entry], **about: int) -> None:
    rows = [(vars(entry.tree), *entry[1:]) for entry in entries]
    files.save(path, {"entries": rows, **about})


def load_entries(path: Path) -> list[Entry]:
    return [
        Entry(Tree(**tree), norm, Traits(*pronoun), after)
        for tree, norm, pronoun, after in files.load(path)["entries"]
    ]


class Index(ABC):
    """Finds the entry most like a run of sentences.

    One sparse product estimates the similarity of every entry, and only the best
    `shortlist` of them are measured exactly.
    """

    def __init__(self, entries: Sequence[Entry], shortlist: int) -> None:
        self.entries = entries
        self.shortlist = shortlist
        self._columns: dict[str, int] = {}
        values: list[float] = []
        columns: list[int] = []
        starts = [0]
        for entry in entries:
            terms = self.terms([entry.tree])
            values += terms.values()
            columns += (self._columns.setdefault(t, len(self._columns)) for t in terms)
            starts.append(len(values))
        shape = len(entries), len(self._columns)
        self._table = csr_array((values, columns, starts), shape, dtype=float).tocsc()

    def nearest(self, forest: Sequence[Tree]) -> Entry:
        terms = {t: n for t, n in self.terms(forest).items() if t in self._columns}
        table = self._table[:, [self._columns[term] for term in terms]]
        estimates = self.estimate(table @ np.array(list(terms.values())), forest)
        count = min(self.shortlist, len(estimates))
        best = np.sort(np.argpartition(-estimates, count - 1)[:count])
        entries = [self.entries[n] for n in best]
        return entries[int(np.argmax(self.measure(forest, entries)))]

    @abstractmethod
    def terms(self, forest: Sequence[Tree]) -> Mapping[str, float]:
        """The sparse vector of these sentences."""

    @abstractmethod
    def estimate(self, products: np.ndarray, forest: Sequence[Tree]) -> np.ndarray:
        """Roughly the similarity of every entry, given its product with the query."""

    @abstractmethod
    def measure(self, forest: Sequence[Tree], entries: Sequence[Entry]) -> list[float]:
        """The similarity of each entry, up to a factor that is the same for all."""


class SubsequenceIndex(Index):
    """Estimates by the shared words, in any order."""

    def __init__(self, entries: Sequence[Entry], shortlist: int) -> None:
        super().__init__(entries, shortlist)
        self._lengths = np.array([len(entry.tree.leaves) for entry in entries])

    def terms(self, forest: Sequence[Tree]) -> Mapping[str, float]:
        # Numbering the repeats makes the product an upper bound of the subsequence.
        counts = Counter(_leaves(forest))
        return {f"{w} {n}": 1.0 for w, count in counts.items() for n in range(count)}

    def estimate(self, products: np.ndarray, forest: Sequence[Tree]) -> np.ndarray:
        return products / (self._lengths + len(_leaves(forest)))

    def measure(self, forest: Sequence[Tree], entries: Sequence[Entry]) -> list[float]:
        query = Subsequences(_leaves(forest))
        return [query.similarity(entry.tree.leaves) for entry in entries]


class KernelIndex(Index):
    """Estimates by the kernel's smallest fragments: words and single productions."""

    def __init__(self, entries: Sequence[Entry], shortlist: int) -> None:
        super().__init__(entries, shortlist)
        self._norms = np.array([entry.norm for entry in entries])

    def terms(self, forest: Sequence[Tree]) -> Mapping[str, float]:
        productions = Counter(p for tree in forest for p in tree.productions)
        weight = math.sqrt(DECAY)
        # A word has no space in it and a production has, so the two never collide.
        return {
            **Counter(_leaves(forest)),
            **{production: weight * n for production, n in productions.items()},
        }

    def estimate(self, products: np.ndarray, forest: Sequence[Tree]) -> np.ndarray:
        return products / self._norms

    def measure(self, forest: Sequence[Tree], entries: Sequence[Entry]) -> list[float]:
        query = Fragments(forest)
        return [query.kernel(entry.tree) / entry.norm for entry in entries]


def _leaves(forest: Sequence[Tree]) -> list[str]:
    return [leaf for tree in forest for leaf in tree.leaves]


def make_indexes(
    entries: Sequence[Entry], similarity: str, shortlist: int | None = None
) -> dict[str, Index]:
    """An index for each pronoun that has entries."""
    kind = {"lcs": SubsequenceIndex, "tree": KernelIndex}[similarity]
    shortlist = shortlist or SHORTLISTS[similarity]
    return {
        pronoun: kind([e for e in entries if e.pronoun.head == pronoun], shortlist)
        for pronoun in {entry.pronoun.head for entry in entries}
    }
