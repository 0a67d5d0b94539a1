"""The tracker's loss, and its gradients from torch. Only training imports this."""

from collections.abc import Sequence

import numpy as np
import torch
from thinc.api import Model
from torch import Tensor

from ..arrays import Params, params_of, take
from ..gradients import as_tensors, backpropagate
from ..layers import table_rows
from .inputs import Inputs
from .network import FIXED, MAX_LOGIT, prepared, score_entities, score_nodes
from .targets import Targets

# The weights of the side tasks, against 1 for choosing a node's entity.
_CLASSES, _PAIRS = 0.5, 0.5


def add_gradients(network: Model, batch: Sequence[tuple[Inputs, Targets]]) -> float:
    """Returns the loss."""
    x, y = _collate(batch, params_of(network))
    p = as_tensors(network, FIXED)
    kept = 1 - network.attrs["dropout_rate"]
    # Torch's own dropout takes several times as long.
    scores = score_nodes(p, x, lambda X: X * ((torch.rand_like(X) < kept) / kept))

    known = y.classes.any(1)
    log_probs = scores.classes[known].log_softmax(1)
    loss = -_CLASSES * log_probs.masked_fill(~y.classes[known], -1e9).logsumexp(1).sum()
    judged = y.pairs >= 0
    loss += _PAIRS * _choice(scores.pairs[judged], x.left[judged], y.pairs[judged] > 0)

    linked = y.candidate_of_pair >= 0
    evidence = _log_sums(
        scores.pairs[linked], y.candidate_of_pair[linked], len(y.right)
    )
    anaphors = take(scores.anaphors, y.node_of_candidate)
    logits = score_entities(p, anaphors, y.candidate_ids, evidence)
    loss += _choice(logits, y.node_of_candidate, y.right)

    return backpropagate(network, p, loss)


def _log_sums(logits: Tensor, group: Tensor, count: int) -> Tensor:
    """The log of each group's summed odds, or 0 for an empty group."""
    sums = logits.new_zeros(count).index_add(
        0, group, logits.clamp(-MAX_LOGIT, MAX_LOGIT).exp()
    )
    return (sums + (sums == 0)).log()


def _choice(logits: Tensor, node: Tensor, right: Tensor) -> Tensor:
    """Each node has one choice, in which any right option counts."""
    count = int(node.max()) + 1 if len(node) else 0
    return (
        _log_sums(logits, node, count) - _log_sums(logits[right], node[right], count)
    ).sum()


def _collate(
    batch: Sequence[tuple[Inputs, Targets]], p: Params
) -> tuple[Inputs, Targets]:
    shifted, nodes, candidates = [], 0, 0
    for x, y in batch:
        of_pair = y.candidate_of_pair
        y = y._replace(
            candidate_of_pair=np.where(of_pair < 0, -1, of_pair + candidates),
            node_of_candidate=y.node_of_candidate + nodes,
        )
        shifted.append((x._replace(left=x.left + nodes, right=x.right + nodes), y))
        nodes, candidates = nodes + len(x.states), candidates + len(y.right)
    inputs, targets = zip(*shifted, strict=True)
    x = Inputs(*map(np.concatenate, zip(*inputs, strict=True)))
    y = Targets(*map(np.concatenate, zip(*targets, strict=True)))
    ids = table_rows(y.candidate_ids.astype("int64"), len(p["entity_table"]))
    x, y = prepared(p, x), y._replace(candidate_ids=ids)
    return Inputs(*map(torch.from_numpy, x)), Targets(*map(torch.from_numpy, y))
