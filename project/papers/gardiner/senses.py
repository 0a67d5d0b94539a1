"""Whether counts tell inherited properties from contrasting ones (table 4.10)."""

from pathlib import Path

from sklearn.metrics import roc_auc_score
from spacy.language import Language

from spacy_manaphor.papers.gardiner.counts import PhraseIndex
from spacy_manaphor.papers.gardiner.properties import (
    Search,
    count_properties,
    property_heads,
)
from spacy_manaphor.papers.gardiner.statistics.labelled import Item, Labelled
from spacy_manaphor.papers.markdown import MISSING, percent, slashed, table
from spacy_manaphor.pipeline.scorers import Scores

from . import published
from .answers import Answers, add_component, score_senses

_METRICS = {
    "Relation": "one_relation_acc",
    "Inherited F1": "one_inherited_f",
    "Fill": "one_fill_acc",
}


def examples(index: PhraseIndex) -> str:
    rows = []
    for baseline, word, contrasts, *hits in published.PROPERTY_HITS:
        queries = ([baseline], [baseline, word])
        rows.append(
            [
                f"*{baseline}* + *{word}*",
                "yes" if contrasts else "no",
                slashed(f"{count:,}" for count in hits),
                slashed(map(index.phrases, queries)),
                slashed(map(index.pages, queries)),
            ]
        )
    return table(["Words", "Contrasts", "Published", "Phrases", "Pages"], rows)


def sense_models(
    nlp: Language,
    dev: Labelled,
    presets: list[Answers],
    index: PhraseIndex,
    index_file: Path,
) -> str:
    def scores(**settings: str | None) -> list[str]:
        config = {
            "model": {"@architectures": "spacy_manaphor.GardinerRanker.v1"},
            "sense": {
                "@architectures": "spacy_manaphor.GardinerCountSense.v1",
                **settings,
            },
        }
        pipe = add_component(nlp, "one_antecedent", config)
        return _cells(score_senses(pipe, dev.anaphors))

    rows = [["head noun alone", *scores(index=None), MISSING]]
    for match, search in (("phrase", index.phrases), ("page", index.pages)):
        found = scores(index=str(index_file), match=match)
        rows.append([f"{match} counts", *found, _separation(dev.anaphors, search)])
    rows += [[f"`{p.preset}`", *_cells(p.senses), MISSING] for p in presets]
    return table(["System", *_METRICS, "AUC"], rows)


def _cells(scores: Scores) -> list[str]:
    return [percent(scores[key]) for key in _METRICS.values()]


def _separation(anaphors: list[Item], search: Search) -> str:
    is_inherited, shares = [], []
    for item in anaphors:
        if item.head is None or not property_heads(item.words, item.one):
            continue
        baseline, counts = count_properties(item.words, item.one, item.head, search)
        for modifier, count in counts.items():
            for fate in ("inherited", "contrasting"):
                spans = item.link.get(fate) or ()
                if any(modifier.root in item.words.within(span) for span in spans):
                    is_inherited.append(fate == "inherited")
                    shares.append(count / baseline if baseline else 0.0)
    if len(set(is_inherited)) < 2:
        return MISSING
    return f"{percent(roc_auc_score(is_inherited, shares))} ({len(shares)} properties)"
