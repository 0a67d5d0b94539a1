"""Read text files as people save them: in UTF-8, UTF-16 or Windows-1252."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path

_HEAD_BYTES = 4096
# UTF-32's marks come first, since one of them begins like UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a zip archive, such as a Word or EPUB file",
    b"\xd0\xcf\x11\xe0": "an old Office file",
    b"\x1f\x8b": "a gzip archive",
    b"{\\rtf": "an RTF file",
}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_NOT_ASCII = re.compile("[^\x00-\x7f]")
# Mac Roman's curly apostrophe, which Windows-1252 would read as a capital letter.
_MAC_APOSTROPHE = re.compile("[a-z]\udcd5[a-z]")
# Like Windows itself, read the five unassigned bytes as control characters.
_WINDOWS_1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte)
    for byte in range(0x80, 0x100)
}


def read_text(path: str | Path) -> str:
    """The file's text, without a byte-order mark and with its newlines as they are.

    Raises a ValueError that names the file if it holds no text that we can read.
    """
    return decode(Path(path).read_bytes(), str(path))


def read_lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """Each line's number, from 1, and its text with its newline. Memory stays flat."""
    with Path(path).open("rb") as stream:
        yield from decode_lines(stream, str(path))


def decode(data: bytes, name: str) -> str:
    wide = _find_wide_encoding(data[:_HEAD_BYTES], name)
    text = data.decode(wide, "replace") if wide else _decode_narrow(data)
    return text.removeprefix("\ufeff")


def peek_text(stream: io.BufferedReader, name: str) -> str:
    """The start of the stream's text, which is left to be read again."""
    return decode(stream.peek(_HEAD_BYTES)[:_HEAD_BYTES], name)


def decode_lines(stream: io.BufferedReader, name: str) -> Iterator[tuple[int, str]]:
    wide = _find_wide_encoding(stream.peek(_HEAD_BYTES)[:_HEAD_BYTES], name)
    # Latin-1 passes bytes through, so that each line is decoded by itself.
    lines = io.TextIOWrapper(stream, wide or "latin-1", "replace", newline="")
    try:
        for number, line in enumerate(lines, 1):
            text = line if wide else _decode_narrow(line.encode("latin-1"))
            # Files that were joined end to end have a mark at each seam.
            yield number, text.removeprefix("\ufeff")
    finally:
        if not lines.closed:
            lines.detach()


def _find_wide_encoding(head: bytes, name: str) -> str | None:
    """The encoding if it is UTF-16 or UTF-32, None if it takes single bytes."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    for signature, what in _SIGNATURES.items():
        if head.startswith(signature):
            raise ValueError(
                f"{name} is {what}, not plain text. Extract its text first."
            )
    for encoding, low, high in (("utf-16-le", 0, 1), ("utf-16-be", 1, 0)):
        # English in UTF-16 is mostly ASCII characters with a zero byte beside each.
        if 4 * head[high::2].count(0) > len(head) and not _is_binary(head[low::2]):
            return encoding
    if _is_binary(head):
        raise ValueError(
            f"{name} is a binary file, not text. Extract its text, or leave it out."
        )
    escaped = head.decode("utf-8", "surrogateescape")
    stray = len(_STRAY_BYTE.findall(escaped))
    if stray > max(8, len(head) // 4) or _MAC_APOSTROPHE.search(escaped):
        raise ValueError(
            f"{name} is not in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8."
        )
    return None


def _is_binary(head: bytes) -> bool:
    """A few stray control characters don't make a text binary."""
    return len(_CONTROL.findall(head)) > min(3 + len(head) // 20, len(head) // 4)


def _decode_narrow(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        text = data.decode("utf-8", "surrogateescape")
    # A few stray bytes must not garble the rest of a text that is otherwise UTF-8.
    if 2 * len(_STRAY_BYTE.findall(text)) > len(_NOT_ASCII.findall(text)):
        text = data.removeprefix(codecs.BOM_UTF8).decode("ascii", "surrogateescape")
    return text.translate(_WINDOWS_1252)
