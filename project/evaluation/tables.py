"""The figures for the tables, with bootstrap intervals."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from spacy_manaphor.papers.markdown import percent
from spacy_manaphor.pipeline.entity_scorer import summarize_entities
from spacy_manaphor.pipeline.scorers import (
    Counts,
    Scores,
    prf,
    summarize_antecedents,
    summarize_plurals,
    summarize_uses,
)

from .datasets import Outcome
from .rewrites import summarize_rewrites

_RESAMPLES = 1000


def summarize(counts: Counts) -> Scores:
    shares = {
        name: counts[f"{name} right"] / counts[name] if counts[name] else None
        for name in ("names", "replaced", "edited")
    }
    return {
        **summarize_uses(counts),
        **summarize_antecedents(counts),
        **summarize_plurals(counts),
        **summarize_rewrites(counts),
        **summarize_entities(counts),
        **prf(counts, "gap", "gap"),
        **shares,
    }


def figure(outcome: Outcome, metric: str) -> str:
    return percent(summarize(outcome.total)[metric])


def with_interval(outcome: Outcome, metric: str) -> str:
    """The figure and its 95% interval, from resampling the outcome's units."""
    keys = sorted(outcome.total)
    units = np.array([[unit[key] for key in keys] for unit in outcome.units])
    size = len(units)
    draws = np.random.default_rng(0).multinomial(size, [1 / size] * size, _RESAMPLES)
    totals = (
        Counter(dict(zip(keys, row, strict=True))) for row in (draws @ units).tolist()
    )
    values = [
        value for total in totals if (value := summarize(total)[metric]) is not None
    ]
    low, high = 100 * np.percentile(values, [2.5, 97.5])
    return f"{figure(outcome, metric)} ({low:.0f}–{high:.0f})"


def pooled(outcomes: Mapping[str, Outcome], names: Iterable[str]) -> Outcome:
    chosen = [outcomes[name] for name in names]
    return Outcome(
        [unit for outcome in chosen for unit in outcome.units],
        [answer for outcome in chosen for answer in outcome.answers],
    )
