"""Make the user's text safe to show."""

import re

# Controls other than whitespace, overrides of the writing direction, lone surrogates.
_UNPRINTABLE = re.compile(
    r"(?!\s)[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_SPACES = re.compile(r"\s+")


def printable(text: str) -> str:
    """The text on one line, with U+FFFD for whatever could steer a terminal."""
    return _UNPRINTABLE.sub("\ufffd", _SPACES.sub(" ", text))
