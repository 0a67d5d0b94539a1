"""Figures and tables in Markdown."""

from collections.abc import Iterable, Sequence

MISSING = "–"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines: list[Sequence[object]] = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def percent(part: float | None, whole: float = 1) -> str:
    return _cell(100 * part / whole if part is not None and whole else None)


def share(hits: Iterable[bool]) -> str:
    outcomes = list(hits)
    return percent(sum(outcomes), len(outcomes))


def slashed(figures: Iterable[object]) -> str:
    return " / ".join(map(_cell, figures)) or MISSING


def _cell(value: object) -> str:
    if value is None:
        return MISSING
    if isinstance(value, float):
        return f"{value:.1f}"
    return str(value).replace("|", r"\|")
