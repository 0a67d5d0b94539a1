"""The `resolve` command: its options, and how it ends."""

import io
import os
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from ..long.engine import RunError, Settings
from ..output.printable import printable
from ..output.rewrite import DEFAULT_MIN_SCORE, KINDS, check_kinds
from ..pipeline.entity_tracker import open_cast
from ..pipeline.presets import DEFAULT_PRESET, PRESETS, preset_folder
from ..text.cast import CastRow
from .folder import OutputFolder
from .formats import Format, Writer
from .inputs import find_inputs
from .options import Encoding
from .reading import DEFAULT_FIELD, InputFormat, Reader
from .reporting import Reporter, say
from .run import Conversion

_SOME_FAILED, _STOPPED, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


def resolve(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH...",
            help="Files and folders of text, JSON(L) or CSV; - is standard input.",
            readable=False,
            show_default=False,
        ),
    ] = None,
    output_format: Annotated[
        Format,
        typer.Option(
            "--format",
            "-f",
            help="What to write; text is the input with its anaphors spelled out.",
            case_sensitive=False,
        ),
    ] = Format.PRETTY,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            help="Write a file for each input here. Run again to resume.",
        ),
    ] = None,
    preset: Annotated[
        str, typer.Option(help=f"The trained models: {' or '.join(PRESETS)}.")
    ] = DEFAULT_PRESET,
    base: Annotated[
        str,
        typer.Option(
            help="The English pipeline that parses: a name or a folder. If it has "
            "Manaphor's components already, those are used."
        ),
    ] = "en_core_web_md",
    encoder: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="A copy of the encoder, to use offline."),
    ] = None,
    cast: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A CSV of who is who: name, aliases, kind, narrator, ignore.",
            readable=False,
        ),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Drop the links of anaphors that score less."),
    ] = None,
    kinds: Annotated[
        str, typer.Option(help="For --format text: what to spell out, or all.")
    ] = ",".join(KINDS),
    min_score: Annotated[
        float,
        typer.Option(
            min=0, max=1, help="For --format text: leave anaphors that score less."
        ),
    ] = DEFAULT_MIN_SCORE,
    input_format: Annotated[
        InputFormat,
        typer.Option(
            help="auto goes by the file's suffix and first lines.", case_sensitive=False
        ),
    ] = InputFormat.AUTO,
    text_field: Annotated[
        str | None,
        typer.Option(
            help=f"The field or column that holds the text.  [default: {DEFAULT_FIELD}]"
        ),
    ] = None,
    encoding: Encoding = None,
    workers: Annotated[
        int, typer.Option(min=1, help="Processes, each with a pipeline of its own.")
    ] = 1,
    quiet: Annotated[
        bool, typer.Option("--quiet", "-q", help="No progress bar and no summary.")
    ] = False,
) -> None:
    """Resolve the anaphors in files, folders or standard input."""
    if not paths and sys.stdin.isatty():
        raise typer.BadParameter("Name a file or a folder, or - for standard input.")
    paths = paths or [Path("-")]
    try:
        preset_folder(preset)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--preset") from None
    if output is not None:
        _check_output(output, paths)
    settings = Settings(preset, base, encoder, threshold, _read_cast(cast))
    reader = Reader(input_format, text_field, encoding)
    writer = Writer(output_format, reader.field, _parse_kinds(kinds), min_score)
    inputs = find_inputs(paths, output, cast)
    if not inputs:
        say(f"There are no files in {', '.join(map(str, paths))}.")
        raise typer.Exit(_SOME_FAILED)
    # A bar would run through results that go to the same terminal.
    has_room = sys.stderr.isatty() and (output is not None or not sys.stdout.isatty())
    is_typed = sys.stdin and sys.stdin.isatty() and any(not i.path for i in inputs)
    reporter = Reporter(inputs, has_room and not (quiet or is_typed))
    run = Conversion(inputs, reader, settings, workers, writer, reporter)
    status = _carry_out(run, output)
    if output is not None and not (quiet or status):
        say(reporter.summary())
    raise typer.Exit(status or (_SOME_FAILED if reporter.problems else 0))


def _carry_out(run: Conversion, output: Path | None) -> int:
    """The exit status if the run was cut short, else 0."""
    try:
        with run.reporter:
            if output is None:
                _use_utf8()
                run.to_stream(sys.stdout)
                sys.stdout.flush()
            else:
                with closing(OutputFolder(output, _recipe(run), run.inputs)) as folder:
                    run.to_folder(folder)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_unwritten()
        return _PIPE_CLOSED
    except RunError as error:
        say(str(error))
        return _STOPPED
    except (OSError, sqlite3.Error) as error:
        say(f"Can't write to {output or 'standard output'}: {error}")
        if output is None:
            _drop_unwritten()
        return _STOPPED
    return 0


def _recipe(run: Conversion) -> str:
    """Output folders store its digest. A new option adds to it only when it is used."""
    options = version("spacy-manaphor"), run.settings, run.writer, run.reader.format
    cast = run.settings.cast
    # Its content counts, and not its name or its layout.
    rows = "" if cast is None else repr([row._replace(row=0) for row in cast])
    return repr(options) + (run.reader.encoding or "") + rows


def _read_cast(path: Path | None) -> tuple[CastRow, ...] | None:
    try:
        return None if path is None else tuple(open_cast(path))
    except (OSError, ValueError) as error:
        raise typer.BadParameter(printable(str(error)), param_hint="--cast") from None


def _check_output(output: Path, paths: list[Path]) -> None:
    if output.exists() and not output.is_dir():
        problem = f"{output} is a file. Name a folder, or redirect the output with >."
    elif output.resolve() in map(Path.resolve, paths):
        problem = f"{output} is an input, too. Name another folder, or one inside it."
    else:
        return
    raise typer.BadParameter(problem, param_hint="--output")


def _parse_kinds(listed: str) -> list[str]:
    try:
        return sorted(set(check_kinds(kind.strip() for kind in listed.split(","))))
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--kinds") from None


def _use_utf8() -> None:
    """Whatever the locale, and with newlines as they were in the input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")


def _drop_unwritten() -> None:
    """Python would otherwise try the failed write again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
