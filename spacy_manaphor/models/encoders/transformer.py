"""The frozen transformer as an encoder. It imports torch only when it first runs."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from spacy.util import registry

from ...text.phrases import one_phrase
from ...text.words import Words
from ..windows import BLANK, Window, context
from .base import NO_FIT, CachingEncoder, Evidence, Temperatures

if TYPE_CHECKING:
    from .bert import Reader

#: Raise this when the same window would get different evidence.
FEATURE_VERSION = 1
_FIT_LOOK_BACK = 70


class TransformerEncoder(CachingEncoder):
    temperatures = Temperatures(antecedents=1.4)

    def __init__(
        self, name: str, revision: str, fingerprint: str | None, layers: int
    ) -> None:
        self.name = name
        self.revision = revision
        self.fingerprint = fingerprint
        self.layers = layers
        self.folder: Path | None = None

    def key(self, window: Window) -> str:
        points = [i - window.stretch.start for i in window.points]
        return self._digest(self.layers, spell(window.words, window.stretch), points)

    def compute(self, windows: Sequence[Window]) -> list[Evidence]:
        texts = [spell(window.words, window.stretch) for window in windows]
        points = [[i - w.stretch.start for i in w.points] for w in windows]
        return self._reader().read(texts, points, self.layers)

    def fit(self, window: Window, one: int, nouns: Sequence[int]) -> NDArray[np.uint8]:
        """Read the few sentences around the *one* again, with a blank for its noun."""
        words = window.words
        stretch = context(words, one, _FIT_LOOK_BACK)
        text, blank = spell(words, stretch), one - stretch.start
        # "A big one" becomes "a big ___", and "I have one" "I have another ___".
        if added := _is_bare(words, one):
            article = "Another" if text[blank][-3] == "O" else "another"
            text[blank] = text[blank][:-3] + article
        text[blank + added : blank + 1] = [BLANK]
        asked = [one, *nouns]
        rows = [row for row, i in enumerate(asked) if i in stretch]
        near = [asked[row] for row in rows]
        points = [i - stretch.start + (added and i >= one) for i in near]
        spellings = [_spellings(words, i) for i in near]
        key = self._digest(text, points, spellings)
        if (known := self.load(key)) is None:
            links = self._reader().guess(text, points, spellings)
            self.save(key, known := Evidence(np.zeros(0, "float16"), links))
        fits = np.full((len(asked), known.links.shape[1]), NO_FIT, dtype="uint8")
        fits[rows] = known.links
        return fits

    def _reader(self) -> "Reader":
        from .hub import load_network

        return load_network(self.name, self.revision, self.folder, self.fingerprint)

    def _digest(self, *content: object) -> str:
        identity = FEATURE_VERSION, self.name, self.revision, str(self.folder or "")
        described = repr((identity, content)).encode()
        return hashlib.blake2b(described, digest_size=16).hexdigest()


def _is_bare(words: Words, one: int) -> bool:
    described = one_phrase(words, one).first < one and words.tag[one - 1] != "RB"
    return words.lower[one] == "one" and not described


def _spellings(words: Words, noun: int) -> list[str]:
    lemma = words.lemma[noun]
    forms = words.text[noun], words.lower[noun], lemma, f"{lemma}s"
    return list(map(_readable, forms))


def _readable(word: str) -> str:
    # A lone surrogate would stop the tokenizer; a huge word would slow it.
    return word[:40].encode(errors="replace").decode()


def spell(words: Words, stretch: range) -> list[str]:
    """The words, each with a space or a line break before it if it had one."""
    spelled = []
    for i in stretch:
        if i == stretch.start or words.start[i] == words.end[i - 1]:
            gap = ""
        else:
            gap = " " if words.paragraph[i] == words.paragraph[i - 1] else "\n"
        spelled.append(gap + _readable(words.text[i]))
    if "".join(spelled).isupper():
        return [word if word.strip() == "I" else word.lower() for word in spelled]
    return spelled


@registry.architectures("spacy_manaphor.TransformerEncoder.v1")
def build_transformer_encoder(
    name: str,
    revision: str = "main",
    fingerprint: str | None = None,
    layers: int = 9,
) -> TransformerEncoder:
    """A frozen masked language model with BERT's or RoBERTa's layout.

    name, revision: The model on the Hugging Face hub.
    fingerprint: If given, a model with other weights is refused.
    layers: How many layers' attention is read in the pass that the components share.
    """
    if layers < 2:
        raise ValueError(f"The encoder needs layers >= 2, but has layers={layers}.")
    return TransformerEncoder(name, revision, fingerprint, layers)
