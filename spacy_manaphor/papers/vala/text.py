"""A Doc as the paper's systems see it: mentions, their roles and their types."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Self

from spacy.tokens import Doc

from ...text import forms
from ...text.candidates import find_mentions
from ...text.phrases import first_conjunct
from ...text.traits import FEMALE, MALE, Sort, is_name, name_start, sort_of
from ...text.words import Words, read_words

ANAPHORS = ("they", "them")
ROLES = ("subject", "object", "preposition")
TYPES = ("pronoun", "proper", "common")
WINDOW = 5

# Bounds the work in text that has no sentence breaks.
_MAX_CANDIDATES = 80
_ROLE_OF = {
    "nsubj": "subject",
    "nsubjpass": "subject",
    "dobj": "object",
    "dative": "object",
    "pobj": "preposition",
}
_PLACEHOLDERS = {
    "PERSON": "PERSON",
    "ORG": "ORGANIZATION",
    **dict.fromkeys(("GPE", "LOC", "FAC"), "LOCATION"),
    **dict.fromkeys(("NORP", "EVENT", "WORK_OF_ART", "PRODUCT"), "MISC"),
}
_ANIMATE = {Sort.SPEAKER, Sort.HEARER, Sort.WE, Sort.PERSON, Sort.PEOPLE, Sort.ANIMAL}
_ANIMATE |= MALE | FEMALE
_INANIMATE = {Sort.IT, Sort.THING, Sort.THINGS}
_NO_SPANS = (
    "The mentions should be in doc.spans[{key!r}], but this Doc has no such group. "
    "Set it before plural_clusterer runs, or leave out spans_key to find them."
)


class Text:
    """Words, with the heads of the mentions among them: these, or else found ones."""

    def __init__(
        self, doc: Doc, mentions: Iterable[Sequence[int]] | None = None
    ) -> None:
        self.words = words = read_words(doc)
        everything = range(len(words))
        if mentions is None:
            self.mentions = find_mentions(words, everything)
        else:
            self.mentions = sorted({i for m in mentions for i in words.within(m)[-1:]})
        self.anaphors = [i for i in everything if words.lower[i] in ANAPHORS]
        #: The type of each word that is part of a named entity.
        self.entity = _read_entities(doc, words)

    @classmethod
    def read(cls, doc: Doc, spans_key: str | None) -> Self:
        if spans_key is None:
            return cls(doc)
        if spans_key not in doc.spans:
            raise ValueError(_NO_SPANS.format(key=spans_key))
        return cls(doc, [(s.start_char, s.end_char) for s in doc.spans[spans_key]])

    def candidates(self, anaphor: int, sentences: int = WINDOW) -> list[int]:
        """The mentions before the anaphor, in its sentence and so many earlier ones."""
        number = self.words.sentence
        first = bisect_left(number, number[anaphor] - sentences)
        start, end = (bisect_left(self.mentions, i) for i in (first, anaphor))
        return self.mentions[max(start, end - _MAX_CANDIDATES) : end]

    def is_animate(self, i: int) -> bool | None:
        sort, entity = sort_of(self.words, i), self.entity.get(i)
        if sort in _ANIMATE or entity == "PERSON":
            return True
        return False if sort in _INANIMATE or entity == "LOCATION" else None


def role_of(words: Words, i: int) -> str:
    """One of ROLES, or "other". A conjunct has the role of its list."""
    return _ROLE_OF.get(words.dep[first_conjunct(words, i)], "other")


def type_of(words: Words, i: int) -> str:
    lower = words.lower[i]
    if (
        lower in forms.PRONOUNS
        or lower in forms.PLURALS
        or words.tag[i].startswith(("PRP", "WP"))
    ):
        return "pronoun"
    return "proper" if is_name(words, i) else "common"


def wording(words: Words, i: int) -> str:
    """The whole name, or else the head, in lower case."""
    first = name_start(words, i) if type_of(words, i) == "proper" else i
    return " ".join(words.lower[first : i + 1])


def list_of(words: Words, i: int) -> int | None:
    """The first conjunct of the list with *and* that the word is in."""
    first = first_conjunct(words, i)
    pending, size, has_and = [first], 0, False
    while pending:
        children = words.children[pending.pop()]
        has_and |= any(words.lower[c] in ("and", "&") for c in children)
        pending += [c for c in children if words.dep[c] == "conj"]
        size += 1
    return first if has_and and size > 1 else None


def sentence_position(words: Words, i: int) -> tuple[bool, bool]:
    """Whether the word's phrase opens its sentence, and whether it closes it."""
    sentence = words.sentence_of(i)
    start = min([i, *(c for c in words.children[i] if words.tag[c][:1] in "DJNPC")])
    before, after = range(sentence.start, start), range(i + 1, sentence.stop)
    return (
        not any(words.lower[j][0].isalnum() for j in before),
        not any(words.lower[j][0].isalnum() for j in after),
    )


def _read_entities(doc: Doc, words: Words) -> dict[int, str]:
    if not doc.has_annotation("ENT_IOB"):
        return {i: "PERSON" for i, tag in enumerate(words.tag) if tag.startswith("NNP")}
    return {
        i: _PLACEHOLDERS[entity.label_]
        for entity in doc.ents
        if entity.label_ in _PLACEHOLDERS
        for i in words.within((entity.start_char, entity.end_char))
    }
