"""Measure the shipped presets, and write the figures into the docs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import spacy
import typer

from spacy_manaphor.papers.markdown import percent, table
from spacy_manaphor.pipeline.presets import PRESETS
from spacy_manaphor.training.corpus import cache_encodings

from ..entity_sets import read_entity_sets
from ..pages import publish
from .adaptation import adaptation_table
from .agreement import agreement_table, read_stretch
from .book_scores import resolve_books, score_books
from .books import read_books
from .datasets import (
    DEV_SETS,
    ONE_SETS,
    PLURAL_SETS,
    WRITTEN_SETS,
    Outcome,
    make_process,
    run_dev_set,
    run_gum,
    run_nfh,
    run_pride,
)
from .entities import count_gap, count_pairs, predict
from .plot import plot
from .speed import growth_table, read_messages, speed_tables
from .tables import figure, pooled, with_interval

app = typer.Typer(add_completion=False)

_DEFAULT_BASE = "en_core_web_md"
_NOVEL = Path("pride-and-prejudice", "orig.txt")
# A dev novel with hard wraps and curly quotes.
_UNTIDY_NOVEL = Path("litbank", "original", "95_the_prisoner_of_zenda.txt")
_BASES = ("en_core_web_sm", _DEFAULT_BASE, "en_core_web_lg", "en_core_web_trf")
_LABELS = {
    "one_use_acc": "use",
    "one_antecedent_acc": "antecedent",
    "plural_f": "plural F1",
    "plural_split_f": "split F1",
    "plural_exact": "exact",
    "plural_left_alone": "left alone",
    "names": "names",
    "one_type_acc": "antecedent type",
    "one_relation_acc": "relation",
    "one_fill_acc": "fill",
    "one_fill_baseline": "fill, head noun alone",
    "one_inherited_p": "inherited, precision",
    "one_inherited_r": "inherited, recall",
    "rewrite_precision": "precision",
    "rewrite_coverage": "coverage",
    "entity_conll_f": "CoNLL F1",
    "entity_muc_f": "MUC",
    "entity_bcubed_f": "B³",
    "entity_ceaf_f": "CEAF-e",
    "speaker_acc": "speaker",
    "gap_f": "F1",
}
_ONE = ("one_use_acc", "one_antecedent_acc")
_PLURAL = ("plural_f", "plural_split_f", "plural_exact", "plural_left_alone")
_SENSE = [key for key in _LABELS if key.startswith("one_") and key not in _ONE]
_MAIN = {
    "one-dev": _ONE,
    "one-written-dev": _ONE,
    "nfh": ("one_antecedent_acc",),
    "plural-dev": _PLURAL,
    "plural-written-dev": _PLURAL,
    "plural-left-out-dev": ("plural_f", "plural_exact"),
    "pride": ("plural_f", "plural_exact", "names"),
    "pride-test": ("plural_f", "names"),
    "gum": ("plural_f", "plural_exact"),
}
_CHAINS = ("entity_conll_f", "entity_muc_f", "entity_bcubed_f", "entity_ceaf_f")
_ENTITIES = {
    "litbank": (*_CHAINS, "speaker_acc"),
    "scenes": (*_CHAINS, "speaker_acc"),
    "gum": _CHAINS,
    "gap": ("gap_f",),
}

ByPreset = Mapping[str, Mapping[str, Outcome]]


@app.command()
def presets(
    corpus: Path, upstream: Path, docs: Path, cache: Path | None = None
) -> None:
    """Both presets on every set."""
    results = {}
    for preset in PRESETS:
        process = make_process(preset, _DEFAULT_BASE, cache)
        results[preset] = {
            **{name: run_dev_set(process, name, corpus, upstream) for name in DEV_SETS},
            "nfh": run_nfh(process, upstream),
            **run_pride(process, corpus, upstream),
            "gum": run_gum(process, corpus, upstream),
        }
    tables = {"main": _main_table, "sense": _sense_table, "rewrites": _rewrite_table}
    publish({name: make(results) for name, make in tables.items()}, docs)
    panels = {
        "one: the right head": ONE_SETS,
        "plurals: exactly the right set": PLURAL_SETS,
    }
    plot(
        {
            title: {preset: pooled(results[preset], names) for preset in PRESETS}
            for title, names in panels.items()
        },
        docs / "images" / "thresholds.png",
    )


@app.command()
def entities(
    corpus: Path, upstream: Path, docs: Path, cache: Path | None = None
) -> None:
    """Both presets' entities and speakers on the dev sets."""
    sets = read_entity_sets(corpus, upstream, "dev")
    results: dict[str, dict[str, Outcome]] = {preset: {} for preset in PRESETS}
    for preset in PRESETS:
        nlp = spacy.load(_DEFAULT_BASE, exclude=["ner"])
        nlp.add_pipe("entity_tracker", config={"preset": preset})
        cache_encodings(nlp, cache)
        for name, records in sets.items():
            count = count_gap if name == "gap" else count_pairs
            results[preset][name] = count(predict(nlp, records))
    labels = {name: f"{name}-dev ({len(records)})" for name, records in sets.items()}
    publish({"entities": _table(results, _ENTITIES, labels, "set (texts)")}, docs)


