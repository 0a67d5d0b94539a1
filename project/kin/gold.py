"""The records of corpus/kin-*.jsonl as gold for each component."""

from collections.abc import Iterator
from pathlib import Path

import srsly

from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.sources import passage

from ..scenes.gold import plurals_of


def kin_files(corpus: Path, split: str) -> list[Path]:
    return sorted(corpus.glob(f"kin-*{split}.jsonl"))


def read_kin(path: Path, upstream: Path | None) -> Iterator[Record]:
    """With the labels of *one* and its kin."""
    for record in srsly.read_jsonl(path):
        yield _passage(record, upstream) | {k: record[k] for k in ("ones", "kin")}


def read_things(path: Path, upstream: Path | None) -> Iterator[Record]:
    """With the chains as entities, and each *they* in a chain as a group."""
    for record in srsly.read_jsonl(path):
        if "things" not in record:
            continue
        gold = _passage(record, upstream)
        gold["entities"] = [{"mentions": chain} for chain in record["things"]]
        plurals = plurals_of(gold | {"sets": []}, gold["text"])
        coverage = {"entities": "all", "quotations": False}
        yield gold | {
            "coverage": coverage | {"unknown": record["unknown"]},
            "plural_anaphors": [plural for plural in plurals if "members" in plural],
        }


def _passage(record: Record, upstream: Path | None) -> Record:
    text = record["text"] if "text" in record else passage(record, upstream)
    return {"text": text} | ({"turns": record["turns"]} if "turns" in record else {})
