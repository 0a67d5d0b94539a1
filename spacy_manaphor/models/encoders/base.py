"""What an encoder gives the models, and how one pass serves all the components."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..windows import Window

_WORDS_PER_PASS = 512
#: In all columns of `Encoder.fit`: no attention, and no chance.
NO_FIT = 255


class Evidence(NamedTuple):
    """An encoder's view of a window's points."""

    states: NDArray[np.float16]  # (points, width)
    links: NDArray[np.uint8]  # (points, points, channels)


class Temperatures(NamedTuple):
    """What each network's logits are divided by, so that its scores are probabilities.

    The weaker the evidence, the more a network learns by heart, and overstates.
    """

    uses: float = 1.0
    antecedents: float = 1.0
    plurals: float = 1.0


class Encoder(Protocol):
    """A frozen source of evidence about words and pairs of words."""

    temperatures: Temperatures

    def encode(
        self, wanted: Sequence[Window], batch: Sequence[Window]
    ) -> Iterator[Evidence]:
        """Evidence for each wanted window. `batch` has all windows of the same Docs."""

    def fit(self, window: Window, one: int, nouns: Sequence[int]) -> NDArray[np.uint8]:
        """How well each noun would do in place of the *one*, which has row 0."""


class CachingEncoder:
    """Base of encoders that are too slow to read any window twice."""

    # Shared by all instances, since every component builds an encoder of its own.
    _held: ClassVar[dict[str, Evidence]] = {}

    #: A folder that keeps evidence between runs, for training.
    store: Path | None = None

    def key(self, window: Window) -> str:
        """A digest of everything that the window's evidence depends on."""
        raise NotImplementedError

    def compute(self, windows: Sequence[Window]) -> list[Evidence]:
        raise NotImplementedError

    def encode(
        self, wanted: Sequence[Window], batch: Sequence[Window]
    ) -> Iterator[Evidence]:
        # Only a window with a *one* is read by more than one component.
        shared = {window: self.key(window) for window in batch if window.ones}
        before = CachingEncoder._held
        held = {key: before[key] for key in shared.values() if key in before}
        CachingEncoder._held = held
        del before
        for group in _groups(wanted):
            keys = [shared.get(window) or self.key(window) for window in group]
            found = {key: held.get(key) or self.load(key) for key in keys}
            missing = {k: w for k, w in zip(keys, group, strict=True) if not found[k]}
            if missing:
                fresh = self.compute(list(missing.values()))
                for key, new in zip(missing, fresh, strict=True):
                    found[key] = new
                    self.save(key, new)
            for key, window in zip(keys, group, strict=True):
                evidence = found[key]
                assert evidence is not None
                if window.ones:
                    held[key] = evidence
                yield evidence

    def load(self, key: str) -> Evidence | None:
        if self.store is None or not (path := self.store / f"{key}.npy").exists():
            return None
        with path.open("rb") as file:
            return Evidence(np.load(file), np.load(file))

    def save(self, key: str, evidence: Evidence) -> None:
        if self.store is None:
            return
        self.store.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=self.store, suffix=".part", delete=False) as file:
            for array in evidence:
                np.save(file, array)
        Path(file.name).replace(self.store / f"{key}.npy")


def _groups(windows: Sequence[Window]) -> Iterator[list[Window]]:
    group: list[Window] = []
    size = 0
    for window in windows:
        if group and size + len(window.stretch) > _WORDS_PER_PASS:
            yield group
            group, size = [], 0
        group.append(window)
        size += len(window.stretch)
    if group:
        yield group
