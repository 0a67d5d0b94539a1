"""What the papers' commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

NEEDS_CHECKOUT = (
    "Building the paper's systems and comparing them needs a checkout of "
    "spacy-manaphor. There, run `python -m project.papers.{paper}` with the same "
    "options (see docs/papers.md)."
)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None


def write(text: str, output: Path | None) -> None:
    """To the file, or else to standard output."""
    if output is None:
        typer.echo(text, nl=False)
    else:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(text, encoding="utf-8")
