"""The plural model as a registered architecture."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from spacy.util import registry
from thinc.api import Model, use_ops

from ...errors import Errors, check_at_least, check_version
from ...results.schema import Record, Results
from ...text.anaphors import Finder
from ...text.candidates import Suggester
from ...text.plural_forms import find_sets
from ...text.words import Words
from ..arrays import params_of
from ..base import AnaphorModel
from ..encoders.base import Encoder
from ..entities.windows import EntityWindow, Reach, find_windows
from ..features import Featurizer
from ..windows import suggest
from .calibration import UNCALIBRATED
from .corrections import correct
from .network import NONE, PluralNetwork, Scores
from .options import choose, is_ruled_out
from .output import Decision, Writer
from .question import Asker, Question
from .reader import Reader
from .scene import Scene
from .targets import Gold

#: Of the features of anaphors, actors and options.
_VERSION = 1
Tracked = tuple[list[Record], list[Record]]


class PluralModel(AnaphorModel):
    #: The entities and quotations that a tracker finds. A pipe sets this, for training.
    find_entities: Callable[[Words], Tracked]

    def __init__(
        self,
        encoder: Encoder,
        network: Model,
        finder: Finder,
        suggester: Suggester,
        features: Featurizer,
        reach: Reach,
        shortlist: int,
        decision: Decision,
    ) -> None:
        super().__init__(encoder, network)
        self.finder, self.suggester, self.features = finder, suggester, features
        self.reach, self.shortlist, self.decision = reach, shortlist, decision

    def resolve(
        self,
        words: Words,
        entities: Sequence[Record],
        quotations: Sequence[Record],
        scene: Scene | None = None,
        offset: int = 0,
        start: int = 0,
        new_id: Callable[[], int] | None = None,
    ) -> tuple[list[Record], list[Record]]:
        """The plurals from word `start` on, and the entities with any new members.

        offset: The character of the whole text at which these words' Doc starts.
        """
        scene, params = scene or Scene(), params_of(self.network)
        new_id = (
            new_id or count(max((e["id"] for e in entities), default=-1) + 1).__next__
        )
        reader = Reader(scene.cast, words, entities, quotations, offset, start)
        writer = Writer(reader, scene.written, self.decision, new_id)
        for _, question in self._questions(reader, scene, start):
            if question is None:
                continue
            scores = self.network.predict(question.inputs)
            for item, *row in zip(question.items, *scores, strict=True):
                if is_ruled_out(own := Scores(*row), item, self.decision.none_above):
                    scene.groups.add(item.plural, {NONE: 1.0})
                    continue
                choice = choose(params, own, item, scene.groups, self.shortlist)
                choice = correct(choice, item, words, scene.groups)
                scene.groups.add(item.plural, choice.beliefs)
                writer.add(item, own, choice)
        scene.tidy()
        return writer.finish(entities)

    def examples(self, words: Words, gold: Results) -> list[tuple[Any, Any]]:
        """One for the whole Doc, since each answer bears on the next."""
        if not gold.get("plural_anaphors"):
            return []
        scene = Scene()
        reader = Reader(scene.cast, words, *self.find_entities(words), 0, 0)
        labels, questions = Gold(reader, gold), []
        for window, question in self._questions(reader, scene, 0):
            labels.note(window.points)
            questions += [question] if question else []
        targets = labels.targets([item for q in questions for item in q.items])
        return [(questions, targets)] if any(targets) else []

    def learn(self, batch: Sequence[tuple[Any, Any]]) -> float:
        try:
            from .loss import add_gradients
        except ImportError as error:
            raise ImportError(Errors.NO_TORCH_TO_TRAIN) from error
        return add_gradients(self.network, batch, self.shortlist)

    def _questions(
        self, reader: Reader, scene: Scene, start: int
    ) -> Iterator[tuple[EntityWindow, Question | None]]:
        asker = Asker(reader, scene.groups.plurals, self.features)
        for window in find_windows(reader.words, self.suggester, self.reach, start):
            anaphors = suggest(self.finder, reader.words, window.own)
            if not anaphors:
                reader.open(window.mentions, window.own)
                reader.read_to(window.own.stop)
                yield window, None
                continue
            # Every word that a user's own finder gives is encoded, and gets a record.
            if is_custom := self.finder is not find_sets:
                window.points = sorted({*window.points, *anaphors})
            encoding = next(self.encoder.encode([window]))
            anaphors = sorted(set(anaphors).intersection(window.points))
            question = asker.ask(window, anaphors, encoding)
            if question and is_custom:
                items = question.items
                items[:] = [item._replace(is_always_anaphor=True) for item in items]
            yield window, question


@registry.architectures("spacy_manaphor.PluralResolver.v2")
def build_plural_model(
    encoder: Any,
    finder: Finder,
    suggester: Suggester,
    features: Featurizer,
    width: int,
    node_width: int,
    rows: int,
    shortlist: int = 7,
    set_above: float = 0.4,
    noun_above: float = 0.22,
    exactness: float = 0.2,
    known_above: float = 0.95,
    none_above: float = 0.85,
    calibration: Sequence[float] = UNCALIBRATED,
    max_words: int = 420,
    look_back: int = 100,
    look_ahead: int = 30,
    version: int = 1,
) -> PluralModel:
    """width: Of the vectors for pairs, entities and sets.
    node_width: Of those for words.
    rows: Of each table of hashed features.
    shortlist: How many entities the new sets are made from.
    set_above: The expected F1 that a set needs.
    noun_above: The same for a word that is often no anaphor, such as a noun or *you*,
        and for a *they* that repeats the answer before it.
    exactness: How much a set's own probability counts, beside its expected F1.
    known_above: The probability at which an unresolved anaphor has a known member.
    none_above: A word such as *you* that is this likely to be no anaphor is not
        weighed against any sets, which saves time.
    calibration: The weights that turn a set's probability into its score.
    max_words, look_back, look_ahead: As the tracker's, so that both read one window.
    version: Of the features.
    """
    check_version("The plural model's set of features", version, _VERSION)
    check_at_least(2, shortlist=shortlist)
    with use_ops("numpy"):
        network = PluralNetwork(width, node_width, rows)
    reach = Reach(max_words, look_back, look_ahead)
    decision = Decision(
        set_above, noun_above, exactness, known_above, none_above, tuple(calibration)
    )
    return PluralModel(
        encoder, network, finder, suggester, features, reach, shortlist, decision
    )
