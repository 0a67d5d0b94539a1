"""Static word vectors as an encoder: no transformer, and nothing to download."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import srsly
from spacy.util import registry

from ...errors import check_version
from ...text.phrases import governor
from ...text.words import Words, per_word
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
        related = [_related_rows(window.words, i) for i in window.points]
        own, above, below = vector_table()[1][np.array(related).T]
        states = [own, above[:, :_CONTEXT_WIDTH], below[:, :_CONTEXT_WIDTH]]
        compared = [
            (own, own),
            (above, above),
            (below, below),
            (above, own),
            (below, own),
        ]
        links = [(a @ b.T * 127 + 128).astype("uint8") for a, b in compared]
        return Encoding(
            np.concatenate(states, axis=1).astype("float16"), np.stack(links, axis=2)
        )


@per_word
def _related_rows(words: Words, i: int) -> tuple[int, int, int]:
    rows, lower = vector_table()[0], words.lower
    found = [c for c in words.children[i] if words.dep[c] in _DESCRIBING]
    below = rows.get(lower[found[-1]], 0) if found else 0
    return rows.get(lower[i], 0), rows.get(lower[governor(words, i)], 0), below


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
