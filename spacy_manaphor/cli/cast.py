"""The `cast` command: draft the table of who is who."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..long.engine import Settings
from ..output.cast import Draft
from ..pipeline.presets import DEFAULT_PRESET
from ..results.schema import ATTRIBUTES
from . import options
from .ending import SOME_FAILED, writing_to
from .gathering import gather
from .reading import InputFormat
from .saved import ResultsReader


def cast(
    paths: options.TextsOrResults = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A new CSV file, marked as UTF-8 so that Excel reads its accents.",
        ),
    ] = None,
    preset: options.Preset = DEFAULT_PRESET,
    base: options.Base = options.DEFAULT_BASE,
    encoder: options.Encoder = None,
    input_format: options.InputForm = InputFormat.AUTO,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
    quiet: options.Quiet = False,
) -> None:
    """Draft a CSV of who is who, to correct in a spreadsheet and give as --cast."""
    if output is not None:
        options.check_output_file(output)
        if output.exists():
            raise typer.BadParameter(
                f"{output} exists, and may hold your edits. Name a new file.",
                param_hint="--output",
            )
    inputs = options.inputs_of(paths, None)
    reader = ResultsReader(input_format, text_field, encoding, takes_texts=True)
    settings = Settings(preset, base, encoder, skipped=ATTRIBUTES)
    reporter = options.reporter_for(inputs, quiet, is_streamed=False)
    draft = Draft()
    with writing_to(output):
        with reporter:
            for _, results in gather(inputs, reader, settings, reporter):
                draft.add(results)
        if reporter.problems and not draft:
            raise typer.Exit(SOME_FAILED)
        if output is None:
            draft.write(sys.stdout)
        else:
            with output.open("x", encoding="utf-8-sig", newline="") as out:
                draft.write(out)
    raise typer.Exit(SOME_FAILED if reporter.problems else 0)
