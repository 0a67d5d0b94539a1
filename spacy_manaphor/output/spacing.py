"""CoNLL-U's way of writing whitespace, for the writer and the reader."""

import re

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}
_MEANINGS = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE = re.compile(r"\\(?:[strnp\\]|u[0-9A-Fa-f]{4})")


def escape_spaces(spaces: str) -> str:
    return "".join(_ESCAPES.get(space, rf"\u{ord(space):04X}") for space in spaces)


def unescape_spaces(escaped: str) -> str:
    return _ESCAPE.sub(
        lambda match: _MEANINGS.get(match[0]) or chr(int(match[0][2:], 16)), escaped
    )
