"""Static word vectors as an encoder: no transformer, and nothing to download."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import srsly
from spacy.util import registry

from ...errors import check_version
from ...text.phrases import governor
from ..layers import Floats
from ..windows import Window, Windowing
from .base import Encoder, Encoding

_DATA = Path(__file__).parents[2] / "data"
#: Of the table and what is computed from it. Saved models keep theirs.
_VERSION = 1
_CONTEXT_WIDTH = 32
_DESCRIBING = {"amod", "compound", "nmod", "relcl", "acl"}


@cache
def vector_table() -> tuple[dict[str, int], Floats]:
    """Each word's row, and unit vectors. Row 0, for unknown words, is zero."""
    words = srsly.read_gzip_json(_DATA / "vector-words.json.gz")
    rows = {word: row for row, some in enumerate(words) for word in some.split()}
    vectors = np.load(_DATA / "vectors.npy").astype("float32")
    return rows, unit_rows(vectors)


def unit_rows(X: Floats) -> Floats:
    return X / (np.linalg.norm(X, axis=1, keepdims=True) + 1e-6)


class VectorEncoder(Encoder):
    """A word is its vector, its governor's and its modifier's; links are cosines."""

    def encode(self, windows: Sequence[Window]) -> Iterator[Encoding]:
        return map(self._encode, windows)

    def _encode(self, window: Window) -> Encoding:
        words, (rows, vectors) = window.words, vector_table()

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
        return Encoding(
            np.concatenate(states, axis=1).astype("float16"),
            (links * 127 + 128).astype("uint8"),
        )


@registry.architectures("spacy_manaphor.VectorEncoder.v1")
def build_vector_encoder(
    version: int = 1, windows: Windowing | None = None
) -> VectorEncoder:
    """The small word vectors that are in the package.

    version: Of the vectors, and of the features that are computed from them.
    windows: What is read. By default spacy_manaphor.Windows.v1 with its defaults.
    """
    check_version("The model's vector encoder", version, _VERSION)
    return VectorEncoder("vector_encoder", windows)
