"""The network that ranks the antecedents of an anaphoric *one*."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.util import registry
from thinc.api import Model, use_ops

from ...results.schema import Record, Results, as_score
from ...results.words import by_word
from ...text.candidates import Suggester
from ...text.phrases import noun_phrase, one_phrase
from ...text.words import Words
from ..encoders.base import NO_FIT, Encoder, Evidence
from ..features import Featurizer
from ..layers import Floats, Ints, split_rows
from ..losses import choice_loss, softmax
from ..pairs import Nodes, Pairs, PairScorer, View
from ..task import Task
from ..windows import Window
from .clues import clue_ids
from .uses import nearest_nouns, with_context

_MAX_NOUNS = 36
_RUNNERS_UP = 5
# Each costs a pass of the encoder. Only odd text has more anaphors in one window.
_MAX_FITS = 16


class RankQuestion(NamedTuple):
    words: Words
    #: For each anaphor: itself, which stands for "no antecedent", then its candidates.
    options: list[list[int]]
    nodes: Nodes
    pairs: Pairs
    runs: Ints


class RankTask(Task[RankQuestion, Floats]):
    def __init__(
        self, encoder: Encoder, suggester: Suggester, features: Featurizer
    ) -> None:
        super().__init__(encoder)
        self.suggester = suggester
        self.features = features

    def select(self, window: Window, given: Sequence[Record]) -> list[int]:
        return list(by_word(window.words, window.ones, given))

    def select_gold(self, window: Window, gold: Results) -> list[int]:
        labelled = by_word(window.words, window.ones, gold.get("one_anaphors"))
        return [one for one, label in labelled.items() if "antecedent_head" in label]

    def options(self, window: Window, ones: Sequence[int]) -> list[list[int]]:
        nouns = sorted(
            set(self.suggester(window.words, window.stretch)) - set(window.ones)
        )
        return [[one, *nearest_nouns(nouns, one, _MAX_NOUNS)] for one in ones]

    def ask(
        self, window: Window, evidence: Evidence, selected: list[int]
    ) -> RankQuestion:
        options = self.options(window, selected)
        at = sorted({i for some in options for i in some})
        view = View(window, evidence, self.features(window.words, at))
        left = np.searchsorted(at, np.repeat(selected, [len(some) for some in options]))
        pairs = view.pairs(left, np.searchsorted(at, np.concatenate(options)))
        clues = [clue_ids(window.words, one, nouns) for one, *nouns in options]
        pairs = pairs._replace(
            links=np.hstack([pairs.links, self._fits(window, options)]),
            ids=np.hstack([pairs.ids, np.concatenate(clues)]),
        )
        nodes = with_context(view.nodes, window.words, at, selected)
        return RankQuestion(window.words, options, nodes, pairs, np.ones_like(left))

    def _fits(self, window: Window, options: list[list[int]]) -> NDArray[np.uint8]:
        fits = np.concatenate(
            [
                self.encoder.fit(window, one, nouns)
                for one, *nouns in options[:_MAX_FITS]
            ]
        )
        skipped = sum(map(len, options[_MAX_FITS:]))
        return np.pad(fits, ((0, skipped), (0, 0)), constant_values=NO_FIT)

    def targets(self, question: RankQuestion, gold: Results) -> Any:
        words, right = question.words, []
        for one, *nouns in question.options:
            head = by_word(words, [one], gold["one_anaphors"])[one]["antecedent_head"]
            right.append(head is None)
            right += [bool(head) and is_right_head(words, i, one, head) for i in nouns]
        return np.array(right)

    def loss(
        self, question: RankQuestion, scores: Floats, targets: Any
    ) -> tuple[float, Floats]:
        runs = [len(some) for some in question.options]
        loss, gradient = choice_loss(scores[:, 0], targets, runs)
        return loss, gradient[:, None]

    def decode(
        self, answers: Iterable[tuple[RankQuestion, Floats]], given: Sequence[Record]
    ) -> list[Record]:
        records = []
        temperature = self.encoder.temperatures.antecedents
        for question, scores in answers:
            words, runs = question.words, [len(some) for some in question.options]
            rows = split_rows(scores[:, 0], runs)
            for (one, *nouns), row in zip(question.options, rows, strict=True):
                anaphoric = by_word(words, [one], given)[one].get("score", 1.0)
                nothing, *chances = (softmax(row / temperature) * anaphoric).tolist()
                ranking = dict(zip(nouns, chances, strict=True))
                records.append(anaphor_record(words, one, ranking, nothing))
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
    words: Words, one: int, ranking: dict[int, float], nothing: float = 0.0
) -> Record:
    """The record of an anaphor, from the probability of each head and of having none.

    Mentions of one noun give the same sense, so their probabilities add up.
    """
    senses: dict[str, float] = defaultdict(float)
    for noun, chance in ranking.items():
        senses[words.lemma[noun]] += chance
    order = sorted(
        ranking, key=lambda i: (senses[words.lemma[i]], ranking[i]), reverse=True
    )
    phrases = [noun_phrase(words, noun, without=one) for noun in order[:_RUNNERS_UP]]
    own = one_phrase(words, one)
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


@registry.architectures("spacy_manaphor.AntecedentRanker.v1")
def build_antecedent_ranker(
    encoder: Any, suggester: Suggester, features: Featurizer, width: int, rows: int
) -> Model:
    """width: Of the hidden layers. rows: Of each table of hashed features."""
    with use_ops("numpy"):
        model = PairScorer("antecedent_ranker", 1, width, rows)
    model.attrs["task"] = RankTask(encoder, suggester, features)
    return model
