"""Measure the shipped presets, and write the figures into the docs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import spacy
import typer

from spacy_manaphor import load
from spacy_manaphor.papers.markdown import percent, table
from spacy_manaphor.pipeline.presets import PRESETS
from spacy_manaphor.pipeline.scorers import count_plurals
from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.corpus import cache_encodings

from ..entity_sets import read_entity_sets
from ..pages import publish
from ..papers.vala.chains import tracker_table
from ..papers.vala.novel import Novel
from .adaptation import adaptation_table
from .agreement import agreement_table, read_stretch
from .book_scores import load_for_books, resolve_books, score_books
from .books import Book, read_books
from .canard import run_canard
from .datasets import (
    DEV_SETS,
    ONE_SETS,
    PLURAL_SETS,
    Outcome,
    count_pride,
    make_processes,
    run_dev_sets,
    run_gum,
    run_kin,
    run_nfh,
    run_present,
)
from .entities import count_gap, count_pairs, predict
from .network import network_table
from .plot import plot
from .pride import Pride
from .speed import growth_table, read_messages, service_table, speed_tables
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
    "kin_f": "kin found, F1",
    "kin_antecedent_acc": "kin's antecedent",
    "referent_p": "referent, precision",
    "referent_r": "referent, recall",
    "replaced": "restored",
    "edited": "edits that fit",
    "rewrite_precision": "precision of edits",
    "rewrite_coverage": "coverage of edits",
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
    "present-dev": ("plural_f", "plural_exact", "plural_left_alone"),
    "gum": ("plural_f", "plural_exact"),
}
_ITEMS = ("kin_f", "kin_antecedent_acc", "referent_p", "referent_r")
_PRESENT = {
    "kin-dev": (*_ONE, *_ITEMS, "rewrite_precision", "rewrite_coverage"),
    "nfh-numerals": ("one_antecedent_acc",),
    "canard": ("replaced", "edited"),
}
_PRIDE = {
    "pride": ("plural_f", "plural_exact", "names"),
    "pride-test": ("plural_f", "names"),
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
        processes = make_processes(preset, _DEFAULT_BASE, cache)
        present = run_present(load_for_books(preset, cache), corpus, upstream)
        results[preset] = {
            **run_dev_sets(processes, corpus, upstream),
            "nfh": run_nfh(processes["one"], upstream),
            "present-dev": Outcome(list(map(count_plurals, present))),
            "gum": run_gum(processes["plural"], corpus, upstream),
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
def present(
    corpus: Path, upstream: Path, docs: Path, cache: Path | None = None
) -> None:
    """Both presets on the kin of *one*, on referents, and on whole rewrites."""
    results = {}
    for preset in PRESETS:
        nlp = load(preset, base=spacy.load(_DEFAULT_BASE, exclude=["ner"]))
        cache_encodings(nlp, cache)
        ones = make_processes(preset, _DEFAULT_BASE, cache)["one"]
        results[preset] = {
            "kin-dev": run_kin(nlp, corpus, upstream),
            "nfh-numerals": run_nfh(ones, upstream, of_one=False),
            "canard": run_canard(nlp, upstream),
        }
    labels = {name: f"{name} ({len(o.units)})" for name, o in results[preset].items()}
    publish({"present": _table(results, _PRESENT, labels, "set (texts)")}, docs)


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
        for name in _ENTITIES:
            count = count_gap if name == "gap" else count_pairs
            results[preset][name] = count(predict(nlp, sets[name]))
    labels = {name: f"{name}-dev ({len(records)})" for name, records in sets.items()}
    publish({"entities": _table(results, _ENTITIES, labels, "set (texts)")}, docs)


@app.command()
def books(corpus: Path, upstream: Path, docs: Path, cache: Path | None = None) -> None:
    """Both presets on whole novels, read as the command reads them."""
    pipelines = {preset: load_for_books(preset, cache) for preset in PRESETS}
    results = {
        name: {preset: resolve_books(novels, nlp) for preset, nlp in pipelines.items()}
        for name, novels in read_books(upstream).items()
    }
    pride = Pride(upstream, corpus / "pride-benchmark.json")
    of_pride = {preset: data for preset, [(_, data)] in results["pride"].items()}
    near = {preset: count_pride(pride, data) for preset, data in of_pride.items()}
    novel = Novel(pride, spacy.load(_DEFAULT_BASE, exclude=["ner"])(pride.text))
    tables = {
        "books": _books_table(results),
        "benchmark": _main_table(near, _PRIDE),
        "tracker-chains": tracker_table(novel, of_pride),
    }
    publish(tables, docs)


@app.command()
def bases(corpus: Path, upstream: Path, docs: Path, cache: Path | None = None) -> None:
    """Both presets on each of spaCy's English pipelines, over the pooled dev sets."""
    metrics = (*_ONE, "plural_f")
    rows = []
    for base in _BASES:
        row = [f"`{base}`"]
        for preset in PRESETS:
            processes = make_processes(preset, base, cache)
            results = run_dev_sets(processes, corpus, upstream)
            row += [figure(pooled(results, DEV_SETS), metric) for metric in metrics]
        rows.append(row)
    header = [
        f"{preset}: {_LABELS[metric]}" for preset in PRESETS for metric in metrics
    ]
    publish({"bases": table(["base", *header], rows)}, docs)


