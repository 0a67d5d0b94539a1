"""Share the transformer's work among cores, with threads that sleep while they wait.

Torch's own threads spin instead. On a busy machine that makes it several times slower,
and by the time that this package is imported it is too late to tell them otherwise.
"""

import os
import threading
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

import torch

from ...cores import count_cores

T = TypeVar("T")
Jobs = SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None]

#: Any more would mostly wait for the interpreter's lock.
_MAX_THREADS = 8
_IMPORTED_BY = os.getpid()


class Crew:
    """Threads in each of which torch works alone."""

    def __init__(self) -> None:
        self._jobs: Jobs = SimpleQueue()
        self._lock = threading.Lock()
        self._started = 0
        self._local = threading.local()

    @property
    def size(self) -> int:
        """Into how many parts the running task should cut its work."""
        return getattr(self._local, "size", 1)

    def run(self, task: Callable[[], T]) -> T:
        """On as many cores as torch would take in the calling thread."""
        mind_fork()
        if torch.get_num_threads() == 1:
            return task()
        size = min(torch.get_num_threads(), count_cores(), _MAX_THREADS)
        self._start(size)

        return self._submit(partial(self._as_crew_of, size, task)).result()

    def share(self, parts: Sequence[Callable[[], T]]) -> list[T]:
        """Within `run`. A part that no other thread has taken is done by this one."""
        if self.size == 1 or len(parts) < 2:
            return [part() for part in parts]
        parts = [partial(self._as_crew_of, 1, part) for part in parts]
        futures = [self._submit(torch.inference_mode()(part)) for part in parts[1:]]
        done = {0: parts[0]()}
        for n, future in reversed(list(enumerate(futures, 1))):
            if future.cancel():
                done[n] = parts[n]()
        return [
            done[n] if n in done else futures[n - 1].result() for n in range(len(parts))
        ]

    def _as_crew_of(self, size: int, task: Callable[[], T]) -> T:
        former, self._local.size = self.size, size
        try:
            return task()
        finally:
            self._local.size = former

    def _submit(self, job: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put((future, job))
        return future

    def _start(self, count: int) -> None:
        with self._lock:
            for _ in range(self._started, count):
                ready = threading.Event()
                _in_thread(partial(_work, self._jobs, ready))
                ready.wait()
                weakref.finalize(self, self._jobs.put, None)
                self._started += 1


def mind_fork() -> None:
    """No threads survive a fork, and a child that waits for them hangs."""
    if os.getpid() != _IMPORTED_BY:
        torch.set_num_threads(1)


def _work(jobs: Jobs, ready: threading.Event) -> None:
    default = torch.get_num_threads()
    torch.set_num_threads(1)
    # That has also changed the default of every thread to come, so change it back.
    _in_thread(partial(torch.set_num_threads, default)).join()
    ready.set()
    while _do(jobs.get()):
        pass


def _do(job: tuple[Future[Any], Callable[[], Any]] | None) -> bool:
    if job and job[0].set_running_or_notify_cancel():
        try:
            job[0].set_result(job[1]())
        except BaseException as error:
            job[0].set_exception(error)
    return job is not None


def _in_thread(task: Callable[[], Any]) -> threading.Thread:
    # An executor would refuse work once the main thread of a server has ended.
    thread = threading.Thread(target=task, daemon=True)
    thread.start()
    return thread
