"""The shipped weights must not fall below these figures on the written dev sets."""

from pathlib import Path

import pytest

from project.evaluation.datasets import DEV_SETS, run_dev_set
from project.evaluation.plot import precision_and_coverage
from project.evaluation.tables import pooled, summarize, with_interval

CORPUS = Path(__file__).parents[2] / "corpus"
WRITTEN_SETS = [name for name in DEV_SETS if name not in ("one-dev", "plural-dev")]
# For accurate, then fast.
FLOORS = {
    ("one-written-dev", "one_use_acc"): (0.95, 0.89),
    ("one-written-dev", "one_antecedent_acc"): (0.90, 0.75),
    ("one-written-dev", "one_relation_acc"): (0.80, 0.75),
    ("one-written-dev", "one_fill_acc"): (0.88, 0.80),
    ("plural-written-dev", "plural_f"): (0.86, 0.75),
    ("plural-left-out-dev", "plural_f"): (0.86, 0.70),
}


@pytest.fixture(scope="module")
def outcomes(nlp, fast_nlp):
    return [
        {name: run_dev_set(one.pipe, name, CORPUS, None) for name in WRITTEN_SETS}
        for one in (nlp, fast_nlp)
    ]


both_presets = pytest.mark.parametrize("preset", [0, 1], ids=["accurate", "fast"])


@both_presets
@pytest.mark.parametrize(("name", "metric"), FLOORS)
def test_floors(outcomes, preset, name, metric):
    found = summarize(outcomes[preset][name].total)[metric]
    assert found >= FLOORS[name, metric][preset]


@both_presets
def test_default_edits_are_right(outcomes, preset):
    scores = summarize(pooled(outcomes[preset], WRITTEN_SETS).total)
    assert scores["rewrite_precision"] >= 0.9
    assert scores["rewrite_coverage"] >= (0.6, 0.3)[preset]


@both_presets
def test_a_higher_threshold_is_more_precise(outcomes, preset):
    outcome = pooled(outcomes[preset], WRITTEN_SETS)
    low, middle, high = (precision_and_coverage(outcome, t) for t in (0, 0.6, 0.9))
    assert low[0] < middle[0] < high[0]
    assert low[1] > middle[1] > high[1]


def test_an_interval_holds_its_figure(outcomes):
    figure, bounds = with_interval(
        outcomes[1]["plural-written-dev"], "plural_f"
    ).split()
    low, high = map(float, bounds.strip("()").split("–"))
    assert low < float(figure) < high < low + 20
