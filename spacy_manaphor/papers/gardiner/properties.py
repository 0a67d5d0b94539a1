"""A noun phrase's properties, and their counts with an anaphor's (section 4.3.2)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...text.phrases import Modifier, noun_phrase, one_phrase
from ...text.words import Words
from .roles import dependents

#: The number of hits for these words.
Search = Callable[[Sequence[str]], int]

_STOP_TAGS = {"CC", "DT", "EX", "IN", "MD", "POS", "PRP", "PRP$", "TO", "WDT", "WP"}


class PropertyCounts(NamedTuple):
    #: Hits for the antecedent's head with the anaphor's properties.
    baseline: int
    #: Hits with each property of the antecedent added to those.
    by_property: dict[Modifier, int]


def count_properties(
    words: Words, one: int, head: int, search: Search
) -> PropertyCounts:
    query = [words.lower[head], *property_heads(words, one)]
    counts = {}
    for modifier in noun_phrase(words, head, without=one).modifiers:
        if word := _semantic_head(words, modifier):
            counts[modifier] = search(query if word in query else [*query, word])
    return PropertyCounts(search(query), counts)


def property_heads(words: Words, one: int) -> list[str]:
    """*large* and *wings*, for "the very large one with red wings"."""
    heads = (_semantic_head(words, m) for m in one_phrase(words, one).modifiers)
    return [head for head in heads if head]


def _semantic_head(words: Words, modifier: Modifier) -> str | None:
    """The head of an embedded noun phrase, else the modifier's, unless a stop word."""
    root = modifier.root
    governors = [root, *dependents(words, root, "prep", "agent")]
    embedded = [
        noun
        for governor in governors
        for noun in dependents(words, governor, "pobj", "dobj", "attr", "nsubj")
    ]
    for i in [*sorted(embedded), root]:
        if words.tag[i] not in _STOP_TAGS and words.lemma[i] != "be":
            return words.lower[i]
    return None
