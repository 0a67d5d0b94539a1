"""Open an input as text, or say what else it is and what to do about it."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..text.files import open_text, without_marks

_HEAD = 4096
_SIGNATURES = (
    (b"%PDF-", "a PDF file"),
    (b"PK\x03\x04", "a zip archive, such as a Word, Excel or EPUB file"),
    (b"\xd0\xcf\x11\xe0", "an old Word or Excel file"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"{\\rtf", "an RTF file"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


@contextmanager
def as_text(
    stream: io.BufferedReader, name: str, encoding: str | None
) -> Iterator[io.TextIOWrapper]:
    """Raises a ValueError that names the input, also if reading fails further on."""
    for signature, what in _SIGNATURES:
        if stream.peek().startswith(signature):
            raise ValueError(
                f"{name} is {what}, not plain text. Save what it holds as text or CSV."
            )
    try:
        text = open_text(stream, encoding)
        try:
            if _is_binary(peek_text(text)):
                raise _not_text(name, encoding)
            yield text
        finally:
            text.detach()  # The stream is the caller's to close.
    except UnicodeError:
        raise _not_text(name, encoding) from None
    except MemoryError:
        raise ValueError(
            f"{name} does not fit in memory. With --encoding, such as --encoding "
            "utf-8, JSONL and tables are read a line at a time."
        ) from None


def read_lines(path: Path, encoding: str | None) -> Iterator[str]:
    with path.open("rb") as stream, as_text(stream, str(path), encoding) as text:
        yield from without_marks(text)


def peek_text(text: io.TextIOWrapper) -> str:
    """The start of the text, which is left to be read."""
    head = text.buffer.peek()[:_HEAD]  # type: ignore[attr-defined]
    return head.decode(text.encoding, "replace").removeprefix("\ufeff")


def _is_binary(head: str) -> bool:
    """A few stray control characters don't make a text binary."""
    return len(_CONTROL.findall(head)) > min(3 + len(head) // 20, len(head) // 4)


def _not_text(name: str, encoding: str | None) -> ValueError:
    if encoding:
        return ValueError(
            f"{name} is not text in {encoding}. Give its own --encoding, or leave the "
            "option out to have it detected."
        )
    return ValueError(
        f"{name} is a binary file, or text that is not in UTF-8, Windows-1252 or "
        "UTF-16 with a byte-order mark. Extract its text, or name its encoding with "
        "--encoding, such as --encoding utf-16-le."
    )
