"""Take the inputs through the pipeline, to a stream or to a folder."""

import io
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any, NoReturn, TextIO, TypeVar

import typer

from ..long import Piece
from ..long.engine import DocumentError
from .document import Document
from .ending import SOME_FAILED, writing_to
from .folder import Job, OutputFolder
from .formats import Format, Writer
from .inputs import Input
from .reading import Reader
from .reporting import Reporter, say

T = TypeVar("T")
_Resolved = tuple[Document, Iterable[Piece]]
#: For each (key, document), the key and the document's pieces.
Resolver = Callable[
    [Iterable[tuple[Any, Document]]], Generator[tuple[Any, Iterable[Piece]], None, None]
]


@dataclass
class Conversion:
    inputs: Sequence[Input]
    reader: Reader
    resolver: Resolver
    writer: Writer
    reporter: Reporter

    def carry_out(self, output: Path | None, recipe: str, verb: str | None) -> NoReturn:
        """recipe: All that decides the output. verb: For the summary, if one is due."""
        reporter = self.reporter
        with writing_to(output), reporter:
            if output is None:
                self.to_stream(sys.stdout)
            else:
                with closing(OutputFolder(output, recipe, self.inputs)) as folder:
                    self.to_folder(folder)
        reporter.tell_of_absent_names()
        if output is not None and verb:
            say(reporter.summary(verb))
        raise typer.Exit(SOME_FAILED if reporter.problems else 0)

    def to_stream(self, out: TextIO) -> None:
        inputs = [self.reader.read(source) for source in self.inputs]
        writer = self.writer
        if writer.format is Format.CSV:
            writer = replace(writer, columns=self._gather_columns(inputs))
        texts = (((n, d), d) for documents in inputs for n, d in enumerate(documents))
        with closing(self.resolver(texts)) as stream:
            # Write nothing until the pipeline has loaded.
            _, resolved = _peek(stream)
            if not writer.can_append:
                self._write_page(((d, pieces) for (_, d), pieces in resolved), out)
                return
            writer.begin(out)
            is_line_open, header = False, ""
            for (n, document), pieces in resolved:
                opens_file = n == 0 if document.is_part else document.problem is None
                if opens_file:
                    if is_line_open:
                        out.write("\n")
                        is_line_open = False
                    # Tables with the same header join into one.
                    last, header = header, _header(document)
                    if header and header == last:
                        continue
                problem = self._write(writer, document, pieces, out)
                if problem is not None:
                    writer.write_unresolved(document, out)
                if writer.format is Format.TEXT and (document.raw or problem is None):
                    ending = document.raw if document.is_part else document.text
                    is_line_open = ending[-1:] not in ("", "\n", "\r")
                out.flush()
            if is_line_open and out.isatty():
                out.write("\n")

    def to_folder(self, folder: OutputFolder) -> None:
        texts = (
            ((job, writer, document), document or Document(""))
            for job, writer, documents in self._plan(folder)
            # None marks the end of an input, so that its file need not wait for more.
            for document in chain(documents, [None])
        )
        with closing(self.resolver(texts)) as stream:
            for first in stream:
                (job, writer, _), _ = first
                own = takewhile(lambda item: item[0][2], chain([first], stream))
                resolved = ((d, pieces) for (_, _, d), pieces in own if d)
                with folder.open(job) as out:
                    self._write_file(folder, job, writer, resolved, out)

    def _gather_columns(self, inputs: list[Iterator[Document]]) -> list[str]:
        """Those of all the tables. Files are opened again; a stream is held open."""
        columns: dict[str, str] = {}
        for n, source in enumerate(self.inputs):
            if source.size is None:
                first, inputs[n] = _peek(inputs[n])
            else:
                first = next(self.reader.read(source), None)
            columns |= first.columns if first else {}
        return list(columns)

    def _plan(
        self, folder: OutputFolder
    ) -> Iterator[tuple[Job, Writer, Iterator[Document]]]:
        for source in self.inputs:
            first, documents = _peek(self.reader.read(source))
            if first and first.problem and not first.is_part:
                self.reporter.problem(first.problem)
                self.reporter.pass_over(source.size or 0)
                continue
            own = first.suffix if first else ".jsonl"
            writer = replace(self.writer, columns=list(first.columns if first else ()))
            try:
                form = self._form(source, own)
                job = folder.plan(source, form, writer.suffix(own), writer.can_append)
                if job.size and not writer.can_continue(job.part):
                    job.documents = job.size = 0
            except (OSError, ValueError) as error:
                self.reporter.problem(str(error))
                self.reporter.pass_over(source.size or 0)
                continue
            problems = folder.problems(job)
            for problem in problems:
                self.reporter.problem(problem)
            self.reporter.done_before += job.documents - len(problems)
            if job.is_done:
                self.reporter.pass_over(source.size or 0)
                continue
            for document in islice(
                (d for d in documents if not d.is_filler), job.documents
            ):
                self.reporter.pass_over(document.size)
            yield job, writer, documents

    def _form(self, source: Input, suffix: str) -> str:
        """Empty for plain text and JSONL of texts, as it is in older folders."""
        if suffix == ".jsonl" and source.size is not None:
            has_turns = any(d.messages is not None for d in self.reader.read(source))
            return "conversations" if has_turns else ""
        return "" if suffix == ".txt" else suffix

    def _write_file(
        self,
        folder: OutputFolder,
        job: Job,
        writer: Writer,
        resolved: Iterable[_Resolved],
        out: io.TextIOWrapper,
    ) -> None:
        outcomes: Iterable[tuple[Document, str | None]]
        if writer.can_append:
            if not job.size:
                writer.begin(out)
                folder.keep(job, out)
            outcomes = ((d, self._write(writer, d, p, out)) for d, p in resolved)
        else:
            outcomes = self._write_page(resolved, out)
            folder.keep(job, out)
        is_whole = True
        for document, problem in outcomes:
            if problem is not None:
                folder.undo(job, out)
                writer.write_unresolved(document, out)
                is_whole = is_whole and document.is_part
            if document.is_filler:
                folder.keep(job, out)
            elif is_whole:
                folder.advance(job, out, problem)
        if not is_whole:
            folder.abandon(job, out)
            return
        try:
            folder.finish(job, out)
        except OSError as error:
            self.reporter.problem(f"Can't write {job.target}: {error.strerror}.")

    def _write(
        self, writer: Writer, document: Document, pieces: Iterable[Piece], out: TextIO
    ) -> str | None:
        """Write the document, or report and return what is wrong with it."""
        problem = document.problem
        if document.is_filler:
            writer.write_unresolved(document, out)
        elif problem is None:
            try:
                writer.write(document, self.reporter.follow(document, pieces), out)
            except OSError:
                raise
            except Exception as error:
                problem = _failure(document, error)
        if problem is not None:
            self.reporter.problem(problem)
        return problem

    def _write_page(
        self, resolved: Iterable[_Resolved], out: TextIO
    ) -> list[tuple[Document, str | None]]:
        """Write one page. Returns the documents, without their texts, and problems."""
        outcomes: list[tuple[Document, str | None]] = []

        def note(document: Document, problem: str | None) -> None:
            outcomes.append(
                (Document(document.source, is_part=document.is_part), problem)
            )
            if problem is not None:
                self.reporter.problem(problem)

        def guarded(document: Document, pieces: Iterable[Piece]) -> Iterator[Piece]:
            try:
                yield from self.reporter.follow(document, pieces)
            except DocumentError as error:
                note(document, _failure(document, error))
            else:
                note(document, None)

        def sections() -> Iterator[_Resolved]:
            for document, pieces in resolved:
                if document.problem is not None:
                    note(document, document.problem)
                elif not document.is_filler:
                    yield document, guarded(document, pieces)

        self.writer.write_page(sections(), out)
        return outcomes


def _peek(items: Iterator[T]) -> tuple[T | None, Iterator[T]]:
    """The first item, and all of them."""
    first = next(items, None)
    return first, chain([] if first is None else [first], items)


def _header(first: Document) -> str:
    is_table = first.is_filler and first.suffix != ".json"
    return first.raw.strip() if is_table else ""


def _failure(document: Document, error: Exception) -> str:
    cause = error if isinstance(error, DocumentError) else repr(error)
    return f"{document.source} could not be resolved: {cause}"
