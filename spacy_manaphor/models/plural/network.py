"""The plural network, in two stages. It runs on numpy, and trains on torch.

The first scores what a window shows. The second takes one anaphor at a time, with
what was answered before it, and scores whole sets.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model, glorot_uniform_init

from ..arrays import (
    Array,
    Dropout,
    Params,
    embed,
    library_of,
    linear,
    log_softmax,
    masked,
    pair_states,
    params_of,
    relu,
    sigmoid,
    softplus,
    standardise,
    take,
)
from ..layers import table_rows
from .anaphor import FORMS
from .question import Inputs

#: Types of answer. UNLISTED is any set that is not among the options.
NONE, UNRESOLVED, UNLISTED, GROUP, SET = range(5)
N_HISTORY, N_OPTION_FEATURES = 15, 49
#: These standardise the frozen inputs, and are not learned.
FIXED = ("state_mean", "state_scale", "link_mean", "link_scale")
#: For each input of ids, its table and that table's multiple of `rows`.
_TABLES = {
    "node_ids": ("node_table", 1),
    "anaphor_ids": ("anaphor_table", 2),
    "pair_ids": ("pair_table", 2),
    "actor_ids": ("actor_table", 5),
    "link_ids": ("earlier_table", 2),
}
_LAYERS = "node sides link refine mention anaphor pool first mix cast actor earlier"
_LAYERS += " continue summary types history member option context deepen answer"


class Scores(NamedTuple):
    mentions: Array  # (n_anaphors, ACTORS, MENTIONS): that each is a member's
    members: Array  # (n_anaphors, ACTORS): that each is in the set, if it is a set
    groups: Array  # (n_anaphors, ACTORS): log probabilities, if it has one antecedent
    links: Array  # (n_anaphors, LINKS): log probabilities
    types: Array  # (n_anaphors, n_types): log probabilities
    actors: Array  # (n_anaphors, ACTORS, width // 2)
    summary: Array  # (n_anaphors, width)


class Options(NamedTuple):
    """The answers that compete for an anaphor. A batch adds a first axis."""

    types: Array  # (n_options, n_types), one-hot
    actors: Array  # (n_options, ACTORS), 1 for each that it holds
    #: The log probability that it is taken over from an earlier plural, and the log
    #: weight that it has if the anaphor starts anew.
    carried: Array  # (n_options,)
    anew: Array  # (n_options,)
    features: Array  # (n_options, N_OPTION_FEATURES)


def PluralNetwork(width: int, node_width: int, rows: int) -> Model:
    layers = (f"{name}_{p}" for name in _LAYERS.split() for p in "Wb")
    return Model(
        "plural_network",
        _forward,
        init=_init,
        dims={"width": width, "node_width": node_width, "rows": rows},
        params=dict.fromkeys([*FIXED, *dict(_TABLES.values()), *layers]),
        attrs={"dropout_rate": 0.0},
    )


def as_rows(x: Inputs, rows: int) -> Inputs:
    """The inputs with floats, and with rows of the tables for ids."""
    # Each feature of an actor counts once for this form, and once for all forms.
    both = np.concatenate([x.actor_ids, x.actor_ids // FORMS], axis=-1)
    ids = {}
    for key, (_, multiple) in _TABLES.items():
        own = both if key == "actor_ids" else getattr(x, key)
        flat = own.reshape(-1, own.shape[-1]).astype("int64")
        ids[key] = table_rows(flat, rows * multiple).reshape(own.shape)
    return x._replace(
        states=x.states.astype("float32"), links=x.links.astype("float32"), **ids
    )


def score_window(p: Params, x: Inputs, drop: Dropout = lambda X: X) -> Scores:
    xp = library_of(x.states)
    states = drop((x.states - p["state_mean"]) * p["state_scale"])
    nodes = drop(relu(linear(p, "node", states) + embed(p["node_table"], x.node_ids)))
    pairs = _pairs(p, x, nodes)  # (1 + n_pairs, width)
    width = pairs.shape[1]
    own = relu(take(nodes, x.anaphors) + drop(embed(p["anaphor_table"], x.anaphor_ids)))
    parts = linear(p, "anaphor", own)[:, None]  # (n_anaphors, 1, 3 * width)

    # An actor is the likeliest of its mentions, and what the cast says of it.
    mentions = masked(
        take(linear(p, "mention", pairs)[:, 0], x.actor_pairs), x.actor_pairs > 0
    )
    odds = xp.exp(mentions.clip(-20, 20))
    total = odds.sum(-1)[..., None] + 1e-3
    pooled = (take(pairs, x.actor_pairs) * (odds / total)[..., None]).sum(-2)
    pooled = linear(p, "pool", xp.concatenate([pooled, xp.log(total) / 4], axis=-1))
    actors = drop(
        relu(parts[..., :width] + embed(p["actor_table"], x.actor_ids) + pooled)
    )
    # Each then sees its rivals.
    shares = sigmoid(linear(p, "first", actors)) * x.actor_mask[..., None]
    count = shares.sum(-2)
    cast = (shares * actors).sum(-2) / (count + 0.5)
    cast = xp.concatenate([cast, xp.log1p(count)], axis=-1)
    actors = actors + relu(linear(p, "mix", actors) + linear(p, "cast", cast)[:, None])
    heads = linear(p, "actor", actors)

    earlier = take(linear(p, "earlier", pairs), x.link_pairs)
    earlier = earlier + parts[..., width : 2 * width]
    earlier = drop(relu(earlier + embed(p["earlier_table"], x.link_ids)))
    links = log_softmax(masked(linear(p, "continue", earlier)[..., 0], x.link_mask))
    continued = (xp.exp(links)[..., None] * earlier).sum(-2)
    summary = linear(p, "summary", xp.concatenate([cast, continued], axis=-1))
    summary = relu(summary + parts[:, 0, 2 * width :])
    return Scores(
        mentions,
        masked(heads[..., 0], x.actor_mask),
        log_softmax(masked(heads[..., 1], x.actor_mask)),
        links,
        log_softmax(linear(p, "types", summary)),
        heads[..., 2:],
        summary,
    )


def score_members(p: Params, scores: Scores, history: Array) -> Array:
    """The members' logits again, given each actor's part in earlier answers."""
    hidden = relu(scores.actors + linear(p, "history", history))
    return scores.members + linear(p, "member", hidden)[..., 0]


def score_options(p: Params, scores: Scores, members: Array, options: Options) -> Array:
    """Logits. An answer is new or taken over, and its features then correct that."""
    xp, types = library_of(members), options.types
    as_set = (options.actors * members[..., None, :]).sum(-1) - softplus(members).sum(
        -1
    )[..., None]
    as_group = (options.actors * scores.groups[..., None, :]).sum(-1)
    anew = (types * scores.types[..., None, :]).sum(-1) + options.anew
    anew = anew + as_set * types[..., SET] + as_group * types[..., GROUP]
    either = xp.logaddexp(anew, options.carried)
    logs = xp.stack([anew, options.carried, either], axis=-1).clip(min=-12) / 4
    hidden = linear(
        p, "option", xp.concatenate([types, logs, options.features], axis=-1)
    )
    hidden = relu(hidden + linear(p, "context", scores.summary)[..., None, :])
    return (
        either + linear(p, "answer", hidden + relu(linear(p, "deepen", hidden)))[..., 0]
    )


def _pairs(p: Params, x: Inputs, nodes: Array) -> Array:
    hidden = pair_states(p, x, nodes)
    return library_of(hidden).concatenate([p["link_b"][None] * 0, hidden])


def _forward(model: Model, inputs: Inputs, is_train: bool) -> tuple[Scores, Callable]:
    inputs = as_rows(inputs, model.get_dim("rows"))
    return score_window(params_of(model), inputs), lambda d_scores: None


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    width, node_width, rows = map(model.get_dim, ("width", "node_width", "rows"))
    sample: Sequence[Inputs] = [question.inputs for some in X for question in some]
    standardise(model, "state", [x.states for x in sample])
    standardise(model, "link", [x.links for x in sample])
    for name, multiple in _TABLES.values():
        size = node_width if name in ("node_table", "anaphor_table") else width
        # Zeros, so that a feature that training never saw adds nothing.
        model.set_param(name, model.ops.alloc2f(rows * multiple, size))
    shapes = {
        "node": (sample[0].states.shape[1], node_width),
        "sides": (node_width, 4 * width),
        "link": (sample[0].links.shape[1], width),
        "anaphor": (node_width, 3 * width),
        "pool": (width + 1, width),
        "cast": (width + 1, width),
        "actor": (width, 2 + width // 2),
        "summary": (2 * width + 1, width),
        "types": (width, SET + 1),
        "history": (N_HISTORY, width // 2),
        "member": (width // 2, 1),
        "option": (SET + 4 + N_OPTION_FEATURES, width),
        **dict.fromkeys(
            ("refine", "mix", "earlier", "context", "deepen"), (width, width)
        ),
        **dict.fromkeys(("mention", "first", "continue", "answer"), (width, 1)),
    }
    for name, shape in shapes.items():
        scale = (
            0.3
            if name in ("node", "link", "sides", "member", "context", "answer")
            else 1.0
        )
        model.set_param(f"{name}_W", glorot_uniform_init(model.ops, shape) * scale)
        model.set_param(f"{name}_b", model.ops.alloc1f(shape[1]))
