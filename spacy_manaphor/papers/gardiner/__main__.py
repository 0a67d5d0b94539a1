"""The command that describes a labelled corpus with the thesis's tables."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ...errors import plain_errors
from ..commands import NEEDS_CHECKOUT, write
from .statistics.report import describe

app = typer.Typer(add_completion=False)

# The options of the comparison, so that a script that gives them learns where it is.
_Unused = Annotated[str | None, Option(hidden=True)]


@app.command()
def main(
    statistics: Annotated[
        Path | None,
        Option(help="The labelled corpus: a .spacy file or a folder of them."),
    ] = None,
    output: Annotated[
        Path | None, Option(help="Write to this file instead of printing.")
    ] = None,
    corpus: _Unused = None,
    upstream: _Unused = None,
    labels: _Unused = None,
    cache: _Unused = None,
) -> None:
    """Describe a corpus in Markdown tables, beside the figures of Gardiner (2003)."""
    with plain_errors():
        if statistics is None:
            raise ValueError(
                f"{NEEDS_CHECKOUT.format(paper='gardiner')} To describe your own "
                "corpus, give --statistics DOCS."
            )
        write(describe(statistics), output)


if __name__ == "__main__":
    app()
