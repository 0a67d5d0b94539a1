"""Figures and tables as the report prints them."""

from collections.abc import Iterable, Sequence

from spacy_manaphor.pipeline.scorers import Counts, prf


def scores(counts: Counts) -> list[float]:
    """Precision, recall and F1 of the members, in percent."""
    return [100 * (x or 0.0) for x in prf(counts, "plural", "plural").values()]


def f1(counts: Counts) -> float:
    return scores(counts)[-1]


def joined(figures: Iterable[float], digits: int = 1) -> str:
    return " / ".join(f"{figure:.{digits}f}" for figure in figures)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(value: object) -> str:
    if value is None:
        return "–"
    return f"{value:.1f}" if isinstance(value, float) else str(value)
