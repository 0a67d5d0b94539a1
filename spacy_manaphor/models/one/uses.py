"""The network that classifies each *one*."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.util import registry
from thinc.api import Model, use_ops

from ...results.schema import SUBTYPES, USES, Record, Results, as_score
from ...results.words import by_word
from ...text.candidates import find_nouns
from ...text.words import Words
from ..encoders.base import Encoder, Evidence
from ..features import Featurizer, context_ids
from ..layers import Floats, Ints
from ..losses import label_loss, softmax
from ..pairs import Nodes, Pairs, PairScorer, View
from ..task import Task
from ..windows import ONE_LOOK_BACK, Window

_CLASSES = [(u, s) for u in USES for s in (SUBTYPES if u == "generic" else [None])]


class UseQuestion(NamedTuple):
    words: Words
    ones: list[int]
    nodes: Nodes
    pairs: Pairs
    runs: Ints


class UseTask(Task[UseQuestion, Floats]):
    """Each *one* is paired with itself and with the nouns that it might stand for."""

    def __init__(self, encoder: Encoder, features: Featurizer) -> None:
        super().__init__(encoder)
        self.features = features

    def select(self, window: Window, given: Sequence[Any]) -> list[int]:
        return window.ones

    def select_gold(self, window: Window, gold: Results) -> list[int]:
        return list(by_word(window.words, window.ones, gold.get("one_uses")))

    def ask(
        self, window: Window, evidence: Evidence, selected: list[int]
    ) -> UseQuestion:
        words = window.words
        nouns = find_nouns(words, window.stretch)
        near = [[one, *nearest_nouns(nouns, one, 12)] for one in selected]
        at = sorted({i for some in near for i in some})
        view = View(window, evidence, self.features(words, at))
        runs = np.array([len(some) for some in near])
        left = np.searchsorted(at, np.repeat(selected, runs))
        pairs = view.pairs(left, np.searchsorted(at, np.concatenate(near)))
        nodes = with_context(view.nodes, words, at, selected)
        return UseQuestion(words, selected, nodes, pairs, runs)

    def targets(self, question: UseQuestion, gold: Results) -> Any:
        labels = by_word(question.words, question.ones, gold["one_uses"]).values()
        return np.array(
            [
                [
                    use == g["use"] and g.get("subtype") in (None, sub)
                    for use, sub in _CLASSES
                ]
                for g in labels
            ]
        )

    def loss(
        self, question: UseQuestion, scores: Floats, targets: Any
    ) -> tuple[float, Floats]:
        return label_loss(scores, targets)

    def decode(
        self, answers: Iterable[tuple[UseQuestion, Floats]], given: Sequence[Any]
    ) -> list[Record]:
        temperature = self.encoder.temperatures.uses
        return [
            {
                "word": question.words.offsets(one),
                **_best_use(softmax(row / temperature)),
            }
            for question, scores in answers
            for one, row in zip(question.ones, scores, strict=True)
        ]


def nearest_nouns(nouns: Sequence[int], one: int, most: int) -> list[int]:
    """Up to `most` nouns before the word, and a third as many after it."""
    at = bisect_left(nouns, one)
    around = nouns[max(0, at - most) : at + most // 3]
    return [i for i in around if one - ONE_LOOK_BACK - 30 <= i <= one + 40]


def with_context(
    nodes: Nodes, words: Words, at: list[int], ones: Sequence[int]
) -> Nodes:
    """Add features of the neighbouring words to the nodes that are anaphors."""
    context = context_ids(words, ones)
    extra = np.zeros((len(at), context.shape[1]), dtype="int64")
    extra[np.searchsorted(at, ones)] = context
    return Nodes(nodes.states, np.concatenate([nodes.ids, extra], axis=1))


def _best_use(probabilities: Floats) -> Record:
    by_class = dict(zip(_CLASSES, probabilities.tolist(), strict=True))
    totals = {use: sum(p for c, p in by_class.items() if c[0] == use) for use in USES}
    use = max(totals, key=totals.__getitem__)
    _, subtype = max((c for c in _CLASSES if c[0] == use), key=by_class.__getitem__)
    return {"use": use, "subtype": subtype, "score": as_score(totals[use])}


@registry.architectures("spacy_manaphor.UseClassifier.v1")
def build_use_classifier(
    encoder: Any, features: Featurizer, width: int, rows: int
) -> Model:
    """width: Of the hidden layers. rows: Of each table of hashed features."""
    with use_ops("numpy"):
        model = PairScorer("use_classifier", len(_CLASSES), width, rows)
    model.attrs["task"] = UseTask(encoder, features)
    return model
