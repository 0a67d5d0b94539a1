"""Run a BERT-style network and keep only what it says about chosen words.

The stock forward pass pads its batch, returns all attention (hundreds of MB) and
runs every layer. This one packs texts end to end, reduces attention layer by
layer, and stops as soon as it has what was asked for.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from .base import Encoding
from .int8 import Int8Linear, has_fast_int8
from .masked_lm import MaskedLMHead
from .pieces import Pieces, Splitter
from .spelling import BLANK
from .threads import Crew

_CALIBRATION = (
    'The ferry left at nine. "Did you bring the tickets?" Mara asked her brother, '
    "who had not.\nThey bought new ones on board, for $12 each; it was a calm crossing."
)

#: Fewer pieces are not worth another thread.
_MIN_ROWS = 24
T = TypeVar("T")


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
        self.activate = layer.intermediate.intermediate_act_fn
        self.shrink = linear(layer.output.dense, damp=False)
        self.norms = layer.attention.output.LayerNorm, layer.output.LayerNorm
        self.whitening = 1 / inputs[attention.query].square().mean(0).sqrt()

    def finish(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.norms[0](self.merge(attended).add_(states))
        hidden = self.activate(self.expand(states))
        return self.norms[1](self.shrink(hidden).add_(states))


class Bert:
    """A transformer and its tokenizer, prepared for `encode` and `cloze`."""

    def __init__(self, model: Any, tokenizer: Any, head: MaskedLMHead) -> None:
        self.crew = Crew()
        self.device = model.device
        self.head = head
        self._on_crew(self._prepare, model, tokenizer)

    def _on_crew(self, task: Callable[..., T], *args: Any) -> T:
        job = torch.inference_mode()(partial(task, *args))
        return self.crew.run(job) if self.device.type == "cpu" else job()

    def _prepare(self, model: Any, tokenizer: Any) -> None:
        model.eval()
        # RoBERTa numbers its positions on from the id of its padding.
        first = getattr(model.embeddings, "padding_idx", -1) + 1
        limit = min(512, model.config.max_position_embeddings - first)
        sample = tokenizer(
            _CALIBRATION, truncation=True, max_length=limit, return_tensors="pt"
        )
        self.splitter = Splitter(tokenizer, limit - 2, model.device)
        self.heads = model.config.num_attention_heads
        self.embeddings = model.embeddings
        inputs = _linear_inputs(model, sample.to(model.device))
        int8 = model.device.type == "cpu" and has_fast_int8()
        self.layers = self.crew.share(
            [partial(_Layer, layer, inputs, int8) for layer in model.encoder.layer]
        )

    def encode(
        self,
        texts: Sequence[Sequence[str]],
        points: Sequence[Sequence[int]],
        depth: int,
    ) -> list[Encoding]:
        """An encoding of the given words of each text.

        Links hold, for each layer up to `depth`, every head's log attention and the
        cosine of the two words. States are the input to the last of those layers,
        whose attention is shared out among the given words and the edges alone.
        """
        return self._on_crew(self._encode, texts, points, depth)

    def cloze(
        self,
        words: Sequence[str],
        points: Sequence[int],
        spellings: Sequence[Sequence[str]],
    ) -> NDArray[np.uint8]:
        """A row for each point: how well it would fill the `BLANK`, which is a point.

        That is the links both ways in all layers, and how likely its spellings are.
        """
        return self._on_crew(self._cloze, words, points, spellings)

    def _encode(
        self,
        texts: Sequence[Sequence[str]],
        points: Sequence[Sequence[int]],
        depth: int,
    ) -> list[Encoding]:
        batch = [self.splitter.split(*pair) for pair in zip(texts, points, strict=True)]
        *lower, top = self.layers[:depth]
        states, links = self._run(batch, lower)
        projected = self._project(top, torch.cat(states), states)
        encodings = []
        for text, own, heads, found in zip(
            batch, states, projected, links, strict=True
        ):
            found += self._by_heads(partial(_attention, text.member), heads)
            found.append(_cosines(text.member, own, top))
            means = _mean(text.member) @ own
            encodings.append(Encoding(means.half().cpu().numpy(), _as_array(found)))
        return encodings

    def _cloze(
        self,
        words: Sequence[str],
        points: Sequence[int],
        spellings: Sequence[Sequence[str]],
    ) -> NDArray[np.uint8]:
        (states,), (found,) = self._run(
            [text := self.splitter.split(words, points)], self.layers
        )
        blank = next(n for n, i in enumerate(points) if words[i] is BLANK)
        vocabulary = self.head(_mean(text.member)[blank] @ states)
        pieces = [sorted(set(map(self.splitter.first_piece, s))) for s in spellings]
        log_probs = torch.stack([vocabulary[some].logsumexp(0) for some in pieces])
        log_probs[blank] = vocabulary.max()
        others = log_probs[torch.arange(len(points)) != blank]
        best = others.max() if len(others) else 0
        # Each on two scales, as a difference matters most among the likeliest.
        odds = torch.stack([-log_probs, (best - log_probs).clamp_min(0)], 1)
        scaled = _as_bytes(torch.cat([odds * 10, odds * 50], 1)).cpu().numpy()
        links = _as_array(found)
        return np.concatenate([links[blank], links[:, blank], scaled], axis=1)

    def _run(
        self, batch: list[Pieces], layers: list[_Layer]
    ) -> tuple[Sequence[Tensor], list[list[Tensor]]]:
        """For each text, the last layer's output for its leading pieces, and links."""
        texts = [self.embeddings(input_ids=t.ids[None])[0][t.order] for t in batch]
        states = torch.cat(texts)
        links: list[list[Tensor]] = [[] for _ in batch]
        for layer in layers:
            attended = []
            for n, heads in enumerate(self._project(layer, states, texts)):
                member = batch[n].member
                cosines = _cosines(member, texts[n], layer)
                if layer is layers[-1]:
                    # No later layer will attend to the other pieces.
                    texts[n] = texts[n][: member.shape[1]]
                parts = self._by_heads(partial(_attend, member, len(texts[n])), heads)
                links[n] += [*(attention for attention, _ in parts), cosines]
                attended.append(torch.cat([mixed for _, mixed in parts], 1).flatten(1))
            if layer is layers[-1]:
                states = torch.cat(texts)
            states = self._by_rows(layer.finish, states, _joined(attended))
            texts = list(states.split([len(text) for text in texts]))
        return texts, links

    def _project(
        self, layer: _Layer, states: Tensor, texts: Sequence[Tensor]
    ) -> list[Tensor]:
        """For each text its queries, keys and values: (3, n_heads, n_pieces, width)."""
        projected = self._by_rows(layer.project, states)
        projected = projected.view(len(states), 3, self.heads, -1)
        return list(projected.permute(1, 2, 0, 3).split(list(map(len, texts)), dim=2))

    def _by_rows(self, step: Callable[..., Tensor], *inputs: Tensor) -> Tensor:
        count = max(1, min(self.crew.size, len(inputs[0]) // _MIN_ROWS))
        blocks = zip(*(tensor.tensor_split(count) for tensor in inputs), strict=True)
        return _joined(self.crew.share([partial(step, *block) for block in blocks]))

    def _by_heads(self, step: Callable[[Tensor], T], heads: Tensor) -> list[T]:
        count = max(1, min(self.crew.size, heads.shape[2] // _MIN_ROWS))
        return self.crew.share([partial(step, some) for some in heads.chunk(count, 1)])


def _joined(blocks: list[Tensor]) -> Tensor:
    return blocks[0] if len(blocks) == 1 else torch.cat(blocks)


def _mean(member: Tensor) -> Tensor:
    return member / member.sum(1, keepdim=True)


def _attend(member: Tensor, count: int, heads: Tensor) -> tuple[Tensor, Tensor]:
    """The points' attention, and what the first pieces get: (count, n_heads, width)."""
    query, key, value = heads[:, None]
    mixed = functional.scaled_dot_product_attention(query[:, :, :count], key, value)
    return _attention(member, heads), mixed[0].transpose(0, 1)


def _attention(member: Tensor, heads: Tensor) -> Tensor:
    """(n_heads, n_points, n_points), as bytes."""
    leading = member.shape[1]
    query, key, _ = heads
    query = (_mean(member) * query.shape[-1] ** -0.5) @ query[:, :leading]
    # The floor also keeps out denormal numbers, which some processors are slow with.
    shares = (query @ key.transpose(1, 2)).softmax(-1)[:, :, :leading] + 1e-7
    return _as_bytes((shares @ member.T).log_().mul_(-15))


def _cosines(member: Tensor, states: Tensor, layer: _Layer) -> Tensor:
    """(1, n_points, n_points), as bytes."""
    means = _mean(member) @ states[: member.shape[1]]
    unit = functional.normalize(means * layer.whitening)
    return _as_bytes((unit @ unit.T).add_(0.5).mul_(170))[None]


def _as_bytes(values: Tensor) -> Tensor:
    return values.round_().clamp_(0, 255).to(torch.uint8)


def _as_array(links: list[Tensor]) -> NDArray[np.uint8]:
    """(n_points, n_points, n_channels)"""
    return torch.cat(links).permute(1, 2, 0).contiguous().cpu().numpy()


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
