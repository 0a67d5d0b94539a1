"""The plural network: mentions, then entities, then pairs of entities."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ...models.layers import (
    Backprop,
    EmbedFeatures,
    Floats,
    Ints,
    dense,
    max_rows,
    relu,
    split_rows,
    sum_rows,
)
from ...models.pairs import (
    NodeEncoder,
    PairEncoder,
    collate_nodes,
    collate_pairs,
    node_starts,
)
from .clusters import Clusters, cluster
from .options import ENTITY_COLUMNS, Options
from .question import PluralQuestion


class AnaphorScores(NamedTuple):
    options: Options
    mentions: Floats  # Whether each candidate mention is, or is part of, the anaphor.
    entities: Floats
    siblings: Floats


class PluralScores(NamedTuple):
    coreference: Floats  # For each pair: a score to rank by, and whether they corefer.
    clusters: Clusters
    anaphors: list[AnaphorScores]


def PluralNetwork(width: int, node_width: int, rows: int) -> Model:
    layers = {
        "nodes": NodeEncoder(node_width, rows),
        "coreference": PairEncoder(width, node_width, rows),
        "coreference_out": dense(2, width),
        "membership": PairEncoder(width, node_width, rows),
        "membership_out": dense(1, width),
        "entity_features": EmbedFeatures(width, rows // 4),
        "entity": dense(width, 3 * width),
        "entity_out": dense(ENTITY_COLUMNS, width),
        "siblings": PairEncoder(width, node_width, rows),
        "couple": dense(width, 3 * width),
        "couple_out": dense(2, width),
    }
    return Model(
        "plural_network",
        _forward,
        init=_init,
        layers=list(layers.values()),
        refs=dict(layers),
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    nodes = [question.nodes for question in X]
    samples = {
        "nodes": collate_nodes(nodes),
        "coreference": collate_pairs(
            [question.coreference for question in X], node_starts(nodes)
        ),
        "membership": collate_pairs(
            [question.membership for question in X], node_starts(nodes)
        ),
    }
    samples["siblings"] = samples["coreference"]
    for name in model.ref_names:
        model.get_ref(name).initialize(X=samples.get(name))


def _forward(
    model: Model, questions: Sequence[PluralQuestion], is_train: bool
) -> tuple[list[PluralScores], Backprop]:
    def run(name: str, inputs: Any) -> tuple[Floats, Backprop]:
        return model.get_ref(name)(inputs, is_train)

    nodes = [question.nodes for question in questions]
    vectors, bp_nodes = run("nodes", collate_nodes(nodes))

    pairs = collate_pairs(
        [question.coreference for question in questions], node_starts(nodes)
    )
    hidden, bp_coreference = run("coreference", (vectors, pairs))
    flat, bp_coreference_out = run("coreference_out", hidden)
    coreference = split_rows(flat, [len(q.coreference.left) for q in questions])
    clusters = [cluster(*pair) for pair in zip(questions, coreference, strict=True)]

    by_question = [
        [
            Options(q, found, slice(*ends))
            for ends in pairwise(np.cumsum([0, *q.member_runs]))
        ]
        for q, found in zip(questions, clusters, strict=True)
    ]
    answers, bp_answers = _score_anaphors(
        model, questions, by_question, vectors, is_train
    )
    remaining = iter(answers)
    scores = [
        PluralScores(pair_scores, found, [next(remaining) for _ in some])
        for pair_scores, found, some in zip(
            coreference, clusters, by_question, strict=True
        )
    ]

    def backprop(gradients: list[PluralScores]) -> None:
        d_flat = np.concatenate([d.coreference for d in gradients])
        d_vectors = bp_coreference(bp_coreference_out(d_flat))
        bp_nodes(d_vectors + bp_answers([a for d in gradients for a in d.anaphors]))

    return scores, backprop


def _score_anaphors(
    model: Model,
    questions: Sequence[PluralQuestion],
    by_question: list[list[Options]],
    vectors: Floats,
    is_train: bool,
) -> tuple[list[AnaphorScores], Backprop]:
    def run(name: str, inputs: Any) -> tuple[Floats, Backprop]:
        return model.get_ref(name)(inputs, is_train)

    options = [one for some in by_question for one in some]
    if not options:
        return [], lambda gradients: 0
    nodes = [question.nodes for question in questions]
    pairs = collate_pairs(
        [question.membership for question in questions], node_starts(nodes)
    )
    hidden, bp_membership = run("membership", (vectors, pairs))
    mentions, bp_mentions = run("membership_out", hidden)

    entities, bp_entities = _pool_entities(model, options, hidden, is_train)
    flat, bp_entity_out = run("entity_out", entities)
    counts = [len(one.labels) for one in options]
    entity_scores = split_rows(flat, counts)

    siblings = list(map(Options.shortlist, options, entity_scores))
    starts = np.repeat(node_starts(nodes), [len(some) for some in by_question])
    related, bp_siblings = run("siblings", (vectors, collate_pairs(siblings, starts)))
    first = _in_batch([one.short[one.subsets.first] for one in options], counts)
    second = _in_batch([one.short[one.subsets.second] for one in options], counts)
    a, b = entities[first], entities[second]
    couples, bp_couple = run("couple", np.concatenate([a + b, a * b, related], axis=1))
    couples, bp_relu = relu(couples)
    couple_scores, bp_couple_out = run("couple_out", couples)

    def backprop(gradients: list[AnaphorScores]) -> Floats:
        d_mentions, d_flat, d_couples = (
            np.concatenate(parts) for parts in list(zip(*gradients, strict=True))[1:]
        )
        d_sum, d_product, d_related = np.split(
            bp_couple(bp_relu(bp_couple_out(d_couples))), 3, axis=1
        )
        d_entities = bp_entity_out(d_flat)
        d_entities += sum_rows(d_sum + d_product * b, first, len(entities))
        d_entities += sum_rows(d_sum + d_product * a, second, len(entities))
        d_hidden = bp_entities(d_entities) + bp_mentions(d_mentions[:, None])
        return bp_membership(d_hidden) + bp_siblings(np.ascontiguousarray(d_related))

    answers = map(
        AnaphorScores,
        options,
        split_rows(mentions[:, 0], [len(one.nodes) for one in options]),
        entity_scores,
        split_rows(couple_scores, [len(one.subsets.first) for one in options]),
    )
    return list(answers), backprop


def _pool_entities(
    model: Model, options: list[Options], hidden: Floats, is_train: bool
) -> tuple[Floats, Backprop]:
    """A vector for each entity that also knows the anaphor and the entity's rivals."""
    order = _in_batch(
        [one.order for one in options], [len(one.nodes) for one in options]
    )
    sizes = np.concatenate([one.sizes for one in options])
    pooled, bp_pool = max_rows(model, hidden[order], sizes)
    ids = np.concatenate([one.entity_ids() for one in options])
    features, bp_features = model.get_ref("entity_features")(ids, is_train)
    own = pooled + features
    counts = np.array([len(one.labels) for one in options])
    owner = np.repeat(np.arange(len(options)), counts)
    anaphor = (np.cumsum(counts) - counts)[owner]
    rivals, bp_rivals = max_rows(model, own, counts)
    joined = np.concatenate([own, own[anaphor], rivals[owner]], axis=1)
    entities, bp_entity = model.get_ref("entity")(joined, is_train)
    entities, bp_relu = relu(entities)

    def backprop(d_entities: Floats) -> Floats:
        d_own, d_anaphor, d_rivals = np.split(bp_entity(bp_relu(d_entities)), 3, axis=1)
        d_own = d_own + sum_rows(d_anaphor, anaphor, len(own))
        d_own += bp_rivals(sum_rows(d_rivals, owner, len(options)))
        bp_features(d_own)
        return sum_rows(bp_pool(d_own), order, len(hidden))

    return entities, backprop


def _in_batch(indices: Sequence[Ints], lengths: Sequence[int]) -> Ints:
    """Indices into arrays of these lengths, as indices into their concatenation."""
    starts = np.cumsum([0, *lengths[:-1]])
    return np.concatenate(
        [some + start for some, start in zip(indices, starts, strict=True)]
    )
