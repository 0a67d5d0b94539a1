"""Keep trained networks from forgetting general text while they learn a user's."""

import random
from collections.abc import Callable, Iterator
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model, Optimizer, set_dropout_rate
from thinc.optimizers import FloatOrSeq

from ..errors import check_at_least
from ..models.base import AnaphorModel
from ..pipeline.pipe import AnaphorPipe
from ..results import storage
from ..text.words import read_words
from .shipped import shipped_docs

#: As optimizers know a parameter: its layer's id, and its name.
Key = tuple[int, str]


class Rehearsal:
    """Adds the gradients of a few shipped passages to those of each step's batch."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._start: dict[Key, Any] = {}
        self._examples: dict[int, list[Any]] = {}

    def __call__(self, nlp: Language, info: dict[str, Any]) -> None:
        for pipe in trained_pipes(nlp) if self.size else ():
            for network in pipe.networks.values():
                # One that the user's data teaches nothing must keep its weights.
                if network.id not in self._examples and self._has_moved(network):
                    self._examples[network.id] = self._prepare(nlp, pipe, network)
                if examples := self._examples.get(network.id):
                    # Without dropout, only what is being forgotten has a gradient.
                    set_dropout_rate(network, 0.0)
                    size = min(self.size, len(examples))
                    network.learn(random.sample(examples, size))

    def _has_moved(self, network: Model) -> bool:
        for key, param in _params(network):
            if key not in self._start:
                self._start[key] = param.copy()
        return any((param != self._start[key]).any() for key, param in _params(network))

    def _prepare(
        self, nlp: Language, pipe: AnaphorPipe, network: AnaphorModel
    ) -> list[Any]:
        with network.use_params(self._start):
            docs = shipped_docs(nlp, [pipe], held_out=False)
        return [
            example
            for doc in docs
            for example in network.examples(read_words(doc), storage.read(doc))
        ]


class MixingAdam(Optimizer):
    """Its `averages`, which spaCy scores and saves, mix the old and new weights."""

    def __init__(self, learn_rate: FloatOrSeq, share: float, **settings: Any) -> None:
        super().__init__(learn_rate, use_averages=True, **settings)
        self.share = share
        self._start: dict[Key, Any] = {}

    def __call__(
        self, key: Key, weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        if key not in self._start:
            self._start[key] = weights.copy()
        weights, gradient = super().__call__(key, weights, gradient, lr_scale=lr_scale)
        assert self.averages is not None
        start = self._start[key]
        self.averages[key] = start + self.share * (weights - start)
        return weights, gradient


def trained_pipes(nlp: Language) -> list[AnaphorPipe]:
    """Our components that the config does not freeze."""
    frozen = nlp.config["training"]["frozen_components"]
    return [
        pipe
        for name, pipe in nlp.pipeline
        if isinstance(pipe, AnaphorPipe) and name not in frozen
    ]


def _params(network: Model) -> Iterator[tuple[Key, Any]]:
    for node in network.walk():
        for name in node.param_names:
            yield (node.id, name), node.get_param(name)


@registry.callbacks("spacy_manaphor.Rehearsal.v1")
def create_rehearsal(size: int = 12) -> Callable[[Language, dict[str, Any]], None]:
    """For [training.before_update]: go on learning from the package's passages.

    size: How many of them each step takes; 0 for none.
    """
    check_at_least(0, size=size)
    return Rehearsal(size)


@registry.optimizers("spacy_manaphor.MixingAdam.v1")
def create_mixing_adam(
    learn_rate: FloatOrSeq, share: float = 0.5, L2: float = 0.0, grad_clip: float = 10.0
) -> Optimizer:
    """Adam, whose result is mixed with the weights that training started from.

    share: How much of the change is kept; 1 for all of it.
    L2: Weight decay, which pulls towards zero and so away from the starting weights.
    grad_clip: The greatest norm of a parameter's gradient.
    """
    if not 0 < share <= 1:
        raise ValueError(f"share must be above 0 and at most 1, but is {share!r}.")
    return MixingAdam(learn_rate, share, L2=L2, grad_clip=grad_clip)
