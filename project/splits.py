"""Which novels train, and which are held out."""

from pathlib import Path

import srsly

_BENCHMARK_NOVEL = "1342_pride_and_prejudice"
_FOR_EVALUATION = ("pride-and-prejudice", "pdnc", "nfh")


def split_novels(corpus: Path) -> dict[str, set[str]]:
    """LitBank's train and dev novels. Held-out text in train is a ValueError."""
    train, dev = (
        {
            (record.get("source"), Path(record.get("file", "")).stem)
            for path in corpus.glob(f"*-{split}.jsonl")
            for record in srsly.read_jsonl(path)
        }
        for split in ("train", "dev")
    )
    novels = {
        split: {name for source, name in named if source == "litbank"}
        for split, named in (("train", train), ("dev", dev))
    }
    leaked = novels["train"] & (novels["dev"] | {_BENCHMARK_NOVEL})
    leaked |= {source for source, _ in train if source in _FOR_EVALUATION}
    if leaked:
        raise ValueError(
            f"{', '.join(sorted(leaked))}: held out for evaluation, but named in the "
            f"train files of {corpus}. Remove those records."
        )
    return novels
