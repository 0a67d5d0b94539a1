"""The encoder with low-rank updates to its top layers, and a head on their attention.

The head is thrown away. It reads nothing but what the encoder gives the components.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_manaphor.models.encoders.adapter import PARTS, joined_weights
from spacy_manaphor.models.encoders.attention import has_fast_bfloat16
from spacy_manaphor.models.encoders.bert import Bert
from spacy_manaphor.models.features import bucket

from .lessons import KINDS, TASKS, Lesson

_RANK, _TOP_RANK = 16, 48
_DISTANCES = 15


class LowRank(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        self.dtype = torch.bfloat16 if has_fast_bfloat16() else torch.float32
        self.weight, self.bias = (X.detach().to(self.dtype) for X in (weight, bias))
        outputs, inputs = weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, X: Tensor) -> Tensor:
        X, down, up = (each.to(self.dtype) for each in (X, self.down, self.up))
        frozen = functional.linear(X, self.weight, self.bias)
        return torch.addmm(frozen, functional.linear(X, down), up.T)


class Adapted(nn.Module):
    def __init__(self, bert: Bert, model: Any, first: int, depth: int) -> None:
        """Layers `first` to `depth`, from 1. Of the last, only its attention."""
        super().__init__()
        self.bert, self.first = bert, first
        self.frozen = list(model.requires_grad_(False).encoder.layer[first - 1 : depth])
        self.parts = nn.ModuleList(
            nn.ModuleDict(
                {part: LowRank(*joined_weights(layer, part), _RANK) for part in PARTS}
            )
            for layer in self.frozen[:-1]
        )
        top = LowRank(*joined_weights(self.frozen[-1], "project"), _TOP_RANK)
        self.parts.append(nn.ModuleDict({"project": top}))
        channels = len(self.frozen) * bert.heads
        self.mix = nn.Parameter(torch.full((len(TASKS), channels), 1 / channels))
        self.distances = nn.Parameter(torch.zeros(len(TASKS), 2 * _DISTANCES))
        self.kinds = nn.Linear(model.config.hidden_size, len(KINDS))

    def weights(self) -> dict[str, Tensor]:
        """As `read_adapter` expects them."""
        return {
            f"{n}.{part}.{side}": getattr(update, side).detach()
            for n, parts in enumerate(self.parts, self.first - 1)
            for part, update in parts.items()
            for side in ("down", "up")
        }

    def forward(self, lesson: Lesson) -> tuple[Tensor, Tensor]:
        """A logit for each question and point, and those for the lesson's `kinds`."""
        pieces = self.bert.splitter.split(lesson.text, lesson.points)
        states = self.bert.states(pieces, self.first - 1).clone()
        # A word's first piece stands for it.
        firsts = pieces.firsts

        def rows(words: Sequence[int]) -> Tensor:
            return firsts[np.searchsorted(lesson.points, words)]

        asked = [question.word for question in lesson.questions]
        tasks = torch.tensor([question.task for question in lesson.questions])
        mixes = self.mix[tasks].T.reshape(len(self.frozen), -1, len(asked), 1)
        apart = bucket(np.subtract.outer(asked, lesson.points)) + _DISTANCES
        logits = 4 * self.distances[tasks].gather(1, torch.from_numpy(apart)) + 4
        for layer, parts, mix in zip(self.frozen, self.parts, mixes, strict=True):
            heads = parts["project"](states).view(len(states), 3, self.bert.heads, -1)
            query, key, value = heads.permute(1, 2, 0, 3).contiguous()
            query = query * query.shape[-1] ** -0.5
            own = (query.index_select(1, rows(asked)) @ key.mT).float().log_softmax(-1)
            logits = logits + (own.index_select(2, firsts).clamp(min=-16) * mix).sum(0)
            if "merge" in parts:
                attended = ((query @ key.mT).softmax(-1) @ value).transpose(0, 1)
                states = _finish(layer, parts, states, attended.flatten(1))
        return logits, self.kinds(states[rows([word for word, _ in lesson.kinds])])


def _finish(layer: Any, parts: Any, states: Tensor, attended: Tensor) -> Tensor:
    states = layer.attention.output.LayerNorm(states + parts["merge"](attended))
    hidden = layer.intermediate.intermediate_act_fn(parts["expand"](states))
    return layer.output.LayerNorm(states + parts["shrink"](hidden))
