"""Run components over the dev set, each given the gold answers to the steps before."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_manaphor.papers.gardiner.statistics.labelled import Item, Labelled
from spacy_manaphor.pipeline.pipe import AnaphorPipe
from spacy_manaphor.pipeline.presets import PRESETS, preset_folder
from spacy_manaphor.pipeline.scorers import (
    Scores,
    count_antecedents,
    summarize_antecedents,
)
from spacy_manaphor.results import storage
from spacy_manaphor.results.schema import Record
from spacy_manaphor.results.words import by_word
from spacy_manaphor.training.corpus import as_example, cache_encodings

_COMPONENTS = ("one_classifier", "one_antecedent")


@dataclass
class Answers:
    """A preset's results on the dev set."""

    preset: str
    uses: list[str | None]
    antecedents: Scores
    senses: Scores


def run_presets(nlp: Language, dev: Labelled, cache: Path) -> Iterator[Answers]:
    """The answers of each preset that has weights."""
    for preset in PRESETS:
        if all((preset_folder(preset) / name).is_dir() for name in _COMPONENTS):
            classifier, ranker = (
                add_component(nlp, name, {"preset": preset}) for name in _COMPONENTS
            )
            cache_encodings(nlp, cache)
            yield Answers(
                preset,
                _classify(classifier, dev.uses),
                _score(ranker, _examples(dev.anaphors)),
                score_senses(ranker, dev.anaphors),
            )


def add_component(nlp: Language, factory: str, config: dict[str, Any]) -> AnaphorPipe:
    pipe = nlp.add_pipe(factory, f"{factory}_{len(nlp.pipeline)}", config=config)
    assert isinstance(pipe, AnaphorPipe)
    return pipe


def score_senses(pipe: AnaphorPipe, anaphors: list[Item]) -> Scores:
    """Score the pipe's sense model. Gold antecedents replace its ranker for good."""
    examples = _examples(anaphors)
    pipe.parts["model"] = _GoldAntecedents(examples)
    return _score(pipe, examples)


class _GoldAntecedents:
    def __init__(self, examples: list[Example]) -> None:
        self._gold = {example.predicted: example.reference for example in examples}

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        return [
            [
                {"word": r["word"], "antecedent_head": head, "score": 1.0}
                for r in storage.records(self._gold[doc], "one_anaphors")
                if (head := r.get("antecedent_head"))
            ]
            for doc in docs
        ]


def _classify(pipe: AnaphorPipe, items: list[Item]) -> list[str | None]:
    examples = _examples(items)
    docs = pipe.pipe(example.predicted for example in examples)
    found = {
        example.reference: storage.records(doc, "one_uses")
        for example, doc in zip(examples, docs, strict=True)
    }
    return [
        by_word(item.words, [item.one], found[item.doc]).get(item.one, {}).get("use")
        for item in items
    ]


def _score(pipe: AnaphorPipe, examples: list[Example]) -> Scores:
    list(pipe.pipe(example.predicted for example in examples))
    return summarize_antecedents(sum(map(count_antecedents, examples), Counter()))


def _examples(items: list[Item]) -> list[Example]:
    docs = dict.fromkeys(item.doc for item in items)
    return [as_example(doc, give_uses=True) for doc in docs]
