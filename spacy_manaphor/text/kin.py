"""The kin of *one*: words that may head a phrase whose noun is left out."""

import re

from . import forms
from .words import Words

_OTHERS = frozenset("another other others rest".split())
_NUMERALS = forms.TENS | frozenset(
    """two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen dozen couple""".split()
)
_ORDINALS = frozenset(
    """first second third fourth fifth sixth seventh eighth ninth tenth last next
    former latter""".split()
)
_QUANTIFIERS = frozenset(
    """some any many much few fewer several none more less most little lot lots plenty
    enough half extra extras""".split()
)
_DIGITS, _RANK = re.compile(r"\d{1,3}"), re.compile(r"\d{1,2}(st|nd|rd|th)")
_BY_WORD = {
    word: form
    for form, words in {
        "one": forms.ONES,
        "other": _OTHERS,
        "numeral": _NUMERALS,
        "ordinal": _ORDINALS,
        "quantifier": _QUANTIFIERS,
        "adjective": {"same", "best", "worst", "better", "worse"},
    }.items()
    for word in words
}


def kin_form(words: Words, i: int) -> str | None:
    """The `form` that the word has if it is an anaphor. None if it never is one."""
    lower = words.lower[i]
    if form := _BY_WORD.get(lower):
        return form
    if lower[:1].isdigit():
        if _DIGITS.fullmatch(lower):
            return "numeral"
        return "ordinal" if _RANK.fullmatch(lower) else None
    is_graded = words.tag[i] in ("JJR", "JJS", "RBS") and lower != "least"
    return "adjective" if is_graded else None
