"""Spread batches of texts over processes, and get the results back in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple, TypeVar

import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..cores import count_cores
from ..long import Piece
from ..long.engine import DocumentError, Engine, RunError, Settings, Task, batches
from .document import Document

T = TypeVar("T")

# Enough for the other workers to go on while the oldest batch holds a long book.
_QUEUED_PER_WORKER = 4
_BATCHES_PER_VOCAB = 200


class _Packed(NamedTuple):
    """A document's pieces on their way from a worker."""

    pieces: list[tuple[int, bytes]]
    error: str | None = None


def resolve_documents(
    documents: Iterable[tuple[T, Document]], settings: Settings, workers: int
) -> Generator[tuple[T, Iterable[Piece]], None, None]:
    """For each (key, document), the key and the pieces. Close it to stop early."""
    items = ((key, document.task) for key, document in documents)
    if workers > 1:
        yield from _in_processes(items, settings, workers)
        return
    engine = None
    for keys, texts in batches(items):
        engine = engine or Engine(settings)
        yield from zip(keys, engine.resolve(texts), strict=True)


def _in_processes(
    items: Iterable[tuple[T, Task]], settings: Settings, workers: int
) -> Iterator[tuple[T, Iterable[Piece]]]:
    # Without this, every worker would start a thread for every core.
    threads = max(1, count_cores() // workers)
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    others = set(multiprocessing.active_children())
    # A forked copy of a process that has run torch can hang.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start)
    queued: deque[tuple[list[T], Future[list[_Packed]]]] = deque()

    def finished() -> Iterator[tuple[list[T], list[_Packed]]]:
        for keys, texts in batches(items):
            with _interrupts_held():
                queued.append((keys, pool.submit(_work, settings, texts)))
            full = len(queued) >= workers * _QUEUED_PER_WORKER
            while queued and (full or queued[0][1].done()):
                keys, future = queued.popleft()
                yield keys, future.result()
                full = False
        for keys, future in queued:
            yield keys, future.result()

    try:
        for number, (keys, results) in enumerate(finished()):
            # A new vocabulary now and then keeps memory flat.
            if number % _BATCHES_PER_VOCAB == 0:
                vocab = spacy.blank("en").vocab
            for key, packed in zip(keys, results, strict=True):
                yield key, _unpack(packed, vocab)
    except BrokenProcessPool:
        raise RunError(
            "A worker was killed, perhaps for lack of memory. Try fewer --workers."
        ) from None
    finally:
        for child in set(multiprocessing.active_children()) - others:
            child.terminate()
        pool.shutdown()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker started in this block doesn't see Ctrl-C, even while it imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


_engine = cache(Engine)


def _work(settings: Settings, texts: Sequence[Task]) -> list[_Packed]:
    return [_pack(pieces) for pieces in _engine(settings).resolve(texts)]


def _pack(pieces: Iterable[Piece]) -> _Packed:
    try:
        return _Packed(
            [
                (offset, DocBin(store_user_data=True, docs=[doc]).to_bytes())
                for offset, doc in pieces
            ]
        )
    except DocumentError as error:
        return _Packed([], str(error))


def _unpack(packed: _Packed, vocab: Vocab) -> Iterator[Piece]:
    if packed.error is not None:
        raise DocumentError(packed.error)
    for offset, data in packed.pieces:
        yield (
            offset,
            next(DocBin(store_user_data=True).from_bytes(data).get_docs(vocab)),
        )
