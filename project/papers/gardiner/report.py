"""Put the tables together."""

from pathlib import Path

import spacy

from spacy_manaphor.papers.gardiner.counts import PhraseIndex
from spacy_manaphor.papers.gardiner.statistics.contexts import (
    frequent_contexts,
    likely_sources,
    singulars,
)
from spacy_manaphor.papers.gardiner.statistics.labelled import Labelled, read_items
from spacy_manaphor.papers.gardiner.statistics.labels import label_tables
from spacy_manaphor.papers.gardiner.statistics.published import ONES
from spacy_manaphor.papers.markdown import table

from . import published
from .answers import run_presets
from .antecedents import attested, rankers, reachable
from .novels import index_novels
from .senses import examples, sense_models
from .uses import classifiers, rule_errors, tagged_as_numerals

INDEX_FILE = "gardiner-phrases.npz"


def make_tables(
    corpus: Path, upstream: Path, labels: Path, cache: Path
) -> dict[str, str]:
    """Every table of the thesis, by the name of its place in the docs."""
    nlp = spacy.blank("en")
    dev = Labelled(read_items(corpus / "one-dev", nlp))
    everything = Labelled(read_items(corpus / "one-train", nlp) + dev.items)
    index = index_novels(upstream, labels, cache / INDEX_FILE)
    presets = list(run_presets(nlp, dev, cache))
    # The passages were chosen for their *one*, so running text gives truer shares.
    if (excerpts := corpus / "plural-train" / "litbank.spacy").exists():
        source, ones = "LitBank's excerpts", singulars(read_items(excerpts, nlp))
    else:
        source, ones = "The labelled passages", singulars(everything.items)
    tables = {
        "setup": _setup(everything, dev, index),
        "classifiers": classifiers(everything, dev, presets),
        "rankers": rankers(everything, dev, presets, index),
        "rules": rule_errors(everything),
        **label_tables(everything),
        "hits": examples(index),
        "senses": sense_models(nlp, dev, presets, index, cache / INDEX_FILE),
        "occurrences": table(
            ["Text", "Occurrences of *one*"],
            [["British National Corpus", f"{ONES:,}"], [source, f"{len(ones):,}"]],
        ),
        "contexts": frequent_contexts(ones),
        "sources": likely_sources(everything.uses),
    }
    return {f"gardiner-{name}": text for name, text in tables.items()}


def _setup(corpus: Labelled, dev: Labelled, index: PhraseIndex) -> str:
    ones = 100 * index.phrases(["one"]) / len(index)
    return table(
        ["Figure", "Published", "Ours"],
        [
            ["Labelled uses", published.LABELLED_USES, f"{len(corpus.uses):,}"],
            ["Of those, in dev", None, f"{len(dev.uses):,}"],
            ["Anaphors tagged as numerals, %", None, tagged_as_numerals(corpus)],
            ["Antecedents among the candidates, %", None, reachable(corpus)],
            ["Novels in the index", None, len(index.sources)],
            ["Words in the index", None, f"{len(index):,}"],
            ["*One*, % of the words", f"{published.ONES_PERCENT:.2f}", f"{ones:.2f}"],
            ["Dev anaphors with a hit, %", None, attested(dev, index)],
        ],
    )
