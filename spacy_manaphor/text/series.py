"""The items among which a later phrase may pick: lists, and names in order."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from .candidates import find_mentions
from .coordination import find_lists, sums_up
from .enumerations import comma_lists, numbered_lists
from .phrases import mention_extent, noun_phrase
from .traits import is_name
from .words import Words

LISTED, ENUMERATED, COORDINATED, NAMED, ALIKE = range(5)
_JOINERS = frozenset({"of", "the", "&", "-", "'s", "de", "la", "+"})
_MAX_NAME = 8
#: In words: how far before the stretch a numbered list may start.
_LONG_LIST = 400


class Series(NamedTuple):
    #: LISTED, ENUMERATED, COORDINATED, NAMED or ALIKE
    source: int
    #: The words of each item, with what is said of it.
    items: list[range]
    #: The mention that stands for each.
    heads: list[int]


def find_series(words: Words, mentions: Sequence[int], stretch: range) -> list[Series]:
    """In the order of their last items."""
    found, wider = [], range(max(0, stretch.start - _LONG_LIST), stretch.stop)
    for items in (*words.items, *numbered_lists(words, wider)):
        if items[-1].start in stretch:
            heads = [_first_head(words, item) for item in items]
            found.append(Series(LISTED, items, heads))
    for items in comma_lists(words, stretch):
        heads = [_own_head(words, item) for item in items]
        first = sums_up(words, heads)
        found.append(Series(ENUMERATED, items[first:], heads[first:]))
    runs = [(COORDINATED, list(heads)) for heads in find_lists(words, mentions)]
    names: dict[int, dict[str, int]] = defaultdict(dict)
    nouns: dict[tuple[int, str], list[int]] = defaultdict(list)
    for i in mentions:
        if not is_name(words, i):
            nouns[words.paragraph[i], words.lemma[i]].append(i)
        elif words.dep[i] != "pobj" or words.lower[words.head[i]] in ("about", "like"):
            names[words.paragraph[i]].setdefault(words.lower[i], i)
    runs += ((NAMED, list(some.values())) for some in names.values())
    runs += ((ALIKE, some) for some in nouns.values())
    for source, heads in runs:
        if len(heads) > 1:
            starts = [mention_extent(words, i)[0] for i in heads]
            edges = pairwise([*starts, words.sentence_of(heads[-1]).stop])
            found.append(Series(source, [range(*edge) for edge in edges], heads))
    return sorted(found, key=lambda series: series.heads[-1])


def offered_list(
    words: Words, anaphor: int, series: Sequence[Series], least: int
) -> Series | None:
    """The list of at least so many items that the sentence before ends, or else the
    one that stands out in the turn before.
    """
    lists = [s for s in series if len(s.heads) >= least and s.heads[-1] < anaphor]
    sentence, turn = words.sentence[anaphor] - 1, _turn_before(words, anaphor)
    for source in (LISTED, ENUMERATED, COORDINATED):
        own = [s for s in lists if s.source == source]
        ending = [s for s in own if words.sentence[s.heads[-1]] == sentence]
        told = [s for s in own if s.heads[-1] in turn]
        if ending:
            # Of several readings of the latest list, the longest.
            return max(ending, key=lambda s: (s.heads[-1], len(s.heads)))
        if told and source == LISTED:
            return told[-1]
    told = [s for s in lists if s.source == ENUMERATED and s.heads[-1] in turn]
    return told[0] if len(told) == 1 and len(told[0].heads) > 2 else None


def extent_among(
    words: Words, head: int, without: int, series: Sequence[Series]
) -> tuple[int, int]:
    """As `item_extent`, but between commas the whole item counts."""
    for source, items, heads in series:
        if source == ENUMERATED and head in heads:
            item = items[heads.index(head)]
            asides = (i for i in item[1:] if words.text[i] == "(")
            # What follows the last may belong to the sentence.
            is_open = item is items[-1] and words.tag_at(head + 1) in ("IN", "TO", "RB")
            if without not in item and not (is_open and words.text[item[-1]].islower()):
                return item.start, next(asides, item.stop) - 1
    first, last = item_extent(words, head, without)
    # In "1. Blue Note 2. Jazz Café", the number is no part of a name.
    listed = (item for s in series if s.source == LISTED for item in s.items)
    own = next((item for item in listed if head in item), range(len(words)))
    return first, min(last, own.stop - 1)


def item_extent(words: Words, head: int, without: int) -> tuple[int, int]:
    """A whole name, such as "Bella's Nails & Spa", or a description."""
    if head in words.opaque:
        return head, head
    if not is_name(words, head):
        phrase = noun_phrase(words, head, without)
        return phrase.first, phrase.last
    first, last = mention_extent(words, head, without)
    return _name_edge(words, first, -1, without), _name_edge(words, last, 1, without)


def _turn_before(words: Words, i: int) -> range:
    """Where there are no turns, the paragraph before."""
    voices = words.paragraph if words.speaker[i] is None else words.speaker
    edges = (
        j for j in range(i, max(0, i - _LONG_LIST), -1) if voices[j] != voices[j - 1]
    )
    stop = next(edges, 0)
    return range(next(edges, max(0, i - _LONG_LIST)), stop)


def _first_head(words: Words, item: range) -> int:
    heads = find_mentions(words, item[:_MAX_NAME])
    return next((i for i in heads if words.dep[i] != "compound"), item.start)


def _own_head(words: Words, item: range) -> int:
    """The last noun before any preposition or bracket."""
    ends = (i for i in item[1:] if words.tag[i] in ("IN", "-LRB-"))
    own = range(item.start, next(ends, item.stop))
    return (find_mentions(words, own) or own)[-1]


def _name_edge(words: Words, edge: int, step: int, without: int) -> int:
    sentence = words.sentence_of(edge)
    for i in range(edge + step, edge + step * _MAX_NAME, step):
        if i not in sentence or i == without or i in words.opaque:
            break
        text = words.text[i]
        is_opening = i == sentence.start and not words.tag[i].startswith("NNP")
        is_word = not (is_opening or words.lower[i] in STOP_WORDS)
        if (text[0].isupper() and is_word) or (text.isdigit() and i == edge + 1):
            if words.lower[min(i, edge) + 1] == "the" and abs(i - edge) == 2:
                break  # "gave Ann the Pixel"
            edge = i
        elif words.lower[i] not in _JOINERS or (text == "-" and not words.touches(i)):
            break
    return edge
