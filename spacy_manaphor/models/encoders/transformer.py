"""The frozen transformer as an encoder. It imports torch only when it first runs."""

import hashlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from spacy.training.batchers import minibatch_by_words
from spacy.util import registry

from ...errors import check_at_least, check_version
from ...text.cache import Cache
from ..windows import Window, Windowing
from .adapter import adapter_file
from .base import NOT_TRIED, Encoder, Encoding
from .checkpoint import Checkpoint, Loader
from .held import HeldEncodings
from .spelling import noun_forms, spell, spell_with_blank
from .store import read_encoding, write_encoding

if TYPE_CHECKING:
    from .bert import Bert

#: Of what the encoder computes from a window. Saved models keep theirs.
_VERSION = 1
#: Eight whole windows, for as many threads.
_WORDS_AT_ONCE = 3400


class TransformerEncoder(Encoder):
    def __init__(
        self,
        checkpoint: Checkpoint,
        depth: int,
        cloze_look_back: int,
        windowing: Windowing | None,
    ) -> None:
        super().__init__("transformer_encoder", windowing)
        self.checkpoint = checkpoint
        self.depth = depth
        self.cloze_look_back = cloze_look_back
        #: A component puts its pipeline's here, so that all load and encode once.
        self.cache = Cache()
        #: A folder that keeps encodings between runs, for training.
        self.store: Path | None = None

    def attach(self, cache: Cache, device: str, folder: str | Path | None) -> None:
        """Share a pipeline's cache and device, and read from this folder if given."""
        if folder is not None:
            folder = Path(folder).expanduser().resolve()
        self.cache = cache
        self.checkpoint = replace(self.checkpoint, device=device, folder=folder)

    def encode(self, windows: Sequence[Window]) -> Iterator[Encoding]:
        held = self.held
        for group in minibatch_by_words(windows, _WORDS_AT_ONCE, 0, get_length=_size):
            keys = {window: self._key(window) for window in group}
            found = {
                key: known
                for key in keys.values()
                if (known := held.get(key) or self._read(key))
            }
            if missing := {k: w for w, k in keys.items() if k not in found}:
                inputs = zip(*map(_texts_and_points, missing.values()), strict=True)
                texts, points = inputs
                fresh = self._bert().encode(texts, points, self.depth)
                for key, encoding in zip(missing, fresh, strict=True):
                    found[key] = self._write(key, encoding)
            for key in keys.values():
                held.offer(key, found[key])
                yield found[key]

    def prepare(self, windows: Sequence[Window]) -> None:
        if self.held.is_filling:
            deque(self.encode(windows), maxlen=0)

    def cloze(
        self, window: Window, one: int, nouns: Sequence[int]
    ) -> NDArray[np.uint8]:
        """Read the few sentences around the *one* again, with its noun masked."""
        words = window.words
        stretch = self.windowing.context(words, one, self.cloze_look_back)
        text = spell_with_blank(words, stretch, one)
        added = len(text) - len(stretch)
        near = {row: i for row, i in enumerate([one, *nouns]) if i in stretch}
        points = [i - stretch.start + added * (i >= one) for i in near.values()]
        forms = [noun_forms(words, i) for i in near.values()]
        key = self._digest(text, points, forms)
        if (known := self._read(key)) is None:
            links = self._bert().cloze(text, points, forms)
            known = self._write(key, Encoding(np.zeros(0, "float16"), links))
        features = np.full((1 + len(nouns), known.links.shape[1]), NOT_TRIED, "uint8")
        features[list(near)] = known.links
        return features

    @property
    def held(self) -> HeldEncodings:
        """The encodings that are on their way to the next model."""
        return self.cache.local("held", HeldEncodings)

    @property
    def loader(self) -> Loader:
        return self.cache.shared(self.checkpoint, lambda: Loader(self.checkpoint))

    def _bert(self) -> "Bert":
        return self.loader.load()

    def _key(self, window: Window) -> str:
        return self._digest(self.depth, *_texts_and_points(window))

    def _digest(self, *content: object) -> str:
        # Stored encodings outlive the process, and a folder's files may change.
        model = self.checkpoint if self.store is None else self.loader.file_digest
        described = repr((_VERSION, model, content)).encode()
        return hashlib.blake2b(described, digest_size=16).hexdigest()

    def _read(self, key: str) -> Encoding | None:
        return None if self.store is None else read_encoding(self.store, key)

    def _write(self, key: str, encoding: Encoding) -> Encoding:
        if self.store is not None:
            write_encoding(self.store, key, encoding)
        return encoding


def _texts_and_points(window: Window) -> tuple[list[str], list[int]]:
    points = [i - window.stretch.start for i in window.points]
    return spell(window.words, window.stretch), points


def _size(window: Window) -> int:
    # A window that outgrew its group would be given out of turn.
    return min(len(window.stretch), _WORDS_AT_ONCE)


@registry.architectures("spacy_manaphor.TransformerEncoder.v1")
def build_transformer_encoder(
    name: str,
    revision: str = "main",
    fingerprint: str | None = None,
    layers: int = 9,
    cloze_look_back: int = 70,
    version: int = 1,
    windows: Windowing | None = None,
    adapter: str | None = None,
) -> TransformerEncoder:
    """A frozen masked language model with BERT's or RoBERTa's layout.

    name, revision: The model on the Hugging Face hub.
    fingerprint: If given, a model with other weights or another tokenizer is refused.
    layers: How many layers' attention is read in the pass that the components share.
    cloze_look_back: How many words before a *one* are read with its noun masked.
    version: Of the features that are computed from the model's states and attention.
    windows: What is read. By default spacy_manaphor.Windows.v1 with its defaults.
    adapter: The name of one in this package. It fits the presets' model alone.
    """
    check_at_least(2, layers=layers)
    check_at_least(0, cloze_look_back=cloze_look_back)
    check_version("The model's transformer encoder", version, _VERSION)
    if adapter is not None:
        adapter_file(adapter)
    checkpoint = Checkpoint(name, revision, fingerprint, adapter=adapter)
    return TransformerEncoder(checkpoint, layers, cloze_look_back, windows)
