"""Build the phrase index from LitBank's novels, leaving out those that test us."""

import json
from pathlib import Path

from spacy_manaphor.papers.gardiner.counts import PhraseIndex

_PRIDE_AND_PREJUDICE = "1342_"


def index_novels(upstream: Path, labels: Path, path: Path) -> PhraseIndex:
    """The index at `path`, which is built first unless it holds the right novels."""
    folder = upstream / "litbank" / "original"
    held_out = _dev_files(labels)
    novels = [
        novel
        for novel in sorted(folder.glob("*.txt"))
        if novel.name not in held_out
        and not novel.name.startswith(_PRIDE_AND_PREJUDICE)
    ]
    if not novels:
        raise OSError(
            f"Can't find novels in {folder}. Fetch them with `spacy project run fetch`."
        )
    if path.exists():
        index = PhraseIndex.from_disk(path)
        if index.sources == [novel.name for novel in novels]:
            return index
    texts = ((novel.name, novel.read_text(encoding="utf-8")) for novel in novels)
    index = PhraseIndex.from_texts(texts)
    index.to_disk(path)
    return index


def _dev_files(labels: Path) -> set[str]:
    files = list(labels.glob("*-dev.jsonl"))
    if not files:
        raise OSError(
            f"Can't find *-dev.jsonl in {labels}, to keep the dev novels out of the "
            "index. Give the project's corpus folder with --labels."
        )
    records = (
        json.loads(line)
        for file in files
        for line in file.read_text(encoding="utf-8").split("\n")
        if line.strip()
    )
    return {Path(record["file"]).name for record in records if "file" in record}