@app.command()
def network(
    corpus: Path, upstream: Path, docs: Path, cache: Path | None = None
) -> None:
    """Who acts with whom in Pride and Prejudice, without a cast and with one."""
    table = network_table(upstream, corpus / "pride-cast.csv", _DEFAULT_BASE, cache)
    publish({"network": table}, docs)


@app.command()
def speed(upstream: Path, docs: Path, base: str = _DEFAULT_BASE) -> None:
    """Time and memory on a novel and on short messages. Run nothing else meanwhile."""
    publish(speed_tables(upstream / _NOVEL, read_messages(upstream), base), docs)


@app.command()
def growth(upstream: Path, docs: Path, base: str = _DEFAULT_BASE) -> None:
    """How much longer ten times the text takes. Run nothing else meanwhile."""
    publish({"growth": growth_table(upstream / _NOVEL, base)}, docs)


@app.command()
def service(upstream: Path, docs: Path, base: str = _DEFAULT_BASE) -> None:
    """Processes side by side, starting up, and chat. Run nothing else meanwhile."""
    figures = service_table(upstream / _NOVEL, read_messages(upstream), base)
    publish({"service": figures}, docs)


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


def _books_table(results: Mapping[str, Mapping[str, list[tuple[Book, Record]]]]) -> str:
    rows = []
    for name, by_preset in results.items():
        columns = list(map(score_books, by_preset.values()))
        metrics = [m for m in columns[0] if any(c[m] is not None for c in columns)]
        rows += [
            [name * (m == metrics[0]), m, *(percent(column[m]) for column in columns)]
            for m in metrics
        ]
    return table(["set", "metric", *(f"`{preset}`" for preset in PRESETS)], rows)


def _main_table(results: ByPreset, sets: Mapping[str, Sequence[str]] = _MAIN) -> str:
    labels = {}
    for name in sets:
        total = results[PRESETS[0]][name].total
        size = total["uses"] or total["kinds"] or total["antecedents"] or total["sets"]
        labels[name] = f"{name} ({size})"
    return _table(results, sets, labels, "set (words)")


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
    metrics = "rewrite_precision", "rewrite_coverage"
    rows = [
        [name, *(figure(results[p][name], m) for p in PRESETS for m in metrics)]
        for name in ("one-dev", "plural-dev")
    ]
    header = (f"{preset}: {_LABELS[m]}" for preset in PRESETS for m in metrics)
    return table(["set", *header], rows)


if __name__ == "__main__":
    app()
