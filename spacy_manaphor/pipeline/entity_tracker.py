"""The `entity_tracker` component."""

from collections.abc import Iterable, Sequence, Set
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..cores import one_blas_thread
from ..errors import Errors
from ..models.entities.hand_set import HandSet, Tracked
from ..models.entities.memory import Given
from ..models.entities.model import Discourse, TrackerModel
from ..results.additions import hand_set, write_tracked
from ..results.schema import Record
from ..results.views import span_at
from ..text.cast import CastRow, read_cast
from ..text.words import read_words
from .members import chain_heads, link_stored_members
from .pipe import AnaphorPipe
from .saving import SavedFiles

_SHORT = 1000


def open_cast(path: str | Path) -> list[CastRow]:
    if not isinstance(path, str | Path):
        raise TypeError(f"cast takes the path of a CSV file, not {path!r:.60}.")
    try:
        return read_cast(Path(path).expanduser())
    except OSError as error:
        message = Errors.NO_CAST.format(path=str(path), cause=error.strerror or error)
        raise type(error)(message) from None


class EntityTracker(AnaphorPipe):
    """Finds who is who, and who speaks to whom.

    >>> nlp.add_pipe("entity_tracker")
    >>> nlp('Nora Vane came in. "I am late," she said.')._.quotations[0].speaker.name
    'Nora Vane'
    """

    factory = "entity_tracker"
    attribute = "entities"
    cast_path: str | None = None
    _cast: Sequence[CastRow] | None = None
    #: Span groups whose names start with this are another resolver's chains.
    chains_prefix: str | None = None
    #: If set, each entity's mentions are written to the span group PREFIX_N.
    span_prefix: str | None = None

    @property
    def cast(self) -> Sequence[CastRow]:
        """The rows are saved with the pipe, which then needs their file no more."""
        if self._cast is None:
            self._cast = () if self.cast_path is None else open_cast(self.cast_path)
        return self._cast

    @cast.setter
    def cast(self, rows: Sequence[CastRow]) -> None:
        self._cast = rows

    def _predict(self, docs: Sequence[Doc], start: int) -> list[Any]:
        self.prepare(docs)
        return [self.track(doc, start=start) for doc in docs]

    def prepare(self, docs: Sequence[Doc]) -> None:
        """Short Docs are encoded together."""
        short = [doc for doc in docs if len(doc) < _SHORT]
        if len(short) > 1 and isinstance(model := self.parts["model"], TrackerModel):
            for doc in short:
                self.check(doc)
            windows = (model.windows(read_words(doc)) for doc in short)
            model.encoder.prepare(list(chain.from_iterable(windows)))

    @one_blas_thread()
    def track(
        self,
        doc: Doc,
        discourse: Discourse | None = None,
        offset: int = 0,
        start: int = 0,
        chains_prefix: str | None = None,
        heads: Iterable[tuple[int, int]] = (),
    ) -> Tracked:
        """With a discourse, the Doc stands at `offset` in a longer text, and its
        characters before `start` have been read already.

        heads: Words, each with the number of its chain in the whole text.
        """
        self.check(doc)
        model, words = self.parts["model"], read_words(doc)
        if not isinstance(model, TrackerModel):
            raise ValueError(Errors.NO_TRACKER_MODEL.format(name=self.name))
        if not model.has_weights:
            raise ValueError(Errors.UNTRAINED.format(name=self.name))
        prefix = chains_prefix or self.chains_prefix
        chains = chain_heads(doc, words, prefix) if prefix else ()
        given = {head: Given("chain", (offset, n)) for head, n in chains}
        return model.track(
            words,
            discourse or Discourse.of_words(words, self.cast),
            given | {head: Given("chain", n) for head, n in heads},
            offset,
            words.first_at(start),
            None if discourse else HandSet(*hand_set(doc)),
        )

    def set_annotations(self, docs: Iterable[Doc], scores: list[Any]) -> None:
        for doc, tracked in zip(docs, scores, strict=True):
            self.store(doc, tracked)
            link_stored_members(doc)

    def store(self, doc: Doc, tracked: Tracked) -> None:
        entities, quotations = self.sure(tracked)
        write_tracked(doc, entities, quotations)
        if self.span_prefix is not None:
            self._write_chains(doc, entities)

    def sure(self, tracked: Tracked) -> Tracked:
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
        return entities, quotations

    def unlink(self, record: Record) -> Record:
        return {**record, "speaker": None, "addressees": []}

    def _state(self, exclude: Set[str]) -> dict[str, Any]:
        state = super()._state(exclude)
        if "cfg" not in exclude and (self.cast or self.cast_path):
            rows = [row._asdict() for row in self.cast]
            state["cast"] = {"rows": rows, "configured": self.cast_path}
        return state

    def _restore(self, saved: SavedFiles, exclude: Set[str]) -> None:
        super()._restore(saved, exclude)
        cast = None if "cfg" in exclude else saved.state.get("cast")
        if cast and self.cast_path in (None, cast["configured"]):
            rows = ({**row, "aliases": tuple(row["aliases"])} for row in cast["rows"])
            self.cast = [CastRow(**row) for row in rows]
        # An override's errors show now, and not at the first text.
        _ = self.cast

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
