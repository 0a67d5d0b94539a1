"""Which words may head a mention."""

from collections.abc import Callable

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.util import registry

from . import forms
from .lexicon import attribute, is_only_noun
from .traits import is_name, name_end, name_start
from .words import Words, per_word

Suggester = Callable[[Words, range], list[int]]

_ARGUMENTS = {"nsubj", "nsubjpass", "dobj", "pobj", "attr", "appos", "dative", "poss"}
_NOMINAL_WORDS = {"this", "that", "these", "those", "other", "another", "each", "some"}


@per_word
def is_nominal(words: Words, i: int) -> bool:
    """Whether the word may be a noun or pronoun, allowing for tagging errors."""
    tag, lower = words.tag[i], words.lower[i]
    if i in words.opaque:
        return True
    if not any(map(str.isalnum, lower)) or _is_remark(words, i):
        return False
    if tag.startswith("NN") or lower in forms.PRONOUNS or lower in forms.INDEFINITES:
        return True
    if lower in forms.PLURALS or lower in forms.ONES:
        return False
    if words.dep[i] in _ARGUMENTS and tag != "PRP" and not tag.startswith("W"):
        return True
    if lower in STOP_WORDS:
        return False
    if is_only_noun(lower) and tag.startswith("VB") and words.dep[i] != "amod":
        return True
    if tag in ("FW", "XX", "ADD") or _is_unknown_name(words, i):
        return True
    if words.dep[i] == "conj" and words.tag[words.head[i]].startswith("NN"):
        return True
    after_determiner = words.lower_at(i - 1) in ("a", "an", "the", *forms.POSSESSIVES)
    modifies = words.dep[i] in ("amod", "advmod", "nummod")
    before_noun = words.tag_at(i + 1).startswith(("NN", "JJ", "VBN", "HYPH", "CD", ","))
    return after_determiner and not (modifies and before_noun)


def _is_remark(words: Words, i: int) -> bool:
    """An exclamation, or a chat's lone "nice". Taggers take those for names."""
    word, tag = words.text[i], words.tag[i]
    is_exclaimed = words.lower[i] in forms.EXCLAMATIONS
    if is_exclaimed and words.lower_at(i + 1) in ("!", ","):
        return not (tag in ("NN", "NNS") and word.islower())
    if not (tag == "NNP" and word.islower() and (is_exclaimed or attribute(word))):
        return False
    return not any(words.lower[j].isalnum() for j in words.sentence_of(i) if j != i)


def _is_unknown_name(words: Words, i: int) -> bool:
    if not words.text[i].istitle():
        return False
    opens = i == 0 or words.sentence[i] != words.sentence[i - 1]
    if not opens:
        return words.lower[i - 1] not in ('"', "'") and words.dep[i] != "amod"
    return words.tag_at(i + 1).startswith(("VB", "MD", "CC"))


def find_nouns(words: Words, stretch: range) -> list[int]:
    return [
        i
        for i in stretch
        if words.lower[i] not in _NOT_NOUNS
        and is_nominal(words, i)
        and words.opaque.get(i) != "address"
    ]


def find_mentions(words: Words, stretch: range) -> list[int]:
    return [i for i in stretch if is_nominal(words, i) and not _is_name_part(words, i)]


def _is_name_part(words: Words, i: int) -> bool:
    """True for "Ada" in "Ada Voss": a name is one mention, headed by its last word."""
    if i in words.opaque or i + 1 in words.opaque:
        return False
    if i and name_end(words, i - 1) == i and is_name(words, i - 1):
        return True  # "Pixel 8"
    if words.tag_at(i + 1) == "CD" and words.tag_at(i + 2) == "NNP":
        return name_start(words, i + 2) <= i  # "iPhone 15 Pro"
    return (
        words.tag[i].startswith("NNP")
        and words.tag_at(i + 1).startswith("NNP")
        and words.dep[i] == "compound"
        and words.paragraph[i] == words.paragraph[i + 1]
    ) or (
        words.lower[i].rstrip(".") in forms.TITLES
        and words.text[i].istitle()
        and words.tag_at(i + 1).startswith("NNP")
    )


_NOT_NOUNS = forms.PRONOUNS | forms.ONES | forms.INDEFINITES | _NOMINAL_WORDS


@registry.misc("spacy_manaphor.NounSuggester.v1")
def make_noun_suggester() -> Suggester:
    """Heads that *one* may stand for."""
    return find_nouns


@registry.misc("spacy_manaphor.MentionSuggester.v1")
def make_mention_suggester() -> Suggester:
    """Heads that may be members of a plural: nouns, names and singular pronouns."""
    return find_mentions
