"""The items among which a later phrase may pick: lists, and names in order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from .coordination import find_lists
from .phrases import mention_extent, noun_phrase
from .traits import is_name
from .words import Words

LISTED, COORDINATED, NAMED, ALIKE = range(4)
_JOINERS = frozenset({"of", "the", "&", "-", "'s", "de", "la", "+"})
_MAX_NAME = 8


class Series(NamedTuple):
    #: LISTED, COORDINATED, NAMED or ALIKE
    source: int
    #: The words of each item, with what is said of it.
    items: list[range]
    #: The mention that stands for each.
    heads: list[int]


def find_series(words: Words, mentions: Sequence[int], stretch: range) -> list[Series]:
    """In the order of their last items."""
    found = []
    listed = [items for items in words.items if items[-1].start in stretch]
    for items in (*listed, *_numbered(words, stretch)):
        heads = [next((i for i in mentions if i in item), item.start) for item in items]
        found.append(Series(LISTED, items, heads))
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


def item_extent(words: Words, head: int, without: int) -> tuple[int, int]:
    """A whole name, such as "Bella's Nails & Spa", or a description."""
    if head in words.opaque:
        return head, head
    if not is_name(words, head):
        phrase = noun_phrase(words, head, without)
        return phrase.first, phrase.last
    first, last = mention_extent(words, head, without)
    return _name_edge(words, first, -1, without), _name_edge(words, last, 1, without)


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


def _numbered(words: Words, stretch: range) -> Iterator[list[range]]:
    """Lists within a line: "1) the Ritz 2) the Savoy"."""
    runs: list[list[int]] = []
    for i in stretch:
        if words.text[i].isdigit() and words.lower_at(i + 1) in (".", ")", ":"):
            if words.text[i] == "1":
                runs.append([i])
            elif runs and words.text[i] == str(len(runs[-1]) + 1):
                runs[-1].append(i)
    for run in (run for run in runs if len(run) > 1):
        stop = words.sentence_of(min(run[-1] + 2, len(words) - 1)).stop
        yield [range(start + 2, end) for start, end in pairwise([*run, stop])]
