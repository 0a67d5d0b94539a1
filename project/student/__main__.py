"""Train the student on the components' training texts, and write its weights."""

from pathlib import Path
from typing import Any

import numpy as np
import spacy
import typer

from spacy_manaphor.models.encoders.student import WEIGHTS
from spacy_manaphor.models.layers import Floats
from spacy_manaphor.training.corpus import cache_encodings, read_docs

from .lessons import read_embeddings, read_passages
from .training import train


def main(
    texts: list[Path],
    cache: Path | None = None,
    epochs: int = 8,
    output: Path = WEIGHTS,
) -> None:
    """TEXTS are folders of parsed Docs. Their labels are not read."""
    nlp = spacy.blank("en")
    tracker: Any = nlp.add_pipe("entity_tracker", config={"preset": "accurate"})
    cache_encodings(nlp, cache)
    teacher = tracker.parts["model"]
    words, embeddings = read_embeddings(teacher.encoder.loader.folder())
    vocabulary = {word: row for row, word in enumerate(words)}
    docs = {doc.text: doc for folder in texts for doc in read_docs(folder, nlp)}
    passages = list(read_passages(docs.values(), teacher, vocabulary))
    typer.echo(f"Read {sum(len(passage.lemmas) for passage in passages):,} words")
    save(words, train(passages, embeddings, epochs), output)


def save(words: list[str], weights: dict[str, Floats], path: Path) -> None:
    """The word table in bytes, and the rest in half precision."""
    arrays: dict[str, Any] = {k: v.astype("float16") for k, v in weights.items()}
    scale = weights["word_table"].std(0) / 24
    arrays["word_table"] = (weights["word_table"] / scale).round().clip(-127, 127)
    arrays["word_table"] = arrays["word_table"].astype("int8")
    spelled = np.frombuffer("\n".join(words).encode(), dtype="uint8")
    np.savez(path, words=spelled, word_scale=scale, **arrays)


if __name__ == "__main__":
    typer.run(main)
