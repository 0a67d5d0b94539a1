"""A small encoder that was trained to imitate the transformer. It needs no torch."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from spacy.util import registry

from ...errors import check_version
from ...text.words import Words
from ..arrays import Params
from ..layers import Floats
from ..windows import Window, Windowing
from . import student_network as network
from .base import Encoding
from .vectors import VectorEncoder, unit_rows

WEIGHTS = Path(__file__).parents[2] / "data" / "student.npz"
#: Of the weights and of what is computed from them. Saved models keep theirs.
_VERSION = 1
#: Words are read in blocks of about this many, once for all windows and components.
_BLOCK = 1024


@cache
def _weights() -> tuple[dict[str, int], Params]:
    with np.load(WEIGHTS) as file:
        arrays = dict(file)
    words = arrays.pop("words").tobytes().decode().split("\n")
    p = {name: array.astype("float32") for name, array in arrays.items()}
    p["word_table"] *= p.pop("word_scale")
    return {word: row for row, word in enumerate(words)}, p


class StudentEncoder(VectorEncoder):
    """Adds each word's state in its sentence to the static vectors and their links."""

    def encode(self, windows: Sequence[Window]) -> Iterator[Encoding]:
        for window in windows:
            # The components read the same windows.
            if (key := ("student window", *window.points)) not in window.words.computed:
                window.words.computed[key] = self._encode(window)
            yield window.words.computed[key]

    def _encode(self, window: Window) -> Encoding:
        (_, p), static = _weights(), super()._encode(window)
        states, embedded = _read(window.words, window.points)
        alike = [unit @ unit.T for unit in map(unit_rows, (states, embedded))]
        repeats = network.repeat_scores(p, states, states)
        links = np.stack([_as_bytes(X) for X in (*alike, repeats / 12)], axis=2)
        return Encoding(
            np.hstack([states.astype("float16"), static.states]),
            np.concatenate([links, static.links], axis=2),
        )

    def cloze(
        self, window: Window, one: int, nouns: Sequence[int]
    ) -> NDArray[np.uint8]:
        """Selectional preferences: the sentence is read again, with a blank."""
        (vocabulary, p), words = _weights(), window.words
        sentence = words.sentence_of(one)
        near = range(max(sentence.start, one - 50), min(sentence.stop, one + 50))
        at = np.array([one - near.start])
        x = network.describe(words, near, vocabulary).with_blanks(at)
        blank = network.read(p, x)[at]
        states, embedded = _read(words, [one, *nouns])
        fills = network.fill_scores(p, blank, embedded)
        scores = np.vstack([fills, network.repeat_scores(p, blank, states)]).T
        best = scores[1:].max(0) if nouns else scores[0]
        scores[0] = best
        return _as_bytes(np.hstack([scores, scores - best]) / 12)


def _read(words: Words, at: Sequence[int]) -> list[Floats]:
    """These words' states, and their embeddings."""
    numbers, rows = np.divmod(at, _BLOCK)
    found = np.empty((len(at), 2, len(_weights()[1]["word_b"])), dtype="float32")
    for number in set(numbers.tolist()):
        found[numbers == number] = _block(words, number)[rows[numbers == number]]
    return [found[:, 0], found[:, 1]]


def _block(words: Words, number: int) -> NDArray[np.float16]:
    if (key := ("student", number)) not in words.computed:
        vocabulary, p = _weights()
        start, stop = number * _BLOCK, min(len(words), (number + 1) * _BLOCK)
        first = max(words.sentence_of(start).start, start - _BLOCK // 4)
        last = min(words.sentence_of(stop - 1).stop, stop + _BLOCK // 4)
        x = network.describe(words, range(first, last), vocabulary)
        embedded = network.embed_words(p, x)
        both = np.stack([network.read(p, x, embedded), embedded], axis=1)
        words.computed[key] = both[start - first : stop - first].astype("float16")
    return words.computed[key]


def _as_bytes(X: Floats) -> NDArray[np.uint8]:
    return (X.clip(-1, 1) * 127 + 128).astype("uint8")


@registry.architectures("spacy_manaphor.StudentEncoder.v1")
def build_student_encoder(
    version: int = 1, windows: Windowing | None = None
) -> StudentEncoder:
    """The small contextual encoder that is in the package.

    version: Of its weights, and of the features that are computed from them.
    windows: What is read. By default spacy_manaphor.Windows.v1 with its defaults.
    """
    check_version("The model's student encoder", version, _VERSION)
    return StudentEncoder("student_encoder", windows)
