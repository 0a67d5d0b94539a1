"""What a pipeline keeps from one call to the next. It goes when the pipeline does."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from spacy.vocab import Vocab

T = TypeVar("T")
_KEY = "spacy_manaphor"


class Cache:
    """Values by key, made at their first use. A pickled copy is empty."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._shared: dict[Hashable, Any] = {}
        self._local = threading.local()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Cache, ()

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        """One value for all threads. The others wait while one of them makes it."""
        if key not in self._shared:
            with self.lock:
                if key not in self._shared:
                    self._shared[key] = make()
        return self._shared[key]

    def local(self, key: str, make: Callable[[], T]) -> T:
        """A value for this thread alone, which it can change without a lock."""
        values = vars(self._local)
        if key not in values:
            values[key] = make()
        return values[key]


def cache_of(vocab: Vocab) -> Cache:
    """The Vocab is what a pipeline's components and all its Docs have in common."""
    unsaved: dict[str, Any] = vocab.cfg
    return unsaved.get(_KEY) or unsaved.setdefault(_KEY, Cache())
