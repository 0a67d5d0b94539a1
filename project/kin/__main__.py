"""Make sheets for a labeller, and read its answers. See corpus/README.md."""

import re
from pathlib import Path

import srsly
import typer

from spacy_manaphor.errors import plain_errors
from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.convert import load_base, parse
from spacy_manaphor.training.reading import Passage
from spacy_manaphor.training.sources import passage

from ..pages import publish
from .agreement import agreement_table
from .answers import read_answers
from .sheets import make_sheet

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

_HEADING = re.compile(r"^## *(\d+) *$", re.MULTILINE)


@app.command()
def sheets(upstream: Path, files: list[Path], base: str = "en_core_web_md") -> None:
    """For the passages of each NAME.jsonl, write NAME.txt and its key NAME.json."""
    nlp = load_base(base)
    for path in files:
        if path.with_suffix(".ans").exists():
            raise ValueError(f"{path} has answers, and new sheets may not fit them.")
        records = list(srsly.read_jsonl(path))
        passages = [
            Passage(path.stem, _text(r, upstream), {"turns": r.get("turns", [])})
            for r in records
        ]
        keys, shown = [], []
        for n, doc in enumerate(parse(nlp, passages)):
            key, sheet = make_sheet(doc, records[n].get("turns", ()))
            keys.append({"record": records[n], **key})
            shown.append(f"## {n + 1}\n{sheet}\n\n")
        srsly.write_json(path.with_suffix(".json"), keys)
        path.with_suffix(".txt").write_text("".join(shown), encoding="utf-8")


@app.command()
def answers(
    upstream: Path, output: Path, files: list[Path], chains: bool = True
) -> None:
    """Write the labels of each NAME.ans to OUTPUT, unless any has mistakes."""
    records, problems = [], []
    for path in files:
        _, *parts = _HEADING.split(path.read_text(encoding="utf-8-sig"))
        lines = dict(zip(map(int, parts[::2]), parts[1::2], strict=True))
        for n, key in enumerate(srsly.read_json(path.with_suffix(".json")), 1):
            try:
                if n not in lines:
                    raise ValueError("its heading is missing")
                text = _text(key["record"], upstream)
                labels = read_answers(key, text, lines[n].splitlines())
                if not chains:
                    del labels["things"], labels["unknown"]
                records.append(key["record"] | labels)
            except ValueError as error:
                problems += [f"{path} ## {n}: {e}" for e in str(error).splitlines()]
    if problems:
        raise ValueError("\n".join(problems))
    srsly.write_jsonl(output, records)
    typer.echo(f"Wrote {len(records)} passages to {output}")


@app.command()
def agreement(corpus: Path) -> None:
    """Compare kin-check.jsonl with kin-dev.jsonl, and update the corpus's README."""
    passes = (srsly.read_jsonl(corpus / f"kin-{n}.jsonl") for n in ("dev", "check"))
    publish({"kin-agreement": agreement_table(*passes)}, corpus)


def _text(record: Record, upstream: Path) -> str:
    return record["text"] if "text" in record else passage(record, upstream)


if __name__ == "__main__":
    with plain_errors():
        app()
