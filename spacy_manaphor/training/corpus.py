"""Registered pieces for `spacy train`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.lookups import Lookups
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.callbacks import create_copy_from_base_model
from spacy.training.corpus import walk_corpus
from spacy.util import logger, registry

from ..pipeline.pipe import AnaphorPipe
from ..results import storage
from ..results.span_group import SPANS_KEY
from .labels import TAUGHT_BY, count_labels, teaches


class Corpus:
    """Reads Docs from `manaphor convert`, and keeps their parse.

    Training then needs no base pipeline and parses nothing again.
    """

    def __init__(
        self, path: Path | None, give_uses: bool, check_labels: bool = False
    ) -> None:
        self.path = path
        self.give_uses = give_uses
        self.check_labels = check_labels
        self._examples: list[Example] | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        # Not before now, since `spacy debug config` makes corpora without reading any.
        if self.path is None:
            raise ValueError(
                "No corpus was given. Add --paths.train FILE --paths.dev FILE."
            )
        if self._examples is None:
            docs = read_docs(self.path, nlp)
            if self.check_labels:
                _check_labels(nlp, total_labels(docs), self.path)
            self._examples = [as_example(doc, self.give_uses) for doc in docs]
        return iter(self._examples)


def as_example(gold: Doc, give_uses: bool = False) -> Example:
    """An example whose predicted side has the gold Doc's parse but not its labels."""
    predicted = gold.copy()
    predicted.user_data = {}
    predicted.spans.pop(SPANS_KEY, None)
    if give_uses:
        storage.write(predicted, one_uses=list(storage.records(gold, "one_uses")))
    return Example(predicted, gold)


def read_docs(path: Path, nlp: Language) -> list[Doc]:
    if not path.exists():
        raise OSError(f"Can't find {path}. Make it with `manaphor convert`.")
    if path.is_file() and path.suffix != ".spacy":
        raise ValueError(f"{path} is no .spacy file. Make one with `manaphor convert`.")
    files = walk_corpus(path, ".spacy")
    docs = [
        doc for file in files for doc in DocBin().from_disk(file).get_docs(nlp.vocab)
    ]
    if not total_labels(docs):
        raise ValueError(
            f"{path} holds no gold labels. Make it with `manaphor convert`, or save "
            "your Docs with DocBin(store_user_data=True)."
        )
    return docs


def total_labels(docs: Iterable[Doc]) -> Counter[str]:
    return sum((count_labels(storage.read(doc)) for doc in docs), Counter())


def _check_labels(nlp: Language, counts: Counter[str], path: Path) -> None:
    """Refuse a new network that has nothing to learn from; warn of a trained one."""
    frozen = nlp.config["training"]["frozen_components"]
    for name, pipe in nlp.components:
        if not isinstance(pipe, AnaphorPipe) or name in frozen:
            continue
        for part, network in pipe.networks.items():
            if teaches(counts, pipe.factory, part):
                continue
            labels = " or ".join(TAUGHT_BY[pipe.factory][part])
            lack = f"{path} has no labelled {labels}, so the `{part}` of {name}"
            if not network.has_weights:
                raise ValueError(
                    f"{lack} can't be trained. Label some, or make a config that fits "
                    f"the data: `manaphor init-config CONFIG --train {path}`."
                )
            logger.warning("%s keeps its weights.", lack)


@registry.readers("spacy_manaphor.Corpus.v1")
def create_corpus(
    path: str | None, give_uses: bool = False, check_labels: bool = False
) -> Corpus:
    """path: A .spacy file or a folder of them.
    give_uses: Pass on the gold uses of *one*, to score antecedents with no classifier.
    check_labels: Say which of the pipeline's networks the corpus has no labels for.
    """
    return Corpus(None if path is None else Path(path), give_uses, check_labels)


@registry.callbacks("spacy_manaphor.StartFromBase.v1")
def create_start_callback(base: str) -> Callable[[Language], Language]:
    """For [initialize.before_init]: take this pipeline's tokenizer and vocabulary."""

    def start_from_base(nlp: Language) -> Language:
        create_copy_from_base_model(tokenizer=base, vocab=base)(nlp)
        # `spacy debug data` would make the optimizer without resolving its variables.
        optimizer = nlp.config.interpolate()["training"]["optimizer"]
        nlp.config["training"]["optimizer"] = optimizer
        return nlp

    return start_from_base


@registry.misc("spacy_manaphor.BaseLookups.v1")
def load_base_lookups(base: str, component: str) -> Lookups:
    """The tables of the base's lemmatizer.

    `spacy debug data` initializes even sourced components, and a lemmatizer that is
    given no tables then demands the package spacy-lookups-data.
    """
    lemmatizer: Any = spacy.load(base, exclude=["vocab"]).get_pipe(component)
    return lemmatizer.lookups


@registry.callbacks("spacy_manaphor.CacheEncodings.v1")
def create_cache_callback(path: str | None) -> Callable[[Language], Language]:
    """For [initialize.after_init]: keep the transformer's output in this folder."""
    return lambda nlp: cache_encodings(nlp, None if path is None else Path(path))


def cache_encodings(nlp: Language, folder: Path | None) -> Language:
    for _, pipe in nlp.components:
        if isinstance(pipe, AnaphorPipe):
            for encoder in pipe.transformers:
                encoder.store = folder
    return nlp
