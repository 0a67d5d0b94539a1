"""The plural network as a registered architecture."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, use_ops

from ...results.schema import Record, Results
from ...results.words import by_word
from ...text.anaphors import Finder, find_plurals
from ...text.candidates import Suggester
from ...text.words import Words
from ..encoders.base import Encoder, Evidence
from ..features import Featurizer
from ..pairs import View
from ..task import Task
from ..windows import Window, find_windows
from .decoding import decode
from .network import PluralNetwork, PluralScores
from .question import PluralQuestion
from .targets import Targets, make_targets, plural_loss


class _Selection(NamedTuple):
    anaphors: list[int]
    chains: dict[int, int]


class PluralTask(Task[PluralQuestion, PluralScores]):
    def __init__(
        self,
        encoder: Encoder,
        finder: Finder,
        suggester: Suggester,
        features: Featurizer,
    ) -> None:
        super().__init__(encoder)
        self.finder = finder
        self.suggester = suggester
        self.features = features

    def applies(self, doc: Doc) -> bool:
        return self.finder is not find_plurals or super().applies(doc)

    def windows(self, words: Words) -> list[Window]:
        return find_windows(words, self.finder(words, range(len(words))))

    def select(
        self, window: Window, given: Sequence[tuple[int, int]]
    ) -> _Selection | None:
        if not window.plurals:
            return None
        words = window.words
        start, end = words.offsets(window.stretch[0], window.stretch[-1])
        inside = given[bisect_left(given, (start, 0)) : bisect_left(given, (end, 0))]
        chains = {i: chain for at, chain in inside for i in words.within((at, at + 1))}
        return _Selection(window.plurals, chains)

    def select_gold(self, window: Window, gold: Results) -> _Selection | None:
        labelled = list(
            by_word(window.words, window.plurals, gold.get("plural_anaphors"))
        )
        if labelled:
            return _Selection(labelled, {})
        # Chains alone still teach which mentions, and which anaphors, go together.
        return (
            _Selection(window.plurals, {})
            if window.plurals and gold.get("chains")
            else None
        )

    def ask(
        self, window: Window, evidence: Evidence, selected: _Selection
    ) -> PluralQuestion:
        words = window.words
        anaphors = set(self.finder(words, window.stretch))
        mentions = sorted(set(self.suggester(words, window.stretch)) - anaphors)
        table = self.features(words, sorted([*mentions, *anaphors]))
        view = View(window, evidence, table)
        return PluralQuestion(view, mentions, selected.anaphors, selected.chains)

    def targets(self, question: PluralQuestion, gold: Results) -> Targets:
        return make_targets(question, gold)

    def loss(
        self, question: PluralQuestion, scores: PluralScores, targets: Targets
    ) -> tuple[float, PluralScores]:
        return plural_loss(question, scores, targets)

    def decode(
        self,
        answers: Iterable[tuple[PluralQuestion, PluralScores]],
        given: Sequence[tuple[int, int]],
    ) -> list[Record]:
        return decode(answers, given, self.encoder.temperatures.plurals)


@registry.architectures("spacy_manaphor.PluralResolver.v1")
def build_plural_resolver(
    encoder: Any,
    finder: Finder,
    suggester: Suggester,
    features: Featurizer,
    width: int,
    node_width: int,
    rows: int,
) -> Model:
    """width: Of the vectors for pairs and entities. node_width: Of those for words.
    rows: Of each table of hashed features.
    """
    with use_ops("numpy"):
        model = PluralNetwork(width, node_width, rows)
    model.attrs["task"] = PluralTask(encoder, finder, suggester, features)
    return model
