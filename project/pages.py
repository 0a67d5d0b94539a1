"""Put generated tables into the docs, each between `<!-- name -->` markers."""

import re
from collections.abc import Mapping
from pathlib import Path

from spacy_manaphor.papers.commands import write


def publish(
    tables: Mapping[str, str], docs: Path | None, output: Path | None = None
) -> None:
    """Print the tables or write them to `output`, and then update the docs."""
    blocks = {
        name: f"<!-- {name} -->\n{table}\n<!-- /{name} -->"
        for name, table in tables.items()
    }
    # First, so that a missing marker does not lose hours of work.
    write("\n\n".join(blocks.values()) + "\n", output)
    if docs is not None:
        for name, block in blocks.items():
            _replace(docs, name, block)


def _replace(docs: Path, name: str, block: str) -> None:
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    for page in sorted(docs.rglob("*.md")):
        text = page.read_text(encoding="utf-8")
        if old := re.search(f"{start}.*?{end}", text, flags=re.DOTALL):
            page.write_text(text.replace(old[0], block), encoding="utf-8")
            return
    raise ValueError(
        f"No page in {docs} has a place for {name}: add the lines {start} and {end}."
    )
