"""The `network` command: a character network as a graph, a table or a picture."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..long.engine import Settings
from ..output.network.ties import Kind
from ..pipeline.presets import DEFAULT_PRESET
from . import options
from .ending import SOME_FAILED, writing_to
from .gathering import gather
from .reading import InputFormat
from .reporting import say
from .saved import ResultsReader

if TYPE_CHECKING:
    from ..output.network.graph import Network

_NODES_IN_PICTURE = 20


class Format(StrEnum):
    GEXF = "gexf"
    GRAPHML = "graphml"
    CSV = "csv"
    SVG = "svg"
    PNG = "png"


def network(
    paths: options.TextsOrResults = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Where to write, in the format of its suffix. May be repeated.",
        ),
    ] = None,
    output_format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            "-f",
            help="For standard output, or another suffix.  [default: csv]",
            case_sensitive=False,
        ),
    ] = None,
    edges: Annotated[
        Kind | None,
        typer.Option(help="Only this kind of edge.", case_sensitive=False),
    ] = None,
    min_score: Annotated[
        float,
        typer.Option(min=0, max=1, help="Don't count what scores less."),
    ] = 0,
    min_weight: Annotated[
        int, typer.Option(min=1, help="Leave out edges that weigh less.")
    ] = 1,
    max_nodes: Annotated[
        int | None,
        typer.Option(
            min=2,
            help="Keep the people with the most weight.  "
            f"[default: all, but {_NODES_IN_PICTURE} in a picture]",
        ),
    ] = None,
    cast: options.Cast = None,
    preset: options.Preset = DEFAULT_PRESET,
    base: options.Base = options.DEFAULT_BASE,
    encoder: options.Encoder = None,
    input_format: options.InputForm = InputFormat.AUTO,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
    quiet: options.Quiet = False,
) -> None:
    """Write who acts with whom, and who speaks to whom, as a graph or a picture."""
    # The other commands need not wait for networkx.
    from ..output.network.graph import Network

    rows = options.read_cast(cast)
    inputs = options.inputs_of(paths, None, cast)
    targets: dict[Path | None, Format] = {}
    for output in outputs or ():
        options.check_output_file(output, [cast, *(source.path for source in inputs)])
        targets[output] = _format_of(output, output_format)
    if not targets and output_format is Format.PNG and sys.stdout.isatty():
        raise typer.BadParameter("Name a file for the picture: --output network.png.")
    reader = ResultsReader(input_format, text_field, encoding, takes_texts=True)
    skipped = ("one_uses", "one_anaphors")
    settings = Settings(preset, base, encoder, cast=rows, skipped=skipped)
    reporter = options.reporter_for(inputs, quiet, is_streamed=False, cast=rows)
    found = Network(rows or (), [edges] if edges else list(Kind), min_score)
    with writing_to(None), reporter:
        for source, results in gather(inputs, reader, settings, reporter):
            found.add(results, source)
    reporter.tell_of_absent_names()
    if not found.graph(max_nodes, min_weight):
        if not reporter.problems:
            say(
                "No two people have an edge, so nothing is written. Lower --min-score "
                "or --min-weight if you gave them, or name the people in a --cast."
            )
        raise typer.Exit(SOME_FAILED)
    for target, form in (targets or {None: output_format or Format.CSV}).items():
        with writing_to(target):
            data = _render(found, form, max_nodes, min_weight)
            if target is None:
                sys.stdout.buffer.write(data)
            else:
                target.write_bytes(data)
    raise typer.Exit(SOME_FAILED if reporter.problems else 0)


def _format_of(output: Path, given: Format | None) -> Format:
    own = next((f for f in Format if output.suffix.lower() == f".{f}"), None)
    if own and given and own is not given:
        problem = f"{output} is no name for --format {given}. Leave that option out."
    elif form := own or given:
        return form
    else:
        problem = f"{output} must end in .{', .'.join(Format)}, or have a --format."
    raise typer.BadParameter(problem, param_hint="--output")


def _render(
    found: "Network", form: Format, max_nodes: int | None, min_weight: int
) -> bytes:
    from ..output.network.graph import to_gexf, to_graphml

    if form in (Format.SVG, Format.PNG):
        from ..output.network.picture import draw

        return draw(found.graph(max_nodes or _NODES_IN_PICTURE, min_weight), form)
    writers = {
        Format.GEXF: to_gexf,
        Format.GRAPHML: to_graphml,
        Format.CSV: found.to_csv,
    }
    return writers[form](found.graph(max_nodes, min_weight))