@app.command()
def books(upstream: Path, docs: Path) -> None:
    """Both presets on whole novels, through the command."""
    sets = read_books(upstream)
    rows = []
    for name, novels in sets.items():
        columns = [score_books(resolve_books(novels, preset)) for preset in PRESETS]
        metrics = [m for m in columns[0] if any(c[m] is not None for c in columns)]
        rows += [
            [name * (m == metrics[0]), m, *(percent(column[m]) for column in columns)]
            for m in metrics
        ]
    header = ["set", "metric", *(f"`{preset}`" for preset in PRESETS)]
    publish({"books": table(header, rows)}, docs)


@app.command()
def bases(corpus: Path, upstream: Path, docs: Path, cache: Path | None = None) -> None:
    """Both presets on each of spaCy's English pipelines, over the pooled dev sets."""
    metrics = (*_ONE, "plural_f")
    rows = []
    for base in _BASES:
        row = [f"`{base}`"]
        for preset in PRESETS:
            process = make_process(preset, base, cache)
            results = {
                name: run_dev_set(process, name, corpus, upstream) for name in DEV_SETS
            }
            row += [figure(pooled(results, DEV_SETS), metric) for metric in metrics]
        rows.append(row)
    header = [
        f"{preset}: {_LABELS[metric]}" for preset in PRESETS for metric in metrics
    ]
    publish({"bases": table(["base", *header], rows)}, docs)


@app.command()
def speed(upstream: Path, docs: Path, base: str = _DEFAULT_BASE) -> None:
    """Time and memory on a novel and on short messages. Run nothing else meanwhile."""
    publish(speed_tables(upstream / _NOVEL, read_messages(upstream), base), docs)


@app.command()
def growth(upstream: Path, docs: Path, base: str = _DEFAULT_BASE) -> None:
    """How much longer ten times the text takes. Run nothing else meanwhile."""
    publish({"growth": growth_table(upstream / _NOVEL, base)}, docs)


@app.command()
def agreement(upstream: Path, docs: Path, base: str = _DEFAULT_BASE) -> None:
    """How often `nlp(text)` and `resolve_long` differ on an untidy novel."""
    text = read_stretch(upstream / _UNTIDY_NOVEL)
    publish({"agreement": agreement_table(text, base)}, docs)


@app.command()
def adaptation(
    corpus: Path, upstream: Path, docs: Path, cache: Path | None = None
) -> None:
    """How many labels of a new domain it takes to gain, and at what cost elsewhere."""
    figures = adaptation_table(PRESETS, _DEFAULT_BASE, corpus, upstream, cache)
    publish({"adaptation": figures}, docs)


def _main_table(results: ByPreset) -> str:
    labels = {}
    for name in _MAIN:
        total = results[PRESETS[0]][name].total
        size = total["uses"] or total["kinds"] or total["antecedents"] or total["sets"]
        labels[name] = f"{name} ({size})"
    return _table(results, _MAIN, labels, "set (words)")


def _table(
    results: ByPreset,
    sets: Mapping[str, Sequence[str]],
    labels: Mapping[str, str],
    title: str,
) -> str:
    rows = []
    for name, metrics in sets.items():
        for metric in metrics:
            label = labels[name] if metric == metrics[0] else ""
            cells = [with_interval(results[preset][name], metric) for preset in PRESETS]
            rows.append([label, _LABELS[metric], *cells])
    return table([title, "metric", *(f"`{p}`" for p in PRESETS)], rows)


def _sense_table(results: ByPreset) -> str:
    columns = [(preset, name) for preset in PRESETS for name in ONE_SETS]
    rows = [
        [_LABELS[metric], *(figure(results[p][name], metric) for p, name in columns)]
        for metric in _SENSE
    ]
    return table(["metric", *(f"{p}, {name}" for p, name in columns)], rows)


def _rewrite_table(results: ByPreset) -> str:
    groups = {
        "written dev sets": WRITTEN_SETS,
        "one-dev and plural-dev": [
            name for name in DEV_SETS if name not in WRITTEN_SETS
        ],
    }
    columns = [
        (p, m) for p in PRESETS for m in ("rewrite_precision", "rewrite_coverage")
    ]
    rows = [
        [label, *(figure(pooled(results[p], names), metric) for p, metric in columns)]
        for label, names in groups.items()
    ]
    return table(["sets", *(f"{p}: {_LABELS[m]}" for p, m in columns)], rows)


if __name__ == "__main__":
    app()
