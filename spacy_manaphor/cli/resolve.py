"""The `resolve` command and its options."""

from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from ..long.engine import Settings
from ..output.printable import printable
from ..output.rewrite import DEFAULT_MIN_SCORE, KINDS
from ..pipeline.presets import DEFAULT_PRESET
from . import options
from .chains import ChainReader, read_chains_file
from .formats import Format, Writer
from .reading import InputFormat, Reader
from .run import Conversion
from .workers import resolve_documents


def resolve(
    paths: Annotated[
        list[Path] | None,
        options.paths_argument("Files and folders of text, JSON(L) or CSV"),
    ] = None,
    output_format: options.OutputFormat = Format.PRETTY,
    output: options.OutputFolder = None,
    preset: options.Preset = DEFAULT_PRESET,
    base: options.Base = options.DEFAULT_BASE,
    encoder: options.Encoder = None,
    cast: options.Cast = None,
    chains: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Another resolver's chains for one text: JSON lists of [start, end].",
            readable=False,
        ),
    ] = None,
    chains_field: Annotated[
        str | None, typer.Option(help="The field or column that holds such chains.")
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Drop the links of anaphors that score less."),
    ] = None,
    kinds: Annotated[
        str, typer.Option(help="For --format text: what to spell out, or all.")
    ] = ",".join(KINDS),
    min_score: options.MinScore = DEFAULT_MIN_SCORE,
    input_format: options.InputForm = InputFormat.AUTO,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
    workers: Annotated[
        int, typer.Option(min=1, help="Processes, each with a pipeline of its own.")
    ] = 1,
    quiet: options.Quiet = False,
) -> None:
    """Resolve the anaphors in files, folders or standard input."""
    settings = Settings(preset, base, encoder, threshold, options.read_cast(cast))
    reader = Reader(input_format, text_field, encoding)
    writer = Writer(output_format, reader.field, options.parse_kinds(kinds), min_score)
    inputs = options.inputs_of(paths, output, cast)
    if chains is not None or chains_field is not None:
        given = _read_chains(chains, len(inputs) == 1 and chains_field is None)
        reader = ChainReader(input_format, text_field, encoding, given, chains_field)
    run = Conversion(
        inputs,
        reader,
        partial(resolve_documents, settings=settings, workers=workers),
        writer,
        options.reporter_for(inputs, quiet, output is None, settings.cast),
    )
    recipe = _recipe(settings, reader, writer)
    run.carry_out(output, recipe, None if quiet else "Resolved")


def _recipe(settings: Settings, reader: Reader, writer: Writer) -> str:
    """Output folders store its digest. A new option adds to it only when it is used."""
    recipe = repr((version("spacy-manaphor"), settings, writer, reader.format))
    recipe += reader.encoding or ""
    if settings.cast is not None:
        # Its content counts, and not its name or its layout.
        recipe += repr([row._replace(row=0) for row in settings.cast])
    if isinstance(reader, ChainReader):
        recipe += repr((reader.chains, reader.chains_field))
    return recipe


def _read_chains(path: Path | None, is_one_text: bool) -> list[Any] | None:
    if path is None:
        return None
    if not is_one_text:
        raise typer.BadParameter(
            "It takes the chains of one text. Resolve each text by itself, or make "
            "them records and give --chains-field alone.",
            param_hint="--chains",
        )
    try:
        return read_chains_file(path)
    except ValueError as error:
        raise typer.BadParameter(printable(str(error)), param_hint="--chains") from None
