"""The `entity_tracker` component."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc

from ..errors import Errors
from ..models.entities.memory import Given
from ..models.entities.model import Discourse, TrackerModel
from ..results import storage
from ..results.schema import Record
from ..results.views import span_at
from ..text.cast import CastRow
from ..text.words import read_words
from .members import chain_heads, link_stored_members
from .pipe import AnaphorPipe

#: A text's entities and quotations.
Tracked = tuple[list[Record], list[Record]]


class EntityTracker(AnaphorPipe):
    """Finds who is who, and who speaks to whom.

    >>> nlp.add_pipe("entity_tracker")
    >>> nlp('Nora Vane came in. "I am late," she said.')._.quotations[0].speaker.name
    'Nora Vane'
    """

    factory = "entity_tracker"
    attribute = "entities"
    cast: Sequence[CastRow] = ()
    #: Span groups whose names start with this are another resolver's chains.
    chains_prefix: str | None = None
    #: If set, each entity's mentions are written to the span group PREFIX_N.
    span_prefix: str | None = None

    def predict(self, docs: Iterable[Doc]) -> list[Any]:
        return [self.track(doc) for doc in docs]

    def track(
        self,
        doc: Doc,
        discourse: Discourse | None = None,
        offset: int = 0,
        start: int = 0,
    ) -> Tracked:
        """With a discourse, the Doc stands at `offset` in a longer text, and its
        characters before `start` have been read already.
        """
        self.check(doc)
        model, words = self.parts["model"], read_words(doc)
        if not isinstance(model, TrackerModel):
            raise ValueError(Errors.NO_TRACKER_MODEL.format(name=self.name))
        if not model.has_weights:
            raise ValueError(Errors.UNTRAINED.format(name=self.name))
        chains = (
            chain_heads(doc, words, self.chains_prefix) if self.chains_prefix else ()
        )
        return model.track(
            words,
            discourse or Discourse.of_words(words, self.cast),
            {head: Given("chain", (offset, chain)) for head, chain in chains},
            offset,
            words.within((start, len(words.source))).start,
        )

    def set_annotations(self, docs: Iterable[Doc], scores: list[Any]) -> None:
        for doc, tracked in zip(docs, scores, strict=True):
            self.store(doc, tracked)
            link_stored_members(doc)

    def store(self, doc: Doc, tracked: Tracked) -> None:
        """Below the threshold a mention goes, and a quotation loses its speaker."""
        entities, quotations = tracked
        entities = [
            {
                **e,
                "mentions": [m for m in e["mentions"] if m["score"] >= self.threshold],
            }
            for e in entities
        ]
        quotations = [
            q if q["score"] >= self.threshold else self.unlink(q) for q in quotations
        ]
        storage.write(doc, entities=entities, quotations=quotations)
        if self.span_prefix is not None:
            self._write_chains(doc, entities)

    def unlink(self, record: Record) -> Record:
        return {**record, "speaker": None, "addressees": []}

    def _write_chains(self, doc: Doc, entities: Sequence[Record]) -> None:
        for key in list(doc.spans):
            prefix, _, number = key.rpartition("_")
            if prefix == self.span_prefix and number.isdigit():
                del doc.spans[key]
        for entity in entities:
            if spans := [
                span_at(doc, mention["span"]) for mention in entity["mentions"]
            ]:
                doc.spans[f"{self.span_prefix}_{entity['id'] + 1}"] = spans
