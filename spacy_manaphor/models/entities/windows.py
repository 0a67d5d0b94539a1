"""Cut a text into the windows that the tracker reads, and find what is in each."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass

from ...text.anaphors import find_ones, find_plurals
from ...text.candidates import Suggester
from ...text.kin import kin_form
from ...text.plural_forms import may_be_plural
from ...text.quotations import Quoted, quoted_words
from ...text.traits import Sort, sort_of
from ...text.words import Words
from ..windows import Window, suggest
from .naming import hyphened_name_end

_STOPS = (".", "!", "?", ";")


@dataclass(frozen=True)
class Reach:
    """In words."""

    size: int
    back: int
    ahead: int


class EntityWindow(Window):
    """Its `own` words are resolved here. The rest of its stretch is context."""

    def __init__(
        self,
        words: Words,
        stretch: range,
        own: range,
        mentions: list[int],
        quotes: list[Quoted],
    ) -> None:
        super().__init__(words, stretch, ones=find_ones(words, own))
        self.own = own
        self.quotes = quotes
        marks = [
            self.inside(i) for quote in quotes for i in (quote.start, quote.end - 1)
        ]
        # The other models' anaphors, so that all can read this one encoding.
        anaphors = (i for i in stretch if may_be_plural(words, i) or kin_form(words, i))
        for_ones = self.points if self.ones else ()
        self.points = sorted({*mentions, *marks, *anaphors, *for_ones})
        # A name with a hyphen is one mention, headed by its last word.
        self.mentions = [
            i for i in mentions if hyphened_name_end(words, i) not in mentions
        ]

    def inside(self, i: int) -> int:
        """The word of the stretch that is nearest to this one."""
        return min(max(i, self.stretch.start), self.stretch.stop - 1)


def find_windows(
    words: Words, suggester: Suggester, reach: Reach, start: int = 0
) -> Iterator[EntityWindow]:
    """Windows whose own words tile the text from word `start` on.

    They are found once for all models, each of which may add points to its copies.
    """
    if (key := ("windows", id(suggester), reach, start)) not in words.computed:
        # With the suggester, so that no other gets its id.
        words.computed[key] = suggester, list(_cut(words, suggester, reach, start))
    return map(copy, words.computed[key][1])


def _cut(
    words: Words, suggester: Suggester, reach: Reach, start: int
) -> Iterator[EntityWindow]:
    quotes = quoted_words(words)
    while start < len(words):
        # The last window is filled up backwards, for the sake of a chat's last turn.
        back = min(start - reach.back, len(words) - reach.size + 25)
        first = _boundary(words, back - 25, back + 25)
        stop = len(words)
        if stop - first > reach.size:
            latest = first + reach.size - reach.ahead
            stop = _boundary(words, max(start + 1, latest - 70), latest)
        stretch = range(first, min(len(words), first + reach.size))
        at = bisect_left(quotes, first + 1, key=lambda quote: quote.end)
        until = bisect_left(quotes, stretch.stop, key=lambda quote: quote.start)
        mentions = _mentions(words, suggest(suggester, words, stretch), stretch)
        own = range(start, stop)
        window = EntityWindow(words, stretch, own, mentions, quotes[at:until])
        if mentions or window.quotes or window.ones:
            yield window
        start = stop


def _boundary(words: Words, earliest: int, latest: int) -> int:
    """The last start of a paragraph between these, or else of a sentence."""
    if earliest <= 0:
        return 0
    places = range(max(earliest, latest), earliest - 1, -1)
    opening = (i for i in places if words.paragraph[i] != words.paragraph[i - 1])
    closing = (
        i for i in places if words.text[i - 1] in _STOPS and words.text[i].isalpha()
    )
    return next(opening, None) or next(closing, places[0])


def _mentions(words: Words, suggested: Sequence[int], stretch: range) -> list[int]:
    def may_refer(i: int) -> bool:
        sort, dep = sort_of(words, i), words.dep[i]
        if sort == Sort.OTHER:
            return words.tag[i].startswith("JJ") or words.lower[i] in ("other", "dear")
        return sort < Sort.MAN or dep != "compound"

    return sorted({*filter(may_refer, suggested), *find_plurals(words, stretch)})
