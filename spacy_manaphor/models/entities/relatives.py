"""Whom a noun's meaning points to: Mrs. Vane's husband is Mr. Vane."""

from collections.abc import Iterator

from ...text.names import Name
from .memory import Entity, Memory

_TITLES = {
    "husband": ("mr",),
    "wife": ("mrs",),
    "father": ("mr",),
    "mother": ("mrs", "lady"),
}
_RANKS = {"ladyship": "lady", "lordship": "lord"}


def implied(memory: Memory, noun: str, owner: Entity | None) -> Iterator[Entity]:
    if noun in _RANKS:
        yield from (e for e in memory.called(_RANKS[noun]) if e.names)
    elif owner is not None and noun in _TITLES:
        is_married = any(name.title in ("mrs", "lady") for name in owner.names)
        # A wife has her husband's surname, and not her parents'.
        if is_married != (noun == "husband"):
            return
        for surname in sorted(owner.surnames):
            for title in _TITLES[noun]:
                bearers = memory.called(Name(title, (surname,)))[:1]
                yield from (e for e in bearers if e is not owner)
