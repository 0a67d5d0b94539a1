"""What the papers' commands share."""

from pathlib import Path

import typer

NEEDS_CHECKOUT = (
    "Building the paper's systems and comparing them needs a checkout of "
    "spacy-manaphor. There, run `python -m project.papers.{paper}` with the same "
    "options (see docs/papers.md)."
)


def write(text: str, output: Path | None) -> None:
    """To the file, or else to standard output."""
    if output is None:
        typer.echo(text, nl=False)
    else:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(text, encoding="utf-8")
