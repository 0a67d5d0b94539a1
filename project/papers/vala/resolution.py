"""Tables 6 and 7: the antecedents of known m-anaphors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from spacy_manaphor.papers.markdown import slashed, table
from spacy_manaphor.papers.vala.siblings import PairFeatures, SiblingModel
from spacy_manaphor.papers.vala.system import Choice, Resolver
from spacy_manaphor.papers.vala.text import Text
from spacy_manaphor.pipeline.scorers import Counts

from . import published
from .figures import f1, scores
from .novel import Novel, inside

Results = Mapping[str, Mapping[int, Counts]]


class NearestCluster(Resolver):
    """The method without its retrieval, to show what that adds."""

    def __init__(self, siblings: SiblingModel) -> None:
        super().__init__()
        self.siblings = siblings

    def choose(self, text: Text, anaphors: Iterable[int]) -> Iterator[Choice]:
        features = PairFeatures(text)
        for anaphor in anaphors:
            clusters = self.siblings.clusters(features, text.candidates(anaphor))
            heads = (cluster.heads for cluster in clusters)
            yield Choice(max(heads, key=max, default=[]))


def system_table(novel: Novel, results: Results) -> str:
    test = inside(novel.benchmark, novel.test)
    return table(
        [
            "System",
            "Published P / R / F1",
            f"Test portion ({len(test)})",
            "95% interval of F1",
            f"Whole novel ({len(novel.benchmark)}), F1",
        ],
        (
            [
                name,
                slashed(published.SYSTEMS.get(name, ())),
                slashed(scores(_total(counts, test))),
                _interval([counts[i] for i in test]),
                f1(_total(counts, novel.benchmark)),
            ]
            for name, counts in results.items()
        ),
    )


def size_table(novel: Novel, results: Results) -> str:
    rows = []
    for size, theirs in published.BY_SIZE.items():
        whole = [i for i in novel.benchmark if len(novel.characters[i]) == size]
        test = inside(whole, novel.test)
        for name, counts in results.items():
            rows.append(
                [
                    f"{size} ({len(test)}; {len(whole)})",
                    name,
                    slashed(theirs) if name == "M-TREE" else None,
                    slashed(scores(_total(counts, test))) if test else None,
                    f1(_total(counts, whole)) if whole else None,
                ]
            )
    return table(
        [
            "Antecedents (anaphors in test; in all)",
            "System",
            "Published P / R / F1",
            "Test portion",
            "Whole novel, F1",
        ],
        rows,
    )


def _total(counts: Mapping[int, Counts], anaphors: Iterable[int]) -> Counts:
    return sum((counts[i] for i in anaphors), Counter())


def _interval(counts: Sequence[Counts]) -> str:
    """By resampling the anaphors."""
    hits = np.array([c["plural hits"] for c in counts])
    sizes = np.array([c["plural found"] + c["plural gold"] for c in counts])
    draws = np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))
    resampled = 200 * hits[draws].sum(axis=1) / sizes[draws].sum(axis=1)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return f"{low:.0f}–{high:.0f}"
