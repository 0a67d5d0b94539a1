"""Tables, figures and paragraphs."""

import textwrap
from collections.abc import Iterable, Sequence

MISSING = "–"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines: list[Sequence[object]] = [header, ["---"] * len(header), *rows]
    cells = ((str(cell).replace("|", r"\|") for cell in line) for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def percent(part: float, whole: float = 1) -> str:
    return f"{100 * part / whole:.1f}" if whole else MISSING


def share(hits: Iterable[bool]) -> str:
    outcomes = list(hits)
    return percent(sum(outcomes), len(outcomes))


def slashed(figures: Iterable[object]) -> str:
    return " / ".join(map(str, figures))


def paragraph(text: str) -> str:
    return textwrap.fill(
        " ".join(text.split()), 100, break_long_words=False, break_on_hyphens=False
    )
