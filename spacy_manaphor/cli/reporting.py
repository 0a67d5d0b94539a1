"""Progress and problems, on standard error."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from ..long import Piece
from ..text.absent import AbsentNames
from ..text.cast import CastRow
from ..text.conversation import Conversation
from .document import Document
from .inputs import Input

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Reporter:
    def __init__(
        self, inputs: Sequence[Input], show_progress: bool, cast: Sequence[CastRow] = ()
    ) -> None:
        self._absent = AbsentNames(cast)
        self.resolved = 0
        self.problems = 0
        self.done_before = 0
        sizes = [source.size for source in inputs]
        is_unknown = any(s.path is None or s.unpacked != s.relative for s in inputs)
        self._total = None if is_unknown else sum(size or 0 for size in sizes)
        self._bytes = 0
        self._bar = Progress(
            TextColumn("{task.fields[documents]:,} resolved"),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            speed_estimate_period=300,
        )
        self._task = self._bar.add_task("", total=self._total, documents=0)
        self._show_progress = show_progress

    def __enter__(self) -> Self:
        if self._show_progress:
            self._bar.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self._show_progress:
            self._bar.stop()

    def problem(self, message: str) -> None:
        self.problems += 1
        say(message)

    def follow(self, document: Document, pieces: Iterable[Piece]) -> Iterator[Piece]:
        """The pieces, with the bar moving on as they come."""
        for offset, doc in pieces:
            self._show(
                self._bytes + document.size * offset // (len(document.text) or 1)
            )
            yield offset, doc
        self.finish(document)

    def finish(self, document: Document) -> None:
        content = document.content
        turns = content.turns if isinstance(content, Conversation) else ()
        self._absent.read(document.text, {turn.speaker for turn in turns})
        self.resolved += 1
        self._bytes += document.size
        self._show(self._bytes)

    def pass_over(self, size: int) -> None:
        """Leave out bytes that need no work, so that the estimated time stays true."""
        if self._total is not None:
            self._total -= size
            self._bar.update(self._task, total=self._total)

    def tell_of_absent_names(self) -> None:
        """Only if every text was read in this run. Nothing is lost, so no problem."""
        if self.resolved and not (self.done_before or self.problems):
            for row, name in self._absent.find():
                say(
                    f"The cast, row {row.row}: the text never has {name!r}. "
                    "Check its spelling, or remove it."
                )

    def summary(self, verb: str) -> str:
        parts = [f"{verb} {_count(self.resolved, 'document')}"]
        if self.done_before:
            parts.append(f"{_count(self.done_before, 'document')} done before")
        if self.problems:
            parts.append(_count(self.problems, "problem"))
        return "; ".join(parts) + "."

    def _show(self, completed: int) -> None:
        if self._show_progress:
            self._bar.update(self._task, completed=completed, documents=self.resolved)


def say(message: str) -> None:
    # File names and JSON keys must not send commands to the terminal.
    print(_CONTROL.sub(lambda match: ascii(match[0])[1:-1], message), file=sys.stderr)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
