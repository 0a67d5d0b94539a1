"""The paper's systems as models for `plural_clusterer`."""

from pathlib import Path

from spacy.util import registry

from ...pipeline.pipe import System
from . import files
from .baselines import Baseline
from .clusterer import Clusterer
from .coreference import PairModel
from .index import load_entries, make_indexes
from .siblings import SiblingModel


@registry.architectures("spacy_manaphor.ValaBaseline.v1")
def build_baseline(method: str, spans_key: str | None = None) -> System:
    """method: "recent-2", "recent-3", "recent-4", "random", "rule" or "lee".
    spans_key: A span group with gold mentions, each ending in its head.
    """
    return Baseline(method, spans_key)


@registry.architectures("spacy_manaphor.ValaClusterer.v1")
def build_clusterer(
    path: str,
    similarity: str = "tree",
    trained_on: str = "corpus",
    shortlist: int | None = None,
    spans_key: str | None = None,
) -> System:
    """path: The folder that `python -m project.papers.vala` builds in a checkout.
        A saved pipeline names it, and does not copy it.
    similarity: "tree" for M-TREE, or "lcs" for M-LCS.
    trained_on: The sibling model: "corpus" for found mentions, or "pride" for gold
        mentions of characters.
    shortlist: How many sentences of the index are compared exactly with a cluster's.
        By default 20 for trees and 200 for subsequences.
    spans_key: A span group with gold mentions, each ending in its head.
    """
    _check_choice("similarity", similarity, ("tree", "lcs"))
    _check_choice("trained_on", trained_on, ("corpus", "pride"))
    if shortlist is not None and shortlist < 1:
        raise ValueError(f"shortlist must be 1 or more, but is {shortlist}.")
    folder = Path(path)
    return Clusterer(
        SiblingModel(**files.load(folder / files.siblings_file(trained_on))),
        PairModel(**files.load(folder / files.COREFERENCE)),
        make_indexes(load_entries(folder / files.INDEX), similarity, shortlist),
        spans_key,
    )


def _check_choice(setting: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        known = ", ".join(map(repr, choices))
        raise ValueError(f"Unknown {setting} {value!r}. Choose one of: {known}.")
