"""Read text files as people save them: in UTF-8, UTF-16 or Windows-1252."""

import io
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

_HEAD = 4096
_SIGNATURES = (
    (b"%PDF-", "a PDF file"),
    (b"PK\x03\x04", "a zip archive, such as a Word, Excel or EPUB file"),
    (b"\xd0\xcf\x11\xe0", "an old Word or Excel file"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"{\\rtf", "an RTF file"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text, without a byte-order mark and with its newlines as they are.

    Raises a ValueError that names the file if it holds no text that we can read.
    """
    if encoding:
        return "".join(
            decode_lines(io.BufferedReader(io.BytesIO(data)), name, encoding)
        )
    text = _decode(data)
    _check_is_text(data, text, name)
    return text or ""


def read_lines(path: str | Path, encoding: str | None = None) -> Iterator[str]:
    with Path(path).open("rb") as stream:
        yield from decode_lines(stream, str(path), encoding)


def decode_lines(
    stream: io.BufferedReader, name: str, encoding: str | None = None
) -> Iterator[str]:
    """The lines of a file of records, with their newlines. Memory stays flat."""
    _check_is_text(stream.peek(), peek_text(stream, encoding), name, encoding)
    known = encoding or _utf(stream)
    # Windows-1252 may first show in the last line, so Latin-1 passes the bytes through.
    by_line = not encoding and known.startswith("utf-8")
    lines = io.TextIOWrapper(stream, "latin-1" if by_line else known, newline="")
    try:
        for number, line in enumerate(lines, 1):
            is_raw = by_line and not line.isascii()
            if (text := _decode(line.encode("latin-1")) if is_raw else line) is None:
                raise _unreadable(f"{name}, from line {number},", None)
            # Files that were joined end to end have a mark at each seam.
            yield text.removeprefix("\ufeff")
    except UnicodeError:
        raise _unreadable(name, encoding) from None
    finally:
        if not lines.closed:
            lines.detach()


def peek_text(stream: io.BufferedReader, encoding: str | None = None) -> str:
    """Enough of the start to tell what form the file has. It is left to be read."""
    head = stream.peek()[:_HEAD].decode(encoding or _utf(stream), "replace")
    return head.removeprefix("\ufeff")


def _utf(stream: io.BufferedReader) -> str:
    return json.detect_encoding(stream.peek())


def _decode(data: bytes) -> str | None:
    # Offered for any bytes, unmarked UTF-16 would win for short texts such as "It’s".
    unmarked = [
        encoding
        for encoding, high in (("utf_16_le", 1), ("utf_16_be", 0))
        if 4 * data[high:_HEAD:2].count(0) > len(data[:_HEAD])
    ]
    match = from_bytes(
        data,
        cp_isolation=["utf_16", "utf_32", *(unmarked or ["utf_8", "cp1252"])],
        # Take the first that fits: emoji and colour codes would count as a mess.
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    return None if match is None else str(match)


def _check_is_text(
    data: bytes, text: str | None, name: str, encoding: str | None = None
) -> None:
    for signature, what in _SIGNATURES:
        if data.startswith(signature):
            raise ValueError(
                f"{name} is {what}, not plain text. Save what it holds as text or CSV."
            )
    head = (text or "")[:_HEAD]
    # A few stray control characters don't make a text binary.
    allowed = min(3 + len(head) // 20, len(head) // 4)
    if text is None or len(_CONTROL.findall(head)) > allowed:
        raise _unreadable(name, encoding)


def _unreadable(name: str, encoding: str | None) -> ValueError:
    if encoding:
        return ValueError(
            f"{name} is not text in {encoding}. Give its own --encoding, or leave the "
            "option out for UTF-8, UTF-16 and Windows-1252."
        )
    return ValueError(
        f"{name} is a binary file, or text that is not in UTF-8, UTF-16 or "
        "Windows-1252. Extract its text, or name its encoding with --encoding."
    )
