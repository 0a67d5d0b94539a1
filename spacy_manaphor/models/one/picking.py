"""What speaks for or against a mention as the item that a phrase picks."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from spacy.lang.en.stop_words import STOP_WORDS

from ...text import forms
from ...text.kin import kin_form, kin_phrase, place_picked
from ...text.phrases import determiner
from ...text.series import ALIKE, COORDINATED, Series, offered_list
from ...text.traits import is_name
from ...text.words import Words
from ..features import Ints, as_ids

_LOW = "cheap small short earl light low near clos young slow fewer less"
_HIGH = "expensive pric big larg long lat heav high old fast dear cost"
_OF_PRICE = ("cheap", "expensive", "pric", "dear", "cost")
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_MAX_PROPERTY = 7
N_PICKING = 8 + 3 * (ALIKE + 1)


def picking_ids(
    words: Words, anaphor: int, mentions: Sequence[int], series: Sequence[Series]
) -> Ints:
    """A row of features for picking nothing, then one for each mention."""
    picker = _Picker(words, anaphor, mentions, series)
    return as_ids([picker.describe(i) for i in (anaphor, *mentions)])


def placed_item(words: Words, anaphor: int, series: Sequence[Series]) -> int | None:
    """The head that "the second one" or "the other" picks from a list just before."""
    place = place_picked(words, anaphor)
    opening = words.lower[kin_phrase(words, anaphor).first]
    if opening == "the" and "other" in words.lower[anaphor - 1 : anaphor + 1]:
        return _left_over(words, anaphor, series)
    if not place or opening == "a":
        return None
    offered = offered_list(words, anaphor, series, abs(place))
    return offered.heads[place - (place > 0)] if offered else None


def picks_several(words: Words, anaphor: int) -> bool:
    """True for "the first and second one", which no one item can replace."""
    before = range(kin_phrase(words, anaphor).first, anaphor)
    return any(words.tag[i] == "CC" and place_picked(words, i - 1) for i in before)


def _left_over(words: Words, anaphor: int, series: Sequence[Series]) -> int | None:
    """Of a pair just before, the one that has not been spoken of since."""
    for source, _, heads in reversed(series):
        age = words.sentence[anaphor] - words.sentence[heads[-1]]
        if source <= COORDINATED and len(heads) == 2 and 0 < age <= 2:
            since = words.lemma[heads[-1] + 1 : anaphor]
            left = [head for head in heads if words.lemma[head] not in since]
            return left[0] if len(left) == 1 else None
    return None


class _Picker:
    def __init__(
        self, words: Words, i: int, mentions: Sequence[int], series: Sequence[Series]
    ) -> None:
        self.words, self.i = words, i
        phrase = kin_phrase(words, i)
        last = phrase.last
        if last == i and words.tag_at(i + 1) in ("IN", "WDT", "VBN"):
            last = min(i + _MAX_PROPERTY, words.sentence_of(i).stop - 1)
        own = words.lower[phrase.first : last + 1]
        self.place = place_picked(words, i)
        self.direction = _direction(own)
        self.is_price = any(word.startswith(_OF_PRICE) for word in own)
        stated = {
            words.lemma[j]
            for j in range(phrase.first, last + 1)
            if j != i
            and words.lower[j] not in STOP_WORDS
            and words.lower[j][0].isalnum()
        }
        start = mentions[0] if mentions else i
        #: The earlier words that state the phrase's properties.
        self.stated = [
            j
            for j in range(max(0, start - 5), phrase.first)
            if words.lemma[j] in stated
        ]
        self.way = self._way(own)
        self.earlier = [j for j in mentions if j < i]
        self.lemmas = [words.lemma[j] for j in self.earlier]
        self.names = [j for j in self.earlier if is_name(words, j)]
        #: The latest of each source first.
        self.series = [
            [s for s in reversed(series) if s.source == source and s.heads[-1] < i]
            for source in range(ALIKE + 1)
        ]

    def _way(self, own: Sequence[str]) -> str:
        """How the phrase would pick."""
        if self.place is not None:
            return "place"
        if "other" in own[:3] and own[0] == "the":
            return "other"
        if own[0] in ("this", "that", "these", "those"):
            return "point"
        if own[0] == "the":
            return "graded" if self.direction else f"property {bool(self.stated)}"
        return f"{kin_form(self.words, self.i)}"

    def describe(self, j: int) -> list[str]:
        words, i, way = self.words, self.i, self.way
        is_named, lemma = j in self.names, words.lemma[j]
        paragraphs = min(words.paragraph[i] - words.paragraph[j], 6)
        voice = words.speaker[j] and words.speaker[j] == words.speaker[i]
        later = min(len(self.names) - bisect_right(self.names, j), 5)
        near = min((k - j for k in self.stated), key=abs, default=None)
        owner = near is not None and max(
            (k for k in self.names or self.earlier if k <= j + near), default=-1
        )
        features = [
            f"{words.lower[i]} {is_named} {words.tag[j]}",
            f"{way} {is_named} {determiner(words, j)}",
            f"{way} {paragraphs} {voice} {is_named}",
            f"{way} {later} {is_named} {words.dep[j]}",
            f"{words.dep[i]} {way} {is_named}",
            f"{way} {min(self.lemmas.count(lemma), 4)} {self.lemmas[:1] == [lemma]}",
            f"{near and max(-4, min(near, 12)) // 2} {owner == j} {is_named}",
            f"{any(words.sentence[k] == words.sentence[j] for k in self.stated)} {way}",
        ]
        for some in self.series:
            features += self._in_series(j, some)
        return [f"{j == i} {feature}" for feature in features]

    def _in_series(self, j: int, series: Sequence[Series]) -> list[str]:
        way = self.way
        if j == self.i:
            size = min(len(series[0].items), 4) if series else 0
            return [f"{way} {size}", "", ""]
        places = (
            (age, one, at)
            for age, one in enumerate(series)
            for at, item in enumerate(one.items)
            if j in item
        )
        if (found := next(places, None)) is None:
            return [f"{way} {bool(series)}", "", ""]
        age, one, at = found
        size, is_head = len(one.items), one.heads[at] == j
        if self.place is not None:
            fit = str(self.place in (at + 1, at - size))
        elif way == "other":
            fit = f"{self._taken_up(one, at)} {size == 2}"
        else:
            stated = [any(k in item for k in self.stated) for item in one.items]
            fit = f"{stated[at]} {min(sum(stated), 2)} {self._extreme(one, at)}"
        return [
            f"{way} {fit} {is_head}",
            f"{way} {fit} {min(age, 3)} {j in self.names}",
            f"{way} {min(size, 4)} {at == 0} {at == size - 1} {is_head}",
        ]

    def _taken_up(self, series: Series, at: int) -> tuple[bool, bool]:
        """Whether this item is spoken of after the list, and whether another is."""
        words = self.words
        since = set(words.lemma[series.heads[-1] + 1 : self.i])
        again = [words.lemma[head] in since for head in series.heads]
        return again.pop(at), any(again)

    def _extreme(self, series: Series, at: int) -> bool | None:
        """Whether the item has the number that "the cheaper one" asks for."""
        if not self.direction:
            return None
        amounts = list(map(self._amount, series.items))
        known = [amount * self.direction for amount in amounts if amount is not None]
        if len(known) < 2:
            return None
        return amounts[at] == max(known) * self.direction

    def _amount(self, item: range) -> float | None:
        words = self.words
        numbers = {
            j: float(match[0].replace(",", ""))
            for j in item
            if (match := _NUMBER.match(words.text[j]))
        }
        prices = [j for j in numbers if words.tag_at(j - 1) == "$"]
        others = [j for j in numbers if j not in prices and words.tag[j - 1] != "NNP"]
        chosen = (prices or others) if self.is_price else others
        return numbers[chosen[0]] if chosen else None


def _direction(phrase: Sequence[str]) -> int:
    """-1 if the phrase asks for the least of something, 1 for the most, else 0."""
    is_reversed = not {"less", "least"}.isdisjoint(phrase[:-1])
    for word in phrase:
        is_graded = word.endswith(("er", "est", "expensive")) and word not in forms.ONES
        for direction, stems in ((-1, _LOW), (1, _HIGH)):
            if is_graded and word != "latter" and word.startswith(tuple(stems.split())):
                return -direction if is_reversed else direction
    return 0
