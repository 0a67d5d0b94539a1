"""Find anaphors by their text, since parsers tag them erratically."""

import re
from collections.abc import Callable

from spacy.tokens import Doc
from spacy.util import registry

from . import forms
from .words import Words

Finder = Callable[[Words, range], list[int]]

_FORMS = sorted({*forms.ONES, *forms.PLURALS, *forms.COUNTS})
_ANY_FORM = re.compile(rf"(?<![a-z])(?:{'|'.join(_FORMS)})(?![a-z])")


def may_have_anaphor(doc: Doc) -> bool:
    """A quick look, which spares most short texts a closer one."""
    # A soft hyphen or another invisible character may stand inside a word.
    lowers = (token.lower_ for token in doc if not token.is_space)
    return any(_ANY_FORM.search(lower) or not lower.isprintable() for lower in lowers)


def find_ones(words: Words, stretch: range) -> list[int]:
    return [i for i in stretch if words.lower[i] in forms.ONES]


def find_plurals(words: Words, stretch: range) -> list[int]:
    lower = words.lower
    return [i for i in stretch if lower[i] in _TESTS and _TESTS[lower[i]](words, i)]


@registry.misc("spacy_manaphor.PluralFinder.v1")
def make_plural_finder() -> Finder:
    """Plural pronouns, pronominal *both*, and *the two* and its like."""
    return find_plurals


def is_in_number(words: Words, one: int) -> bool:
    """True in "twenty-one", "two hundred and one", "one hundred" and "one-third"."""
    word = words.lower_at
    before = word(one - 1 - (word(one - 1) == "-"))
    after = word(one + 1 + (word(one + 1) == "-"))
    if word(one) != "one":
        return False
    if words.sentence_of(one).start == one:
        before = ""
    joined = word(one - 1) == "and" and word(one - 2) in forms.SCALES
    is_fraction = after in forms.FRACTIONS and words.touches(one + 1)
    return before in forms.TENS or joined or after in forms.SCALES or is_fraction


def is_in_compound(words: Words, i: int) -> bool:
    """Whether hyphens or capitals make it part of a longer word or a name."""
    for step in (-1, 1):
        hyphen, other = i + step, words.lower_at(i + 2 * step)
        is_bound = words.touches(hyphen) and words.touches(hyphen + 1)
        if words.lower_at(hyphen) == "-" and is_bound and other[:1].isalnum():
            return True
    follows_name = i > words.sentence_of(i).start + 1 and words.text[i - 1].istitle()
    return follows_name and words.text[i] in ("One", "Ones")


def stated_count(words: Words, i: int) -> int | None:
    """How many the anaphor is said to be: "both", "they both", "the three of us"."""
    word = words.lower_at
    if word(i) in forms.COUNTS:
        return forms.COUNTS[word(i)]
    if word(i + 1) == "both" and word(i) in ("they", "them", "we", "us"):
        return 2 if words.dep[i + 1] != "preconj" else None
    if word(i - 1) != "of" or word(i) not in ("them", "us"):
        return None
    whole = word(i - 2) == "both" or word(i - 3) in ("the", "all")
    return forms.COUNTS.get(word(i - 2)) if whole else None


def _is_pronoun(words: Words, i: int) -> bool:
    """False for the country, unless the text around it is in capitals too."""
    if words.text[i] != "US":
        return not is_in_compound(words, i)
    around = "".join(words.text[max(0, i - 3) : i + 4])
    return around.isupper() and words.lower_at(i - 1) != "the"


def _is_pronominal_both(words: Words, i: int) -> bool:
    """False in "both cats", "both Ann and Tom", "they both" and "both of them"."""
    after, dep = words.lower_at(i + 1), words.dep[i]
    if words.lower_at(i - 1) in forms.PLURALS or after == "of":
        return False
    if dep == "preconj" and "and" in words.lower[i + 2 : i + 16]:
        return False
    if dep in ("det", "predet") and words.head[i] > i:
        return not words.tag[words.head[i]].startswith(("NN", "CD"))
    if dep in ("nsubj", "nsubjpass", "dobj", "pobj", "attr", "ROOT", "dative"):
        return words.tag_at(i + 1) not in ("NNS", "NNPS") or words.head[i] == i + 1
    # What is left floats beside a subject that says who is meant: "they were both".
    clause = range(max(words.sentence_of(i).start, i - 6), i)
    return not any(words.dep[j] in ("nsubj", "nsubjpass") for j in clause)


def _stands_alone(words: Words, i: int) -> bool:
    if words.lower_at(i - 1) != "the" or words.lower_at(i + 1) in ("of", "-", "or"):
        return False
    head = words.head[i]
    return not (
        words.dep[i] in ("nummod", "compound", "amod")
        and head > i
        and words.tag[head].startswith("NN")
    )


_TESTS = {
    **dict.fromkeys(forms.PLURALS, _is_pronoun),
    **dict.fromkeys(forms.PAIR_WORDS, _stands_alone),
    "both": _is_pronominal_both,
}
