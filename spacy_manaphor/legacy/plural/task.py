"""The plural network as a registered architecture."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, use_ops

from ...errors import check_at_least
from ...models.base import AnaphorModel
from ...models.encoders.base import Encoder, Encoding
from ...models.features import Featurizer
from ...models.pairs import View
from ...models.settings import temperature_for
from ...models.windows import Window, suggest
from ...results.schema import Record, Results
from ...results.words import by_word
from ...text.anaphors import Finder, find_plurals
from ...text.candidates import Suggester
from ...text.words import Words, read_words
from .decoding import decode
from .entities import Entities
from .network import PluralNetwork, PluralScores
from .question import PluralQuestion
from .settings import Settings
from .targets import Targets, make_targets, plural_loss


class _Selection(NamedTuple):
    anaphors: list[int]
    chains: dict[int, int]


class PluralResolver(AnaphorModel):
    def __init__(
        self,
        encoder: Encoder,
        network: Model,
        finder: Finder,
        suggester: Suggester,
        features: Featurizer,
        settings: Settings,
    ) -> None:
        super().__init__(encoder, network)
        self.settings = settings
        self.finder = finder
        self.suggester = suggester
        self.features = features

    def applies(self, doc: Doc) -> bool:
        return self.finder is not find_plurals or super().applies(doc)

    def windows(self, words: Words, start: int = 0) -> list[Window]:
        plurals = suggest(self.finder, words, range(len(words)))
        return self.encoder.windowing.find(
            words, plurals, [self.finder, self.suggester]
        )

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

    def preprocess(
        self, window: Window, encoding: Encoding, selected: _Selection
    ) -> PluralQuestion:
        words = window.words
        anaphors = {*suggest(self.finder, words, window.stretch), *selected.anaphors}
        mentions = sorted(
            set(suggest(self.suggester, words, window.stretch)) - anaphors
        )
        table = self.features(words, sorted([*mentions, *anaphors]))
        view = View(window, encoding, table)
        return PluralQuestion(
            view, mentions, selected.anaphors, selected.chains, self.settings
        )

    def name_matcher(self, empty: Doc) -> Callable[[str], int]:
        """For the pieces of a long text: the same number for one entity's names."""
        return Entities(read_words(empty), ()).speaker

    def targets(self, question: PluralQuestion, gold: Results) -> Targets:
        return make_targets(question, gold)

    def loss(
        self, question: PluralQuestion, scores: PluralScores, targets: Targets
    ) -> tuple[float, PluralScores]:
        return plural_loss(question, scores, targets)

    def postprocess(
        self,
        scored: Iterable[tuple[PluralQuestion, PluralScores]],
        given: Sequence[tuple[int, int]],
    ) -> list[Record]:
        return decode(scored, given, self.settings)


@registry.architectures("spacy_manaphor.PluralResolver.v1")
def build_plural_resolver(
    encoder: Any,
    finder: Finder,
    suggester: Suggester,
    features: Featurizer,
    width: int,
    node_width: int,
    rows: int,
    temperature: float | None = None,
    max_back: int = 230,
    max_ahead: int = 30,
    max_antecedents: int = 20,
    max_earlier_anaphors: int = 6,
    shortlist: int = 8,
    min_link: float = 0.02,
    join_above: float = 0.45,
    merge_above: float = 0.5,
    affinity_prior: float = 0.3,
    kept_answers: int = 24,
    compared_sets: int = 6,
    continues_above: float = 0.5,
    deference: float = 0.2,
    doubt: float = 25.0,
    set_above: float = 0.42,
    unsure_sets: float = 0.5,
    mention_share: float = 0.6,
    hearer_share: float = 0.6,
) -> PluralResolver:
    """width: Of the vectors for pairs and entities.
    node_width: Of those for words.
    rows: Of each table of hashed features.
    temperature: Divides the logits. By default 1, or 1.1 with word vectors.
    max_back, max_ahead: How many words away a member may be.
    max_antecedents: How many earlier mentions a mention is compared with, bar names.
    max_earlier_anaphors: How many earlier anaphors one may continue.
    shortlist: How many entities the sets are made from.
    min_link: Less likely coreference links are ignored.
    join_above: The probability at which a mention joins an entity.
    merge_above: The mean probability of coreference at which two entities merge.
    affinity_prior: The weight of "different" in that mean.
    kept_answers: How many answers an anaphor hands on to the next.
    compared_sets: How many of the likeliest sets compete by expected F1.
    continues_above: The probability at which an anaphor continues an earlier one.
    deference: How far it then defers to that one's answer.
    doubt: With no answer of its own it defers by that probability to this power.
    set_above: The probability, and the expected F1, that a set needs.
    unsure_sets: The share of the sets' probability that then counts as "unresolved".
    mention_share: A member's nearest mention is linked if it has this share of the
        best one's probability.
    hearer_share: In a turn, the share of an unresolved *we* that goes to the speaker
        and the hearer.
    """
    check_at_least(1, kept_answers=kept_answers, compared_sets=compared_sets)
    check_at_least(2, shortlist=shortlist)
    settings = Settings(
        max_back=max_back,
        max_ahead=max_ahead,
        max_antecedents=max_antecedents,
        max_earlier_anaphors=max_earlier_anaphors,
        shortlist=shortlist,
        min_link=min_link,
        join_above=join_above,
        merge_above=merge_above,
        affinity_prior=affinity_prior,
        temperature=temperature_for(encoder, temperature, transformer=1.0, vectors=1.1),
        kept_answers=kept_answers,
        compared_sets=compared_sets,
        continues_above=continues_above,
        deference=deference,
        doubt=doubt,
        set_above=set_above,
        unsure_sets=unsure_sets,
        mention_share=mention_share,
        hearer_share=hearer_share,
    )
    with use_ops("numpy"):
        network = PluralNetwork(width, node_width, rows)
    return PluralResolver(encoder, network, finder, suggester, features, settings)
