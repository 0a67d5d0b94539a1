"""Find every word that may stand for a set, and say what form it has."""

from enum import IntEnum

from spacy.util import registry

from . import forms
from .anaphors import Finder, find_plurals, is_in_compound, stated_count
from .lexicon import noun_class
from .phrases import determiner, mention_extent
from .traits import Sort, name_start, sort_of
from .words import Words

_QUANTIFIERS = frozenset(
    {"all", "each", "either", "neither", "both", "other", "others"}
)
_CLIPPED = frozenset({"em", "'em", "y'", "y'all", "ya", "ye"})
_YOU = frozenset({"you", "your", "yours", "yourselves", "y'", "y'all", "ya", "ye"})
_SMALL_GROUPS = {"couple": 2, "pair": 2, "duo": 2, "twins": 2, "parents": 2, "trio": 3}
_NUMBERS = {"both": 2} | {w: n for w, n in forms.NUMBER_VALUES.items() if 1 < n <= 6}
_MODIFYING = ("det", "predet", "amod", "compound", "nummod")


class Form(IntEnum):
    THEY = 0
    WE = 1
    YOU = 2
    BOTH = 3
    NOUN = 4


def may_be_plural(words: Words, i: int) -> bool:
    """By its spelling alone. Such a word is encoded, whatever the parser made of it."""
    lower = words.lower[i]
    return _is_lets(words, i) or lower in _QUANTIFIERS or lower in _CLIPPED


def find_sets(words: Words, stretch: range) -> list[int]:
    sure = set(find_plurals(words, stretch))
    return [i for i in stretch if i in sure or _may_be_set(words, i)]


@registry.misc("spacy_manaphor.PluralFinder.v2")
def make_set_finder() -> Finder:
    """Version 1's words, and *you*, *let's*, *'em*, quantifiers and plural nouns."""
    return find_sets


def form_of(words: Words, i: int) -> Form:
    lower = words.lower[i]
    if lower in forms.THEY or lower in ("em", "'em"):
        return Form.THEY
    if lower in forms.WE or _is_lets(words, i):
        return Form.WE
    if lower in _YOU:
        return Form.YOU
    is_bare = lower in forms.PAIR_WORDS and words.lower_at(i - 1) == "the"
    is_quantifier = lower in _QUANTIFIERS and lower != "others"
    return Form.BOTH if is_quantifier or is_bare else Form.NOUN


def is_always_anaphor(words: Words, i: int) -> bool:
    """Other words get a record only where they turn out to stand for a set."""
    return form_of(words, i) <= Form.WE or bool(find_plurals(words, range(i, i + 1)))


def extent_of(words: Words, i: int) -> tuple[int, int]:
    """The anaphor's first and last word."""
    form, before = form_of(words, i), words.lower_at(i - 1)
    if form == Form.NOUN:
        return mention_extent(words, i)
    return i - (form == Form.BOTH and before in ("the", "each")), i


def count_of(words: Words, i: int) -> int:
    """How many the anaphor is said to be, or 0."""
    word = words.lower_at
    if count := stated_count(words, i):
        return count
    if word(i) in ("either", "neither"):
        return 2
    if form_of(words, i) == Form.NOUN:
        numbers = (_NUMBERS.get(words.lower[c]) for c in words.children[i] if c < i)
        return next(filter(None, numbers), _SMALL_GROUPS.get(word(i), 0))
    if word(i) in ("you", "we", "us") and word(i + 1) in _NUMBERS:
        counts_next = words.tag_at(i + 2).startswith(("NN", "JJ"))
        return _NUMBERS[word(i + 1)] * (not counts_next)
    if word(i - 1) == "of" and word(i) in ("you", "us", "them"):
        if word(i - 2) in ("either", "neither", "both"):
            return 2
        return _NUMBERS.get(word(i - 2), 0) * (word(i - 3) in ("the", "all"))
    return 0


def _is_lets(words: Words, i: int) -> bool:
    return words.lower[i] in ("'s", "s") and words.lower_at(i - 1) == "let"


def _may_be_set(words: Words, i: int) -> bool:
    lower = words.lower[i]
    if i in words.opaque or words.text[i] == "US":
        return False
    if lower in _YOU or lower == "'em" or _is_lets(words, i):
        return True
    if lower == "em":
        return words.text[i] == "em" and words.tag_at(i - 1) != "CD"
    if lower in _QUANTIFIERS:
        return _stands_alone(words, i)
    return words.tag[i].startswith("NN") and _names_several(words, i)


def _stands_alone(words: Words, i: int) -> bool:
    """False in "all day", "each of them", "they all" and "either Ann or Tom"."""
    lower, before, after = (words.lower_at(i + step) for step in (0, -1, 1))
    if lower in ("other", "others", "both"):
        return lower == "others" or (lower == "other" and before == "each")
    if after in ("of", "other", "right") or before in (*forms.PLURALS, "you", "at"):
        return False
    if lower in ("either", "neither") and {"or", "nor"} & set(words.lower[i : i + 16]):
        return False
    modifies = words.dep[i] in _MODIFYING and words.tag[words.head[i]].startswith("NN")
    return not (modifies or is_in_compound(words, i)) and (
        lower != "all" or words.dep[i] in ("nsubj", "nsubjpass", "dobj", "pobj", "ROOT")
    )


def _names_several(words: Words, i: int) -> bool:
    sort, lower = sort_of(words, i), words.lower[i]
    if words.dep[i] == "compound" or words.lower_at(i - 1) in _YOU - {"your"}:
        return False
    if sort == Sort.PEOPLE or sort == Sort.PLURAL_NAME or lower in _SMALL_GROUPS:
        return True
    article = determiner(words, i)
    if sort == Sort.THINGS:
        is_group = noun_class(words.lemma[i]) == "group" and article in ("the", "'s")
        is_counted = count_of(words, i) > 0 and article != "#"
        return is_group or is_counted or article == "these"
    if Sort.MALE_NAME <= sort <= Sort.NAME:
        return lower.endswith("s") and words.lower_at(name_start(words, i) - 1) == "the"
    return (sort == Sort.COLLECTIVE or lower == "rest") and article not in ("", "a")
