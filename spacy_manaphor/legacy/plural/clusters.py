"""Gather a window's mentions into entities."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ...models.layers import Floats, Ints
from ...models.losses import softmax_runs
from ...text.names import Name
from ...text.traits import FEMALE, MALE
from .question import PluralQuestion


class Clusters(NamedTuple):
    labels: Ints  # For each node; -1 for an anaphor.
    affinity: Floats  # For two clusters, the mean chance that two mentions corefer.


@dataclass
class _Profile:
    """What is known of an entity for certain, and so rules out other entities."""

    chain: int = -1
    genders: set[bool] = field(default_factory=set)
    names: set[Name] = field(default_factory=set)

    def admits(self, other: "_Profile") -> bool:
        return (
            self.chain == other.chain
            and len(self.genders | other.genders) < 2
            and all(a.may_be(b) for a in self.names for b in other.names)
        )

    def absorb(self, other: "_Profile") -> None:
        self.genders |= other.genders
        self.names |= other.names


def cluster(question: PluralQuestion, scores: Floats) -> Clusters:
    """Link each mention to its likeliest earlier entity, then merge similar entities.

    The second step joins what only a later mention connects: "I am late," said Tom.
    """
    settings = question.settings
    size, count = len(question.table.at), question.ranked
    labels = np.full(size, -1, dtype="int64")
    if not count:
        return Clusters(labels, np.zeros((0, 0), "float32"))
    later, earlier = (
        question.coreference.left[:count],
        question.coreference.right[:count],
    )
    chances = softmax_runs(scores[:count, 0], question.antecedent_runs)
    links: dict[int, list[tuple[int, float]]] = {
        i: [] for i in question.mentions.tolist()
    }
    strong = (chances > settings.min_link) & (later != earlier)
    for i, j, p in zip(
        *(a[strong].tolist() for a in (later, earlier, chances)), strict=True
    ):
        links[i].append((j, p))
    profiles = _link(question, links, labels)

    pairs = later != earlier
    ends = later[pairs], earlier[pairs]
    same = expit(scores[:count, 1][pairs])
    affinity = _affinity(
        labels[ends[0]], labels[ends[1]], same, len(profiles), settings.affinity_prior
    )
    merged = _merge(profiles, affinity, settings.merge_above)
    labels[question.mentions] = merged[labels[question.mentions]]
    return Clusters(
        labels,
        _affinity(
            labels[ends[0]],
            labels[ends[1]],
            same,
            len(profiles),
            settings.affinity_prior,
        ),
    )


def _link(
    question: PluralQuestion, links: dict[int, list[tuple[int, float]]], labels: Ints
) -> list[_Profile]:
    profiles: list[_Profile] = []
    by_key: dict[object, int] = {}
    label_of: dict[int, int] = {}
    sorts = question.table.sort.tolist()
    for i, antecedents in links.items():
        name, chain = question.parsed_names[i], question.chains[i]
        genders = (
            {True} if sorts[i] in FEMALE else {False} if sorts[i] in MALE else set()
        )
        own = _Profile(chain, genders, {name} if name else set())
        key = chain if chain >= 0 else name
        label = by_key.get(key)
        if label is None:
            votes: dict[int, float] = {}
            for j, chance in antecedents:
                votes[label_of[j]] = votes.get(label_of[j], 0.0) + chance
            refused = [c for c in votes if not profiles[c].admits(own)]
            remaining = 1 - sum(votes.pop(c) for c in refused) / 2
            label = max(votes, key=votes.__getitem__, default=None)
            if label is None or votes[label] < question.settings.join_above * remaining:
                label = len(profiles)
                profiles.append(_Profile(chain))
        profiles[label].absorb(own)
        labels[i] = label_of[i] = label
        if key is not None:
            by_key[key] = label
    return profiles


def _affinity(left: Ints, right: Ints, same: Floats, size: int, prior: float) -> Floats:
    cells = np.r_[left * size + right, right * size + left]
    total = np.bincount(cells, np.r_[same, same], minlength=size * size)
    # A little weight on "different", so that one pair alone must be quite sure.
    mean = total / (np.bincount(cells, minlength=size * size) + prior)
    return mean.reshape(size, size).astype("float32")


def _merge(profiles: list[_Profile], affinity: Floats, above: float) -> Ints:
    merged = np.arange(len(profiles))
    first, second = np.nonzero(np.triu(affinity, 1) > above)
    for n in np.argsort(-affinity[first, second], kind="stable"):
        a, b = merged[first[n]], merged[second[n]]
        if a != b and profiles[a].admits(profiles[b]):
            profiles[a].absorb(profiles[b])
            merged[merged == b] = a
    return merged
