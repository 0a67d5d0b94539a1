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
_OTHERS = {"aunt": "grandmother", "uncle": "grandfather"}
_OTHERS |= {other: noun for noun, other in _OTHERS.items()}
IMPLYING = frozenset({*_TITLES, *_RANKS})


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


def is_other_relative(entity: Entity, noun: str) -> bool:
    """ "Aunt May" is not "our grandmother". The noun may be the title of a name."""
    return noun in _OTHERS and _OTHERS[noun] in entity.nouns
