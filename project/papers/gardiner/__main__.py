"""The command that writes the thesis's tables."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .sections import comparison, corpus_statistics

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
    statistics: Annotated[
        Path | None,
        Option(help="Only describe this corpus: a .spacy file or a folder of them."),
    ] = None,
    output: Annotated[
        Path | None, Option(help="Write to this file instead of printing.")
    ] = None,
) -> None:
    """Write the tables of Gardiner (2003) as Markdown, her figures beside ours."""
    try:
        if statistics is None:
            text = comparison(corpus, upstream, labels, cache)
        else:
            text = corpus_statistics(statistics)
        if output is None:
            typer.echo(text, nl=False)
        else:
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_text(text, encoding="utf-8")
    except (OSError, ValueError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None


if __name__ == "__main__":
    app()
