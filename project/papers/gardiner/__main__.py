"""The command that writes the thesis's tables."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from spacy_manaphor.errors import plain_errors

from ...pages import publish
from .report import make_tables

app = typer.Typer(add_completion=False)


@app.command()
def main(
    corpus: Annotated[
        Path, Option(help="Holds the converted one-train and one-dev.")
    ] = Path("work/corpus"),
    upstream: Annotated[Path, Option(help="Holds litbank/original.")] = Path("assets"),
    labels: Annotated[
        Path, Option(help="Holds *-dev.jsonl, whose novels stay out of the index.")
    ] = Path("corpus"),
    cache: Annotated[
        Path, Option(help="Keeps the phrase index and the encoder's output.")
    ] = Path("work/cache"),
    docs: Annotated[
        Path | None, Option(help="Also put the tables on the pages in this folder.")
    ] = None,
    output: Annotated[
        Path | None, Option(help="Write to this file instead of printing.")
    ] = None,
) -> None:
    """Write the tables of Gardiner (2003) as Markdown, her figures beside ours."""
    with plain_errors():
        publish(make_tables(corpus, upstream, labels, cache), docs, output)


if __name__ == "__main__":
    app()
