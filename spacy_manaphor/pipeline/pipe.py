"""What the three components share: presets, checks, batching and saving."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from numbers import Real
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import registry
from thinc.api import Config, Model, Optimizer, set_dropout_rate

from ..errors import Errors
from ..models.task import Lessons, answer, set_encoder_folder
from ..results import storage
from ..results.schema import Record
from .presets import DEFAULT_PRESET, PIPE_FORMAT_VERSION, preset_folder

Scorer = Callable[..., dict[str, Any]]

_TOKENS_PER_BATCH = 4000


class System(Protocol):
    """A model that needs no training, such as a set of rules.

    It may stand wherever a component takes a network.
    """

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        """For each Doc its records, in text order and as `to_json` gives them."""


class AnaphorPipe(TrainablePipe):
    """Runs a model over Docs and stores its records under one attribute."""

    factory: ClassVar[str]
    attribute: ClassVar[str]
    _threshold: float

    def __init__(
        self,
        nlp: Language,
        name: str,
        parts: Mapping[str, Model | System | None],
        *,
        preset: str | None,
        encoder: str | Path | None,
        threshold: float,
        scorer: Scorer | None,
    ) -> None:
        if nlp.lang != "en":
            raise ValueError(Errors.NOT_ENGLISH.format(name=name, lang=nlp.lang))
        if preset is not None and parts["model"] is not None:
            raise ValueError(Errors.PRESET_AND_MODEL.format(name=name, preset=preset))
        self.vocab = nlp.vocab
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.scorer = scorer
        self.threshold = threshold
        self.parts = {key: part for key, part in parts.items() if part is not None}
        self._encoder_folder = encoder
        self._given = set(self.parts)
        # The config of the parts that came from a preset, which is saved with them.
        self._preset_config = Config()
        self._lessons = Lessons()
        if "model" not in self.parts:
            folder = preset_folder(DEFAULT_PRESET if preset is None else preset)
            self.from_disk(folder / self.factory)
        self._link_parts()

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
    def networks(self) -> dict[str, Model]:
        return {
            key: part for key, part in self.parts.items() if isinstance(part, Model)
        }

    @property
    def is_trainable(self) -> bool:
        return bool(self.networks)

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

    def predict(self, docs: Iterable[Doc]) -> list[list[Record]]:
        docs = list(docs)
        for doc in docs:
            self.check(doc)
        return self.run("model", docs, [self.given(doc) for doc in docs])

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
        self, part: str, docs: Sequence[Doc], given: Sequence[Sequence[Any]]
    ) -> list[list[Record]]:
        model = self.parts[part]
        if not isinstance(model, Model):
            return model.predict(docs)
        if not _has_weights(model):
            raise ValueError(Errors.UNTRAINED.format(name=self.name))
        return answer(model, docs, given)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
    ) -> None:
        """Give random weights to networks that have none. A preset keeps its own."""
        for network in self.networks.values():
            if not _has_weights(network):
                examples = map(self._checked, get_examples())
                network.initialize(X=self._lessons.sample(network, examples, self.name))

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
        for network in self.networks.values():
            set_dropout_rate(network, drop)
            losses[self.name] += self._lessons.learn(network, examples)
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        for network in self.networks.values():
            network.finish_update(sgd)

    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        with ExitStack() as stack:
            for network in self.networks.values():
                stack.enter_context(network.use_params(params))
            yield

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._files())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._load_files(dict(srsly.msgpack_loads(bytes_data)))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, content in self._files().items():
            (Path(path) / name).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        files = (file for file in Path(path).iterdir() if file.is_file())
        return self._load_files({file.name: file.read_bytes() for file in files})

    def _files(self) -> dict[str, bytes]:
        return {
            "format.json": srsly.json_dumps({"version": PIPE_FORMAT_VERSION}).encode(),
            "preset.cfg": self._preset_config.to_bytes(),
            **{f"{key}.bin": net.to_bytes() for key, net in self.networks.items()},
        }

    def _load_files(self, files: dict[str, bytes]) -> Self:
        found = srsly.json_loads(files["format.json"])["version"]
        if found != PIPE_FORMAT_VERSION:
            raise ValueError(
                Errors.NEWER_FORMAT.format(
                    what=f"The saved {self.name}",
                    found=found,
                    known=PIPE_FORMAT_VERSION,
                )
            )
        saved = Config().from_bytes(files["preset.cfg"])
        self._preset_config = Config(
            {k: saved[k] for k in saved if k not in self._given}
        )
        given = {key: self.parts[key] for key in self._given}
        self.parts = {**registry.resolve(self._preset_config), **given}
        for key, network in self.networks.items():
            # A network that replaces a preset's part starts without weights.
            if not (key in saved and key in given):
                network.from_bytes(files[f"{key}.bin"])
        self._link_parts()
        return self

    def _link_parts(self) -> None:
        self.model = self.parts["model"]
        if self._encoder_folder is not None:
            set_encoder_folder(self.networks.values(), self._encoder_folder, self.name)

    def _checked(self, example: Example) -> Example:
        """The example with a parse to learn from: its own, else its reference's."""
        if not example.predicted.has_annotation("DEP"):
            example = Example(example.reference, example.reference)
        if storage.read(example.reference).keys() - {"version"}:
            AnaphorPipe.check(self, example.predicted)
        return example


def _has_weights(model: Model) -> bool:
    return all(
        node.has_param(name) for node in model.walk() for name in node.param_names
    )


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
