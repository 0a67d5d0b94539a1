"""What gold data says about a window, and the loss against it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...models.layers import Ints
from ...models.losses import binary_loss, choice_loss
from ...results.schema import SET_KINDS, Record, Results
from ...results.words import by_word
from ...text.traits import PLURAL, Sort
from .network import AnaphorScores, PluralScores
from .options import COORDINATED, LIKELY
from .question import PluralQuestion

# The weights of the side tasks, against 1 for choosing an anaphor's answer.
_RANKING, _COREFERENCE, _CONTINUING, _MENTION, _SHORTLIST = 0.4, 0.08, 0.5, 0.15, 0.15


class Label(NamedTuple):
    kind: str
    members: list[frozenset[int]] | None  # The nodes that mention each member.
    complete: bool  # Whether those are all of their mentions.


class Targets(NamedTuple):
    labels: list[Label]
    antecedents: np.ndarray  # For each pair of mentions, whether the link is allowed.
    same: Ints  # For each coreference pair: 1, 0, or -1 if unknown.


def make_targets(question: PluralQuestion, gold: Results) -> Targets:
    at = question.table.at.tolist()
    node_of = {word: node for node, word in enumerate(at)}

    def nodes(spans: Iterable[Sequence[int]]) -> frozenset[int]:
        heads = ([i for i in question.words.within(s) if i in node_of] for s in spans)
        return frozenset(node_of[some[-1]] for some in heads if some)

    def label(record: Record) -> Label:
        if (members := record.get("members")) is None:
            return Label(record["kind"], None, False)
        mentions = [nodes(m.get("mentions") or [m["head"]]) for m in members]
        return Label(record["kind"], mentions, all(m.get("mentions") for m in members))

    others = sorted(set(range(len(at))) - set(question.mentions.tolist()))
    records = by_word(
        question.words, [at[n] for n in others], gold.get("plural_anaphors")
    )
    labels = {node_of[word]: label(record) for word, record in records.items()}
    chains = [nodes(chain) for chain in gold.get("chains") or ()]
    for one in labels.values():
        if one.kind in SET_KINDS and one.complete:
            chains += one.members or []
    chain_of = np.full(len(at), -1)
    for number, chain in enumerate(chains):
        members = list(chain)
        chain_of[np.isin(chain_of, chain_of[members]) & (chain_of >= 0)] = number
        chain_of[members] = number

    pairs, count = question.coreference, question.ranked
    left, right = chain_of[pairs.left], chain_of[pairs.right]
    same = np.where((left < 0) & (right < 0), -1, left == right)
    same[pairs.left == pairs.right] = -1
    for n in range(count, len(same)):
        if pairs.left[n] in labels and pairs.right[n] in labels:
            same[n] = _continues(labels[pairs.left[n]], labels[pairs.right[n]])
    asked = [labels[node] for node in question.anaphors.tolist() if node in labels]
    return Targets(asked, _allowed_links(question, same[:count]), same)


def _allowed_links(question: PluralQuestion, same: Ints) -> np.ndarray:
    """A mention with a known antecedent must take one; others must avoid wrong ones."""
    runs = question.antecedent_runs
    if not len(same):
        return same > 0
    linked = np.repeat(np.add.reduceat(same == 1, np.cumsum(runs) - runs) > 0, runs)
    return np.where(linked, same == 1, same < 0)


def _continues(this: Label, earlier: Label) -> int:
    if this.members is None or earlier.members is None:
        return -1
    if not earlier.members and (earlier.kind in ("unresolved", this.kind)):
        return 0 if this.kind == "none" != earlier.kind else -1
    if not all([*this.members, *earlier.members]):
        return -1
    return len(this.members) == len(earlier.members) > 0 and all(
        any(member & other for other in earlier.members) for member in this.members
    )


def plural_loss(
    question: PluralQuestion, scores: PluralScores, targets: Targets
) -> tuple[float, PluralScores]:
    logits, count = scores.coreference, question.ranked
    gradient = np.zeros_like(logits)
    total, ranking = choice_loss(
        logits[:count, 0], targets.antecedents, question.antecedent_runs
    )
    total, gradient[:count, 0] = _RANKING * total, _RANKING * ranking
    for rows, weight in (
        (slice(count), _COREFERENCE),
        (slice(count, None), _CONTINUING),
    ):
        loss, gradient[rows, 1] = binary_loss(
            logits[rows, 1], targets.same[rows], weight
        )
        total += loss
    anaphors = [
        AnaphorScores(answer.options, *(np.zeros_like(part) for part in answer[1:]))
        for answer in scores.anaphors
    ]
    if len(targets.labels) == len(anaphors):
        total += sum(map(_anaphor_loss, scores.anaphors, targets.labels, anaphors))
    return total, PluralScores(gradient, scores.clusters, anaphors)


def _anaphor_loss(
    scores: AnaphorScores, label: Label, gradient: AnaphorScores
) -> float:
    options = scores.options
    nodes = options.nodes.tolist()
    members = label.members or []
    mentioned: Any = np.array(
        [[node in member for node in nodes] for member in members]
    )
    mentioned = mentioned.reshape(len(members), len(nodes))
    matches: Any = np.array([_entities_of(scores, row) for row in mentioned])
    matches = matches.reshape(len(members), len(options.labels))

    logits = options.logits(scores.entities, scores.siblings)
    right = np.zeros(len(logits), dtype=bool)
    sets = right[options.first_set :]
    if label.kind in SET_KINDS:
        picked = options.subsets.entities @ matches[:, options.short].T
        sets[:] = (picked >= 1).all(1) & (
            options.subsets.entities.sum(1) == len(members)
        )
        # If no set on the shortlist is right, it is still right to choose a set.
        sets |= not sets.any()
    elif label.kind == "group":
        right[2 : options.first_set] = matches[:, 1:].any(0) if members else True
    else:
        right[int(label.kind == "unresolved")] = True
    total, d_logits = choice_loss(logits, right)
    options.backprop(d_logits, gradient.entities, gradient.siblings)
    if label.members is None or label.kind == "unresolved":
        return total

    listed = mentioned.any(0)
    if label.kind == "group" or not label.complete:
        # Other mentions of the same entities may have gone unlabelled.
        sorts = options.question.table.sort[options.nodes]
        unsure = (
            np.isin(sorts, [*PLURAL, Sort.COLLECTIVE])
            if label.kind == "group"
            else False
        )
        unsure |= matches.any(0)[options.entity_of]
        listed = np.where(unsure & ~listed, -1, listed)
    loss, gradient.mentions[1:] = binary_loss(scores.mentions[1:], listed[1:], _MENTION)
    total += loss
    if label.kind in SET_KINDS:
        wanted = matches.any(0)
        loss, gradient.entities[1:, LIKELY] = binary_loss(
            scores.entities[1:, LIKELY], wanted[1:], _SHORTLIST
        )
        short = wanted[options.short]
        both = short[options.subsets.first] & short[options.subsets.second]
        kinds = np.where(both, label.kind == "coordinated", -1)
        kind_loss, gradient.siblings[:, COORDINATED] = binary_loss(
            scores.siblings[:, COORDINATED], kinds, 0.3
        )
        total += loss + kind_loss
    return total


def _entities_of(scores: AnaphorScores, mentioned: np.ndarray) -> np.ndarray:
    """The predicted entities that can stand for a gold member."""
    options = scores.options
    share = np.bincount(options.entity_of, mentioned) / options.sizes
    good = mentioned[options.nearest] | (share > 0.5)
    return good if good.any() else share > 0
