"""Let a trained pipeline label text for the `fast` preset to learn from."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_manaphor.pipeline.presets import COMPONENTS
from spacy_manaphor.results import storage
from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.convert import save
from spacy_manaphor.training.corpus import cache_encodings, read_docs
from spacy_manaphor.training.sources import document_text

_MIN_SCORE = {"one_uses": 0.8, "one_anaphors": 0.6}
_SENTENCE_END = re.compile(r"""(?<=[a-z]{2}[.!?])(?<!Mrs\.)["”’']?\s+|\n\s*\n""")
# A *one* that is not followed by a noun, and so is often anaphoric.
_LIKELY_ANAPHOR = re.compile(
    r"(?<!\bno\s)(?<!some\s)(?<!\bany\s)(?<!every\s)(?<!little\s)(?<!-)"
    r"\b(?:ones\b|one(?=[.,;!?]|--|\s+(?:that|which|in|with|for|and|to|I|you|he|she"
    r"|we|they|on|at|from|by|after|was|too|as|but|like|now|here|there|than)\b))",
    re.IGNORECASE,
)
_CHARS_BEFORE, _MIN_BEFORE, _CHARS_AFTER = 330, 120, 150


def distill(
    teacher: Path,
    corpus: Path,
    converted: Path,
    upstream: Path,
    output: Path,
    cache: Path | None = None,
) -> None:
    """Write OUTPUT/one-train, with the gold and the teacher's labels.

    The teacher labels further passages from the training novels, and the passages
    that were labelled for plurals.
    """
    nlp = cache_encodings(spacy.load(teacher, exclude=["ner"]), cache)
    with nlp.select_pipes(disable=COMPONENTS):
        fresh = list(nlp.pipe(_new_passages(corpus, upstream), batch_size=64))
    shutil.copytree(converted / "one-train", output / "one-train", dirs_exist_ok=True)
    lent = read_docs(converted / "plural-train" / "plural-train.spacy", nlp)
    taught = list(_label(nlp, [*fresh, *lent]))
    save(taught, output / "one-train" / "taught.spacy")
    typer.echo(f"Wrote {len(taught):,} taught passages to {output / 'one-train'}")


def _label(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Copies of the Docs that hold only the teacher's confident answers."""
    with nlp.select_pipes(enable=["one_classifier", "one_antecedent"]):
        for doc in nlp.pipe(doc.copy() for doc in docs):
            labels = {
                attribute: [
                    _as_label(record)
                    for record in storage.records(doc, attribute)
                    if record["score"] >= min_score
                ]
                for attribute, min_score in _MIN_SCORE.items()
            }
            if any(labels.values()):
                doc.user_data = {}
                storage.write(doc, **labels)
                yield doc


def _as_label(record: Record) -> Record:
    return {k: v for k, v in record.items() if k != "candidates"}


def _new_passages(corpus: Path, upstream: Path) -> list[str]:
    """Passages that end in an unlabelled likely anaphor, from the training novels."""
    labelled: dict[str, set[int]] = defaultdict(set)
    for record in srsly.read_jsonl(corpus / "one-train.jsonl"):
        if record["source"] == "litbank":
            starts = (record["start"] + one["word"][0] for one in record["ones"])
            labelled[record["file"]].update(starts)
    passages = []
    for file in sorted(labelled):
        text = document_text(upstream / "litbank" / file)
        for match in _LIKELY_ANAPHOR.finditer(text):
            at = match.start()
            start = _SENTENCE_END.search(text, at - _CHARS_BEFORE, at - _MIN_BEFORE)
            end = _SENTENCE_END.search(text, at, at + _CHARS_AFTER)
            if start and end and at not in labelled[file]:
                passages.append(text[start.end() : end.end()].strip())
    return passages


if __name__ == "__main__":
    typer.run(distill)
