"""GAP's pronouns and names as gold records."""

import csv
from collections.abc import Iterator
from pathlib import Path

from spacy_manaphor.results.schema import Record
from spacy_manaphor.text import forms

_FILES = {"train": "gap-development.tsv", "dev": "gap-validation.tsv"}


def read_gap(gap: Path, split: str) -> Iterator[Record]:
    """The first entity is the pronoun's, with its true name. Other names are apart."""
    with (gap / _FILES[split]).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield _record(row)


def _record(row: dict[str, str]) -> Record:
    def offsets(column: str) -> list[int]:
        start = int(row[f"{column}-offset"])
        return [start, start + len(row[column])]

    true = [offsets(name) for name in "AB" if row[f"{name}-coref"] == "TRUE"]
    false = [offsets(name) for name in "AB" if row[f"{name}-coref"] != "TRUE"]
    referent = {
        "kind": "person",
        "gender": "male" if row["Pronoun"].lower() in forms.HE else "female",
        "mentions": sorted([offsets("Pronoun"), *true]),
    }
    return {
        "id": row["ID"],
        "text": row["Text"],
        "entities": [referent, *({"mentions": [name]} for name in false)],
        "quotations": [],
        "coverage": {"entities": "some", "quotations": False},
    }
