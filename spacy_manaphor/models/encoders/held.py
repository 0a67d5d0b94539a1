"""Encodings that one model has made, and that the next one reads too."""

from collections.abc import Iterator
from contextlib import contextmanager

from .base import Encoding

#: For the longest Doc that spaCy takes by default. Its parser needs about as much.
_MAX_BYTES = 4 * 2**30


class HeldEncodings:
    """Those of one batch, in one thread."""

    def __init__(self) -> None:
        self._encodings: dict[str, Encoding] = {}
        self._earlier: dict[str, Encoding] = {}
        self._room = 0

    def __len__(self) -> int:
        return len(self._encodings)

    @property
    def is_filling(self) -> bool:
        return self._room > 0

    @contextmanager
    def filling(self) -> Iterator[None]:
        """What is offered in this block is kept, in place of any other batch."""
        self._earlier, self._encodings = self._encodings, {}
        self._room = _MAX_BYTES
        try:
            yield
        finally:
            # A model may have read only some of this batch's windows.
            if not self._encodings or not self._earlier.keys().isdisjoint(
                self._encodings
            ):
                for key, encoding in self._earlier.items():
                    self.offer(key, encoding)
            self._earlier, self._room = {}, 0

    def offer(self, key: str, encoding: Encoding) -> None:
        size = sum(array.nbytes for array in encoding)
        if size <= self._room and key not in self._encodings:
            self._encodings[key] = encoding
            self._room -= size

    def get(self, key: str) -> Encoding | None:
        return self._encodings.get(key) or self._earlier.get(key)

    def release(self) -> None:
        self._encodings.clear()
