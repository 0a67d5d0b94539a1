"""Connect a network to Docs. Training and inference share this one path."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..errors import Errors
from ..results import storage
from ..results.schema import Record, Results
from ..text.anaphors import may_have_anaphor
from ..text.words import Words, read_words
from .encoders.base import Encoder, Encoding
from .windows import Window

_WORDS_PER_FORWARD = 1000
_SAMPLE_SIZE = 200


class AnaphorModel(Model):
    """A frozen encoder and a trainable network, with the steps before and after.

    For each window: `select` the anaphors, encode, `preprocess`, run the network.
    Then `postprocess` makes a Doc's records from the scores of its windows.
    """

    def __init__(self, encoder: Encoder, network: Model) -> None:
        super().__init__(
            network.name,
            _forward,
            init=_init,
            layers=[encoder, network],
            refs={"encoder": encoder, "network": network},
            ops=network.ops,
        )
        self.encoder = encoder
        #: Maps a list of inputs to a list of scores. Only its weights are saved.
        self.network = network

    @property
    def has_weights(self) -> bool:
        return all(
            node.has_param(name) for node in self.walk() for name in node.param_names
        )

    def applies(self, doc: Doc) -> bool:
        """False if the Doc surely has no windows."""
        return may_have_anaphor(doc)

    def windows(self, words: Words, start: int = 0) -> list[Window]:
        return self.encoder.windowing.find(words, start=start)

    def select(self, window: Window, given: Sequence[Any]) -> Any:
        """What to resolve in this window. If it is empty, the window is skipped."""
        raise NotImplementedError

    def select_gold(self, window: Window, gold: Results) -> Any:
        """The same for training: only what has a label."""
        raise NotImplementedError

    def preprocess(self, window: Window, encoding: Encoding, selected: Any) -> Any:
        """The network's input."""
        raise NotImplementedError

    def targets(self, inputs: Any, gold: Results) -> Any:
        raise NotImplementedError

    def loss(self, inputs: Any, scores: Any, targets: Any) -> tuple[float, Any]:
        """The loss, and its gradient in the shape of the scores."""
        raise NotImplementedError

    def postprocess(
        self, scored: Iterable[tuple[Any, Any]], given: Sequence[Any]
    ) -> list[Record]:
        """One Doc's records, from the inputs and scores of its windows in order."""
        raise NotImplementedError

    def annotate(
        self, docs: Sequence[Doc], given: Sequence[Sequence[Any]], start: int = 0
    ) -> list[list[Record]]:
        """Each Doc's records. Windows stream through, so memory stays flat.

        start: The characters before it need no records.
        """
        batch = [
            (n, window)
            for n, doc in enumerate(docs)
            if self.applies(doc)
            for words in [read_words(doc)]
            for window in self.windows(words, words.first_at(start))
        ]
        wanted = [(n, w, some) for n, w in batch if (some := self.select(w, given[n]))]
        encodings = self.encoder.encode([window for _, window, _ in wanted])

        def score() -> Iterator[tuple[int, Any, Any]]:
            numbers, inputs, size = [], [], 0
            for count, (n, window, selected) in enumerate(wanted, 1):
                numbers.append(n)
                inputs.append(self.preprocess(window, next(encodings), selected))
                size += len(window.stretch)
                if size >= _WORDS_PER_FORWARD or count == len(wanted):
                    yield from zip(numbers, inputs, self.predict(inputs), strict=True)
                    numbers, inputs, size = [], [], 0

        records: list[list[Record]] = [[] for _ in docs]
        for n, scored in groupby(score(), key=lambda item: item[0]):
            records[n] = self.postprocess((item[1:] for item in scored), given[n])
        return records

    def examples(self, words: Words, gold: Results) -> list[tuple[Any, Any]]:
        """The inputs and targets of a gold Doc's windows."""
        windows = self.windows(words)
        wanted = {w: some for w in windows if (some := self.select_gold(w, gold))}
        encodings = self.encoder.encode(list(wanted))
        inputs = [self.preprocess(w, next(encodings), s) for w, s in wanted.items()]
        return [(x, self.targets(x, gold)) for x in inputs]

    def learn(self, batch: Sequence[tuple[Any, Any]]) -> float:
        """Add the gradients for these examples, and return the loss."""
        scores, backprop = self.begin_update([inputs for inputs, _ in batch])
        losses = [
            self.loss(inputs, score, targets)
            for (inputs, targets), score in zip(batch, scores, strict=True)
        ]
        backprop([gradient for _, gradient in losses])
        return float(sum(loss for loss, _ in losses))


def _forward(model: Model, inputs: Any, is_train: bool) -> Any:
    return model.get_ref("network")(inputs, is_train)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.get_ref("network").initialize(X=X)


class Trainer:
    """Updates models. It keeps each example's inputs and targets between epochs."""

    def __init__(self) -> None:
        self._known: WeakKeyDictionary[Doc, dict[int, tuple[Results, list[Any]]]]
        self._known = WeakKeyDictionary()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Trainer, ()

    def initialize(
        self, model: AnaphorModel, examples: Iterable[Example], name: str
    ) -> None:
        """Give random weights to the model, with sizes and scales from a sample."""
        pairs = (pair for eg in examples for pair in self._preprocess(model, eg))
        sample = [inputs for inputs, _ in islice(pairs, _SAMPLE_SIZE)]
        if not sample:
            raise ValueError(Errors.NO_GOLD.format(name=name, network=model.name))
        model.initialize(X=sample)

    def update(self, model: AnaphorModel, examples: Iterable[Example]) -> float:
        """Add the gradients for these examples to the model, and return the loss."""
        pairs = [pair for eg in examples for pair in self._preprocess(model, eg)]
        return model.learn(pairs) if pairs else 0.0

    def _preprocess(
        self, model: AnaphorModel, example: Example
    ) -> list[tuple[Any, Any]]:
        gold = storage.read(example.reference)
        known = self._known.setdefault(example.reference, {})
        # Gold that is changed between updates is stored as a new dict.
        if model.id not in known or known[model.id][0] is not gold:
            known[model.id] = gold, model.examples(read_words(example.predicted), gold)
        return known[model.id][1]
