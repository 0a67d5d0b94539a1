"""Options that several commands share."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ..output.printable import printable
from ..output.rewrite import check_kinds
from ..pipeline.entity_tracker import open_cast
from ..pipeline.presets import PRESETS, preset_folder
from ..text.cast import CastRow
from .ending import SOME_FAILED
from .formats import Format
from .inputs import Input, find_inputs
from .reading import DEFAULT_FIELD, InputFormat
from .reporting import Reporter, say

DEFAULT_BASE = "en_core_web_md"


def paths_argument(what: str) -> Any:
    return typer.Argument(
        metavar="PATH...",
        help=f"{what}; - is standard input.",
        readable=False,
        show_default=False,
    )


def _check_preset(name: str) -> str:
    try:
        preset_folder(name)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    return name


def _check_encoding(name: str | None) -> str | None:
    try:
        if name is not None:
            b"text".decode(name, "replace")
    except (LookupError, ValueError):
        raise typer.BadParameter(
            f"Unknown encoding {name!r}. Give one that Python knows, such as utf-8, "
            "cp1251, mac-roman or shift-jis."
        ) from None
    return name


Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The input's encoding. Without it, each input is read whole to tell "
        "UTF-8, Windows-1252 and UTF-16 with a byte-order mark apart.",
        callback=_check_encoding,
    ),
]
TextsOrResults = Annotated[
    list[Path] | None,
    paths_argument("The texts of one work, or their results from `resolve -f jsonl`"),
]
OutputFormat = Annotated[
    Format,
    typer.Option(
        "--format",
        "-f",
        help="What to write; text is the input with its anaphors spelled out.",
        case_sensitive=False,
    ),
]
OutputFolder = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="DIR",
        help="Write a file for each input here. Run again to resume.",
    ),
]
Preset = Annotated[
    str,
    typer.Option(
        help=f"The trained models: {' or '.join(PRESETS)}.", callback=_check_preset
    ),
]
Base = Annotated[
    str,
    typer.Option(
        help="The English pipeline that parses: a name or a folder. If it has "
        "Manaphor's components already, those are used."
    ),
]
Encoder = Annotated[
    str | None,
    typer.Option(metavar="DIR", help="A copy of the encoder, to use offline."),
]
Cast = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A CSV of who is who: name, aliases, kind, narrator, ignore.",
        readable=False,
    ),
]
MinScore = Annotated[
    float,
    typer.Option(
        min=0, max=1, help="For --format text: leave anaphors that score less."
    ),
]
InputForm = Annotated[
    InputFormat,
    typer.Option(
        help="auto goes by the file's suffix and first lines.", case_sensitive=False
    ),
]
TextField = Annotated[
    str | None,
    typer.Option(
        help=f"The field or column that holds the text.  [default: {DEFAULT_FIELD}]"
    ),
]
Quiet = Annotated[
    bool, typer.Option("--quiet", "-q", help="No progress bar and no summary.")
]


def read_cast(path: Path | None) -> tuple[CastRow, ...] | None:
    try:
        return None if path is None else tuple(open_cast(path))
    except (OSError, ValueError) as error:
        raise typer.BadParameter(printable(str(error)), param_hint="--cast") from None


def inputs_of(
    paths: list[Path] | None, folder: Path | None, cast: Path | None = None
) -> list[Input]:
    """folder: Where the output goes."""
    if not paths and sys.stdin.isatty():
        raise typer.BadParameter("Name a file or a folder, or - for standard input.")
    paths = paths or [Path("-")]
    if folder is not None:
        _check_folder(folder, paths)
    if not (inputs := find_inputs(paths, folder, cast)):
        say(f"There are no files in {', '.join(map(str, paths))}.")
        raise typer.Exit(SOME_FAILED)
    return inputs


def reporter_for(
    inputs: Sequence[Input],
    quiet: bool,
    is_streamed: bool,
    cast: Sequence[CastRow] | None = None,
) -> Reporter:
    # A bar would run through results that go to the same terminal.
    has_room = sys.stderr.isatty() and not (is_streamed and sys.stdout.isatty())
    is_typed = sys.stdin and sys.stdin.isatty() and any(not i.path for i in inputs)
    return Reporter(inputs, has_room and not (quiet or is_typed), cast or ())


def parse_kinds(listed: str) -> list[str]:
    try:
        return sorted(set(check_kinds(kind.strip() for kind in listed.split(","))))
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--kinds") from None


def check_output_file(output: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Before the work, which may take minutes."""
    if output.is_dir():
        problem = f"{output} is a folder. Name a file."
    elif not output.parent.is_dir():
        problem = f"There is no folder {output.parent}. Make it first."
    elif output.exists() and any(
        p and p.exists() and output.samefile(p) for p in inputs
    ):
        problem = f"{output} is an input, too. Name another file."
    else:
        return
    raise typer.BadParameter(printable(problem), param_hint="--output")


def _check_folder(output: Path, paths: list[Path]) -> None:
    if output.exists() and not output.is_dir():
        problem = f"{output} is a file. Name a folder, or redirect the output with >."
    elif output.resolve() in map(Path.resolve, paths):
        problem = f"{output} is an input, too. Name another folder, or one inside it."
    else:
        return
    raise typer.BadParameter(problem, param_hint="--output")
