"""How many cores this process may use, and how many numpy takes of them."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_limiting = threading.Lock()


def count_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Our matrices are small, and between two products the other threads would spin.

    The limit holds for the whole process, so only one caller at a time sets it.
    """
    with ExitStack() as stack:
        if _limiting.acquire(blocking=False):
            stack.callback(_limiting.release)
            stack.enter_context(_blas().limit(limits=1))
        yield


@cache
def _blas() -> ThreadpoolController:
    # One that is built on OpenMP shares its setting with torch.
    return ThreadpoolController().select(threading_layer="pthreads")
