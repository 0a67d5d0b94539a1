"""Plurals and indefinite articles."""

from functools import cache
from os.path import commonprefix
from typing import Any

from .lexicon import noun_class
from .words import Words


@cache
def _engine() -> Any:
    import inflect  # Slow to import, and only needed once there is an anaphor.

    return inflect.engine()


def in_number(words: Words, noun: int, plural: bool) -> str:
    """The noun as typed, in the singular or the plural."""
    text, lower = words.quoted(noun, noun), words.lower[noun]
    is_plural = words.tag[noun] in ("NNS", "NNPS")
    if is_plural == plural or not lower[-1].isalpha():
        return text
    if plural:
        changed = _engine().plural_noun(lower)
    elif words.lemma[noun] != lower and noun_class(words.lemma[noun]):
        changed = words.lemma[noun]
    else:
        changed = _engine().singular_noun(lower) or lower
    shared = len(commonprefix([lower, changed]))
    ending = changed[shared:]
    return text[:shared] + (
        ending.upper() if len(text) > 4 and text.isupper() else ending
    )


def with_article(phrase: str) -> str:
    """The phrase after "a" or "an"."""
    return str(_engine().a(phrase))
