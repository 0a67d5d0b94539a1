"""The kin of *one*: words that may head a phrase whose noun is left out."""

import re

from spacy.util import registry

from . import forms
from .anaphors import Finder, is_in_compound
from .phrases import Modifier, Phrase, one_phrase
from .words import Words

_RANKS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_PLACES = {"former": 1, "top": 1, "last": -1, "latter": -1, "final": -1, "bottom": -1}
_PLACES |= {word: n for n, word in enumerate(_RANKS, 1)}
_LABELLED = frozenset("option number no. # item choice".split())
_NUMERALS = frozenset(
    """two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen dozen couple dozens hundreds thousands
    millions""".split()
).union(forms.TENS, forms.SCALES)
_QUANTIFIERS = frozenset(
    """some any many much few fewer several none more less most little lot lots plenty
    enough half extra extras""".split()
)
_DIGITS, _COUNT = re.compile(r"\d{1,3}"), re.compile(r"\d{1,3}(?:,\d{3})*")
_RANK = re.compile(r"(\d{1,2})(?:st|nd|rd|th)")
_BY_WORD = {
    word: form
    for form, words in {
        "one": forms.ONES,
        "other": {"another", "other", "others", "rest"},
        "numeral": _NUMERALS,
        "ordinal": {*_RANKS, "last", "next", "former", "latter"},
        "quantifier": _QUANTIFIERS,
        "adjective": {"same", "best", "worst", "better", "worse", "own", "original"},
    }.items()
    for word in words
}
_ARTICLES = ("the", "a", "an")
_BETWEEN_ADJECTIVES = (",", "and", "or", "but", "yet", "though", "if", "not")
_WITHIN_PHRASE = ("NN", "JJ", "RB", "CD", "VBG", "VBN", "HYPH", "``", "$", "-LRB-")
_LEADING = forms.DETERMINERS | forms.POSSESSIVES | {"very", "most", "least"}


def form_by_spelling(lower: str) -> str | None:
    if _COUNT.fullmatch(lower):
        return "numeral"
    return "ordinal" if _RANK.fullmatch(lower) else _BY_WORD.get(lower)


def kin_form(words: Words, i: int) -> str | None:
    """The `form` that the word has if it is an anaphor. None if it never is one."""
    lower = words.lower[i]
    if lower in _BY_WORD or lower[:1].isdigit():
        return form_by_spelling(lower)
    is_graded = words.tag[i] in ("JJR", "JJS", "RBS") and lower != "least"
    return "adjective" if is_graded or _is_bare_adjective(words, i) else None


def find_kin(words: Words, stretch: range) -> list[int]:
    return [
        i
        for i in stretch
        if kin_form(words, i) not in (None, "one") and _may_lack_noun(words, i)
    ]


@registry.misc("spacy_manaphor.KinFinder.v1")
def make_kin_finder() -> Finder:
    """*Another*, *other*, numerals, ordinals, quantifiers and adjectives."""
    return find_kin


def kin_phrase(words: Words, i: int) -> Phrase:
    """Parsers seldom make such a word the head of the words before it."""
    phrase = one_phrase(words, i)
    first, start = phrase.first, words.sentence_of(i).start
    while first > max(start, i - 3) and words.lower[first] not in forms.DETERMINERS:
        before = kin_form(words, first - 1) not in (None, "one")
        if not (before or words.lower[first - 1] in _LEADING):
            break
        first -= 1
    if words.lower_at(first - 1) in _LABELLED and first == i:
        first -= 1
    added = [
        Modifier(j, j, j)
        for j in range(first, phrase.first)
        if words.lower[j] not in _LEADING
    ]
    last = max(phrase.last, i + (words.lower_at(i + 1) == "more"))
    return Phrase(i, first, last, added + phrase.modifiers)


def place_picked(words: Words, i: int) -> int | None:
    """2 for "the second one" and "option two", and -1 for "the last"."""
    lower = words.lower[i]
    if words.lower_at(i - 1) in _LABELLED:
        is_digits = _DIGITS.fullmatch(lower)
        return int(lower) if is_digits else forms.NUMBER_VALUES.get(lower)
    at = i - (lower in forms.ONES)
    if words.lower_at(at) == "last" and "second" in words.lower[max(0, at - 4) : at]:
        return -2
    if rank := _RANK.fullmatch(words.lower_at(at)):
        return int(rank[1])
    return _PLACES.get(words.lower_at(at))


def modifies_next(words: Words, i: int) -> bool:
    """True only where the noun surely stands beside the word."""
    is_before_noun = words.head[i] == i + 1 and words.tag_at(i + 1).startswith("NN")
    return (
        is_before_noun
        and words.lower[i] not in forms.ONES
        and not kin_form(words, i + 1)
    )


def _is_bare_adjective(words: Words, i: int) -> bool:
    """True in "return the unused", and false in "the unused and empty boxes"."""
    if words.tag[i] not in ("JJ", "VBN"):
        return False
    if words.lower_at(i - 1 - words.tag_at(i - 1).startswith("RB")) not in _ARTICLES:
        return False
    after = i + 1
    while words.lower_at(after) in _BETWEEN_ADJECTIVES:
        after += 1
    return not words.tag_at(after).startswith(_WITHIN_PHRASE)


def _may_lack_noun(words: Words, i: int) -> bool:
    after = words.lower_at(i + 1)
    if after in ("of", "%", *forms.ONES) or words.lower_at(i - 1) in ("each", "$"):
        return False
    if words.lower[i] == "own":
        is_idiom = words.lower_at(i - 2) in ("on", "of")
        if is_idiom or words.lower_at(i - 1) not in forms.POSSESSIVES:
            return False
    # "The most famous" is one phrase, and "two hundred" one number.
    if i + 1 < len(words) and (
        after in forms.SCALES or _is_bare_adjective(words, i + 1)
    ):
        return False
    return not (modifies_next(words, i) or is_in_compound(words, i))
