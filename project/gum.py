"""GUM's entities and speakers as gold records."""

import re
from collections.abc import Container, Iterator
from pathlib import Path

import srsly

from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.conllu import read_conllu
from spacy_manaphor.training.sources import spaced_name

_NON_COMMERCIAL_GENRES = ("essay", "fiction", "letter", "podcast", "whow", "reddit")


def is_non_commercial(file: str) -> bool:
    """Whether a document's licence would keep companies from using the weights."""
    return any(f"GUM_{genre}_" in file for genre in _NON_COMMERCIAL_GENRES)


def documents(gum: Path, split: str) -> list[Path]:
    """The files of one of GUM's own splits, in the genres that companies may use."""
    sections = (gum / "splits.md").read_text(encoding="utf-8").split("\n## ")
    (section,) = (s for s in sections if s.split()[0] == split)
    names = re.findall(r"\* (GUM_\w+)", section)
    return [gum / "dep" / f"{n}.conllu" for n in names if not is_non_commercial(n)]


def split_test(gum: Path, corpus: Path) -> list[Path]:
    """The files with split antecedents that gave no record to corpus/'s training."""
    seen = {
        Path(record["file"]).name
        for record in srsly.read_jsonl(corpus / "one-train.jsonl")
        if record.get("source") == "gum" and not is_non_commercial(record["file"])
    }
    return [
        path
        for path in sorted((gum / "dep").glob("*.conllu"))
        if path.name not in seen and "SplitAnte" in path.read_text(encoding="utf-8")
    ]


def read_gum(gum: Path, split: str, left_out: Container[Path] = ()) -> Iterator[Record]:
    for path in documents(gum, split):
        if path in left_out:
            continue
        for record in read_conllu(path):
            for turn in record.get("turns", ()):
                turn["speaker"] = spaced_name(turn["speaker"])
            keys = ("id", "text", "entities", "coverage", "turns")
            yield {key: record[key] for key in keys if key in record}
