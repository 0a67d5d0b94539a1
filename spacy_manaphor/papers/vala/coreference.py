"""COREF: a mention-pair coreference model, in place of Clark and Manning's."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple, Self

from ...text.phrases import governor
from ...text.traits import sort_of
from ...text.words import Words
from .text import role_of, type_of, wording

_WORD_BINS = (3, 6, 10, 15, 22, 32, 48, 70, 100)


class Traits(NamedTuple):
    """What a mention is like, wherever it stands."""

    head: str
    wording: str
    type: str
    sort: str
    role: str
    verb: str


class Place(NamedTuple):
    word: int
    sentence: int
    paragraph: int
    quote: int
    governor: int


class Markable(NamedTuple):
    """A mention as the pair model sees it."""

    traits: Traits
    place: Place

    @classmethod
    def at(cls, words: Words, i: int) -> Self:
        above = governor(words, i)
        traits = Traits(
            words.lower[i],
            wording(words, i),
            type_of(words, i),
            sort_of(words, i).name,
            role_of(words, i),
            words.lemma[above],
        )
        place = Place(i, words.sentence[i], words.paragraph[i], words.quote[i], above)
        return cls(traits, place)


@dataclass(frozen=True)
class PairModel:
    weights: dict[str, float]
    bias: float

    def probability(self, earlier: Markable, later: Markable) -> float:
        names = pair_features(earlier, later)
        logit = sum(self.weights.get(name, 0.0) for name in names)
        return 1 / (1 + math.exp(-logit - self.bias))


def pair_features(earlier: Markable, later: Markable) -> list[str]:
    (a, here), (b, there) = earlier, later
    sorts = f"{a.sort} {b.sort}"
    # Each pronoun has habits of its own; nouns and names share theirs.
    kinds = f"{a.type} {b.sort if b.type == 'pronoun' else b.type}"
    quotes = f"{here.quote > 0:d}{there.quote > 0:d}{here.quote == there.quote:d}"
    paragraphs = min(there.paragraph - here.paragraph, 3)
    return [
        f"sorts {sorts}",
        f"quotes {sorts} {quotes}",
        f"turns {kinds} {a.sort == b.sort:d} {quotes} {paragraphs}",
        f"sentences {kinds} {min(there.sentence - here.sentence, 6)}",
        f"words {kinds} {bisect_right(_WORD_BINS, there.word - here.word)}",
        f"match {kinds} {a.head == b.head:d}{a.wording == b.wording:d}",
        f"roles {kinds} {a.role} {b.role}",
        f"verb {kinds} {a.verb == b.verb:d}",
        f"clause {here.governor == there.governor:d} {b.head.endswith('self'):d}",
    ]
