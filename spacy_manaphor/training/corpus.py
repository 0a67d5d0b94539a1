"""Registered pieces for `spacy train`."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.util import registry

from ..ml.task import transformers_of
from ..pipe import AnaphorPipe
from ..results import storage
from ..results.schema import ATTRIBUTES


class Corpus:
    """Reads Docs from `manaphor convert`, and keeps their parse.

    Training then needs no base pipeline and parses nothing again.
    """

    def __init__(self, path: Path, give_uses: bool) -> None:
        self.path = path
        self.give_uses = give_uses
        self._examples: list[Example] | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self._examples is None:
            docs = read_docs(self.path, nlp)
            self._examples = [as_example(doc, self.give_uses) for doc in docs]
        return iter(self._examples)


def as_example(gold: Doc, give_uses: bool = False) -> Example:
    """An example whose predicted side has the gold Doc's parse but not its labels."""
    predicted = gold.copy()
    predicted.user_data = {}
    if give_uses:
        storage.write(predicted, one_uses=list(storage.records(gold, "one_uses")))
    return Example(predicted, gold)


def read_docs(path: Path, nlp: Language) -> list[Doc]:
    if not path.exists():
        raise OSError(f"Can't find {path}. Make it with `manaphor convert`.")
    files = walk_corpus(path, ".spacy")
    docs = [
        doc for file in files for doc in DocBin().from_disk(file).get_docs(nlp.vocab)
    ]
    keys = (*ATTRIBUTES, "chains")
    if not any(storage.records(doc, key) for doc in docs for key in keys):
        raise ValueError(
            f"{path} holds no gold labels. Make it with `manaphor convert`, or save "
            "your Docs with DocBin(store_user_data=True)."
        )
    return docs


@registry.readers("spacy_manaphor.Corpus.v1")
def create_corpus(path: str | None, give_uses: bool = False) -> Corpus:
    """path: A .spacy file or a folder of them.
    give_uses: Pass on the gold uses of *one*, to score antecedents without a classifier.
    """
    if path is None:
        raise ValueError(
            "No corpus was given. Add --paths.train FILE --paths.dev FILE."
        )
    return Corpus(Path(path), give_uses)


@registry.callbacks("spacy_manaphor.CacheEncodings.v1")
def create_cache_callback(path: str | None) -> Callable[[Language], Language]:
    """For [initialize.before_init]: keep the transformer's output in this folder."""
    return lambda nlp: cache_encodings(nlp, None if path is None else Path(path))


def cache_encodings(nlp: Language, folder: Path | None) -> Language:
    for _, pipe in nlp.components:
        if isinstance(pipe, AnaphorPipe):
            for encoder in transformers_of(pipe.networks.values()):
                encoder.store = folder
    return nlp
