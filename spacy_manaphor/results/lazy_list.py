"""A read-only list of records, each built when it is read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from spacy.tokens import Doc

T = TypeVar("T")


class LazyList(Sequence[T]):
    """So that an entity with thousands of mentions costs no more than any other."""

    def __init__(
        self, doc: Doc, stored: Sequence[Any], build: Callable[[Doc, Any], T]
    ) -> None:
        self._doc, self._stored, self._build = doc, stored, build

    def __len__(self) -> int:
        return len(self._stored)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self._build(self._doc, item) for item in self._stored[at]]
        return self._build(self._doc, self._stored[at])

    def __iter__(self) -> Iterator[T]:
        return (self._build(self._doc, item) for item in self._stored)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LazyList | list):
            return NotImplemented
        if isinstance(other, LazyList) and (
            other._doc is self._doc and other._stored is self._stored
        ):
            return True
        return len(self) == len(other) and list(self) == list(other)

    def __add__(self, other: Iterable[T]) -> list[T]:
        return [*self, *other]

    def __radd__(self, other: Iterable[T]) -> list[T]:
        return [*other, *self]

    def __repr__(self) -> str:
        return repr(list(self))
