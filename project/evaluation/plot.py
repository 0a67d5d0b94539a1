"""Precision against coverage, for choosing a threshold."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from .datasets import Outcome

_MARKED = (0.0, 0.5, 0.7, 0.9)


def precision_and_coverage(outcome: Outcome, threshold: float) -> tuple[float, float]:
    """Right answers, as a share of those given and of the anaphors that have one."""
    kept = [right for score, right in outcome.answers if score >= threshold]
    total = outcome.total
    return sum(kept) / max(1, len(kept)), sum(kept) / (
        total["antecedents"] + total["sets"]
    )


def plot(panels: Mapping[str, Mapping[str, Outcome]], path: Path) -> None:
    """A panel for each title, with a line for each preset."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), dpi=100, layout="constrained")
    for number, (title, presets) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), number)
        for preset, outcome in presets.items():
            curve = [
                precision_and_coverage(outcome, t) for t in np.arange(0, 0.96, 0.025)
            ]
            precision, coverage = 100 * np.array(curve).T
            (line,) = axes.plot(coverage, precision, label=preset)
            for threshold in _MARKED:
                y, x = 100 * np.array(precision_and_coverage(outcome, threshold))
                axes.plot(x, y, "o", color=line.get_color())
                axes.annotate(
                    f"{threshold:g}", (x, y), (4, 4), textcoords="offset points"
                )
        axes.set(title=title, xlabel="coverage (%)", ylabel="precision (%)")
        axes.margins(0.08)
        axes.grid(alpha=0.3)
        axes.legend(loc="lower left")
    figure.savefig(path)
