"""The `manaphor` command."""

from importlib.metadata import version
from typing import Annotated

import typer

from . import cast, export, network
from .resolve import resolve
from .training import convert, init_config, validate

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    resolve,
    cast.cast,
    network.network,
    export.export,
    validate,
    convert,
    init_config,
):
    app.command()(_command)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"spacy-manaphor {version('spacy-manaphor')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version),
    ] = False,
) -> None:
    """Find what "one" stands for, and whom "they" and "we" stand for."""


def main() -> None:
    app(prog_name="manaphor")
