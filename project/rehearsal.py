"""Choose the written passages that ship in the package, for users' training."""

import gzip
import json
import random
from collections.abc import Iterator
from pathlib import Path

import srsly
import typer

from spacy_manaphor.results.schema import Record

from .joining import pack_passages

_FROM_EACH_FILE = 500
_HELD_OUT_EVERY = 4
# With single sentences, a model learns to keep its old answers in short texts only.
_WORDS = 65
_UNUSED = ("source", "chains")


def select_passages(corpus: Path) -> Iterator[Record]:
    """A sample of each file, and every passage of the kinds that the files have few of.

    Only written passages may ship, since the others are other people's text.
    """
    for path in sorted(corpus.glob("*written-train.jsonl")):
        records = list(srsly.read_jsonl(path))
        random.Random(0).shuffle(records)
        chosen = [
            {key: value for key, value in record.items() if key not in _UNUSED}
            for n, record in enumerate(records)
            if n < _FROM_EACH_FILE or _is_rare(record)
        ]
        random.Random(0).shuffle(chosen)
        for n, record in enumerate(pack_passages(chosen, _WORDS)):
            yield record | {"held_out": n % _HELD_OUT_EVERY == 0}


def _is_rare(record: Record) -> bool:
    """Other uses of *one*, and direct speech, which the tracker needs."""
    uses = {one["use"] for one in record.get("ones", ())}
    return bool(uses - {"anaphoric"}) or not {'"', "“"}.isdisjoint(record["text"])


def main(corpus: Path, output: Path) -> None:
    """Write them to OUTPUT as gzipped JSONL. The same corpus gives the same bytes."""
    lines = [json.dumps(record) + "\n" for record in select_passages(corpus)]
    if not lines:
        raise typer.BadParameter(f"{corpus} has no *written-train.jsonl files.")
    output.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
    typer.echo(f"Wrote {len(lines):,} passages to {output}")


if __name__ == "__main__":
    typer.run(main)
