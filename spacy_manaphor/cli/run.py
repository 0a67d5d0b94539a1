"""Take the inputs through the pipeline, to a stream or to a folder."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import TextIO

from ..long import Piece
from ..long.engine import DocumentError, Settings
from .folder import Job, OutputFolder
from .formats import Format, Writer
from .inputs import Document, Input, InputFormat, read_documents
from .reporting import Reporter
from .workers import resolve_all

_Resolved = tuple[Document, Iterable[Piece]]


@dataclass
class Conversion:
    inputs: Sequence[Input]
    input_format: InputFormat
    encoding: str | None
    settings: Settings
    workers: int
    writer: Writer
    reporter: Reporter

    def to_stream(self, out: TextIO) -> None:
        texts = ((d, d.text) for source in self.inputs for d in self._read(source))
        with closing(resolve_all(texts, self.settings, self.workers)) as stream:
            # Write nothing until the pipeline has loaded.
            first = next(stream, None)
            resolved = chain([first] if first else [], stream)
            if not self.writer.can_append:
                self._write_page(resolved, out)
                return
            self.writer.begin(out)
            is_line_open = False
            for document, pieces in resolved:
                if is_line_open and document.problem is None:
                    out.write("\n")
                    is_line_open = False
                if self._write(document, pieces, out) is None:
                    is_line_open = self._leaves_line_open(document)
                out.flush()
            if is_line_open and out.isatty():
                out.write("\n")

    def to_folder(self, folder: OutputFolder) -> None:
        texts = (
            ((job, document), document.text if document else "")
            for job, documents in self._plan(folder)
            # None marks the end of an input, so that its file need not wait for more.
            for document in chain(documents, [None])
        )
        with closing(resolve_all(texts, self.settings, self.workers)) as stream:
            for first in stream:
                (job, _), _ = first
                own = takewhile(lambda item: item[0][1], chain([first], stream))
                resolved = ((d, pieces) for (_, d), pieces in own if d)
                with folder.open(job) as out:
                    self._write_file(folder, job, resolved, out)

    def _read(self, source: Input) -> Iterator[Document]:
        return read_documents(
            source, self.input_format, self.writer.text_field, self.encoding
        )

    def _plan(self, folder: OutputFolder) -> Iterator[tuple[Job, Iterator[Document]]]:
        for source in self.inputs:
            documents = self._read(source)
            first = next(documents, None)
            if first and first.problem and not first.is_line:
                self.reporter.problem(first.problem)
                self.reporter.pass_over(source.size or 0)
                continue
            suffix = self.writer.suffix(first is None or first.is_line)
            try:
                job = folder.plan(source, suffix, self.writer.can_append)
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
            documents = chain([first] if first else [], documents)
            for _, document in zip(range(job.documents), documents, strict=False):
                self.reporter.pass_over(document.size)
            yield job, documents

    def _write_file(
        self,
        folder: OutputFolder,
        job: Job,
        resolved: Iterable[_Resolved],
        out: io.TextIOWrapper,
    ) -> None:
        outcomes: Iterable[tuple[Document, str | None]]
        if self.writer.can_append:
            if not job.size:
                self.writer.begin(out)
                folder.keep(job, out)
            outcomes = ((d, self._write(d, pieces, out)) for d, pieces in resolved)
        else:
            outcomes = self._write_page(resolved, out)
            folder.keep(job, out)
        is_whole = True
        for document, problem in outcomes:
            if problem is not None:
                folder.undo(job, out)
                is_whole = is_whole and document.is_line
            if is_whole:
                folder.advance(job, out, problem)
        if not is_whole:
            folder.abandon(job, out)
            return
        try:
            folder.finish(job, out)
        except OSError as error:
            self.reporter.problem(f"Can't write {job.target}: {error.strerror}.")

    def _write(
        self, document: Document, pieces: Iterable[Piece], out: TextIO
    ) -> str | None:
        """Write the document, or report and return what is wrong with it."""
        problem = document.problem
        if problem is None:
            try:
                self.writer.write(document, self.reporter.follow(document, pieces), out)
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
                (Document(document.source, is_line=document.is_line), problem)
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
                if document.problem is None:
                    yield document, guarded(document, pieces)
                else:
                    note(document, document.problem)

        self.writer.write_page(sections(), out)
        return outcomes

    def _leaves_line_open(self, document: Document) -> bool:
        is_plain = self.writer.format is Format.TEXT and not document.is_line
        return is_plain and document.text[-1:] not in ("", "\n", "\r")


def _failure(document: Document, error: Exception) -> str:
    cause = error if isinstance(error, DocumentError) else repr(error)
    return f"{document.source} could not be resolved: {cause}"
