"""COREF: a mention-pair coreference model, in place of Clark and Manning's."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from ...text.names import Name
from ...text.phrases import governor
from ...text.traits import FEMALE, MALE, Sort, sort_of
from ...text.words import Words
from .text import role_of, type_of, wording

_NEAREST = 15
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


class Mention(NamedTuple):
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


class Links(NamedTuple):
    mention: Mention
    #: The probability and the head of each possible antecedent, likeliest first.
    antecedents: list[tuple[float, int]]


@dataclass(frozen=True)
class PairModel:
    weights: dict[str, float]
    bias: float

    @classmethod
    def fit(cls, texts: Iterable[tuple[Words, Mapping[int, int]]]) -> Self:
        """texts: Words, and the chain of each mention's head."""
        from sklearn.feature_extraction.text import CountVectorizer
        from sklearn.linear_model import LogisticRegression

        labels: list[bool] = []

        def rows() -> Iterator[list[str]]:
            for words, chain in texts:
                for mention, earlier in _candidates(words, sorted(chain)):
                    for other in earlier:
                        own = chain[mention.place.word]
                        labels.append(chain[other.place.word] == own)
                        yield _features(other, mention)

        vectorizer = CountVectorizer(analyzer=list)
        table = vectorizer.fit_transform(rows())
        model = LogisticRegression(solver="liblinear", tol=1e-3, random_state=0)
        model.fit(table, labels)
        names = vectorizer.get_feature_names_out().tolist()
        weights = dict(zip(names, model.coef_[0].tolist(), strict=True))
        return cls(weights, float(model.intercept_[0]))

    def probability(self, earlier: Mention, later: Mention) -> float:
        logit = sum(self.weights.get(name, 0.0) for name in _features(earlier, later))
        return 1 / (1 + math.exp(-logit - self.bias))

    def links(self, words: Words, heads: Sequence[int]) -> Iterator[Links]:
        for mention, earlier in _candidates(words, heads):
            scored = [(self.probability(e, mention), e.place.word) for e in earlier]
            yield Links(mention, sorted(scored, reverse=True))


@dataclass
class _Chain:
    heads: list[int] = field(default_factory=list)
    genders: set[bool] = field(default_factory=set)
    names: set[Name] = field(default_factory=set)


def as_chains(links: Iterable[Links], threshold: float) -> list[list[int]]:
    """Each mention joins its likeliest antecedent of no other gender or name."""
    chains: list[_Chain] = []
    chain_of: dict[int, _Chain] = {}
    for (traits, place), antecedents in links:
        sort = Sort[traits.sort]
        genders = {sort in FEMALE} if sort in MALE | FEMALE else set()
        names = {Name.parse(traits.wording)} if traits.type == "proper" else set()
        for probability, antecedent in antecedents:
            chain = chain_of[antecedent]
            if (
                probability >= threshold
                and len(chain.genders | genders) < 2
                and all(a.may_be(b) for a in names for b in chain.names)
            ):
                break
        else:
            chains.append(chain := _Chain())
        chain.heads.append(place.word)
        chain.genders |= genders
        chain.names |= names
        chain_of[place.word] = chain
    return [chain.heads for chain in chains]


def _candidates(
    words: Words, heads: Sequence[int]
) -> Iterator[tuple[Mention, list[Mention]]]:
    """Each mention with the nearest earlier ones, and the last with its wording."""
    seen: list[Mention] = []
    last_worded: dict[str, Mention] = {}
    for i in heads:
        mention = Mention.at(words, i)
        earlier = seen[-_NEAREST:]
        same = last_worded.get(mention.traits.wording)
        if same and same.place.word < earlier[0].place.word:
            earlier.append(same)
        yield mention, earlier
        seen.append(mention)
        if mention.traits.type != "pronoun":
            last_worded[mention.traits.wording] = mention


def _features(earlier: Mention, later: Mention) -> list[str]:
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
