"""The answers that compete for one anaphor, and how likely each is."""

from functools import cache
from itertools import combinations, compress, islice
from math import log
from typing import NamedTuple

import numpy as np

from ...text.plural_forms import Form
from ..arrays import Params, log_softmax, sigmoid
from ..layers import Floats
from .features import describe_members, describe_options
from .groups import Answer, Beliefs, Groups, is_set, wording
from .network import (
    NONE,
    UNLISTED,
    UNRESOLVED,
    Options,
    Scores,
    score_members,
    score_options,
)
from .question import Item

_MAX_GROUPS, _MAX_NEW_SETS, _MAX_OLD_SETS, _MAX_SIZE = 4, 24, 8, 12


class Choice(NamedTuple):
    answers: list[Answer]
    history: Floats  # (ACTORS, N_HISTORY)
    options: Options
    #: For each candidate, the probability that it is a member if the answer is a set.
    members: Floats
    beliefs: Beliefs


def is_ruled_out(scores: Scores, item: Item, least: float) -> bool:
    """Most uses of "you" and most nouns are plainly no set, and need no options."""
    return not item.is_always_anaphor and scores.types[NONE] > log(least)


def choose(
    p: Params,
    scores: Scores,
    item: Item,
    groups: Groups,
    shortlist: int,
) -> Choice:
    """scores: This anaphor's row of each."""
    carried = groups.carried(item, np.exp(scores.links[1:]).tolist())
    if item.plural.form == Form.NOUN:
        carried = _for_noun(carried)
    short = np.argsort(-scores.members[: len(item.actors)], kind="stable")[:shortlist]
    history = describe_members(scores, item, groups, carried, short)
    members = score_members(p, scores, history)
    answers = _answers(scores, members, item, groups, carried, shortlist)
    options = describe_options(scores, members, item, groups, carried, answers)
    logits = score_options(p, scores, members, options)
    chances = np.exp(log_softmax(logits)).tolist()
    return Choice(
        answers,
        history,
        options,
        sigmoid(members),
        dict(zip(answers, chances, strict=True)),
    )


def _for_noun(carried: Beliefs) -> Beliefs:
    sets = {a: p for a, p in carried.items() if is_set(a) or a == UNLISTED}
    return sets | {NONE: max(0.0, sum(carried.values()) - sum(sets.values()))}


@cache
def _subsets(count: int) -> Floats:
    found = [
        c for size in range(2, count + 1) for c in combinations(range(count), size)
    ]
    subsets = np.zeros((len(found), count), "float32")
    for row, inside in zip(subsets, found, strict=True):
        row[list(inside)] = 1
    return subsets


def _answers(
    scores: Scores,
    members: Floats,
    item: Item,
    groups: Groups,
    carried: Beliefs,
    shortlist: int,
) -> list[Answer]:
    plural, actors = item.plural, item.actors
    speaker = plural.speaker if item.is_direct else None
    own = members[: len(actors)].copy()
    if speaker in actors and plural.form <= Form.YOU:
        own[actors.index(speaker)] = 20 if plural.form == Form.WE else -20
    order = np.argsort(-own, kind="stable")
    subsets = _subsets(len(short := order[:shortlist]))
    totals = (subsets * own[short]).sum(1)
    best = subsets[np.argsort(-totals, kind="stable")[:_MAX_NEW_SETS]]
    ranked = [actors[k] for k in order.tolist()]
    sets = [frozenset(compress(ranked, row)) for row in best.tolist()]
    sets += (
        frozenset(ranked[:size])
        for size in range(3, _MAX_SIZE)
        if size <= len(ranked) and own[order[size - 1]] > -2
    )
    taken = sorted(carried, key=carried.__getitem__, reverse=True)
    same = wording(plural)
    named = (a for a, words in reversed(groups.named.latest) if words == same)
    company = frozenset(compress(actors, item.traits[:, 4].tolist()))
    usual = groups.usual(ranked[:2], _MAX_OLD_SETS // 2)
    for some in (
        taken,
        reversed(groups.sets.latest),
        item.lists,
        named,
        usual,
        [company],
    ):
        sets += islice(filter(is_set, some), _MAX_OLD_SETS)  # type: ignore[arg-type]
    if speaker is not None and plural.form <= Form.YOU:
        is_we = plural.form == Form.WE
        sets = [s | {speaker} if is_we else s - {speaker} for s in sets]
    answers: list[Answer] = [NONE, UNLISTED, *filter(is_set, sets)]
    if plural.form != Form.NOUN:
        alone = np.argsort(-scores.groups[: len(actors)], kind="stable")[:_MAX_GROUPS]
        singles = [frozenset([actors[k]]) for k in alone.tolist()]
        singles += islice(
            (a for a in taken if isinstance(a, frozenset) and len(a) == 1), _MAX_GROUPS
        )
        answers += [UNRESOLVED, *(a for a in singles if speaker not in a)]
    return list(dict.fromkeys(answers))
