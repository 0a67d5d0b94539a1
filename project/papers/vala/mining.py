"""Mine the external corpus from LitBank's novels."""

import math
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import srsly
from spacy.language import Language

from spacy_manaphor.papers.vala.coreference import Markable
from spacy_manaphor.papers.vala.index import Entry
from spacy_manaphor.papers.vala.similarity import Fragments
from spacy_manaphor.papers.vala.text import ANAPHORS, Text
from spacy_manaphor.papers.vala.trees import phrase_tree

_PRIDE = "1342_"
_LENGTHS = range(5, 51)
_ANAPHOR = re.compile(r"\b(?:they|them)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(
    r"(?:(?<=[.!?])|(?<=[.!?][\"'”’]))(?<!\b[A-Z]\.)(?<!\b(?:Mr|Dr|St)\.)(?<!Mrs\.)"
    r" (?=[\"'“‘]?[A-Z])"
)


def open_novels(upstream: Path, labels: Path) -> list[Path]:
    """The novels that are neither in a dev set nor Pride and Prejudice."""
    dev_files = sorted(labels.glob("*-dev.jsonl"))
    if not dev_files:
        raise OSError(
            f"{labels} has no *-dev.jsonl, so the dev novels can't be kept out of the "
            "index. Give the project's corpus folder with --labels."
        )
    held_out = {
        Path(record["file"]).name
        for path in dev_files
        for record in srsly.read_jsonl(path)
        if isinstance(record, dict) and record.get("source") == "litbank"
    }
    return [
        path
        for path in sorted((upstream / "litbank" / "original").glob("*.txt"))
        if path.name not in held_out and not path.name.startswith(_PRIDE)
    ]


def mine(nlp: Language, novels: Sequence[Path], size: int) -> list[Entry]:
    """Entries for a sample of the sentences. Only the sample is parsed."""
    found = [sentence for path in novels for sentence in _sentences(path)]
    sample = random.Random(0).sample(found, min(size, len(found)))
    entries = [e for doc in nlp.pipe(sample) for e in make_entries(Text(doc, ()))]
    if {entry.pronoun.head for entry in entries} != set(ANAPHORS):
        raise ValueError(
            f"The index needs both 'they' and 'them', but {len(sample)} sentences of "
            f"{len(novels)} novels lack one. Check --upstream, or raise --sentences."
        )
    return entries


def make_entries(text: Text) -> Iterator[Entry]:
    """An entry for the last *they*, and for the last *them*, of each sentence."""
    words = text.words
    for i in {(words.sentence[i], words.lower[i]): i for i in text.anaphors}.values():
        sentence = words.sentence_of(i)
        tree = phrase_tree(text, sentence)
        norm = math.sqrt(Fragments([tree]).kernel(tree))
        yield Entry(tree, norm, Markable.at(words, i).traits, sentence.stop - i - 1)


def _sentences(path: Path) -> Iterator[str]:
    for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
        if _ANAPHOR.search(paragraph):
            for sentence in _SENTENCE_END.split(" ".join(paragraph.split())):
                if sentence.count(" ") + 1 in _LENGTHS and _ANAPHOR.search(sentence):
                    yield sentence
