"""The `export` command: saved results in another format."""

from collections.abc import Generator, Iterable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, TypeVar

import spacy
import typer
from spacy.language import Language

from ..long import Piece
from ..long.engine import DocumentError, loading
from ..long.reopening import reopen, reopen_parsed
from ..output.rewrite import DEFAULT_MIN_SCORE, KINDS
from ..pipeline.loading import load_base
from . import options
from .document import Document
from .formats import Format, Writer
from .reading import DEFAULT_FIELD
from .run import Conversion
from .saved import ResultsReader

T = TypeVar("T")

# Results don't hold the tags and the parse.
_NEED_PARSE = (Format.TEXT, Format.CONLLU)


def export(
    paths: Annotated[
        list[Path] | None,
        options.paths_argument("What `resolve --format jsonl` wrote: files or folders"),
    ] = None,
    output_format: options.OutputFormat = Format.PRETTY,
    output: options.OutputFolder = None,
    base: Annotated[
        str,
        typer.Option(help="For --format text and conllu: the pipeline that parses."),
    ] = options.DEFAULT_BASE,
    kinds: Annotated[
        str, typer.Option(help="For --format text: what to spell out, as in resolve.")
    ] = ",".join(KINDS),
    min_score: options.MinScore = DEFAULT_MIN_SCORE,
    encoding: options.Encoding = None,
    quiet: options.Quiet = False,
) -> None:
    """Write saved results, with your corrections, in another format."""
    writer = Writer(output_format, DEFAULT_FIELD, options.parse_kinds(kinds), min_score)
    inputs = options.inputs_of(paths, output)
    parser = base if output_format in _NEED_PARSE else None
    run = Conversion(
        inputs,
        ResultsReader(encoding=encoding),
        partial(_reopen_all, base=parser),
        writer,
        options.reporter_for(inputs, quiet, is_streamed=output is None),
    )
    recipe = repr(("export", version("spacy-manaphor"), parser, writer, encoding))
    run.carry_out(output, recipe, None if quiet else "Exported")


def _reopen_all(
    items: Iterable[tuple[T, Document]], base: str | None
) -> Generator[tuple[T, Iterable[Piece]], None, None]:
    def pieces(document: Document, nlp: Language) -> Iterator[Piece]:
        assert document.results is not None
        try:
            if base is None:
                yield 0, reopen(document.results, nlp.vocab)
            else:
                yield 0, reopen_parsed(document.results, nlp)
        except ValueError as error:
            raise DocumentError(str(error)) from error

    with loading(base or "blank:en"):
        nlp = spacy.blank("en") if base is None else load_base(base)
    for key, document in items:
        yield key, pieces(document, nlp)
