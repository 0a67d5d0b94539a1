"""Fit the mention-pair model, and link a text's mentions into chains with it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from spacy_manaphor.papers.vala.coreference import Markable, PairModel, pair_features
from spacy_manaphor.text.names import Name
from spacy_manaphor.text.traits import FEMALE, MALE, Sort
from spacy_manaphor.text.words import Words

_NEAREST = 15


class Links(NamedTuple):
    mention: Markable
    #: The probability and the head of each possible antecedent, likeliest first.
    antecedents: list[tuple[float, int]]


def fit_pairs(texts: Iterable[tuple[Words, Mapping[int, int]]]) -> PairModel:
    """texts: Words, and the chain of each mention's head."""
    labels: list[bool] = []

    def rows() -> Iterator[list[str]]:
        for words, chain in texts:
            for mention, earlier in _candidates(words, sorted(chain)):
                for other in earlier:
                    labels.append(chain[other.place.word] == chain[mention.place.word])
                    yield pair_features(other, mention)

    vectorizer = CountVectorizer(analyzer=list)
    table = vectorizer.fit_transform(rows())
    model = LogisticRegression(solver="liblinear", tol=1e-3, random_state=0)
    model.fit(table, labels)
    names = vectorizer.get_feature_names_out().tolist()
    weights = dict(zip(names, model.coef_[0].tolist(), strict=True))
    return PairModel(weights, float(model.intercept_[0]))


def find_links(model: PairModel, words: Words, heads: Sequence[int]) -> Iterator[Links]:
    for mention, earlier in _candidates(words, heads):
        scored = [(model.probability(e, mention), e.place.word) for e in earlier]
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
) -> Iterator[tuple[Markable, list[Markable]]]:
    """Each mention with the nearest earlier ones, and the last with its wording."""
    seen: list[Markable] = []
    last_worded: dict[str, Markable] = {}
    for i in heads:
        mention = Markable.at(words, i)
        earlier = seen[-_NEAREST:]
        same = last_worded.get(mention.traits.wording)
        if same and same.place.word < earlier[0].place.word:
            earlier.append(same)
        yield mention, earlier
        seen.append(mention)
        if mention.traits.type != "pronoun":
            last_worded[mention.traits.wording] = mention
