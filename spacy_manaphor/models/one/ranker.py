"""The network that ranks the antecedents of an anaphoric *one*."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.util import registry
from thinc.api import Model, use_ops

from ...errors import check_at_least
from ...results.schema import Record, Results, as_score
from ...results.words import by_word
from ...text.candidates import Suggester
from ...text.phrases import Phrase, noun_phrase, one_phrase
from ...text.words import Words
from ..base import AnaphorModel
from ..encoders.base import NOT_TRIED, Encoder, Encoding
from ..features import Featurizer
from ..layers import Floats, Ints, split_rows
from ..losses import choice_loss, softmax
from ..pairs import Nodes, Pairs, PairScorer, View
from ..settings import temperature_for
from ..windows import Window, suggest
from .clues import clue_ids
from .uses import Reach, with_context


class RankInputs(NamedTuple):
    words: Words
    #: For each anaphor: itself, which stands for "no antecedent", then its candidates.
    options: list[list[int]]
    nodes: Nodes
    pairs: Pairs
    runs: Ints


class AntecedentRanker(AnaphorModel):
    def __init__(
        self,
        encoder: Encoder,
        network: Model,
        suggester: Suggester,
        features: Featurizer,
        reach: Reach,
        temperature: float,
        max_clozes: int,
        n_candidates: int,
    ) -> None:
        super().__init__(encoder, network)
        self.suggester = suggester
        self.features = features
        self.reach = reach
        self.temperature = temperature
        self.max_clozes = max_clozes
        self.n_candidates = n_candidates

    def windows(self, words: Words, start: int = 0) -> list[Window]:
        return self.encoder.windowing.find(words, None, [self.suggester], start)

    def select(self, window: Window, given: Sequence[Record]) -> list[int]:
        return list(by_word(window.words, window.ones, given))

    def select_gold(self, window: Window, gold: Results) -> list[int]:
        labelled = by_word(window.words, window.ones, gold.get("one_anaphors"))
        return [one for one, label in labelled.items() if "antecedent_head" in label]

    def options(self, window: Window, ones: Sequence[int]) -> list[list[int]]:
        found = suggest(self.suggester, window.words, window.stretch)
        nouns = [i for i in found if i not in window.ones]
        return [[one, *self.reach.nearest(nouns, one)] for one in ones]

    def preprocess(
        self, window: Window, encoding: Encoding, selected: list[int]
    ) -> RankInputs:
        options = self.options(window, selected)
        at = sorted({i for some in options for i in some})
        view = View(window, encoding, self.features(window.words, at))
        left = np.searchsorted(at, np.repeat(selected, [len(some) for some in options]))
        pairs = view.pairs(left, np.searchsorted(at, np.concatenate(options)))
        clues = [clue_ids(window.words, one, nouns) for one, *nouns in options]
        pairs = pairs._replace(
            links=np.hstack([pairs.links, self._cloze(window, options)]),
            ids=np.hstack([pairs.ids, np.concatenate(clues)]),
        )
        nodes = with_context(view.nodes, window.words, at, selected)
        return RankInputs(window.words, options, nodes, pairs, np.ones_like(left))

    def _cloze(self, window: Window, options: list[list[int]]) -> NDArray[np.uint8]:
        features = np.concatenate(
            [
                self.encoder.cloze(window, one, nouns)
                for one, *nouns in options[: self.max_clozes]
            ]
        )
        skipped = sum(map(len, options[self.max_clozes :]))
        return np.pad(features, ((0, skipped), (0, 0)), constant_values=NOT_TRIED)

    def targets(self, inputs: RankInputs, gold: Results) -> Any:
        words, right = inputs.words, []
        for one, *nouns in inputs.options:
            head = by_word(words, [one], gold["one_anaphors"])[one]["antecedent_head"]
            right.append(head is None)
            right += [bool(head) and is_right_head(words, i, one, head) for i in nouns]
        return np.array(right)

    def loss(
        self, inputs: RankInputs, scores: Floats, targets: Any
    ) -> tuple[float, Floats]:
        runs = [len(some) for some in inputs.options]
        loss, gradient = choice_loss(scores[:, 0], targets, runs)
        return loss, gradient[:, None]

    def postprocess(
        self, scored: Iterable[tuple[RankInputs, Floats]], given: Sequence[Record]
    ) -> list[Record]:
        records = []
        for inputs, scores in scored:
            words, runs = inputs.words, [len(some) for some in inputs.options]
            rows = split_rows(scores[:, 0], runs)
            for (one, *nouns), row in zip(inputs.options, rows, strict=True):
                anaphoric = by_word(words, [one], given)[one].get("score", 1.0)
                nothing, *probs = (softmax(row / self.temperature) * anaphoric).tolist()
                ranking = dict(zip(nouns, probs, strict=True))
                records.append(
                    anaphor_record(words, one, ranking, nothing, self.n_candidates)
                )
        return records


def is_right_head(words: Words, noun: int, one: int, head: Sequence[int]) -> bool:
    """The labelled head is right, and so is an earlier word with its lemma."""
    labelled = words.within(head)
    if not labelled:
        return False
    return noun in labelled or (
        noun < one and words.lemma[noun] == words.lemma[labelled[-1]]
    )


def anaphor_record(
    words: Words,
    one: int,
    ranking: dict[int, float],
    nothing: float = 0.0,
    n_candidates: int = 5,
    own: Phrase | None = None,
) -> Record:
    """The record of an anaphor, from the probability of each head and of having none.

    Mentions of one noun give the same sense, so their probabilities add up.
    """
    senses: dict[str, float] = defaultdict(float)
    for noun, prob in ranking.items():
        senses[words.lemma[noun]] += prob
    order = sorted(
        ranking, key=lambda i: (senses[words.lemma[i]], ranking[i]), reverse=True
    )
    phrases = [noun_phrase(words, noun, without=one) for noun in order[:n_candidates]]
    own = own or one_phrase(words, one)
    # Parsers that take the *one* for a numeral may attach its article elsewhere.
    has_article = own.first < one and words.lower_at(own.first - 1) in (
        "a",
        "an",
        "the",
    )
    record = {
        "word": words.offsets(one),
        "score": as_score(nothing),
        "span": words.offsets(own.first - has_article, own.last),
        "modifiers": [words.offsets(m.first, m.last) for m in own.modifiers],
        "antecedent": None,
        "antecedent_head": None,
        "candidates": [
            {
                "span": words.offsets(phrase.first, phrase.last),
                "score": as_score(senses[words.lemma[phrase.head]]),
            }
            for phrase in phrases
        ],
    }
    if phrases and senses[words.lemma[order[0]]] > nothing:
        best = phrases[0]
        record["score"] = as_score(senses[words.lemma[best.head]])
        record["antecedent"] = words.offsets(best.first, best.last)
        record["antecedent_head"] = words.offsets(best.head)
    return record


def ranking_of(words: Words, one: int, record: Record) -> dict[int, float]:
    """The probabilities that an anaphor's record shows, with one head for each noun."""
    heads: dict[str, tuple[int, float]] = {}
    for candidate in record.get("candidates", ()):
        inside = words.within(candidate["span"])
        for i in reversed(inside):
            phrase = noun_phrase(words, i, without=one)
            if (phrase.first, phrase.last) == (inside[0], inside[-1]):
                heads.setdefault(words.lemma[i], (i, candidate["score"]))
                break
    return dict(heads.values())


