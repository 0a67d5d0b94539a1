"""Run the pipeline over a stream of documents, in batches."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from spacy.language import Language

from ..output.json import join_json
from ..pipeline.loading import assemble
from ..pipeline.pipe import AnaphorPipe
from ..results.schema import ATTRIBUTES
from ..text.cast import CastRow
from ..text.conversation import Conversation
from . import (
    Piece,
    is_short,
    resolve_conversation,
    resolve_long,
    resolve_pieces,
    resolve_short,
)
from .chains import Chains

T = TypeVar("T")
Content = str | Conversation

_DOCUMENTS_PER_BATCH = 256
_CHARACTERS_PER_BATCH = 20_000
# A vocabulary keeps every word it has seen, so on a large corpus it must start afresh.
_MAX_NEW_STRINGS = 500_000
_TRIAL = "Ann met Tom, and they took the black kitten and the brown one."


class RunError(Exception):
    """Nothing more can be done in this run."""


class DocumentError(Exception):
    """The pipeline failed on one document."""


@dataclass(frozen=True)
class Chained:
    """A text or a conversation with another resolver's chains."""

    content: Content
    chains: Chains

    def __len__(self) -> int:
        return len(self.content)


Task = Content | Chained


@dataclass(frozen=True)
class Settings:
    preset: str
    base: str
    encoder: str | None = None
    threshold: float | None = None
    #: The repr is part of what output folders store, so a new field stays out of it.
    cast: tuple[CastRow, ...] | None = field(default=None, repr=False)
    #: The attributes whose components need not run.
    skipped: tuple[str, ...] = field(default=(), repr=False)


class Engine:
    """A pipeline that has shown that it works."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._load()

    def resolve(self, texts: Sequence[Task]) -> list[Iterable[Piece]]:
        """Each text's pieces. Reading them may raise a DocumentError."""
        if len(self.nlp.vocab.strings) > self._max_strings:
            self._load()
        nlp = self.nlp
        short = {
            n: text
            for n, text in enumerate(texts)
            if isinstance(text, str) and is_short(nlp, text)
        }
        try:
            docs = resolve_short(nlp, list(short.values()))
        except Exception:
            # One by one, the error will come from the document that causes it.
            short, docs = {}, []
        done = dict(zip(short, docs, strict=True))
        return [
            [(0, done[n])] if n in done else _pieces(nlp, text)
            for n, text in enumerate(texts)
        ]

    def _load(self) -> None:
        settings = self.settings
        with loading(settings.base):
            self.nlp = assemble(
                settings.preset, settings.base, settings.encoder, settings.cast
            )
            for name, pipe in self.nlp.pipeline:
                if isinstance(pipe, AnaphorPipe) and pipe.attribute in settings.skipped:
                    self.nlp.disable_pipe(name)
            # The encoder loads on first use, and its errors are no document's fault.
            self.nlp(self.nlp.tokenizer(_TRIAL))
        for _, pipe in self.nlp.components:
            # Without the tracker's less sure mentions, plurals would score otherwise.
            if isinstance(pipe, AnaphorPipe) and pipe.attribute in ATTRIBUTES:
                given = settings.threshold
                pipe.threshold = pipe.threshold if given is None else given
        self._max_strings = len(self.nlp.vocab.strings) + _MAX_NEW_STRINGS


@contextmanager
def loading(base: str) -> Iterator[None]:
    """Whatever goes wrong in this block is a RunError."""
    try:
        yield
    except (OSError, ValueError, ImportError) as error:
        raise RunError(str(error)) from error
    except Exception as error:
        # A damaged file of the base pipeline can raise anything.
        raise RunError(
            f"Can't load the pipeline {base!r} ({error!r}). Install or "
            "copy it again, or choose another."
        ) from error


def batches(
    items: Iterable[tuple[T, Task]],
) -> Iterator[tuple[list[T], list[Task]]]:
    """Group texts, each with an item of the caller's, into work of about equal size."""
    keys: list[T] = []
    texts: list[Task] = []
    size = 0
    for key, text in items:
        # What is gathered so far should not wait for a long text.
        if text and size and size + len(text) > _CHARACTERS_PER_BATCH:
            yield keys, texts
            keys, texts, size = [], [], 0
        keys.append(key)
        texts.append(text)
        size += len(text)
        if len(texts) >= _DOCUMENTS_PER_BATCH:
            yield keys, texts
            keys, texts, size = [], [], 0
    if texts:
        yield keys, texts


def results_json(text: Task, pieces: Iterable[Piece]) -> dict[str, Any]:
    """What `to_json` would give for the whole text or conversation."""
    text = text.content if isinstance(text, Chained) else text
    turns = {"turns": text.to_json()} if isinstance(text, Conversation) else {}
    return join_json(pieces) | turns


def _pieces(nlp: Language, task: Task) -> Iterator[Piece]:
    text, chains = (
        (task.content, task.chains) if isinstance(task, Chained) else (task, None)
    )
    try:
        if isinstance(text, Conversation):
            yield from resolve_conversation(nlp, text, chains)
        elif chains:
            yield from resolve_pieces(nlp, text, chains=chains)
        else:
            yield from resolve_long(nlp, text)
    except Exception as error:
        raise DocumentError(f"{type(error).__name__}: {error}") from error
