"""Make sheets for a labeller, and read its answers. See corpus/README.md."""

from pathlib import Path
from typing import Annotated

import srsly
import typer

from spacy_manaphor.errors import plain_errors
from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.convert import load_base
from spacy_manaphor.training.sources import passage, read_document

from ..pages import publish
from .agreement import agreement_table
from .answers import read_answers
from .sheets import choose_run, make_sheet

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

_KEPT = ("source", "file", "start", "end", "sha256", "turns")


@app.command()
def sheets(
    upstream: Path,
    folder: Path,
    novels: Annotated[list[Path], typer.Argument(help="Text files inside UPSTREAM.")],
    start: Annotated[
        int | None, typer.Option(help="The run's first character. By default, chosen.")
    ] = None,
    end: Annotated[
        int | None, typer.Option(help="Where a run ends that stands alone.")
    ] = None,
    base: str = "en_core_web_md",
) -> None:
    """Write a sheet NAME.txt and its key NAME.json into FOLDER for each novel."""
    nlp = load_base(base)
    folder.mkdir(parents=True, exist_ok=True)
    for novel in novels:
        source, *rest = novel.absolute().relative_to(upstream.absolute()).parts
        text, turns = read_document(novel)
        first = choose_run(text) if start is None else start
        key, sheet = make_sheet(nlp, text, first, end, turns)
        name = f"{novel.stem}-{key['start']}"
        if (folder / f"{name}.ans").exists():
            raise ValueError(
                f"{folder / name}.ans answers the sheet that is there, and a new one "
                "may be numbered differently. Choose another folder or --start."
            )
        key = {"source": source, "file": "/".join(rest), **key}
        srsly.write_json(folder / f"{name}.json", key)
        (folder / f"{name}.txt").write_text(sheet, encoding="utf-8")
        typer.echo(f"Wrote {folder / name}.txt")


@app.command()
def answers(upstream: Path, folder: Path, output: Path) -> None:
    """Add each NAME.ans of FOLDER to the JSONL file OUTPUT, unless any has mistakes."""
    scenes = list(srsly.read_jsonl(output)) if output.exists() else []
    keys, problems = sorted(folder.glob("*.json")), []
    if not keys:
        raise ValueError(f"{folder} has no keys. Make them with the command `sheets`.")
    for path in keys:
        try:
            scenes.append(_read_scene(path, upstream))
        except (OSError, ValueError) as error:
            lines = str(error).splitlines()
            problems += [f"{path.with_suffix('.ans')}: {line}" for line in lines]
    if problems:
        raise ValueError("\n".join(problems))
    by_place = {(s["source"], s["file"], s["start"]): s for s in scenes}
    srsly.write_jsonl(output, (by_place[place] for place in sorted(by_place)))
    typer.echo(f"Wrote {len(by_place)} scenes to {output}")


@app.command()
def agreement(corpus: Path, upstream: Path) -> None:
    """Score scenes-check.jsonl on people's labels, and update the corpus's README."""
    scenes = srsly.read_jsonl(corpus / "scenes-check.jsonl")
    publish({"scene-agreement": agreement_table(scenes, upstream)}, corpus)


def _read_scene(path: Path, upstream: Path) -> Record:
    key = srsly.read_json(path)
    lines = path.with_suffix(".ans").read_text(encoding="utf-8-sig")
    labels = read_answers(key, passage(key, upstream), lines)
    return {field: key[field] for field in _KEPT if field in key} | labels


if __name__ == "__main__":
    with plain_errors():
        app()
