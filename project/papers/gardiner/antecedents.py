"""How well antecedents are found (tables 4.5 and 4.6)."""

from spacy_manaphor.models.one.ranker import is_right_head
from spacy_manaphor.papers.gardiner.counts import PhraseIndex
from spacy_manaphor.papers.gardiner.properties import property_heads
from spacy_manaphor.papers.gardiner.ranking import (
    SCORES,
    Score,
    by_counts,
    candidates,
    rank,
)
from spacy_manaphor.papers.gardiner.statistics.labelled import Item, Labelled
from spacy_manaphor.papers.gardiner.statistics.published import ANAPHORS
from spacy_manaphor.papers.markdown import MISSING, percent, share, slashed, table

from . import published
from .answers import Answers

_SMALL_TEST = 50


def rankers(
    corpus: Labelled, dev: Labelled, presets: list[Answers], index: PhraseIndex
) -> str:
    scores = {name.replace("_", " "): score for name, score in SCORES.items()}
    scores["counts"] = by_counts(index, grammar=False)
    scores["counts + grammar"] = by_counts(index, grammar=True)
    sample = corpus.sampled_anaphors
    nouns = {item: candidates(item.words, item.one) for item in corpus.anaphors}
    phrases = {item: candidates(item.words, item.one, pronouns=True) for item in sample}
    rows = []
    for name, score in scores.items():
        right = {item: _finds(item, heads, score) for item, heads in nouns.items()}
        rows.append(
            [
                name,
                slashed(published.RANKERS[name]),
                slashed(
                    share(right[item] for item in items)
                    for items in (sample, sample[:_SMALL_TEST])
                ),
                share(_finds(item, heads, score) for item, heads in phrases.items()),
                share(right.values()),
                share(right[item] for item in dev.anaphors),
            ]
        )
    for answers in presets:
        found = percent(answers.antecedents["one_antecedent_acc"] or 0)
        rows.append([f"`{answers.preset}`", *[MISSING] * 4, found])
    header = [
        "System",
        f"Published, {ANAPHORS} / {_SMALL_TEST}",
        f"Sample, {len(sample)} / {len(sample[:_SMALL_TEST])}",
        "Sample, with pronouns",
        f"All labels, {len(nouns):,}",
        f"Dev, {len(dev.anaphors)}",
    ]
    return table(header, rows)


def reachable(corpus: Labelled) -> str:
    """The share of the anaphors whose antecedent is a candidate."""
    return share(
        any(_is_right(item, head) for head in candidates(item.words, item.one))
        for item in corpus.anaphors
    )


def attested(corpus: Labelled, index: PhraseIndex) -> str:
    """The share for which some candidate has a hit with the anaphor's properties."""
    return share(_is_attested(item, index) for item in corpus.anaphors)


def _finds(item: Item, heads: list[int], score: Score) -> bool:
    order = rank(item.words, item.one, heads, score)
    return bool(order) and _is_right(item, order[0])


def _is_right(item: Item, head: int) -> bool:
    return is_right_head(item.words, head, item.one, item.link["antecedent_head"])


def _is_attested(item: Item, index: PhraseIndex) -> bool:
    properties = property_heads(item.words, item.one)
    return bool(properties) and any(
        index.phrases([item.words.lower[head], *properties])
        for head in candidates(item.words, item.one)
    )
