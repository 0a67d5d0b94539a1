"""The plural model's loss, and its gradients from torch. Only training imports this."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from thinc.api import Model
from torch import Tensor
from torch.nn import functional

from ..arrays import masked, params_of, take
from ..gradients import as_tensors, backpropagate
from .groups import Groups
from .network import (
    FIXED,
    NONE,
    Options,
    Scores,
    as_rows,
    score_members,
    score_options,
    score_window,
)
from .options import Choice, choose, is_ruled_out
from .question import Inputs, Question
from .targets import Target

#: Words that are rightly this sure to be no anaphor have little to teach.
_PLAINLY = 0.97

Example = tuple[Sequence[Question], Sequence[Target | None]]
# The weights of the side tasks, against 1 for choosing the answer.
_MENTIONS, _MEMBERS, _LINKS, _TYPES = 0.15, 0.3, 0.7, 0.3
# The share of Docs that train the second stage, which is small and slow to follow.
_FOLLOWED = 0.35


def add_gradients(network: Model, batch: Sequence[Example], shortlist: int) -> float:
    """Returns the loss. Each anaphor sees the model's own answers to earlier ones."""
    arrays = params_of(network)
    p = as_tensors(network, FIXED)
    x = as_rows(
        _collate([q.inputs for questions, _ in batch for q in questions]),
        network.get_dim("rows"),
    )
    drop = partial(functional.dropout, p=network.attrs["dropout_rate"])
    scores = score_window(p, Inputs(*map(torch.from_numpy, x)), drop)
    targets = [target for _, some in batch for target in some]
    choices = _follow(
        arrays, Scores(*(s.detach().numpy() for s in scores)), batch, shortlist
    )

    rows = [n for n, target in enumerate(targets) if target]
    own = Scores(*(take(s, np.array(rows)) for s in scores))
    types, mentions, members, groups, links = (
        torch.from_numpy(np.stack(side))
        for side in zip(*(t[:5] for t in targets if t), strict=True)
    )
    loss = _TYPES * _any_of(own.types, types) + _MEMBERS * _any_of(own.groups, groups)
    loss += _LINKS * _any_of(masked(own.links, links >= 0).log_softmax(-1), links > 0)
    loss += _MENTIONS * _each(own.mentions, mentions) + _MEMBERS * _each(
        own.members, members
    )

    chosen = [
        (n, choices[row], targets[row]) for n, row in enumerate(rows) if row in choices
    ]
    if chosen:
        rows = [n for n, _, _ in chosen]
        own = Scores(*(take(s, np.array(rows)) for s in own))
        again = score_members(p, own, _padded([c.history for _, c, _ in chosen]))
        options = Options(
            *map(_padded, zip(*(c.options for _, c, _ in chosen), strict=True))
        )
        logits = masked(score_options(p, own, again, options), options.types.any(-1))
        right = _padded(
            [_right(choice, target) for _, choice, target in chosen if target]
        )
        loss += _any_of(logits.log_softmax(-1), right) + _MEMBERS * _each(
            again, members[rows]
        )

    return backpropagate(network, p, loss)


def _follow(
    p: dict[str, np.ndarray], scores: Scores, batch: Sequence[Example], shortlist: int
) -> dict[int, Choice]:
    """The choices that the model faces when it reads these Docs, by row."""
    choices, rows = {}, range(0)
    for questions, targets in batch:
        groups = Groups()
        items = (item for question in questions for item in question.items)
        rows = range(rows.stop, rows.stop + len(targets))
        if np.random.random() > _FOLLOWED:
            continue
        last = max(n for n, target in enumerate(targets) if target)
        for item, target, row in zip(items, targets[: last + 1], rows, strict=False):
            own = Scores(*(s[row] for s in scores))
            if is_ruled_out(own, item, _PLAINLY) and (
                target is None or target.types[NONE]
            ):
                groups.add(item.plural, {NONE: 1.0})
                continue
            choices[row] = choose(p, own, item, groups, shortlist)
            groups.add(item.plural, choices[row].beliefs)
    return choices


def _right(choice: Choice, target: Target) -> np.ndarray:
    is_offered = not target.answers.isdisjoint(choice.answers)
    right = target.answers if is_offered else {target.fallback}
    return np.array([answer in right for answer in choice.answers])


def _any_of(log_probs: Tensor, right: Tensor) -> Tensor:
    """Each row has one choice, in which any right option counts."""
    known = right.any(-1)
    return -masked(log_probs[known], right[known]).logsumexp(-1).sum()


def _each(logits: Tensor, truth: Tensor) -> Tensor:
    known = truth >= 0
    return functional.binary_cross_entropy_with_logits(
        logits[known], truth[known].float(), reduction="sum"
    )


def _padded(arrays: Sequence[np.ndarray]) -> Tensor:
    padded = np.zeros(
        (len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype
    )
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return torch.from_numpy(padded)


def _collate(windows: Sequence[Inputs]) -> Inputs:
    shifted, nodes, pairs = [], 0, 0
    for x in windows:
        shifted.append(
            x._replace(
                left=x.left + nodes,
                right=x.right + nodes,
                anaphors=x.anaphors + nodes,
                actor_pairs=x.actor_pairs + pairs * (x.actor_pairs > 0),
                link_pairs=x.link_pairs + pairs * (x.link_pairs > 0),
            )
        )
        nodes, pairs = nodes + len(x.states), pairs + len(x.left)
    return Inputs(*map(np.concatenate, zip(*shifted, strict=True)))
