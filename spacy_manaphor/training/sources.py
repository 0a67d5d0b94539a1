"""The upstream corpora that stand-off labels point into."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..text.conversation import Turn

_WORD_GAP = re.compile(r"(?<=[a-z])(?<!Mc)(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
#: What stands before a stretch of a document, its speaker or "", and its words.
_Part = tuple[str, str, str]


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


def document_text(path: Path) -> str:
    return read_document(path)[0]


def read_document(path: Path) -> tuple[str, list[Turn]]:
    """The text that stand-off offsets count in, and its turns if it has speakers."""
    return _join(path.read_text(encoding="utf-8"), path.suffix)


@lru_cache(maxsize=2)
def _join(content: str, suffix: str) -> tuple[str, list[Turn]]:
    reader = _READERS.get(suffix)
    text = ""
    turns: list[Turn] = []
    for gap, speaker, words in reader(content) if reader else [("", "", content)]:
        text += gap * bool(text)
        start = len(text)
        text += words
        if turns and turns[-1].speaker == speaker and gap != "\n\n":
            start = turns.pop().start
        if speaker:
            turns.append(Turn(start, len(text), speaker))
    return text, turns


def _sentences(conllu: str) -> Iterator[_Part]:
    gap = speaker = ""
    for line in conllu.split("\n"):
        if line.startswith("# newpar"):
            gap = "\n\n"
        elif line.startswith("# speaker = "):
            speaker = spaced_name(line.removeprefix("# speaker = "))
        elif line.startswith("# text = "):
            yield gap, speaker, line.removeprefix("# text = ")
            gap, speaker = " ", ""


def spaced_name(name: str) -> str:
    """GUM writes a speaker's name without its spaces."""
    return _WORD_GAP.sub(" ", name)


def _utterances(content: str) -> Iterator[_Part]:
    """Of SGD's or CaSiNo's dialogues. The latter logs offers as turns too."""
    for dialogue in json.loads(content):
        said = [
            (t["speaker"].lower(), t["utterance"]) for t in dialogue.get("turns", ())
        ]
        said += [
            (turn["id"].removeprefix("mturk_"), turn["text"])
            for turn in dialogue.get("chat_logs", ())
            if not turn["task_data"]
        ]
        for n, (speaker, words) in enumerate(said):
            yield "\n" if n else "\n\n", speaker, " ".join(words.split())


def _passages(tsv: str) -> Iterator[_Part]:
    """GAP's column of texts."""
    for line in tsv.rstrip("\n").split("\n")[1:]:
        yield "\n\n", "", line.split("\t")[1]


_READERS = {".conllu": _sentences, ".json": _utterances, ".tsv": _passages}
