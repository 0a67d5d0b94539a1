"""Find the names of a cast that no text has, which are mostly slips of the pen."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from .cast import CastRow
from .cleaning import clean

_WORD = re.compile(r"[^\W_]+")


class AbsentNames:
    def __init__(self, cast: Sequence[CastRow]) -> None:
        self._cast = cast
        self._unseen = {name for row in cast for name in (row.name, *row.aliases)}

    def read(self, text: str, speakers: Iterable[str] = ()) -> None:
        self._strike(" ".join([text, *speakers]))
        if any(self.find()):
            # Markup may stand within a name.
            self._strike(clean(text).text)

    def find(self) -> Iterator[tuple[CastRow, str]]:
        """The name of the narrator, or of a row with aliases, may be a mere label."""
        for row in self._cast:
            names = row.aliases or [row.name] * (not row.is_narrator)
            yield from ((row, name) for name in names if name in self._unseen)

    def _strike(self, text: str) -> None:
        if self._unseen:
            words = _spaced(text)
            self._unseen = {name for name in self._unseen if _spaced(name) not in words}


def _spaced(text: str) -> str:
    """The words alone, so that "Mr. Vane" is also "MR VANE" across two lines."""
    words = _WORD.findall(unicodedata.normalize("NFC", text).casefold())
    return " ".join(["", *words, ""])
