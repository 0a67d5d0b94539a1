"""Fill in report.md for any labelled corpus."""

from importlib.resources import files
from pathlib import Path

import spacy

from .contexts import frequent_contexts, likely_sources, singulars
from .labelled import Labelled, read_items
from .labels import label_tables


def describe(path: Path) -> str:
    corpus = Labelled(read_items(path, spacy.blank("en")))
    if not corpus.uses and not corpus.anaphors:
        raise ValueError(
            f"{path} holds no labelled use of 'one'. Label some, and convert them "
            "with `manaphor convert`."
        )
    ones = singulars(corpus.items)
    page = (files(__package__) / "report.md").read_text(encoding="utf-8")
    return page.format(
        name=path.name,
        ones=len(ones),
        contexts=frequent_contexts(ones),
        sources=likely_sources(corpus.uses),
        **label_tables(corpus),
    )
