"""Read text files as people save them: in UTF-8, UTF-16 or Windows-1252."""

import io
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from charset_normalizer import from_bytes

LineReader = Callable[[Path], Iterable[str]]


def open_text(
    stream: io.BufferedReader, encoding: str | None = None
) -> io.TextIOWrapper:
    """Newlines stay as they are. Without an encoding, all bytes are read at once."""
    if encoding is None:
        data = stream.read()
        match = from_bytes(
            data,
            # These two need their mark. Unmarked UTF-16 would fit "café" as well.
            cp_isolation=["utf_16", "utf_32", "utf_8", "cp1252"],
            # Take the first that fits: emoji and colour codes would count as a mess.
            steps=1,
            chunk_size=1,
            threshold=math.inf,
            preemptive_behaviour=False,
        ).best()
        if match is None:
            raise UnicodeError("the text is not in UTF-8, UTF-16 or Windows-1252")
        stream, encoding = io.BufferedReader(io.BytesIO(data)), match.encoding
    return io.TextIOWrapper(stream, encoding, newline="")


def without_marks(lines: Iterable[str]) -> Iterator[str]:
    """Files that were joined end to end have a byte-order mark at each seam."""
    return (line.removeprefix("\ufeff") for line in lines)


def read_lines(path: Path) -> Iterator[str]:
    with path.open("rb") as stream:
        yield from without_marks(open_text(stream))
