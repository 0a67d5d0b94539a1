"""The Connexor parser's grammatical functions, read from a spaCy parse."""

from collections.abc import Iterator

from ...text.phrases import first_conjunct
from ...text.words import Words

SUBJECT = "subject"
COMPLEMENT = "subject complement"
OBJECT = "object"
PREPOSITIONAL = "preposition complement"
QUANTIFIER = "quantifier"
APPOSITION = "apposition"
ADVERBIAL = "adverbial"
STRAY = "stray noun phrase"
OTHER = "other"

_ROLES = {
    "nsubj": SUBJECT,
    "nsubjpass": SUBJECT,
    "attr": COMPLEMENT,
    "acomp": COMPLEMENT,
    "dobj": OBJECT,
    "dative": OBJECT,
    "pobj": PREPOSITIONAL,
    "nummod": QUANTIFIER,
    "quantmod": QUANTIFIER,
    "appos": APPOSITION,
    "npadvmod": ADVERBIAL,
    "advmod": ADVERBIAL,
    "ROOT": STRAY,
    "dep": STRAY,
}


def role(words: Words, i: int) -> str:
    """The word's function. Conjuncts share one, as they do in Connexor."""
    return _ROLES.get(words.dep[first_conjunct(words, i)], OTHER)


def modifies_next_noun(words: Words, i: int) -> bool:
    attributive = words.dep[i] in ("amod", "compound", "nmod", "nummod", "quantmod")
    return attributive and words.head[i] > i


def dependents(words: Words, i: int, *deps: str) -> list[int]:
    return [child for child in words.children[i] if words.dep[child] in deps]


def ancestors(words: Words, i: int) -> Iterator[int]:
    for _ in words.sentence_of(i):
        if words.head[i] == i:
            return
        i = words.head[i]
        yield i
