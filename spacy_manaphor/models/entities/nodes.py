"""What is linked in a window: its mentions, and each quotation's speaker and hearer."""

from bisect import bisect_right
from enum import IntEnum

import numpy as np

from ...text import forms
from ...text.given_names import FEMALE, MALE, TITLES
from ...text.names import Name
from ...text.roster import Roster
from ...text.traits import NAMES, Sort, name_end
from ...text.words import Words
from ..features import Table
from .windows import EntityWindow

#: Sorts of node beyond those of mentions.
VOICE, EAR = len(Sort), len(Sort) + 1
N_SORTS = len(Sort) + 2
_MAX_TAG = 14
_SEXED = {MALE: Sort.MALE_NAME, FEMALE: Sort.FEMALE_NAME, None: Sort.NAME}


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
        named = [_name_at(words, i, roster) for i in mentions]
        self.name: list[Name | None] = [name for name, _ in named]
        self.name += [None] * 2 * len(quotes)
        self.name_start = [start for _, start in named]
        sorts = self.table.sort[self.first_row].tolist()
        self.sort = [
            _sort(words, i, sort, name, roster)
            for i, sort, name in zip(mentions, sorts, self.name, strict=False)
        ] + [VOICE, EAR] * len(quotes)

        starts = [quote.start for quote in quotes]
        #: The number of the last quotation that starts at or before the node.
        self.latest = [bisect_right(starts, i) - 1 for i in self.word]
        #: The number of the quotation that holds the node, or -1.
        self.quote = [
            q if q >= 0 and i < quotes[q].end else -1
            for i, q in zip(self.word, self.latest, strict=True)
        ]
        self.place = [self._place(n) for n in range(len(self.word))]
        self.paragraph = [words.paragraph[i] for i in self.word]
        self.is_own = [i in window.own for i in self.word]
        self.order = sorted(range(len(self.word)), key=self._turn)
        self.rank = np.argsort(self.order)

    def __len__(self) -> int:
        return len(self.word)

    def voice_of(self, quote: int) -> int:
        return self.n_mentions + 2 * quote

    def _place(self, n: int) -> Place:
        words, i, q = self.words, self.word[n], self.quote[n]
        if n >= self.n_mentions:
            return Place.QUOTED
        if q < 0:
            return Place.TAG if self._reports(n) else Place.NARRATION
        start = self.window.quotes[q].start
        other = "'" if words.text[start] == '"' else '"'
        for j in range(i - 1, max(start, i - 60), -1):
            if words.text[j] == other:
                if not words.touches(j):
                    return Place.NESTED
                break
        return Place.VOCATIVE if self._calls(n) else Place.QUOTED

    def _reports(self, n: int) -> bool:
        words, i, quotes = self.words, self.word[n], self.window.quotes
        before, after = self.latest[n], self.latest[n] + 1
        first = self.name_start[n]
        if words.dep[i] == "poss" or words.lower_at(i + 1) == "'s":
            return False
        if (
            before >= 0
            and words.paragraph[quotes[before].end - 1] == words.paragraph[i]
        ):
            between = range(quotes[before].end, first)
            if len(between) < 5 and not any(
                words.tag[j].startswith(("NN", "IN", "TO")) or words.tag[j] == "PRP"
                for j in between
                if words.lemma[j] not in forms.SPEECH_VERBS
            ):
                return True
        return (
            after < len(quotes)
            and words.dep[i] == "nsubj"
            and words.lemma[words.head[i]] in forms.SPEECH_VERBS
            and 0 < quotes[after].start - words.head[i] < _MAX_TAG
        )

    def _calls(self, n: int) -> bool:
        """Whether the mention is set off like a vocative: "Come, my dear, sit down"."""
        words, i = self.words, self.word[n]
        if self.sort[n] <= Sort.ONES or words.lower_at(i + 1)[:1].isalnum():
            return False
        first = self.name_start[n]
        while i - first < 4 and (
            words.tag_at(first - 1) == "JJ"
            or words.lower_at(first - 1) in ("my", "dear", "old", "you", "oh", "o")
        ):
            first -= 1
        return words.lower_at(i + 1) != "'s" and not words.lower_at(first - 1).isalnum()

    def _turn(self, n: int) -> tuple[int, int, int]:
        """Text order, but a quotation waits for the clause after it that reports it."""
        i, q = self.word[n], self.quote[n]
        if q < 0:
            return i, 0, 0
        words, quotes = self.words, self.window.quotes
        end = stop = quotes[q].end
        limit = quotes[q + 1].start if q + 1 < len(quotes) else len(words)
        while (
            stop < min(limit, end + _MAX_TAG)
            and words.paragraph[stop] == words.paragraph[end - 1]
            and words.text[stop] not in (".", ";")
        ):
            stop += 1
        return stop - 1, 1, n - len(self.word) if n >= self.n_mentions else i


def _name_at(words: Words, head: int, roster: Roster) -> tuple[Name | None, int]:
    """The name that ends at this word, and where it starts."""
    if head in words.opaque:
        if words.opaque[head] == "name":
            return roster.parse(words.text[head].lstrip("@")), head
        return Name("", (words.lower[head],)), head
    lower, is_tagged = words.lower[head], words.tag[head].startswith("NNP")
    if words.text[head].islower() and not (is_tagged and roster.is_proper(lower)):
        return None, head
    if words.tag[head].startswith("PRP") or lower in forms.PRONOUNS | forms.PLURALS:
        return None, head
    first = head
    while first > max(0, head - 5) and _continues_name(words, first):
        first -= 1
    last = name_end(words, head)
    text = (
        " ".join(words.text[first : last + 1]).replace(" - ", "-").replace(" . ", " ")
    )
    name = roster.parse(text)
    if name is None or not (is_tagged or name.title or roster.is_proper(lower)):
        return None, head
    if "of" in name.parts or last > head:
        name = Name("", (" ".join(name.parts),))
    while first < head and words.lower[first].rstrip(".") not in TITLES:
        if len(words.lower[first].rstrip(".")) == 1 or name.parts[0].startswith(
            words.lower[first].rstrip(".")
        ):
            break
        first += 1
    return name, first


def _continues_name(words: Words, i: int) -> bool:
    before = words.text[i - 1]
    if words.paragraph[i - 1] != words.paragraph[i] or i - 1 in words.opaque:
        return False
    if before in (".", "-"):
        word = words.lower_at(i - 2)
        joins = word in TITLES if before == "." else words.touches(i)
        return joins and words.touches(i - 1) and words.text[i - 2][0].isupper()
    if before in ("de", "van", "von", "da", "du") or before.isdigit():
        return words.tag_at(i - 2) == "NNP"
    is_capital = before[0].isupper() or (
        words.tag[i - 1] == "NNP" and not before.islower()
    )
    return is_capital and before != "I"


def _sort(words: Words, i: int, sort: int, name: Name | None, roster: Roster) -> int:
    if name is not None:
        if sort == Sort.PLURAL_NAME and words.lower[i].endswith("s"):
            return sort
        return _SEXED[roster.sex(name) or roster.sex(roster.identify(name).key or name)]
    if sort not in NAMES:
        return sort
    lower = words.lower[i].rstrip(".")
    if lower in forms.MALE_NOUNS | forms.FEMALE_NOUNS:
        return Sort.MAN if lower in forms.MALE_NOUNS else Sort.WOMAN
    return Sort.PEOPLE if sort == Sort.PLURAL_NAME else Sort.PERSON
