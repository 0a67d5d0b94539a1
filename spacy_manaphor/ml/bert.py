"""Run a BERT-style network and keep only what it says about chosen words.

The stock forward pass pads its batch, returns all attention (hundreds of MB) and
runs every layer. This one packs texts end to end, reduces attention layer by
layer, and stops as soon as it has what was asked for.
"""

import os
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .encoder import Evidence
from .int8 import Int8Linear, has_fast_int8

_CALIBRATION = (
    'The ferry left at nine. "Did you bring the tickets?" Mara asked her brother, '
    "who had not.\nThey bought new ones on board, for $12 each; it was a calm crossing."
)

if hasattr(os, "register_at_fork"):
    # OpenMP's threads don't survive a fork, and a child that waits for them hangs.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class _Text(NamedTuple):
    ids: list[int]
    pieces_of_points: Tensor  # (points, pieces): 1 where the piece is in the point


class _Layer:
    def __init__(self, layer: Any, inputs: dict[Any, Tensor], int8: bool) -> None:
        def linear(*parts: Any, damp: bool = True) -> Callable[[Tensor], Tensor]:
            weight = torch.cat([part.weight for part in parts])
            bias = torch.cat([part.bias for part in parts])
            if int8:
                return Int8Linear(weight, bias, inputs[parts[0]] if damp else None)
            return partial(functional.linear, weight=weight, bias=bias)

        attention = layer.attention.self
        self.project = linear(attention.query, attention.key, attention.value)
        self.merge = linear(layer.attention.output.dense, damp=False)
        self.expand = linear(layer.intermediate.dense)
        self.shrink = linear(layer.output.dense, damp=False)
        self.norms = layer.attention.output.LayerNorm, layer.output.LayerNorm
        self.whitening = 1 / inputs[attention.query].square().mean(0).sqrt()

    def finish(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.norms[0](self.merge(attended).add_(states))
        hidden = functional.gelu(self.expand(states))
        return self.norms[1](self.shrink(hidden).add_(states))


class Reader:
    """A transformer and its tokenizer, prepared for `read`."""

    @torch.no_grad()
    def __init__(self, model: Any, tokenizer: Any) -> None:
        if model.config.model_type not in ("roberta", "bert"):
            raise ValueError(
                f"Can't read a {model.config.model_type!r} model. "
                "Choose an encoder with RoBERTa's or BERT's layout."
            )
        model.eval().float()
        self.tokenizer = tokenizer.backend_tokenizer
        self.edges = tokenizer.cls_token_id, tokenizer.sep_token_id
        self.max_pieces = min(512, model.config.max_position_embeddings) - 2
        self.heads = model.config.num_attention_heads
        self.device = model.device
        self.embeddings = model.embeddings
        sample = tokenizer(_CALIBRATION, return_tensors="pt").to(self.device)
        inputs = _linear_inputs(model, sample)
        int8 = self.device.type == "cpu" and has_fast_int8()
        self.layers = [_Layer(layer, inputs, int8) for layer in model.encoder.layer]

    @torch.inference_mode()
    def read(
        self,
        texts: Sequence[Sequence[str]],
        points: Sequence[Sequence[int]],
        depths: Sequence[int],
    ) -> list[Evidence]:
        """Evidence for the given words of each text.

        Links hold, for each layer up to the last depth, every head's log attention
        and the cosine of the two words. States are the input to each layer in `depths`.
        """
        prepared = [self._tokenize(*pair) for pair in zip(texts, points, strict=True)]
        bounds = list(accumulate((len(text.ids) for text in prepared), initial=0))
        ids = [torch.tensor([text.ids], device=self.device) for text in prepared]
        states = torch.cat([self.embeddings(input_ids=row)[0] for row in ids])
        kept: list[list[Tensor]] = [[] for _ in prepared]
        links: list[list[Tensor]] = [[] for _ in prepared]
        for depth, layer in enumerate(self.layers[: depths[-1]], 1):
            projected = layer.project(states).view(len(states), 3, self.heads, -1)
            attended = []
            for n, text in enumerate(prepared):
                rows = slice(bounds[n], bounds[n + 1])
                member = text.pieces_of_points
                mean = member / member.sum(1, keepdim=True)
                own = mean @ states[rows]
                query, key, value = projected[rows].permute(1, 2, 0, 3)
                links[n].append(
                    _links(mean @ query, key, member, own * layer.whitening)
                )
                if depth in depths:
                    kept[n].append(own)
                if depth < depths[-1]:
                    mixed = functional.scaled_dot_product_attention(
                        query[None], key[None], value[None]
                    )
                    attended.append(mixed[0].transpose(0, 1).flatten(1))
            if attended:
                states = layer.finish(states, torch.cat(attended))
        return [
            Evidence(
                torch.cat(own, 1).half().cpu().numpy(),
                np.ascontiguousarray(torch.cat(link).permute(1, 2, 0).cpu().numpy()),
            )
            for own, link in zip(kept, links, strict=True)
        ]

    def _tokenize(self, words: Sequence[str], points: Sequence[int]) -> _Text:
        encoding = self.tokenizer.encode("".join(words), add_special_tokens=False)
        ends = list(accumulate(map(len, words)))
        offsets = np.array(encoding.offsets, dtype=int).reshape(-1, 2)
        # Each piece goes to the word of its last character; "'s" may span two words.
        owners = np.searchsorted(ends, offsets[:, 1], side="left")
        blank = np.array([token in ("Ċ", "Ġ") for token in encoding.tokens], dtype=bool)
        rank = np.arange(len(owners)) - np.searchsorted(owners, owners, side="left")
        # Odd text may not fit: shorten its longest words rather than lose its end.
        keep = np.sort(np.argsort(rank + 99 * blank, kind="stable")[: self.max_pieces])
        owners, blank = owners[keep], blank[keep]
        member = np.zeros((len(points), len(keep) + 2), dtype="float32")
        member[:, 1:-1] = (np.array(points)[:, None] == owners) & ~blank
        for row in np.flatnonzero(member.sum(1) == 0):
            member[row, 1 + np.searchsorted(owners, points[row])] = 1
        ids = [self.edges[0], *np.array(encoding.ids)[keep].tolist(), self.edges[1]]
        return _Text(ids, torch.from_numpy(member).to(self.device))


def _links(query: Tensor, key: Tensor, member: Tensor, states: Tensor) -> Tensor:
    """(heads + 1, points, points), as bytes."""
    scores = (query * query.shape[-1] ** -0.5) @ key.transpose(1, 2)
    attention = (scores.softmax(-1) @ member.T).add_(1e-7).log_().mul_(-15)
    unit = functional.normalize(states)
    cosine = (unit @ unit.T).add_(0.5).mul_(170)
    return torch.cat([attention, cosine[None]]).round_().clamp_(0, 255).to(torch.uint8)


def _linear_inputs(model: Any, sample: Any) -> dict[Any, Tensor]:
    """What each linear layer of the model is given for a sample text."""
    inputs: dict[Any, Tensor] = {}
    hooks = [
        module.register_forward_pre_hook(lambda m, args: inputs.update({m: args[0][0]}))
        for module in model.encoder.modules()
        if isinstance(module, torch.nn.Linear)
    ]
    model(**sample)
    for hook in hooks:
        hook.remove()
    return inputs
