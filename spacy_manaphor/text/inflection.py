"""Spell words out again elsewhere: number, indefinite articles and capitals."""

from collections.abc import Iterable
from os.path import commonprefix

from spacy.lang.en.stop_words import STOP_WORDS

from . import forms
from .lexicon import attribute, noun_class
from .morphology import article_for, pluralize, singularize, with_s
from .words import Words

_NEARBY = 200
_IRREGULAR = {"are": "is", "were": "was", "have": "has", "be": "be", "ai": "ai"}


def is_plural(words: Words, noun: int) -> bool:
    """Taggers miss plurals ("geese", "boots" as a verb), so the form counts too."""
    lower, tag = words.lower[noun], words.tag[noun]
    if tag in ("NNS", "NNPS"):
        return True
    if lower in STOP_WORDS or not lower[-1].isalpha() or lower.endswith("ss"):
        return False
    if tag == "NNP" and words.text[noun] != lower:
        return False
    if noun_class(lower):
        return False
    singular = _singular(lower, lower)
    if singular != lower and noun_class(singular):
        return True
    return lower.endswith("s") and not lower.endswith(("us", "is", "as", "os"))


def in_number(words: Words, noun: int, plural: bool) -> str:
    """The noun as typed, in the singular or the plural."""
    text, lower = words.quoted(noun, noun), words.lower[noun]
    if is_plural(words, noun) == plural or not lower[-1].isalnum():
        return text
    if not plural:
        return _respell(text, _singular(lower, words.lemma[noun]))
    if text[1:] != lower[1:] and not noun_class(lower):
        return f"{text}s"  # "DVDs", "iPhones"
    return plural_of(text)


def plural_of(noun: str) -> str:
    """The plural of a singular noun, which may have hyphens: "sons-in-law"."""
    return _respell(noun, pluralize(noun.lower()))


def third_person(verb: str) -> str:
    """The form that a singular subject takes: "is" for "are", "flies" for "fly"."""
    return _IRREGULAR.get(verb) or (f"{verb}es" if verb[-1:] == "o" else with_s(verb))


def with_article(phrase: str) -> str:
    """The phrase after "a" or "an"."""
    return f"{article_for(phrase)} {phrase}"


def spell(words: Words, phrase: Iterable[int], swaps: dict[int, str]) -> str:
    """These words on one line, as in mid-sentence. `swaps` stand in for some."""
    text, last = "", None
    for i in phrase:
        word = swaps.get(i, words.quoted(i, i))
        if word.istitle() and _has_incidental_capital(words, i):
            word = word.lower()
        touches = last is None or (last + 1 == i and words.touches(i))
        text, last = text + (word if touches else f" {word}"), i
    return text


def _singular(plural: str, lemma: str) -> str:
    """The lemmatizer's singular or the spelling's, whichever is a known noun."""
    by_rule = singularize(plural) or [plural]
    if by_rule[0] == plural:
        return plural  # "sheep", "series"
    # The lemmatizer takes "leaves" for a verb's form, and "taxes" for Greek.
    is_misread = plural.endswith(("ves", "xes"))
    guesses = [*by_rule, lemma] if is_misread else [lemma, *by_rule]
    guesses = [guess for guess in guesses if guess != plural]
    return next(filter(noun_class, [*guesses, plural]), guesses[0])


def _respell(typed: str, changed: str) -> str:
    shared = len(commonprefix([typed.lower(), changed]))  # noqa: RUF071
    ending = changed[shared:]
    shouts = len(typed) > 4 and typed.isupper()
    return typed[:shared] + (ending.upper() if shouts else ending)


def _has_incidental_capital(words: Words, i: int) -> bool:
    """Whether the word has its capital only because it opens a sentence."""
    text, lower, tag = words.text[i], words.lower[i], words.tag[i]
    follows_word = words.lower_at(i - 1)[-1:].isalnum() or words.lower_at(i - 1) == ","
    if (follows_word and i != words.sentence_of(i).start) or not text.istitle():
        return False
    if lower in forms.DETERMINERS | forms.POSSESSIVES | forms.NUMBERS:
        return True
    if lower == "i" or (len(text) == 1 and words.lower_at(i + 1) == "-"):
        return False
    for other in range(max(1, i - _NEARBY), min(len(words), i + _NEARBY)):
        inside = words.sentence[other] == words.sentence[other - 1]
        if words.lower[other] == lower and inside and words.text[other - 1].islower():
            return words.text[other].islower()
    if attribute(lower) == "place" and tag != "NN":
        return False
    if tag.startswith("NNP") or not tag:
        modifies = words.head[i] > i and not words.text[words.head[i]].istitle()
        return modifies and attribute(lower) not in ("", "time", "food")
    if tag.startswith("NN") and tag != "NNS":
        return lower in STOP_WORDS or bool(noun_class(lower) or attribute(lower))
    return True
