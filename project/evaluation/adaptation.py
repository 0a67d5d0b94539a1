"""What training from a preset gains on a new domain, and what it costs elsewhere.

The domain is NFH's dialogue. Each half of it gives the labels for a run that is scored
on the other half. There is no dev set to choose a checkpoint, so the last step counts.
"""

import functools
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.loop import create_train_batches, train_while_improving
from spacy.util import fix_random_seed, registry

from spacy_manaphor.papers.markdown import percent, table
from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.config import Plan, make_config
from spacy_manaphor.training.convert import parse
from spacy_manaphor.training.corpus import as_example, cache_encodings
from spacy_manaphor.training.labels import read_gold
from spacy_manaphor.training.reading import Passage

from .datasets import run_dev_set, run_nfh
from .nfh import read_nfh
from .tables import summarize

_COMPONENTS = ("one_classifier", "one_antecedent")
_GENERAL = ("one_use_acc", "one_antecedent_acc")
_SIZES = (10, 30, 160)
_RESAMPLES = 1000
_HEADER = (
    "preset",
    "labels",
    "new domain: antecedent",
    "gain",
    "one-dev: use",
    "one-dev: antecedent",
)


class Learner:
    """A preset's components for *one*, with the config that `init-config` writes."""

    def __init__(self, preset: str, base: str, cache: Path | None) -> None:
        self.nlp = spacy.load(base, exclude=["ner"])
        config, _ = make_config(self.nlp, base, Plan(_COMPONENTS, preset, False))
        self._settings = config.interpolate()["training"]
        # The runs share it, so that its passages are read once.
        self._rehearsal = registry.resolve(self._settings)["before_update"]
        self._pipes: list = [
            self.nlp.add_pipe(name, config={"preset": preset}) for name in _COMPONENTS
        ]
        cache_encodings(self.nlp, cache)
        self._parse = functools.cache(
            lambda texts: list(self.nlp.pipe(texts, disable=_COMPONENTS))
        )

    def process(self, texts: list[str]) -> Iterable[Doc]:
        docs = self._parse(tuple(texts))
        for pipe in self._pipes:
            docs = pipe.pipe(docs)
        return docs

    def examples(self, items: Iterable[Record]) -> list[Example]:
        passages = [Passage("nfh", *read_gold(as_labelled(item))) for item in items]
        return [as_example(doc) for doc in parse(self.nlp, passages)]

    @contextmanager
    def trained(self, examples: Sequence[Example]) -> Iterator[None]:
        """In this block the components have the weights that training would save."""
        networks = [m.network for pipe in self._pipes for m in pipe.networks.values()]
        shipped = [network.to_bytes() for network in networks]
        settings = registry.resolve(self._settings)
        fix_random_seed(settings["seed"])
        same = "dropout eval_frequency accumulate_gradient patience max_steps".split()
        for _ in train_while_improving(
            self.nlp,
            settings["optimizer"],
            create_train_batches(self.nlp, lambda _: examples, settings["batcher"], 0),
            lambda: (0.0, {}),
            exclude=settings["frozen_components"],
            annotating_components=[],
            before_update=self._rehearsal,
            **{key: settings[key] for key in same},
        ):
            pass
        with self.nlp.use_params(settings["optimizer"].averages):
            yield
        for network, weights in zip(networks, shipped, strict=True):
            network.from_bytes(weights)


def adaptation_table(
    presets: Iterable[str], base: str, corpus: Path, upstream: Path, cache: Path | None
) -> str:
    rows = [
        [f"`{preset}`" * (n == 0), *row]
        for preset in presets
        for n, row in enumerate(_rows(Learner(preset, base, cache), corpus, upstream))
    ]
    return table(_HEADER, rows)


def as_labelled(item: Record) -> Record:
    """The record that a user would write. Of several heads it takes the nearest."""
    word = list(item["word"])
    head = min(item["heads"], key=lambda at: (at[0] > word[0], abs(at[0] - word[0])))
    return {"text": item["text"], "ones": [{"word": word, "head": list(head)}]}


def split_in_two(items: Sequence[Record]) -> tuple[list[int], list[int]]:
    """The items' numbers in random order. Those with one text stay together."""
    texts = sorted({item["text"] for item in items})
    random.Random(0).shuffle(texts)
    rank = {text: n for n, text in enumerate(texts)}
    halves: tuple[list[int], list[int]] = [], []
    for i in sorted(range(len(items)), key=lambda i: rank[items[i]["text"]]):
        halves[rank[items[i]["text"]] % 2].append(i)
    return halves


def _rows(learner: Learner, corpus: Path, upstream: Path) -> Iterator[list[object]]:
    def score() -> tuple[np.ndarray, list[float | None]]:
        units = run_nfh(learner.process, upstream).units
        counts = run_dev_set(learner.process, "one-dev", corpus, upstream).total
        general = [summarize(counts)[metric] for metric in _GENERAL]
        return np.array([unit["antecedents right"] for unit in units]), general

    items = list(read_nfh(upstream))
    examples, halves = learner.examples(items), split_in_two(items)
    before, general = score()
    yield [0, percent(before.mean()), "", *map(percent, general)]
    for size in _SIZES:
        after, generals = np.zeros_like(before), []
        for train, test in (halves, halves[::-1]):
            with learner.trained([examples[i] for i in train[:size]]):
                right, general = score()
            after[test] = right[test]
            generals.append(map(percent, general))
        both = map(" / ".join, zip(*generals, strict=True))
        yield [size, percent(after.mean()), _gain(after - before), *both]


def _gain(changes: np.ndarray) -> str:
    """In points, with its 95% interval from resampling the anaphors."""
    draws = np.random.default_rng(0).choice(changes, (_RESAMPLES, len(changes)))
    low, high = 100 * np.percentile(draws.mean(1), [2.5, 97.5])
    return f"{100 * changes.mean():+.1f} ({low:+.1f} to {high:+.1f})"
