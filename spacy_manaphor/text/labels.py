"""Letters and numbers that label a noun, as in "plan B" and "room 4"."""

import re

LABELLED_NOUNS = frozenset(
    "plan option choice variant version model type class grade group team side "
    "vitamin hepatitis building block wing hall room gate terminal platform lane route "
    "line bus flight seat row zone sector area site plot unit level phase stage round "
    "step task item point case scenario exhibit sample batch figure table chart "
    "appendix annex section part chapter clause schedule form column list set box "
    "server node drive disk port channel product package tier company candidate "
    "patient user customer player".split()
)
#: Its group is the place between the letter and a full stop, which is no initial's.
LABEL_AT_END = re.compile(
    r"(?<=[^\W\d_] [A-Z])(?=\.(?:\s|$))()(?:"
    + "|".join(rf"(?<=\b(?i:{noun}) .)" for noun in sorted(LABELLED_NOUNS))
    + ")"
)
_LABEL = re.compile(r"[A-HJ-Z]|\d{1,3}[A-Za-z]?|[A-Z]\d{1,3}")


def is_label(word: str) -> bool:
    return _LABEL.fullmatch(word) is not None
