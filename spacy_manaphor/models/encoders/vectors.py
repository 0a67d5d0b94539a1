"""Static word vectors as an encoder: no transformer, and nothing to download."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.util import registry

from ...text.phrases import governor
from ..layers import Floats
from ..windows import Window
from .base import Evidence, Temperatures

_DATA = Path(__file__).parents[2] / "data"
_CONTEXT_WIDTH = 32
_DESCRIBING = {"amod", "compound", "nmod", "relcl", "acl"}


@cache
def _table() -> tuple[dict[str, int], Floats]:
    """Each word's row, and unit vectors. Row 0, for unknown words, is zero."""
    words = srsly.read_gzip_json(_DATA / "vector-words.json.gz")
    rows = {word: row for row, some in enumerate(words) for word in some.split()}
    vectors = np.load(_DATA / "vectors.npy").astype("float32")
    return rows, vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)


class VectorEncoder:
    """A word is its vector, its governor's and its modifier's; links are cosines."""

    temperatures = Temperatures(uses=1.8, antecedents=2.6, plurals=1.1)

    def encode(
        self, wanted: Sequence[Window], batch: Sequence[Window]
    ) -> Iterator[Evidence]:
        return map(self._evidence, wanted)

    def fit(self, window: Window, one: int, nouns: Sequence[int]) -> NDArray[np.uint8]:
        return np.zeros((1 + len(nouns), 0), dtype="uint8")

    def _evidence(self, window: Window) -> Evidence:
        words, (rows, vectors) = window.words, _table()

        def row(i: int) -> int:
            return rows.get(words.lower[i], 0)

        def modifier_row(i: int) -> int:
            found = [c for c in words.children[i] if words.dep[c] in _DESCRIBING]
            return row(found[-1]) if found else 0

        related = [
            (row(i), row(governor(words, i)), modifier_row(i)) for i in window.points
        ]
        own, above, below = vectors[np.array(related).T]
        states = [own, above[:, :_CONTEXT_WIDTH], below[:, :_CONTEXT_WIDTH]]
        compared = [
            (own, own),
            (above, above),
            (below, below),
            (above, own),
            (below, own),
        ]
        links = np.stack([a @ b.T for a, b in compared], axis=2)
        return Evidence(
            np.concatenate(states, axis=1).astype("float16"),
            (links * 127 + 128).astype("uint8"),
        )


@registry.architectures("spacy_manaphor.VectorEncoder.v1")
def build_vector_encoder() -> VectorEncoder:
    return VectorEncoder()
