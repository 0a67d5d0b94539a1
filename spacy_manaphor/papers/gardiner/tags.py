"""The part-of-speech method (section 3.2.1), with CLAWS's classes from Penn tags."""

import re
from typing import NamedTuple

from ...text.words import Words

NUMERAL = "numeral"
PRONOUN = "pronoun"

_ORDINAL = re.compile(
    r"first|second|third|(four|fif|six|seven|eigh|nin|ten|eleven|twelf)th"
    r"|\w+(teenth|tieth)|\d+(st|nd|rd|th)|last|next"
)
# CLAWS gives these words classes of their own.
_BY_WORD = {
    **dict.fromkeys(("a", "an", "the", "no", "every"), "article"),
    **dict.fromkeys(("was", "were"), "was/were"),
    **dict.fromkeys(("not", "n't"), "not"),
    "of": "of",
}
_BY_TAG = {
    "CC": "conjunction",
    "CD": NUMERAL,
    "DT": "determiner",
    "IN": "preposition",
    "JJ": "adjective",
    "MD": "modal",
    "NN": "singular noun",
    "RB": "adverb",
    "TO": "to",
    "VBN": "participle",
    "VBZ": "-s verb",
    "WDT": "wh-determiner",
    "WP$": "wh-determiner",
    "WP": "wh-pronoun",
}


class Bigram(NamedTuple):
    """The class of *one*, and of the word before it (side -1) or after it (side 1)."""

    side: int
    neighbour: str
    one: str = PRONOUN

    def __str__(self) -> str:
        return " + ".join([f"{self.one} *one*", self.neighbour][:: self.side])

    def matches(self, words: Words, one: int) -> bool:
        return self == bigram(words, one, self.side)


#: The eight contexts that the thesis expects to be rich in anaphors.
ANAPHORIC_BIGRAMS = (
    Bigram(-1, "determiner"),
    Bigram(-1, "article"),
    Bigram(-1, "adjective"),
    Bigram(-1, "ordinal"),
    Bigram(-1, "wh-determiner"),
    Bigram(1, "modal"),
    Bigram(1, "wh-determiner"),
    Bigram(1, "wh-pronoun"),
)


def use_by_tags(words: Words, one: int) -> str:
    if one_class(words, one) == NUMERAL:
        return "numeric"
    if any(context.matches(words, one) for context in ANAPHORIC_BIGRAMS):
        return "anaphoric"
    return "generic"


def one_class(words: Words, one: int) -> str:
    """Penn has no tag for an indefinite pronoun, and uses NN or PRP."""
    return NUMERAL if words.tag[one] == "CD" else PRONOUN


def bigram(words: Words, one: int, side: int) -> Bigram:
    inside = one + side in words.sentence_of(one)
    neighbour = _word_class(words, one + side) if inside else "sentence edge"
    return Bigram(side, neighbour, one_class(words, one))


def _word_class(words: Words, i: int) -> str:
    lower, tag = words.lower[i], words.tag[i]
    if not any(map(str.isalnum, lower)):
        return "punctuation"
    if tag == "JJ" and _ORDINAL.fullmatch(lower):
        return "ordinal"
    if tag == "VBZ" and words.lemma[i] == "be":
        return "is"
    if lower == "that" and tag != "DT":
        return "that"
    if tag == "IN" and words.dep[i] == "mark":
        return "subordinator"
    return _BY_WORD.get(lower) or _BY_TAG.get(tag, tag)
