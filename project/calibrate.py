"""Fit the scores of a preset's sets on held-out real text, and save them with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import typer
from scipy.optimize import minimize
from thinc.api import Config

from spacy_manaphor import to_json
from spacy_manaphor.models.plural.calibration import UNCALIBRATED, evidence
from spacy_manaphor.pipeline.presets import preset_folder
from spacy_manaphor.pipeline.scorers import aligned_plurals, member_hits
from spacy_manaphor.results.schema import SET_KINDS, Record

from .evaluation.book_scores import judge_sets, load_for_books, resolve_books
from .evaluation.books import read_books
from .evaluation.datasets import run_present
from .evaluation.pride import TEST_START

#: A text's results, one of its sets, and whether that is exactly right.
Judged = tuple[Record, Record, bool]
_CHARACTERS_PER_WORD = 4.7


def calibrate(
    preset: str, corpus: Path, upstream: Path, cache: Path | None = None
) -> None:
    """On PDNC, Pride and Prejudice before its test part, and present-dev."""
    nlp = load_for_books(preset, cache)
    model = nlp.get_pipe("plural_clusterer").parts["model"]  # type: ignore[attr-defined]
    model.decision = replace(model.decision, calibration=UNCALIBRATED)
    weights = fit([*_in_books(nlp, upstream), *_in_present(nlp, corpus, upstream)])
    path = preset_folder(preset) / "plural_clusterer" / "preset.cfg"
    config = Config().from_disk(path)
    config["model"]["calibration"] = weights
    config.to_disk(path)
    typer.echo(f"Wrote calibration = {weights} to {path}")


def fit(judged: Sequence[Judged]) -> list[float]:
    """Logistic regression, drawn a little towards the scores as they are."""
    rows = []
    for data, anaphor, _ in judged:
        ids = {member["entity"] for member in anaphor["members"]}
        members = [entity for entity in data["entities"] if entity["id"] in ids]
        words_read = int(anaphor["word"][0] / _CHARACTERS_PER_WORD)
        rows.append(evidence(anaphor["score"], words_read, members))
    X, signs = np.array(rows), np.array([-1 if right else 1 for *_, right in judged])

    def loss(weights: np.ndarray) -> float:
        prior = np.square(weights - UNCALIBRATED).sum()
        return float(np.logaddexp(0, signs * (X @ weights)).sum() + prior)

    return [round(weight, 3) for weight in minimize(loss, UNCALIBRATED).x.tolist()]


def _in_books(nlp: Any, upstream: Path) -> Iterator[Judged]:
    sets = read_books(upstream)
    books = [*sets["pdnc"], *(book.part(0, TEST_START) for book in sets["pride"])]
    for book, data in resolve_books(books, nlp):
        yield from ((data, *judged) for judged in judge_sets(book, data))


def _in_present(nlp: Any, corpus: Path, upstream: Path) -> Iterator[Judged]:
    for example in run_present(nlp, corpus, upstream):
        data = to_json(example.predicted)
        for gold, guess in aligned_plurals(example):
            if guess.get("kind") in SET_KINDS:
                true = gold["members"] if gold["kind"] in SET_KINDS else []
                hits = member_hits({"members": true}, guess)
                yield data, guess, hits == len(true) == len(guess["members"])


if __name__ == "__main__":
    typer.run(calibrate)
