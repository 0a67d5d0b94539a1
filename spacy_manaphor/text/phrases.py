"""Noun phrases and their modifiers, as ranges of words."""

from collections.abc import Sequence
from typing import NamedTuple

from . import forms
from .lexicon import attribute
from .traits import PRONOUNS, is_name, name_end, name_start, sort_of
from .words import Words, per_word

_MAX_PHRASE = 12
_BEFORE = {"amod", "compound", "nmod", "poss", "nummod", "advmod", "npadvmod"}
_ADVERBS = {"advmod", "npadvmod"}
_DETERMINERS = {"det", "predet", "quantmod"}
_AFTER = {"prep", "relcl", "acl"}
_STOPS = {",", ";", ":", "(", ")", "[", "]", "--", "—", "–", ".", "!", "?", '"'}
_ATTRIBUTIVE_TAGS = ("JJ", "VBN", "NN", "HYPH")


class Modifier(NamedTuple):
    root: int
    first: int
    last: int


class Phrase(NamedTuple):
    head: int
    first: int
    last: int
    modifiers: list[Modifier]


def noun_phrase(words: Words, head: int, without: int | None = None) -> Phrase:
    """The noun with its determiner and short restrictive modifiers.

    The phrase stops short of the word `without`.
    """
    first = head
    modifiers: list[Modifier] = []
    for child in reversed(words.children[head]):
        if child > head or words.dep[child] not in _BEFORE | _DETERMINERS:
            continue
        start, end = _extent(words, child)
        between = words.lower[end + 1 : first]
        if not _may_join(words, start, head, without) or set(between) - {",", "-", '"'}:
            break
        if words.dep[child] in _ADVERBS and not _follows_determiner(words, start, head):
            break
        first = start
        if words.dep[child] in _BEFORE:
            end = min(end, head - 1)
            whole = Modifier(child, start, end + (between[:1] == ["-"]))
            modifiers[:0] = _separate(words, whole)
    if first == head and not words.tag[head].startswith(("NN", "PRP")):
        first, modifiers = _guess_premodifiers(words, head, without)
    last = head
    for child in words.children[head]:
        if child > head and words.dep[child] in _AFTER:
            start, end = _extent(words, child)
            stops = (i for i in range(start, end + 1) if words.lower[i] in _STOPS)
            end = next(stops, end + 1) - 1
            if start != last + 1 or end <= child - 1 or end == start:
                break
            if not _may_join(words, first, end, without):
                break
            last = end
            modifiers.append(Modifier(child, start, end))
    return Phrase(head, first, last, modifiers)


def _separate(words: Words, modifier: Modifier) -> list[Modifier]:
    """In "black dining table", parsers often make "black" describe "dining"."""
    root, first, last = modifier
    if (
        words.dep[root] == "compound"
        and words.dep[first] == "amod"
        and words.text[first + 1] != "-"
        and attribute(words.lower[first])
        and words.lower[root] == words.text[root]
    ):
        return [Modifier(first, first, first), Modifier(root, first + 1, last)]
    return [modifier]


def one_phrase(words: Words, one: int) -> Phrase:
    """The phrase of an anaphoric *one*, which parsers often take for a numeral."""
    phrase = noun_phrase(words, one)
    if phrase.first < one:
        return phrase
    first, before = _guess_premodifiers(words, one, None)
    return Phrase(one, first, phrase.last, before + phrase.modifiers)


def _guess_premodifiers(
    words: Words, head: int, without: int | None
) -> tuple[int, list[Modifier]]:
    """For a head that the parser mistook: the words back to a determiner, if any."""
    first = head
    while head - first < 4 and words.tag_at(first - 1).startswith(_ATTRIBUTIVE_TAGS):
        first -= 1
    determined = words.lower_at(first - 1) in forms.DETERMINERS | forms.POSSESSIVES
    if not determined or not _may_join(words, first - 1, head, without):
        return head, []
    has_noun = any(tag.startswith("NN") for tag in words.tag[first:head])
    if has_noun and words.lower[head] in forms.ONES:
        return head, []  # "gave the boy one"
    return first - 1, [
        Modifier(i, i, i) for i in range(first, head) if words.text[i] != "-"
    ]


def mention_extent(
    words: Words, head: int, without: int | None = None
) -> tuple[int, int]:
    """The first and last word of a mention: a pronoun, a whole name or a phrase."""
    first, last = extent = _whole_extent(words, head)
    is_clear = without is None or not first <= without <= last + _MAX_PHRASE
    return extent if is_clear else _extent_without(words, head, without)


@per_word
def _whole_extent(words: Words, head: int) -> tuple[int, int]:
    return _extent_without(words, head, None)


def _extent_without(words: Words, head: int, without: int | None) -> tuple[int, int]:
    if sort_of(words, head) in PRONOUNS or head in words.opaque:
        return head, head
    phrase = noun_phrase(words, head, without)
    if is_name(words, head):
        first = min(phrase.first, name_start(words, head))
        if name_end(words, head) == head + 1:
            return first, head + 1
    else:
        first = phrase.first
    after = [m for m in phrase.modifiers if m.first > head]
    if after and words.lower[after[0].first] == "of":
        members = words.dep[after[0].first : after[0].last + 1]
        if "conj" not in members and "relcl" not in members:
            return first, after[0].last
    return first, head


def head_of(words: Words, offsets: Sequence[int]) -> int | None:
    """None for a list: "Ann and Tom" has Ann's head, but is not Ann."""
    inside = words.within(offsets)
    tops = [
        i
        for i in inside
        if (words.head[i] == i or words.head[i] not in inside)
        and words.dep[i] not in ("punct", "case")
    ]
    if not tops:
        return None
    below = (words.dep[child] for child in words.children[tops[-1]] if child in inside)
    return None if "conj" in below else tops[-1]


def determiner(words: Words, head: int) -> str:
    """The determiner in lower case, "'s" for a possessive, "#" for a number, or ""."""
    for child in words.children[head]:
        dep = words.dep[child]
        if dep in ("det", "poss", "nummod"):
            return {"det": words.lower[child], "poss": "'s", "nummod": "#"}[dep]
    return ""


def governor(words: Words, i: int) -> int:
    """The word that the mention is an argument of, through prepositions and lists."""
    i = first_conjunct(words, i)
    head = words.head[i]
    return words.head[head] if words.dep[i] == "pobj" else head


def first_conjunct(words: Words, i: int) -> int:
    for _ in range(_MAX_PHRASE):
        if words.dep[i] != "conj" or words.tag[words.head[i]].startswith("VB"):
            break
        i = words.head[i]
    return i


def _follows_determiner(words: Words, i: int, head: int) -> bool:
    """True for "only" in "the only one", but not in "only one" or "only the cat"."""
    return any(c < i and words.dep[c] in ("det", "poss") for c in words.children[head])


def _may_join(words: Words, first: int, last: int, without: int | None) -> bool:
    return (
        last - first < _MAX_PHRASE
        and words.paragraph[first] == words.paragraph[last]
        and (without is None or not first <= without <= last)
        and all(words.opaque.get(i) != "address" for i in range(first, last + 1))
    )


def _extent(words: Words, root: int) -> tuple[int, int]:
    first = last = root
    pending = [root]
    while pending and last - first <= 2 * _MAX_PHRASE:
        i = pending.pop()
        first, last = min(first, i), max(last, i)
        pending += words.children[i]
    return first, last
