"""The network that classifies each *one*."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.util import registry
from thinc.api import Model, use_ops

from ...results.schema import Record, Results, as_score
from ...results.words import by_word
from ...text.anaphors import is_in_compound, is_in_number
from ...text.candidates import find_nouns
from ...text.words import Words
from ..base import AnaphorModel
from ..encoders.base import Encoder, Encoding
from ..features import Featurizer, context_ids
from ..layers import Floats, Ints
from ..losses import label_loss, softmax
from ..pairs import Nodes, Pairs, PairScorer, View
from ..settings import check_labels, temperature_for
from ..windows import Window

_LABELS = (
    "numeric",
    "generic:impersonal",
    "generic:indefinite",
    "generic:person",
    "partitive",
    "idiomatic",
    "object",
    "anaphoric",
)


class Reach(NamedTuple):
    """Which nouns are paired with a *one*."""

    max_nouns: int
    max_back: int
    max_ahead: int

    def nearest(self, nouns: Sequence[int], one: int) -> list[int]:
        at = bisect_left(nouns, one)
        around = nouns[max(0, at - self.max_nouns) : at + self.max_nouns // 3]
        return [i for i in around if -self.max_back <= i - one <= self.max_ahead]


class UseInputs(NamedTuple):
    words: Words
    ones: list[int]
    nodes: Nodes
    pairs: Pairs
    runs: Ints


class UseClassifier(AnaphorModel):
    """Each *one* is paired with itself and with the nouns that it might stand for."""

    def __init__(
        self,
        encoder: Encoder,
        network: Model,
        features: Featurizer,
        labels: Sequence[str],
        reach: Reach,
        temperature: float,
    ) -> None:
        super().__init__(encoder, network)
        self.features = features
        parts = (label.partition(":") for label in labels)
        self.classes = [(use, subtype or None) for use, _, subtype in parts]
        self.reach = reach
        self.temperature = temperature

    def select(self, window: Window, given: Sequence[Any]) -> list[int]:
        return window.ones

    def select_gold(self, window: Window, gold: Results) -> list[int]:
        return list(by_word(window.words, window.ones, gold.get("one_uses")))

    def preprocess(
        self, window: Window, encoding: Encoding, selected: list[int]
    ) -> UseInputs:
        words = window.words
        nouns = find_nouns(words, window.stretch)
        near = [[one, *self.reach.nearest(nouns, one)] for one in selected]
        at = sorted({i for some in near for i in some})
        view = View(window, encoding, self.features(words, at))
        runs = np.array([len(some) for some in near])
        left = np.searchsorted(at, np.repeat(selected, runs))
        pairs = view.pairs(left, np.searchsorted(at, np.concatenate(near)))
        nodes = with_context(view.nodes, words, at, selected)
        return UseInputs(words, selected, nodes, pairs, runs)

    def targets(self, inputs: UseInputs, gold: Results) -> Any:
        labels = by_word(inputs.words, inputs.ones, gold["one_uses"]).values()
        return np.array(
            [
                [
                    use == g["use"] and g.get("subtype") in (None, sub)
                    for use, sub in self.classes
                ]
                for g in labels
            ]
        )

    def loss(
        self, inputs: UseInputs, scores: Floats, targets: Any
    ) -> tuple[float, Floats]:
        return label_loss(scores, targets)

    def postprocess(
        self, scored: Iterable[tuple[UseInputs, Floats]], given: Sequence[Any]
    ) -> list[Record]:
        return [
            {
                "word": inputs.words.offsets(one),
                **self._best_use(softmax(self._possible(inputs.words, one, row))),
            }
            for inputs, scores in scored
            for one, row in zip(inputs.ones, scores, strict=True)
        ]

    def _possible(self, words: Words, one: int, logits: Floats) -> Floats:
        """The logits, without the uses that the spelling rules out."""
        uses = np.array([use for use, _ in self.classes])
        if is_in_number(words, one):
            logits = np.where(uses == "numeric", logits, -np.inf)
        elif is_in_compound(words, one):
            logits = np.where(uses == "anaphoric", -np.inf, logits)
        return logits / self.temperature

    def _best_use(self, probabilities: Floats) -> Record:
        by_class = dict(zip(self.classes, probabilities.tolist(), strict=True))
        totals = {
            u: sum(p for c, p in by_class.items() if c[0] == u) for u, _ in by_class
        }
        use = max(totals, key=totals.__getitem__)
        _, subtype = max((c for c in by_class if c[0] == use), key=by_class.__getitem__)
        return {"use": use, "subtype": subtype, "score": as_score(totals[use])}


def with_context(
    nodes: Nodes, words: Words, at: list[int], ones: Sequence[int]
) -> Nodes:
    """Add features of the neighbouring words to the nodes that are anaphors."""
    context = context_ids(words, ones)
    extra = np.zeros((len(at), context.shape[1]), dtype="int64")
    extra[np.searchsorted(at, ones)] = context
    return Nodes(nodes.states, np.concatenate([nodes.ids, extra], axis=1))


@registry.architectures("spacy_manaphor.UseClassifier.v1")
def build_use_classifier(
    encoder: Any,
    features: Featurizer,
    width: int,
    rows: int,
    temperature: float | None = None,
    labels: Sequence[str] = _LABELS,
    max_nouns: int = 12,
    max_back: int = 150,
    max_ahead: int = 40,
) -> Model:
    """width: Of the hidden layers.
    rows: Of each table of hashed features.
    temperature: Divides the logits. By default 1, or 1.8 with word vectors.
    labels: The network's columns, as USE or USE:SUBTYPE.
    max_nouns: How many nouns before a *one* it is paired with; a third as many after.
    max_back, max_ahead: How many words away those may be.
    """
    labels = check_labels("labels", labels, _LABELS)
    with use_ops("numpy"):
        network = PairScorer("use_classifier", len(labels), width, rows)
    return UseClassifier(
        encoder,
        network,
        features,
        labels,
        Reach(max_nouns, max_back, max_ahead),
        temperature_for(encoder, temperature, transformer=1.0, vectors=1.8),
    )
