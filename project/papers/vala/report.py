"""Run every experiment."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

from spacy_manaphor.papers.markdown import table
from spacy_manaphor.papers.vala.baselines import METHODS, Baseline
from spacy_manaphor.papers.vala.system import Resolver
from spacy_manaphor.pipeline.presets import PRESETS
from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.corpus import cache_encodings

from ...evaluation.pride import Pride
from . import published, resolution, statistics
from .chains import chain_tables
from .dev import dev_table, read_dev_sets
from .fitting import Parts
from .mining import open_novels
from .novel import Novel, parsed

_BASE = "en_core_web_md"


def make_tables(
    *,
    corpus: Path,
    upstream: Path,
    labels: Path,
    cache: Path,
    parse: Path,
    folder: Path,
    sentences: int,
) -> dict[str, str]:
    """Every table of the paper, by the name of its place in the docs."""
    novels = open_novels(upstream, labels)
    pride = Pride(upstream, labels / "pride-benchmark.json")
    nlp = spacy.load(_BASE)
    dev = read_dev_sets(corpus / "plural-dev", nlp)
    novel = Novel(pride, parsed(pride.text, nlp, parse))
    parts = Parts(
        folder,
        nlp,
        train=corpus / "plural-train",
        dev=dev,
        novel=novel,
        novels=novels,
        sentences=sentences,
    )
    presets = {f"`{name}` (raw text)": PresetSystem(name, cache) for name in PRESETS}
    of_presets = {name: pipe.predict([novel.doc])[0] for name, pipe in presets.items()}
    systems = _systems(parts, "pride")
    answers = {n: s.resolve(novel.text, novel.benchmark) for n, s in systems.items()}
    results = {n: novel.count(records) for n, records in (answers | of_presets).items()}
    best = {name: results[name] for name in ("M-TREE", *presets)}
    tables = {
        "setup": _setup(parts, len(novels)),
        "systems": resolution.system_table(novel, results),
        "dev": dev_table(dev, {**_systems(parts, "corpus"), **presets}),
        "pronouns": statistics.pronoun_table(novel),
        "sizes": statistics.size_table(novel),
        "distances": statistics.distance_table(novel),
        "anaphoricity": statistics.anaphoricity_table(parts.anaphoricity),
        "by-size": resolution.size_table(novel, best),
        **chain_tables(novel, parts.coreference, systems["M-TREE"], of_presets),
    }
    return {f"vala-{name}": text for name, text in tables.items()}


def _setup(parts: Parts, novels: int) -> str:
    cuts = {name: str(model.cut) for name, model in parts.siblings.items()}
    return table(
        ["Figure", "Published", "Ours"],
        [
            ["Texts of the external corpus", published.TEXTS, novels],
            ["Its entries", f"{published.SENTENCES:,}", f"{len(parts.entries):,}"],
            ["Similarity at which clustering stops, the novel", None, cuts["pride"]],
            ["The same, raw text", None, cuts["corpus"]],
        ],
    )


def _systems(parts: Parts, trained_on: str) -> dict[str, Resolver]:
    siblings = parts.siblings[trained_on]
    return {
        **{method.upper(): Baseline(method) for method in METHODS},
        "M-LCS": parts.clusterer("lcs", siblings),
        "M-TREE": parts.clusterer("tree", siblings),
        "Nearest cluster": resolution.NearestCluster(siblings),
    }


class PresetSystem:
    """A preset's plural records, without the entities that its pipe also predicts."""

    def __init__(self, preset: str, cache: Path | None) -> None:
        nlp = spacy.blank("en")
        self._pipe: Any = nlp.add_pipe("plural_clusterer", config={"preset": preset})
        cache_encodings(nlp, cache)

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        return [records for records, _ in self._pipe.predict(docs)]
