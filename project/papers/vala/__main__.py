"""The command that builds the systems and writes the paper's tables."""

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
        Path, Option(help="Holds the converted plural-train and plural-dev.")
    ] = Path("work/corpus"),
    upstream: Annotated[
        Path, Option(help="Holds litbank and pride-and-prejudice.")
    ] = Path("assets"),
    labels: Annotated[
        Path, Option(help="Holds pride-benchmark.json and *-dev.jsonl.")
    ] = Path("corpus"),
    cache: Annotated[Path, Option(help="Keeps the encoder's output.")] = Path(
        "work/cache"
    ),
    parse: Annotated[Path, Option(help="Keeps the parsed novel.")] = Path(
        "work/pride.spacy"
    ),
    models: Annotated[
        Path, Option(help="Keeps the index and the coefficients. Delete it to refit.")
    ] = Path("work/papers/vala"),
    sentences: Annotated[
        int, Option(min=1, help="How many sentences to parse for the index.")
    ] = 10_000,
    docs: Annotated[
        Path | None, Option(help="Also put the tables on the pages in this folder.")
    ] = None,
    output: Annotated[
        Path | None, Option(help="Write to this file instead of printing.")
    ] = None,
) -> None:
    """Write the tables of Vala, Piper & Ruths (2016), their figures beside ours."""
    with plain_errors():
        tables = make_tables(
            corpus=corpus,
            upstream=upstream,
            labels=labels,
            cache=cache,
            parse=parse,
            folder=models,
            sentences=sentences,
        )
        publish(tables, docs, output)


if __name__ == "__main__":
    app()
