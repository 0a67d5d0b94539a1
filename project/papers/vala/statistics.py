"""Tables 1 to 4: how m-anaphors behave."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from spacy_manaphor.papers.markdown import table
from spacy_manaphor.papers.vala.text import ANAPHORS, WINDOW

from . import published
from .anaphoricity import FEATURES
from .novel import Novel


def pronoun_table(novel: Novel) -> str:
    words = novel.words
    plurals = [i for i, names in novel.characters.items() if len(names) > 1]
    benchmark = set(novel.benchmark)
    annotated = Counter(words.lower[i] for i in plurals)
    multiple = Counter(
        words.lower[i]
        for i in plurals
        if (i in benchmark if words.lower[i] in ANAPHORS else _is_near(novel, i))
    )
    return table(
        [
            "Pronoun",
            "Published",
            "Ours",
            "Any with two or more characters",
            "Published, % of all *they* and *them*",
            "Ours, %",
        ],
        (
            [
                f"*{form}*",
                count,
                multiple[form],
                annotated[form],
                published.SHARES.get(form),
                100 * multiple[form] / len(novel.text.anaphors)
                if form in ANAPHORS
                else None,
            ]
            for form, count in published.PRONOUNS.items()
        ),
    )


def size_table(novel: Novel) -> str:
    sizes = Counter(min(len(novel.characters[i]), 5) for i in novel.benchmark)
    ours = (100 * sizes[size] / sizes.total() for size in (2, 3, 4, 5))
    return table(
        ["Antecedents", *published.SIZES],
        [["Published, %", *published.SIZES.values()], ["Ours, %", *ours]],
    )


def distance_table(novel: Novel) -> str:
    distances = np.array(
        [
            [_distances(novel, antecedent, i) for antecedent in antecedents[:-3:-1]]
            for i in novel.benchmark
            if len(antecedents := novel.antecedents(i)) > 1
        ]
    )
    means, deviations = distances.mean(axis=0), distances.std(axis=0)
    return table(
        ["Distance", "Nearest, published", "Ours", "Second, published", "Ours"],
        (
            [
                name,
                *(
                    f"{mean:.2f} ± {deviation:.2f}"
                    for rank in (0, 1)
                    for mean, deviation in (
                        theirs[rank],
                        (means[rank, n], deviations[rank, n]),
                    )
                ),
            ]
            for n, (name, theirs) in enumerate(published.DISTANCES.items())
        ),
    )


def anaphoricity_table(fits: Mapping[str, Mapping[str, Sequence[float]]]) -> str:
    return table(
        ["Feature", "Published", "The novel", "Our training labels"],
        (
            [
                name,
                *map(_fit, (theirs, fits["pride"].get(name), fits["corpus"].get(name))),
            ]
            for name, theirs in zip(FEATURES, published.ANAPHORICITY, strict=True)
        ),
    )


def _fit(fit: Sequence[float] | None) -> str | None:
    if fit is None:
        return None
    coefficient, p = fit
    shown = "< 0.001" if p < 0.001 else f"{p:.{3 if p < 0.01 else 2}f}"
    return f"{coefficient:.2f} ({shown})"


def _is_near(novel: Novel, i: int) -> bool:
    """The benchmark's test: each character is mentioned alone within the window."""
    antecedents, sentence = novel.antecedents(i), novel.words.sentence
    return (
        len(antecedents) == len(novel.characters[i])
        and sentence[i] - sentence[antecedents[0]] <= WINDOW
    )


def _distances(novel: Novel, antecedent: int, anaphor: int) -> tuple[int, int, int]:
    words, mentions = novel.words, novel.text.mentions
    return (
        sum(word[0].isalnum() for word in words.lower[antecedent:anaphor]),
        words.sentence[anaphor] - words.sentence[antecedent],
        bisect_left(mentions, anaphor) - bisect_left(mentions, antecedent) - 1,
    )