@registry.architectures("spacy_manaphor.AntecedentRanker.v1")
def build_antecedent_ranker(
    encoder: Any,
    suggester: Suggester,
    features: Featurizer,
    width: int,
    rows: int,
    temperature: float | None = None,
    max_nouns: int = 36,
    max_back: int = 150,
    max_ahead: int = 40,
    max_clozes: int = 16,
    n_candidates: int = 5,
) -> AntecedentRanker:
    """width: Of the hidden layers.
    rows: Of each table of hashed features.
    temperature: Divides the logits. By default 1.4, or 2.6 with word vectors.
    max_nouns: How many candidates before a *one* are ranked; a third as many after.
    max_back, max_ahead: How many words away those may be.
    max_clozes: How many anaphors of one window get an encoder pass of their own.
    n_candidates: How many of the best a record lists.
    """
    check_at_least(
        1, max_nouns=max_nouns, max_clozes=max_clozes, n_candidates=n_candidates
    )
    with use_ops("numpy"):
        network = PairScorer("antecedent_ranker", 1, width, rows)
    return AntecedentRanker(
        encoder,
        network,
        suggester,
        features,
        Reach(max_nouns, max_back, max_ahead),
        temperature_for(encoder, temperature, transformer=1.4, vectors=2.6),
        max_clozes,
        n_candidates,
    )
