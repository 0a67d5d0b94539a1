"""The upstream corpora that stand-off labels point into."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_NON_COMMERCIAL_GENRES = ("essay", "fiction", "letter", "podcast", "whow", "reddit")


def passage(record: Mapping[str, Any], upstream: Path | None) -> str:
    """The text that a stand-off record names, checked against its hash."""
    missing = {"source", "file", "start", "end"} - record.keys()
    if missing:
        raise ValueError("text: missing. Give each record its text.")
    if upstream is None:
        raise ValueError(
            f"the record points into {record['source']!r} instead of holding its text. "
            "Give the folder that holds that corpus with --upstream."
        )
    if not all(type(record[key]) is int for key in ("start", "end")):
        raise ValueError("start, end: must be whole numbers, which count characters")
    path = upstream / str(record["source"]) / str(record["file"])
    if not path.is_file():
        raise ValueError(f"can't find {path}. Fetch it with `spacy project run fetch`.")
    text = document_text(path)[record["start"] : record["end"]]
    digest = hashlib.sha256(text.encode()).hexdigest()
    if not digest.startswith(str(record.get("sha256", ""))):
        raise ValueError(
            f"{path} is not the version that was labelled. "
            "Fetch the pinned one with `spacy project run fetch`."
        )
    return text


def is_non_commercial(file: str) -> bool:
    """Whether a GUM document's licence would keep companies from using the weights."""
    return any(f"GUM_{genre}_" in file for genre in _NON_COMMERCIAL_GENRES)


def document_text(path: Path) -> str:
    content = path.read_text(encoding="utf-8")
    if path.suffix != ".conllu":
        return content
    parts: list[str] = []
    gap = ""
    for line in content.split("\n"):
        if line.startswith("# newpar") and parts:
            gap = "\n\n"
        elif line.startswith("# text = "):
            parts += [gap, line.removeprefix("# text = ")]
            gap = " "
    return "".join(parts)
