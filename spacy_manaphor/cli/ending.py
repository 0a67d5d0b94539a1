"""How a command ends: its exit status, and the message for a run that is cut short."""

import io
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from ..long.engine import RunError
from .reporting import say

SOME_FAILED, _STOPPED, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


@contextmanager
def writing_to(output: Path | None) -> Iterator[None]:
    """No path means standard output. Ends the command if the block is cut short."""
    try:
        if output is None:
            _use_utf8()
        yield
        sys.stdout.flush()
    except KeyboardInterrupt:
        raise typer.Exit(_INTERRUPTED) from None
    except BrokenPipeError:
        _drop_unwritten()
        raise typer.Exit(_PIPE_CLOSED) from None
    except RunError as error:
        say(str(error))
        raise typer.Exit(_STOPPED) from None
    except (OSError, sqlite3.Error) as error:
        say(f"Can't write to {output or 'standard output'}: {error}")
        if output is None:
            _drop_unwritten()
        raise typer.Exit(_STOPPED) from None


def _use_utf8() -> None:
    """Whatever the locale, and with newlines as they were in the input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")


def _drop_unwritten() -> None:
    """Python would otherwise try the failed write again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
