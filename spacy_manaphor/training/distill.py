"""Let a trained pipeline label text for the `fast` preset to learn from."""

import random
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..results import storage
from ..results.schema import Record
from .corpus import cache_encodings, read_docs

_MIN_SCORE = {"one_uses": 0.8, "one_anaphors": 0.7, "plural_anaphors": 0.5}
_SENTENCE_END = re.compile(r"""(?<=[a-z]{2}[.!?])(?<!Mrs\.)["”’']?\s+|\n\s*\n""")
# A *one* that is not followed by a noun, and so is often anaphoric.
_LIKELY_ANAPHOR = re.compile(
    r"(?<!\bno\s)(?<!some\s)(?<!\bany\s)(?<!every\s)\b(?:ones\b|one(?=[.,;!?]|\s+"
    r"(?:that|which|in|with|for|and|to|I|you|he|she|on|at|from|is|was|too)\b))"
)
_CHARS_BEFORE = 300


def distill(
    teacher: Path,
    corpus: Path,
    converted: Path,
    upstream: Path,
    output: Path,
    cache: Path | None = None,
    passages: int = 4000,
) -> None:
    """Write OUTPUT/{one,plural}-train, with the gold and the teacher's labels.

    The teacher labels the anaphors that the training passages leave unlabelled, and
    further passages from the training novels.
    """
    nlp = cache_encodings(spacy.load(teacher, exclude=["ner"]), cache)
    gold = {
        task: read_docs(converted / f"{task}-train", nlp) for task in ("one", "plural")
    }
    everything = [*gold["one"], *gold["plural"]]
    base = [name for name in nlp.pipe_names if not name.startswith(("one_", "plural_"))]
    with nlp.select_pipes(enable=base):
        texts = islice(_new_passages(corpus, upstream), passages)
        fresh = list(nlp.pipe(texts, batch_size=64))
    for task, sources in (("one", everything + fresh), ("plural", everything)):
        folder = output / f"{task}-train"
        folder.mkdir(parents=True, exist_ok=True)
        DocBin(docs=gold[task], store_user_data=True).to_disk(folder / "gold.spacy")
        taught = list(_label(nlp, task, sources))
        DocBin(docs=taught, store_user_data=True).to_disk(folder / "taught.spacy")
        typer.echo(f"{folder}: {len(gold[task])} gold passages, {len(taught)} taught")


def _label(nlp: Language, task: str, sources: list[Doc]) -> Iterator[Doc]:
    """Copies of the Docs with the teacher's confident answers where gold has none."""
    attributes = [attribute for attribute in _MIN_SCORE if attribute.startswith(task)]
    with nlp.select_pipes(
        enable=[n for n in nlp.pipe_names if n.startswith(f"{task}_")]
    ):
        for source, doc in zip(
            sources, nlp.pipe(s.copy() for s in sources), strict=True
        ):
            known = {
                record["word"][0] for record in storage.records(source, attributes[0])
            }
            labels = {
                attribute: [
                    _as_label(record)
                    for record in storage.records(doc, attribute)
                    if record["score"] >= _MIN_SCORE[attribute]
                    and record["word"][0] not in known
                ]
                for attribute in attributes
            }
            if any(labels.values()):
                doc.user_data = {}
                storage.write(doc, **labels)
                yield doc


def _as_label(record: Record) -> Record:
    return {
        key: value
        for key, value in record.items()
        if key not in ("previous", "candidates")
    }


def _new_passages(corpus: Path, upstream: Path) -> Iterator[str]:
    """Passages that end in a likely anaphor, from novels that have training labels."""
    records = srsly.read_jsonl(corpus / "one-train.jsonl")
    files = sorted(
        {record["file"] for record in records if record["source"] == "litbank"}
    )
    passages = []
    for file in files:
        text = (upstream / "litbank" / file).read_text(encoding="utf-8")
        for match in _LIKELY_ANAPHOR.finditer(text):
            start = _SENTENCE_END.search(
                text, max(0, match.start() - _CHARS_BEFORE), match.start()
            )
            end = _SENTENCE_END.search(text, match.end(), match.end() + 150)
            if start and end and match.start() - start.end() > 100:
                passages.append(text[start.end() : end.end()].strip())
    random.Random(0).shuffle(passages)
    return iter(passages)


if __name__ == "__main__":
    typer.run(distill)
