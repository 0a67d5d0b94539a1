"""Person, number, gender and animacy of a mention, folded into one class."""

from enum import IntEnum

from spacy.lang.en.stop_words import STOP_WORDS

from . import forms
from .labels import is_label
from .lexicon import noun_class
from .words import Words, per_word


class Sort(IntEnum):
    SPEAKER = 0
    HEARER = 1
    HE = 2
    SHE = 3
    IT = 4
    THEY = 5
    WE = 6
    BOTH = 7
    ONE = 8
    ONES = 9
    MALE_NAME = 10
    FEMALE_NAME = 11
    NAME = 12
    PLURAL_NAME = 13
    MAN = 14
    WOMAN = 15
    PERSON = 16
    PEOPLE = 17
    COLLECTIVE = 18
    ANIMAL = 19
    THING = 20
    THINGS = 21
    INDEFINITE = 22
    OTHER = 23


PRONOUNS = frozenset({Sort.SPEAKER, Sort.HEARER, Sort.HE, Sort.SHE, Sort.IT})
NAMES = frozenset({Sort.MALE_NAME, Sort.FEMALE_NAME, Sort.NAME, Sort.PLURAL_NAME})
MALE = frozenset({Sort.HE, Sort.MALE_NAME, Sort.MAN})
FEMALE = frozenset({Sort.SHE, Sort.FEMALE_NAME, Sort.WOMAN})
PLURAL = frozenset({Sort.PLURAL_NAME, Sort.PEOPLE, Sort.THINGS})

_BY_FORM = {
    form: sort
    for sort, members in {
        Sort.SPEAKER: forms.SPEAKER,
        Sort.HEARER: forms.HEARER,
        Sort.HE: forms.HE,
        Sort.SHE: forms.SHE,
        Sort.IT: forms.IT,
        Sort.THEY: forms.THEY,
        Sort.WE: forms.WE,
        Sort.BOTH: {"both", "two", "three"},
        Sort.ONE: {"one"},
        Sort.ONES: {"ones"},
        Sort.INDEFINITE: forms.INDEFINITES,
    }.items()
    for form in members
}
_BY_CLASS = {"person": Sort.PERSON, "group": Sort.COLLECTIVE, "animal": Sort.ANIMAL}


@per_word
def sort_of(words: Words, i: int) -> Sort:
    lower, tag, lemma = words.lower[i], words.tag[i], words.lemma[i]
    if lower in _BY_FORM and (words.text[i] not in ("US", "IT") or tag != "NNP"):
        return _BY_FORM[lower]
    if is_name(words, i):
        if tag == "NNPS":
            return Sort.PLURAL_NAME
        title = words.lower[name_start(words, i)].rstrip(".")
        if title in forms.MALE_TITLES:
            return Sort.MALE_NAME
        return Sort.FEMALE_NAME if title in forms.FEMALE_TITLES else Sort.NAME
    if not tag.startswith("NN"):
        return Sort.OTHER
    if tag.endswith("S"):
        is_people = noun_class(lemma) == "person" or lower in ("people", "folks")
        return Sort.PEOPLE if is_people else Sort.THINGS
    if lower in forms.MALE_NOUNS:
        return Sort.MAN
    if lower in forms.FEMALE_NOUNS:
        return Sort.WOMAN
    return _BY_CLASS.get(noun_class(lemma), Sort.THING)


def is_name(words: Words, i: int) -> bool:
    """Taggers miss rare names, so a capital on an unknown word counts too."""
    if words.tag[i].startswith("NNP"):
        return True
    if not words.text[i].istitle() or words.lower[i] in STOP_WORDS:
        return False
    if (
        words.lower_at(i - 1).rstrip(".") in forms.TITLES
        and words.text[i - 1].istitle()
    ):
        return True
    return words.tag[i] != "NNS" and not (
        noun_class(words.lemma[i]) or words.lower[i] in _BY_FORM
    )


def name_start(words: Words, head: int) -> int:
    """The first word of the name that ends at `head`, with any title."""
    first = head
    while first > 0 and head - first < 6 and head not in words.opaque:
        before = first - 1
        if words.paragraph[before] != words.paragraph[head] or before in words.opaque:
            break
        if words.text[before].isdigit() and _is_numbered(words, before - 1, head):
            before -= 1  # "iPhone 15 Pro"
        if words.text[before] in (".", "-") and before > 0:
            joined = words.touches(before)
            is_short = words.lower[before - 1] in forms.DOTTED_TITLES
            if not joined or (words.text[before] == "." and not is_short):
                break
            before -= 1
        attached = first <= words.head[before] <= head
        if not _is_title(words, before) and not (
            attached and words.tag[before].startswith("NNP")
        ):
            break
        first = before
    return first


def name_end(words: Words, head: int) -> int:
    """The name's last word: its head, except in "Bank of England" or "Pixel 8"."""
    if _is_numbered(words, head, head):
        return head + 1
    if words.lower_at(head + 1) != "of" or not noun_class(words.lower[head]):
        return head
    if _is_title(words, first := name_start(words, head)) and first < head:
        return head  # "Mr. Hill of Leeds"
    last = head + 1
    while words.tag_at(last + 1).startswith("NNP") and last - head < 5:
        last += 1
    return last if last > head + 1 else head


def _is_numbered(words: Words, i: int, head: int) -> bool:
    """Whether this word of a name has a number after it, which counts nothing else."""
    label = i + 1
    if (
        i < 0
        or words.tag_at(label) != "CD"
        or words.sentence[i] != words.sentence[label]
    ):
        return False
    is_model = is_label(words.text[label]) or words.text[label][:1].isdigit()
    is_own = words.head[label] in (i, head) or (
        words.head[i] == label and words.dep[label] != "nummod"
    )
    is_name = words.tag[i].startswith("NNP") or not words.text[i].islower()
    return is_model and is_own and is_name and words.dep[label] != "npadvmod"


def _is_title(words: Words, i: int) -> bool:
    return words.lower[i].rstrip(".") in forms.TITLES and words.text[i][0].isupper()
