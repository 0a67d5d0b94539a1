"""Find the words that may stand for a set, beyond the plural pronouns."""

from .words import Words

_QUANTIFIERS = frozenset(
    {"all", "each", "either", "neither", "both", "other", "others"}
)
_CLIPPED = frozenset({"em", "'em", "y'", "y'all", "ya", "ye"})


def may_be_plural(words: Words, i: int) -> bool:
    """By its spelling alone. Such a word is encoded, whatever the parser made of it."""
    lower = words.lower[i]
    is_us = lower in ("'s", "s") and words.lower_at(i - 1) == "let"
    return is_us or lower in _QUANTIFIERS or lower in _CLIPPED
