"""Connect a network to Docs. Training and inference share this one path."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..errors import Errors
from ..results import storage
from ..results.schema import Record, Results
from ..text.anaphors import may_have_anaphor
from ..text.words import Words, read_words
from .encoders.base import Encoder, Evidence
from .encoders.transformer import TransformerEncoder
from .windows import Window, find_windows

InT = TypeVar("InT")
OutT = TypeVar("OutT")

_WORDS_PER_FORWARD = 1000
_SAMPLE_SIZE = 200


class Task(Generic[InT, OutT]):
    """What a network is asked about a window, and what its scores mean.

    A network holds its task as `attrs["task"]`, and maps a list of questions to a
    list of scores.
    """

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def applies(self, doc: Doc) -> bool:
        """False if the Doc surely has no windows."""
        return may_have_anaphor(doc)

    def windows(self, words: Words) -> list[Window]:
        return find_windows(words)

    def select(self, window: Window, given: Sequence[Any]) -> Any:
        """What to ask about in this window. If it is empty, the window is skipped."""
        raise NotImplementedError

    def select_gold(self, window: Window, gold: Results) -> Any:
        """The same for training: only what has a label."""
        raise NotImplementedError

    def ask(self, window: Window, evidence: Evidence, selected: Any) -> InT:
        raise NotImplementedError

    def targets(self, question: InT, gold: Results) -> Any:
        raise NotImplementedError

    def loss(self, question: InT, scores: OutT, targets: Any) -> tuple[float, OutT]:
        """The loss, and its gradient in the shape of the scores."""
        raise NotImplementedError

    def decode(
        self, answers: Iterable[tuple[InT, OutT]], given: Sequence[Any]
    ) -> list[Record]:
        """The records of one Doc, from its windows in order."""
        raise NotImplementedError


def answer(
    network: Model, docs: Sequence[Doc], given: Sequence[Sequence[Any]]
) -> list[list[Record]]:
    """Each Doc's records. Windows stream through, so memory stays flat."""
    task: Task[Any, Any] = network.attrs["task"]
    batch = [
        (n, window)
        for n, doc in enumerate(docs)
        if task.applies(doc)
        for window in task.windows(read_words(doc))
    ]
    wanted = [(n, w, chosen) for n, w in batch if (chosen := task.select(w, given[n]))]
    evidence = task.encoder.encode([w for _, w, _ in wanted], [w for _, w in batch])

    def score() -> Iterator[tuple[int, Any, Any]]:
        numbers, questions, size = [], [], 0
        for count, (n, window, chosen) in enumerate(wanted, 1):
            numbers.append(n)
            questions.append(task.ask(window, next(evidence), chosen))
            size += len(window.stretch)
            if size >= _WORDS_PER_FORWARD or count == len(wanted):
                yield from zip(
                    numbers, questions, network.predict(questions), strict=True
                )
                numbers, questions, size = [], [], 0

    records: list[list[Record]] = [[] for _ in docs]
    for n, scored in groupby(score(), key=lambda item: item[0]):
        records[n] = task.decode((item[1:] for item in scored), given[n])
    return records


class Lessons:
    """Questions and targets for gold Docs, kept from one epoch to the next."""

    def __init__(self) -> None:
        self._known: WeakKeyDictionary[Doc, dict[int, tuple[Results, list[Any]]]]
        self._known = WeakKeyDictionary()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Lessons, ()

    def sample(
        self, network: Model, examples: Iterable[Example], name: str
    ) -> list[Any]:
        """Some questions, from which a new network takes its sizes and scales."""
        lessons = (lesson for eg in examples for lesson in self._of(network, eg))
        questions = [question for question, _ in islice(lessons, _SAMPLE_SIZE)]
        if not questions:
            raise ValueError(Errors.NO_GOLD.format(name=name, network=network.name))
        return questions

    def learn(self, network: Model, examples: Iterable[Example]) -> float:
        """Add the gradients for these examples to the network, and return the loss."""
        task: Task[Any, Any] = network.attrs["task"]
        lessons = [lesson for eg in examples for lesson in self._of(network, eg)]
        if not lessons:
            return 0.0
        scores, backprop = network.begin_update([question for question, _ in lessons])
        losses = [
            task.loss(question, score, targets)
            for (question, targets), score in zip(lessons, scores, strict=True)
        ]
        backprop([gradient for _, gradient in losses])
        return float(sum(loss for loss, _ in losses))

    def _of(self, network: Model, example: Example) -> list[tuple[Any, Any]]:
        gold = storage.read(example.reference)
        known = self._known.setdefault(example.reference, {})
        # Gold that is changed between updates is stored as a new dict.
        if network.id not in known or known[network.id][0] is not gold:
            task: Task[Any, Any] = network.attrs["task"]
            windows = task.windows(read_words(example.predicted))
            wanted = {
                w: chosen for w in windows if (chosen := task.select_gold(w, gold))
            }
            evidence = task.encoder.encode(list(wanted), windows)
            questions = [
                task.ask(w, next(evidence), chosen) for w, chosen in wanted.items()
            ]
            known[network.id] = gold, [(q, task.targets(q, gold)) for q in questions]
        return known[network.id][1]


def transformers_of(networks: Iterable[Model]) -> list[TransformerEncoder]:
    encoders = (network.attrs["task"].encoder for network in networks)
    return [encoder for encoder in encoders if isinstance(encoder, TransformerEncoder)]


def set_encoder_folder(
    networks: Iterable[Model], folder: str | Path, name: str
) -> None:
    encoders = transformers_of(networks)
    if not encoders:
        raise ValueError(
            Errors.NO_ENCODER_TO_REPLACE.format(name=name, folder=str(folder))
        )
    for encoder in encoders:
        if not Path(folder).expanduser().is_dir():
            raise OSError(
                Errors.ENCODER_FOLDER.format(folder=folder, name=encoder.name)
            )
        encoder.folder = Path(folder).expanduser().resolve()
