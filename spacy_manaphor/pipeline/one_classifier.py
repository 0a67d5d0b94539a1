"""The `one_classifier` component."""

from collections.abc import Iterable

from spacy.tokens import Doc

from ..results import storage
from ..results.schema import USES, Record
from .pipe import AnaphorPipe


class OneClassifier(AnaphorPipe):
    """Says how each *one* and *ones* is used.

    >>> nlp.add_pipe("one_classifier")
    >>> [use.use for use in nlp("One day I'll buy a boat, a big one.")._.one_uses]
    ['numeric', 'anaphoric']
    """

    factory = "one_classifier"
    attribute = "one_uses"

    @property
    def labels(self) -> tuple[str, ...]:
        return USES

    @property
    def label_data(self) -> None:
        """The labels are fixed, so `spacy init labels` has nothing to save."""
        return None

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Record]]) -> None:
        docs = list(docs)
        super().set_annotations(docs, scores)
        for doc in docs:
            storage.write(doc, one_anaphors=None)

    def unlink(self, record: Record) -> Record:
        return {**record, "below_threshold": True}
