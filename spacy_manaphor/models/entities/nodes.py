"""What is linked in a window: its mentions, and each quotation's speaker and hearer."""

from bisect import bisect_right
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...text.given_names import FEMALE, MALE
from ...text.kinship import KIN
from ...text.names import Name
from ...text.roster import Roster
from ...text.traits import FEMALE as FEMALE_SORTS
from ...text.traits import MALE as MALE_SORTS
from ...text.traits import Sort
from ..features import Table
from .naming import name_at, named_sort
from .tags import MAX_TAG, follows, introducer, is_set_off
from .windows import EntityWindow

#: Sorts of node beyond those of mentions.
VOICE, EAR = len(Sort), len(Sort) + 1
N_SORTS = len(Sort) + 2
NEUTRAL = frozenset({Sort.NAME, Sort.PERSON, Sort.ANIMAL, Sort.OTHER, Sort.INDEFINITE})
PERSONS = MALE_SORTS | FEMALE_SORTS | NEUTRAL
_PLURALS = {Sort.THEY, Sort.WE, Sort.BOTH, Sort.PEOPLE, Sort.PLURAL_NAME}


def sex_of(sort: int) -> str | None:
    return MALE if sort in MALE_SORTS else FEMALE if sort in FEMALE_SORTS else None


def shelf_of(sort: int) -> str:
    if sort in _PLURALS:
        return "groups"
    is_person = sort in PERSONS or sort in (Sort.SPEAKER, Sort.HEARER, VOICE, EAR)
    return "people" if is_person and sort != Sort.OTHER else "things"


class Place(IntEnum):
    """Where a node stands with respect to speech."""

    NARRATION = 0
    #: The subject of the clause that reports a quotation.
    TAG = 1
    QUOTED = 2
    VOCATIVE = 3
    NESTED = 4


class Nodes:
    """Parallel lists: the mentions, and then a VOICE and an EAR for each quote."""

    def __init__(self, window: EntityWindow, roster: Roster) -> None:
        self.window = window
        self.words = words = window.words
        quotes, mentions = window.quotes, window.mentions
        self.n_mentions = len(mentions)
        self.table = Table(words, window.points)
        self.word = [*mentions, *(q.start for q in quotes for _ in range(2))]
        #: For a quotation its last word, and for a mention its own.
        self.last = [*mentions, *(q.end - 1 for q in quotes for _ in range(2))]
        self.first_row, self.last_row = (
            self.table.at.searchsorted([window.inside(i) for i in some])
            for some in (self.word, self.last)
        )
        named = [name_at(words, i, roster) for i in mentions]
        self.name: list[Name | None] = [name for name, _ in named]
        self.name += [None] * 2 * len(quotes)
        self.name_start = [start for _, start in named]
        sorts = self.table.sort[self.first_row].tolist()
        self.sort = [
            named_sort(words, i, sort, name, roster)
            for i, sort, name in zip(mentions, sorts, self.name, strict=False)
        ] + [VOICE, EAR] * len(quotes)
        #: The lemma of a description, with "mother" for "mamma"; else nothing.
        self.noun = list(map(self._noun, range(len(self.word))))

        starts = [quote.start for quote in quotes]
        #: The number of the last quotation that starts at or before the node.
        self.latest = [bisect_right(starts, i) - 1 for i in self.word]
        #: The number of the quotation that holds the node, or -1.
        self.quote = [
            q if q >= 0 and i < quotes[q].end else -1
            for i, q in zip(self.word, self.latest, strict=True)
        ]
        ends = [window.stretch.start, *(quote.end for quote in quotes)]
        leaders = {introducer(words, q, ends[n]): n for n, q in enumerate(quotes)}
        #: The number of the quotation that the node's clause reports, or -1.
        self.reports = [self._reports(n, leaders) for n in range(len(self.word))]
        self.role: list[int] = self.table.role[self.first_row].tolist()
        self.governor: list[int] = self.table.governor[self.first_row].tolist()
        self.place = [self._place(n) for n in range(len(self.word))]
        self.paragraph = [words.paragraph[i] for i in self.word]
        self.is_own = [i in window.own for i in self.word]
        self.order = sorted(range(len(self.word)), key=self._turn)
        self.rank = np.argsort(self.order)

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def turns(self) -> tuple[list[int], list[int]]:
        """For each node a number for its turn's speaker, or 0, and one for the turn."""
        stretch = self.window.stretch
        labels = self.words.speaker[stretch.start : stretch.stop]
        number = {label: n for n, label in enumerate(dict.fromkeys([None, *labels]))}
        turn = np.cumsum([0, *(a != b for a, b in pairwise(labels))]).tolist()
        at = [self.window.inside(i) - stretch.start for i in self.word]
        return [number[labels[i]] for i in at], [turn[i] for i in at]

    def voice_of(self, quote: int) -> int:
        return self.n_mentions + 2 * quote

    def _noun(self, n: int) -> str:
        if self.name[n] or not Sort.ONES < self.sort[n] < VOICE:
            return ""
        lemma = self.words.lemma[self.word[n]]
        return KIN.get(lemma, lemma)

    def calls_around(self, n: int) -> list[int]:
        """The vocative names in the node's turn: in its sentence, and then before."""
        words, i = self.words, self.word[n]
        if words.speaker[i] is None:
            return []
        calls = [
            (words.sentence[at] != words.sentence[i], at > i, abs(at - i), other)
            for other, at in enumerate(self.window.mentions)
            if self.name[other] and self.place[other] == Place.VOCATIVE
            if len(set(words.speaker[min(at, i) : max(at, i) + 1])) == 1
        ]
        return [call[-1] for call in sorted(calls)]

    def _place(self, n: int) -> Place:
        words, i, q = self.words, self.word[n], self.quote[n]
        if n >= self.n_mentions:
            return Place.QUOTED
        if q < 0:
            if self.reports[n] >= 0:
                return Place.TAG
            is_called = words.speaker[i] is not None and self._calls(n)
            return Place.VOCATIVE if is_called else Place.NARRATION
        start = self.window.quotes[q].start
        other = "'" if words.text[start] == '"' else '"'
        for j in range(i - 1, max(start, i - 60), -1):
            if words.text[j] == other:
                if not words.touches(j):
                    return Place.NESTED
                break
        return Place.VOCATIVE if self._calls(n) else Place.QUOTED

    def _reports(self, n: int, leaders: dict[int | None, int]) -> int:
        words, i, before = self.words, self.word[n], self.latest[n]
        is_owner = words.dep[i] == "poss" or words.lower_at(i + 1) == "'s"
        if self.quote[n] >= 0 or is_owner:
            return -1
        quotes, first = self.window.quotes, self.name_start[n]
        if before >= 0 and follows(words, quotes[before], first, i in leaders):
            return before
        return leaders.get(i, -1)

    def _calls(self, n: int) -> bool:
        is_noun = self.sort[n] > Sort.ONES
        return is_noun and is_set_off(self.words, self.name_start[n], self.word[n])

    def _turn(self, n: int) -> tuple[int, int, int]:
        """Text order, but a quotation waits for the clause after it that reports it."""
        i, q = self.word[n], self.quote[n]
        if q < 0:
            return i, 0, 0
        words, quotes = self.words, self.window.quotes
        end = stop = quotes[q].end
        limit = quotes[q + 1].start if q + 1 < len(quotes) else len(words)
        while (
            stop < min(limit, end + MAX_TAG)
            and words.paragraph[stop] == words.paragraph[end - 1]
            and words.text[stop] not in (".", ";")
        ):
            stop += 1
        return stop - 1, 1, n - len(self.word) if n >= self.n_mentions else i
