"""Visit the character offsets in plain records, whatever field holds them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

# These may list two entities by their ids, which looks like offsets.
_ID_FIELDS = ("members", "addressees", "absorbed")


def map_offsets(value: Any, change: Callable[[int, int], Sequence[int]]) -> Any:
    """A copy of the data in which each `[start, end]` is changed."""
    if _is_offsets(value):
        return list(change(*value))
    if isinstance(value, dict):
        return {
            key: list(item) if _is_ids(key, item) else map_offsets(item, change)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [map_offsets(item, change) for item in value]
    return value


def shift(value: Any, by: int) -> Any:
    return map_offsets(value, lambda start, end: (start + by, end + by))


def all_offsets(value: Any) -> Iterator[Sequence[int]]:
    if _is_offsets(value):
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            if not _is_ids(key, item):
                yield from all_offsets(item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from all_offsets(item)


def _is_ids(key: str, value: Any) -> bool:
    return key in _ID_FIELDS and _is_offsets(value)


def _is_offsets(value: Any) -> bool:
    return (
        isinstance(value, list | tuple)
        and len(value) == 2
        and all(isinstance(item, int) for item in value)
    )
