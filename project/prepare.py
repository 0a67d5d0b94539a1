"""Convert corpus/ into the folders that the presets are trained and tuned on."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import srsly
import typer

from spacy_manaphor.errors import plain_errors
from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.convert import load_base, save
from spacy_manaphor.training.labels import read_gold
from spacy_manaphor.training.reading import Passage

from .entity_sets import read_entity_sets
from .gum import is_non_commercial
from .joining import join_passages
from .kin.gold import kin_files, read_kin, read_things
from .litbank.chains import read_chains
from .parsing import parse_both_ways
from .scenes.gold import read_scenes, read_scripts
from .splits import split_novels

_NAME = re.compile(r"(?P<task>one|plural)-(?:.+-)?(?P<split>train|dev)")
#: Folders that are made of other folders' files.
_MIXES = {
    "one-and-kin-train": ("one-train/*", "items-train/kin-*"),
    "adapter-train": (
        *map("entities-train/{}-*".format, "litbank scenes present gum things".split()),
        "one-train/*-train.spacy",
        "items-train/kin-*",
    ),
}


def select_records(
    corpus: Path, upstream: Path | None
) -> Iterator[tuple[Path, list[Record]]]:
    """Each file to write, with its records. Without upstream, only written ones."""
    files = {
        (f"{name['task']}-{name['split']}", path.stem): list(srsly.read_jsonl(path))
        for path in sorted(corpus.glob("*.jsonl"))
        if (name := _NAME.fullmatch(path.stem))
    }
    if not files:
        raise ValueError(f"{corpus} has no files named like one-train.jsonl.")
    train = split_novels(corpus)["train"]
    for (folder, stem), records in files.items():
        if upstream is None:
            records = [r for r in records if "text" in r]
        if folder.endswith("train"):
            records = [r for r in records if not is_non_commercial(r.get("file", ""))]
        if records:
            yield Path(folder, f"{stem}.spacy"), records
        if stem.endswith("written-train") and (joined := list(join_passages(records))):
            yield Path(folder, f"{stem}-joined.spacy"), joined
    if upstream is not None:
        chains = list(read_chains(upstream / "litbank", train))
        yield Path("plural-train", "litbank.spacy"), chains


def select_entities(
    corpus: Path, upstream: Path
) -> Iterator[tuple[Path, list[Record]]]:
    """Each of the entity tracker's files, with its records."""
    for split in ("train", "dev"):
        for name, records in read_entity_sets(corpus, upstream, split).items():
            yield Path(f"entities-{split}", f"{name}-{split}.spacy"), records


def select_sets(corpus: Path, upstream: Path) -> Iterator[tuple[Path, list[Record]]]:
    """Each of the plural model's files, with its records."""
    for split in ("train", "dev"):
        for name in ("scenes", "present"):
            scenes = read_scenes(corpus / f"{name}-{split}.jsonl", upstream)
            yield Path(f"sets-{split}", f"{name}-{split}.spacy"), list(scenes)
    scripts = read_scripts(corpus / "scenes-train.jsonl", upstream)
    yield Path("sets-train", "scripts-train.spacy"), list(scripts)
    for path in kin_files(corpus, "train"):
        if grouped := [r for r in read_things(path, upstream) if r["plural_anaphors"]]:
            yield Path("sets-train", f"{path.stem}.spacy"), grouped
    for name in ("forms-written-train", "plural-written-train"):
        records = srsly.read_jsonl(corpus / f"{name}.jsonl")
        yield Path("sets-train", f"{name}.spacy"), list(records)
    # Passages teach what to say where the members can't be known. They overlap.
    passages = list(srsly.read_jsonl(corpus / "plural-train.jsonl"))
    yield Path("sets-train", "plural-train.spacy"), passages[::2]


def select_items(corpus: Path, upstream: Path) -> Iterator[tuple[Path, list[Record]]]:
    """Each of the item model's files, with its records."""
    for split in ("train", "dev"):
        for path in kin_files(corpus, split):
            records = list(read_kin(path, upstream))
            yield Path(f"items-{split}", f"{path.stem}.spacy"), records
    written = srsly.read_jsonl(corpus / "one-written-train.jsonl")
    yield Path("items-train", "one-written-train.spacy"), list(written)


def main(
    corpus: Path,
    output: Path,
    upstream: Annotated[
        Path | None,
        typer.Option(help="The fetched sources. Without it, only written passages."),
    ] = None,
    base: str = "en_core_web_md",
    limit: Annotated[int, typer.Option(help="Records from each file; 0 for all.")] = 0,
) -> None:
    """Write OUTPUT/TASK-{train,dev}/NAME.spacy for each set."""
    with plain_errors():
        selected = list(select_records(corpus, upstream))
        if upstream:
            selected += (
                *select_entities(corpus, upstream),
                *select_sets(corpus, upstream),
                *select_items(corpus, upstream),
            )
        files = {
            output / name: [
                _passage(name, r, upstream) for r in records[: limit or None]
            ]
            for name, records in selected
        }
        nlp = load_base(base)
    for path, passages in files.items():
        save(parse_both_ways(nlp, passages), path)
        typer.echo(f"Wrote {len(passages):,} passages to {path}")
        for folder, patterns in _MIXES.items():
            if any(map(path.match, patterns)):
                (output / folder).mkdir(exist_ok=True)
                shutil.copy(path, output / folder)


def _passage(name: Path, record: Record, upstream: Path | None) -> Passage:
    try:
        return Passage(name.stem, *read_gold(record, upstream))
    except ValueError as error:
        raise ValueError(
            f"{name.stem}: {error}\n`manaphor validate` gives the line."
        ) from None


if __name__ == "__main__":
    typer.run(main)
