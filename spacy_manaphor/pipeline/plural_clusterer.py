"""The `plural_clusterer` component."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config

from ..cores import one_blas_thread
from ..errors import Errors
from ..models.encoders.transformer import TransformerEncoder
from ..models.plural.model import PluralModel
from ..models.plural.scene import Scene
from ..results import storage
from ..results.additions import are_tracked, given_entities, write_extended
from ..results.schema import Record, form_of
from ..text.words import Words, read_words
from .entity_tracker import EntityTracker, Tracked
from .members import chain_heads, link_stored_members
from .pipe import AnaphorPipe, Part
from .presets import DEFAULT_PRESET, WITHOUT_TRANSFORMER, preset_folder
from .saving import TRACKER_FILE, SavedFiles


class Resolved(NamedTuple):
    plurals: list[Record]
    #: With those that became members just now.
    entities: list[Record]


class PluralClusterer(AnaphorPipe):
    """Finds whom each plural anaphor stands for.

    >>> nlp.add_pipe("plural_clusterer")
    >>> [m.name for m in nlp("Ann met Tom and they left.")._.plural_anaphors[0].members]
    ['Ann', 'Tom']

    It chooses among `doc._.entities`. For a Doc that has none, and in training, it
    runs a frozen `tracker` of its own, whose entities it does not store.
    """

    factory = "plural_clusterer"
    attribute = "plural_anaphors"

    #: Span groups whose names start with this are another resolver's chains.
    chains_prefix: str | None = None

    def __init__(
        self,
        nlp: Language,
        name: str,
        parts: Mapping[str, Part | None],
        *,
        encoder: str | Path | None,
        **settings: Any,
    ) -> None:
        super().__init__(nlp, name, parts, encoder=encoder, **settings)
        model = parts["model"]
        preset = self._preset if model is None else _fitting_preset(model)
        self.tracker = EntityTracker(
            nlp,
            name,
            {"model": None},
            preset=preset,
            encoder=None if preset in WITHOUT_TRANSFORMER else encoder,
            threshold=None,
            scorer=None,
        )

    @property
    def reads_entities(self) -> bool:
        return isinstance(self.parts["model"], PluralModel)

    @property
    def transformers(self) -> list[TransformerEncoder]:
        own = self.tracker.transformers if self.reads_entities else []
        return [*super().transformers, *own]

    def given(self, doc: Doc) -> Sequence[tuple[int, int]]:
        """For another resolver's mentions: the head's last character, and the chain."""
        if self.chains_prefix is None:
            return ()
        words = read_words(doc)
        heads = chain_heads(doc, words, self.chains_prefix)
        return sorted((words.end[i] - 1, chain) for i, chain in heads)

    def _predict(self, docs: Sequence[Doc], start: int) -> list[Any]:
        if not self.reads_entities:
            return super()._predict(docs, start)
        self.tracker.prepare([doc for doc in docs if given_entities(doc) is None])
        return [self.resolve(doc, self._entities_of(doc), start=start) for doc in docs]

    @one_blas_thread()
    def resolve(
        self,
        doc: Doc,
        tracked: Tracked,
        scene: Scene | None = None,
        offset: int = 0,
        start: int = 0,
        new_id: Callable[[], int] | None = None,
    ) -> Resolved:
        """With a scene, the Doc is a piece of a text, as in `EntityTracker.track`."""
        self.check(doc)
        model, words = self.parts["model"], read_words(doc)
        assert isinstance(model, PluralModel)
        if not model.has_weights:
            raise ValueError(Errors.UNTRAINED.format(name=self.name))
        first = words.first_at(start)
        return Resolved(*model.resolve(words, *tracked, scene, offset, first, new_id))

    def set_annotations(self, docs: Iterable[Doc], scores: list[Any]) -> None:
        for doc, found in zip(docs, scores, strict=True):
            is_resolved = isinstance(found, Resolved)
            records = found.plurals if is_resolved else _completed(found, doc.text)
            storage.write(doc, plural_anaphors=self.sure(records))
            if not is_resolved:
                link_stored_members(doc)
            elif "entities" in storage.read(doc):
                write_extended(doc, found.entities)

    def sure(self, records: Iterable[Record]) -> list[Record]:
        """Below the threshold an anaphor loses its members, and none continues it."""
        kept, kinds = [], {}
        for record in records:
            if record["score"] < self.threshold:
                record = self.unlink(record)
            kind = kinds[record["word"][0]] = record["kind"]
            # One in an earlier piece of the text is not among these.
            if (before := record.get("previous")) and kinds.get(
                before[0], kind
            ) != kind:
                record = {**record, "previous": None}
            kept.append(record)
        return kept

    def unlink(self, record: Record) -> Record:
        kind = "unresolved" if record["members"] else record["kind"]
        return {**record, "kind": kind, "members": [], "known": [], "previous": None}

    def _entities_of(self, doc: Doc) -> Tracked:
        prefix = self.chains_prefix
        if given_entities(doc) is None:
            return self.tracker.track(doc, chains_prefix=prefix)
        if are_tracked(doc) and self.given(doc):
            # The chains may have come after the tracker, or it was not told of them.
            earlier, _ = self.neighbours() or ([], [])
            trackers = (pipe for pipe in earlier if isinstance(pipe, EntityTracker))
            tracker = next(trackers, self.tracker)
            tracker.store(doc, tracker.track(doc, chains_prefix=prefix))
        return given_entities(doc) or [], list(storage.records(doc, "quotations"))

    def _find_entities(self, words: Words) -> Tracked:
        model: Any = self.tracker.parts["model"]
        return model.track(words)

    def _set_parts(self, parts: dict[str, Part]) -> None:
        if isinstance(model := parts["model"], PluralModel):
            model.find_entities = self._find_entities
        super()._set_parts(parts)

    def _files(self, exclude: Set[str]) -> dict[str, bytes]:
        files = super()._files(exclude)
        if self.reads_entities and "tracker" not in exclude:
            files[TRACKER_FILE] = self.tracker.to_bytes()
        return files

    def _state(self, exclude: Set[str]) -> dict[str, Any]:
        has_tracker = self.reads_entities and "tracker" not in exclude
        return super()._state(exclude) | ({"tracker": True} if has_tracker else {})

    def _restore(self, saved: SavedFiles, exclude: Set[str]) -> None:
        super()._restore(saved, exclude)
        if saved.state.get("tracker") and "tracker" not in exclude:
            saved.read(TRACKER_FILE, self.tracker.from_bytes)


def _fitting_preset(model: Part) -> str:
    """The one whose tracker needs no transformer that the model does not have."""
    encoder = model.encoder if isinstance(model, PluralModel) else None
    if isinstance(encoder, TransformerEncoder):
        folder = preset_folder(DEFAULT_PRESET) / EntityTracker.factory
        shipped = Config().from_disk(folder / "preset.cfg")["model"]["encoder"]
        if encoder.checkpoint.name == shipped["name"]:
            return DEFAULT_PRESET
    return WITHOUT_TRANSFORMER[0]


def _completed(records: Iterable[Record], text: str) -> Iterator[Record]:
    """With the fields that the models of the first release don't give."""
    for record in records:
        form = record.get("form") or form_of(text[slice(*record["word"])])
        yield {**record, "form": form, "known": record.get("known", [])}
