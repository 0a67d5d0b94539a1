"""What the components share: presets, checks, batching and saving."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, contextmanager
from numbers import Real
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self
from weakref import WeakSet

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from thinc.api import Config, Optimizer, get_current_ops, noop, set_dropout_rate

from ..cores import one_blas_thread
from ..errors import Errors
from ..models.base import AnaphorModel, Trainer
from ..models.encoders.transformer import TransformerEncoder
from ..results import storage
from ..results.schema import Record
from ..text.cache import cache_of
from .presets import DEFAULT_PRESET, WITHOUT_TRANSFORMER, preset_folder
from .saving import SavedFiles, write_files

Scorer = Callable[..., dict[str, Any]]

_TOKENS_PER_BATCH = 4000


class System(Protocol):
    """A model that needs no training, such as a set of rules.

    It may stand wherever a component takes a network.
    """

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        """For each Doc its records, as `to_json` gives them."""


Part = AnaphorModel | System


class AnaphorPipe(TrainablePipe):
    """Runs a model over Docs and stores its records under one attribute."""

    factory: ClassVar[str]
    attribute: ClassVar[str]
    _threshold: float
    _frozen: tuple[str, ...] = ()

    def __init__(
        self,
        nlp: Language,
        name: str,
        parts: Mapping[str, Part | None],
        *,
        preset: str | None,
        encoder: str | Path | None,
        threshold: float | None,
        scorer: Scorer | None,
    ) -> None:
        if nlp.lang != "en":
            raise ValueError(Errors.NOT_ENGLISH.format(name=name, lang=nlp.lang))
        if preset is not None and parts["model"] is not None:
            raise ValueError(Errors.PRESET_AND_MODEL.format(name=name, preset=preset))
        self.vocab = nlp.vocab
        self._pipelines.add(nlp)
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.scorer = scorer
        self.threshold = 0.0 if threshold is None else threshold
        self._configured_threshold = threshold
        self._encoder_folder = encoder
        self._device = _current_device()
        self._given = {key: part for key, part in parts.items() if part is not None}
        self._parts: dict[str, Part] | None = None
        # The config of the parts that came from a preset, which is saved with them.
        self._preset_config = Config()
        self._trainer = Trainer()
        self._named_preset = preset
        self._preset = DEFAULT_PRESET if preset is None else preset
        if "model" in self._given:
            self._set_parts(self._given)
            return
        # A saved pipe brings its own weights, so the preset's wait until they are used.
        self.model: Any = noop()
        preset_folder(self._preset)
        if encoder is not None:
            self._check_encoder(
                self._preset not in WITHOUT_TRANSFORMER or bool(self._given)
            )

    @property
    def parts(self) -> dict[str, Part]:
        """The `model`, and any other that the component has."""
        if self._parts is None:
            with cache_of(self.vocab).lock:
                if self._parts is None:
                    folder = preset_folder(self._preset) / self.factory
                    self._load(SavedFiles(self.name, folder), self._given.keys())
        assert self._parts is not None
        return self._parts

    @property
    def threshold(self) -> float:
        """Below this score a record loses its links."""
        return self._threshold

    @threshold.setter
    def threshold(self, value: float) -> None:
        if isinstance(value, bool) or not (isinstance(value, Real) and 0 <= value <= 1):
            raise ValueError(Errors.THRESHOLD.format(value=value))
        self._threshold = float(value)

    @property
    def networks(self) -> dict[str, AnaphorModel]:
        return _networks(self.parts)

    @property
    def transformers(self) -> list[TransformerEncoder]:
        return _transformers(self.parts)

    @property
    def is_trainable(self) -> bool:
        return self._parts is None or bool(self.networks)

    def neighbours(self) -> tuple[list["AnaphorPipe"], list["AnaphorPipe"]] | None:
        """Our enabled components before and after this one, if its pipeline is known.

        That is the pipeline that made it, which a pipe can outlive.
        """
        for nlp in list(self._pipelines):
            ours = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, AnaphorPipe)]
            if self in ours:
                return ours[: ours.index(self)], ours[ours.index(self) + 1 :]
        return None

    @contextmanager
    def holding(self, is_last: bool = False) -> Iterator[None]:
        """Keep the windows that are encoded in this block, for another model.

        is_last: No component follows, so only this one's own models can read them.
        """
        encoders = self.transformers
        with ExitStack() as stack:
            if len(encoders) > 1 or not is_last:
                for held in {encoder.held for encoder in encoders}:
                    stack.enter_context(held.filling())
            yield

    @contextmanager
    def sharing(self) -> Iterator[None]:
        """The same, by its place in the pipeline. The last component lets them go."""
        _, later = self.neighbours() or (None, None)
        is_last = later is not None and not any(pipe.transformers for pipe in later)
        try:
            with self.holding(is_last):
                yield
        finally:
            if is_last:
                self.release()

    def release(self) -> None:
        for encoder in self.transformers:
            encoder.held.release()

    @property
    def _pipelines(self) -> WeakSet[Language]:
        return cache_of(self.vocab).shared("pipelines", WeakSet)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        # The components cut the stream alike, so each finds its batch already encoded.
        for docs in _batches(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                if len(docs) == 1:
                    self.get_error_handler()(self.name, self, docs, error)
                    continue
                # One bad Doc must not take its neighbours with it.
                yield from self.pipe(docs, batch_size=1)
            else:
                yield from docs

    def predict(self, docs: Iterable[Doc], start: int = 0) -> list[Any]:
        """start: The characters before it are only context, as in a piece of a text."""
        with self.sharing(), one_blas_thread():
            return self._predict(list(docs), start)

    def _predict(self, docs: Sequence[Doc], start: int) -> list[Any]:
        for doc in docs:
            self.check(doc)
        return self.run("model", docs, [self.given(doc) for doc in docs], start)

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Record]]) -> None:
        for doc, records in zip(docs, scores, strict=True):
            kept = [
                record if record["score"] >= self.threshold else self.unlink(record)
                for record in records
            ]
            storage.write(doc, **{self.attribute: kept})

    def check(self, doc: Doc) -> None:
        """Raise an error if the Doc lacks what the component needs."""
        needed = {"TAG": "tags", "DEP": "parse"}
        missing = [
            what for attr, what in needed.items() if not doc.has_annotation(attr)
        ]
        if missing:
            raise ValueError(
                Errors.NO_PARSE.format(name=self.name, missing=" and no ".join(missing))
            )

    def given(self, doc: Doc) -> Sequence[Any]:
        """What a network needs to know about the Doc, apart from its words."""
        return ()

    def unlink(self, record: Record) -> Record:
        """The record as it is stored when its score is below the threshold."""
        raise NotImplementedError

    def run(
        self,
        part: str,
        docs: Sequence[Doc],
        given: Sequence[Sequence[Any]],
        start: int = 0,
    ) -> list[list[Record]]:
        model = self.parts[part]
        if not isinstance(model, AnaphorModel):
            found = model.predict(docs)
            return [sorted(some, key=lambda r: r["word"][0]) for some in found]
        if not model.has_weights:
            raise ValueError(Errors.UNTRAINED.format(name=self.name))
        return model.annotate(docs, given, start)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        frozen: Sequence[str] = (),
    ) -> None:
        """Give random weights to networks that have none. A preset keeps its own.

        frozen: The parts, such as "sense", that training leaves as they are.
        """
        if unknown := [part for part in frozen if part not in self.parts]:
            raise ValueError(
                Errors.NO_PART.format(
                    name=self.name, part=unknown[0], known=[*self.parts]
                )
            )
        self._frozen = tuple(frozen)
        for network in self.networks.values():
            if not network.has_weights:
                examples = map(self._checked, get_examples())
                self._trainer.initialize(network, examples, self.name)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        examples = [self._checked(example) for example in examples]
        with self.holding(is_last=True), one_blas_thread():
            for network in self._learning():
                set_dropout_rate(network, drop)
                losses[self.name] += self._trainer.update(network, examples)
        self.release()
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        for network in self._learning():
            network.finish_update(sgd)

    def _learning(self) -> list[AnaphorModel]:
        return [net for part, net in self.networks.items() if part not in self._frozen]

    def use_params(self, params: dict[Any, Any]) -> "_Block":
        def swap() -> Iterator[None]:
            with ExitStack() as stack:
                for network in self.networks.values():
                    stack.enter_context(network.use_params(params))
                yield

        return _Block(swap())

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._files(set(exclude)))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._restore(SavedFiles(self.name, bytes(bytes_data)), set(exclude))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, content in self._files(set(exclude)).items():
            (Path(path) / name).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        excluded = set(exclude)
        # That is how `spacy.load` calls a new pipe.
        if self._parts is None and self._named_preset and "vocab" in excluded:
            self._refuse_other_preset(Path(path))
        self._restore(SavedFiles(self.name, Path(path)), excluded)
        return self

    def _files(self, exclude: Set[str]) -> dict[str, bytes]:
        networks = {k: v for k, v in self.networks.items() if k not in exclude}
        return write_files(self._state(exclude), self._preset_config, networks)

    def _state(self, exclude: Set[str]) -> dict[str, Any]:
        """What is saved besides the parts. `_restore` reads it."""
        threshold = {"value": self.threshold, "configured": self._configured_threshold}
        return {} if "cfg" in exclude else {"threshold": threshold}

    def _restore(self, saved: SavedFiles, exclude: Set[str]) -> None:
        self._load(saved, exclude)
        threshold = None if "cfg" in exclude else saved.state.get("threshold")
        # A setting that differs from the saved pipe's is an override, and wins.
        if threshold and self._configured_threshold in (None, threshold["configured"]):
            self.threshold = threshold["value"]

    def _load(self, saved: SavedFiles, exclude: Set[str] = frozenset()) -> None:
        keys = {"model", *saved.config} - self._given.keys()
        kept = {key: self.parts[key] for key in keys & exclude if key in self.parts}
        config, built = saved.build(keys - exclude)
        for key, network in _networks({**built, **self._given}).items():
            # A network that replaces a preset's part starts without weights.
            if key not in exclude and not (key in saved.config and key in self._given):
                saved.load_weights(key, network)
        config.update({key: self._preset_config[key] for key in kept})
        self._preset_config = config
        self._set_parts({**built, **kept, **self._given})

    def _set_parts(self, parts: dict[str, Part]) -> None:
        encoders = _transformers(parts)
        if self._encoder_folder is not None:
            self._check_encoder(bool(encoders))
        for encoder in encoders:
            encoder.attach(cache_of(self.vocab), self._device, self._encoder_folder)
        self.model = parts["model"]
        self._parts = parts

    def _check_encoder(self, has_transformer: bool) -> None:
        folder = str(self._encoder_folder)
        if not has_transformer:
            raise ValueError(
                Errors.NO_ENCODER_TO_REPLACE.format(name=self.name, folder=folder)
            )
        if not Path(folder).expanduser().is_dir():
            raise OSError(Errors.ENCODER_FOLDER.format(folder=folder))

    def _refuse_other_preset(self, folder: Path) -> None:
        if not (path := folder.parent / "config.cfg").is_file():
            return
        settings = Config().from_disk(path)["components"].get(folder.name, {})
        if (settings.get("preset") or DEFAULT_PRESET) != self._preset:
            raise ValueError(
                Errors.PRESET_OVERRIDDEN.format(name=self.name, preset=self._preset)
            )

    def _checked(self, example: Example) -> Example:
        """The example with a parse to learn from: its own, else its reference's."""
        if not example.predicted.has_annotation("DEP"):
            example = Example(example.reference, example.reference)
        if storage.read(example.reference).keys() - {"version"}:
            AnaphorPipe.check(self, example.predicted)
        return example


class _Block:
    """A context manager that `Language.use_params` can also enter with `next`."""

    def __init__(self, steps: Iterator[None]) -> None:
        self._steps = steps

    def __next__(self) -> None:
        next(self._steps)

    __enter__ = __next__

    def __exit__(self, *error: object) -> None:
        next(self._steps, None)


def _networks(parts: Mapping[str, Part]) -> dict[str, AnaphorModel]:
    return {key: part for key, part in parts.items() if isinstance(part, AnaphorModel)}


def _transformers(parts: Mapping[str, Part]) -> list[TransformerEncoder]:
    encoders = (network.encoder for network in _networks(parts).values())
    return [encoder for encoder in encoders if isinstance(encoder, TransformerEncoder)]


def _current_device() -> str:
    """Thinc's choice holds for one thread only, so a pipe notes it when it is made."""
    ops = get_current_ops()
    if ops.name == "cupy":
        return f"cuda:{ops.xp.cuda.runtime.getDevice()}"
    return "mps" if ops.name == "mps" else "cpu"


def _batches(stream: Iterable[Doc], batch_size: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in stream:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= batch_size or tokens >= _TOKENS_PER_BATCH:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
