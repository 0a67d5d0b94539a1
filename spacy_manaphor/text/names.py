"""Personal names: which ones may be the same person's."""

from typing import NamedTuple

from . import forms
from .traits import NAMES, Sort, name_end, name_start
from .words import Words


class Name(NamedTuple):
    title: str
    parts: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Name":
        parts = [
            part.strip("._") for part in text.lower().replace("_", " ").split()
        ] or [text]
        if "of" in parts:
            return cls("", (" ".join(parts),))
        if len(parts) > 1 and parts[0] in forms.TITLES:
            return cls(parts[0], tuple(parts[1:]))
        return cls("", tuple(parts))

    def may_be(self, other: "Name") -> bool:
        """True for "Voss" and "Dr. Ada Voss", not for "Mr. Voss" and "Mrs. Voss"."""
        if self.title and other.title and self.title != other.title:
            return False
        short, full = sorted((self, other), key=lambda name: len(name.parts))
        if len(short.parts) == 1 and len(full.parts) > 1:
            return short.parts[0] in (full.parts[0], full.parts[-1])
        return short.parts == full.parts[: len(short.parts)]


def name_of(words: Words, i: int, sort: int) -> str | None:
    """The name that the mention gives, or that the turns give to *I* and *you*."""
    if sort in NAMES:
        name = words.quoted(name_start(words, i), name_end(words, i))
        return f"{name} {surname}" if (surname := _shared_surname(words, i)) else name
    if words.speaker[i] is None or words.quote[i]:
        return None
    if sort == Sort.SPEAKER:
        return words.speaker[i]
    return words.hearer[i] if sort == Sort.HEARER else None


def _shared_surname(words: Words, i: int) -> str | None:
    """For the first title of "Mr. and Mrs. Voss", the name that follows the second."""
    own, link, other = (words.lower_at(i + step).rstrip(".") for step in range(3))
    if link not in ("and", "&") or not {own, other} <= forms.TITLES:
        return None
    last = i + 2
    while words.tag_at(last + 1).startswith("NNP") and last - i < 5:
        last += 1
    return words.quoted(i + 3, last) if last > i + 2 else None
