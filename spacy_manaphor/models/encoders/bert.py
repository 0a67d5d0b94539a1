"""Run a BERT-style network and keep only what it says about chosen words.

The stock forward pass pads its batch, returns all attention (hundreds of MB) and
runs every layer. This one packs texts end to end, reduces attention layer by
layer, and stops as soon as it has what was asked for.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.training.batchers import minibatch_by_words
from torch import Tensor
from torch.nn import functional

from .adapter import joined_weights, read_adapter
from .attention import as_bytes, attend, cosines, has_fast_bfloat16
from .base import Encoding
from .int8 import ROW_STEP, Int8Linear, has_fast_int8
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
#: More would not stay in the processor's cache between steps.
_MAX_ROWS = 256
#: More than one text can have.
_PIECES_PER_PASS = 600
T = TypeVar("T")


class _Layer:
    def __init__(
        self,
        layer: Any,
        inputs: dict[Any, Tensor],
        int8: bool,
        updates: Mapping[str, np.ndarray],
    ) -> None:
        def linear(part: str, typical: Tensor | None) -> Callable[[Tensor], Tensor]:
            weight, bias = joined_weights(layer, part)
            if part in updates:
                weight += torch.from_numpy(updates[part]).to(weight)
            if int8:
                return Int8Linear(weight, bias, typical)
            return partial(functional.linear, weight=weight, bias=bias)

        attention = layer.attention.self
        self.project = linear("project", inputs[attention.query])
        self.merge = linear("merge", None)
        self.expand = linear("expand", inputs[layer.intermediate.dense])
        self.activate = layer.intermediate.intermediate_act_fn
        self.shrink = linear("shrink", None)
        self.norms = layer.attention.output.LayerNorm, layer.output.LayerNorm
        self.whitening = 1 / inputs[attention.query].square().mean(0).sqrt()

    def finish(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.norms[0](self.merge(attended).add_(states))
        hidden = self.activate(self.expand(states))
        return self.norms[1](self.shrink(hidden).add_(states))


class Bert:
    """A transformer and its tokenizer, prepared for `encode` and `cloze`."""

    def __init__(
        self, model: Any, tokenizer: Any, head: MaskedLMHead, adapter: str | None
    ) -> None:
        self.crew = Crew()
        self.device = model.device
        self.head = head
        self._on_crew(self._prepare, model, tokenizer, adapter)

    def _on_crew(self, task: Callable[..., T], *args: Any) -> T:
        job = torch.inference_mode()(partial(task, *args))
        return self.crew.run(job) if self.device.type == "cpu" else job()

    def _prepare(self, model: Any, tokenizer: Any, adapter: str | None) -> None:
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
        # An adapter was trained with attention in half precision.
        is_rough = adapter is not None and int8 and has_fast_bfloat16()
        self.dtype = torch.bfloat16 if is_rough else torch.float32
        makers = [partial(_Layer, layer, inputs, int8) for layer in model.encoder.layer]
        #: The masked-word head fits these, and not the adapted ones.
        self.pretrained = self.crew.share([partial(make, {}) for make in makers])
        self.layers = list(self.pretrained)
        for n, updates in read_adapter(adapter).items():
            self.layers[n] = makers[n](updates)

    @torch.inference_mode()
    def states(self, text: Pieces, depth: int) -> Tensor:
        """What so many layers make of all the pieces, for training an adapter."""
        states = self.embeddings(input_ids=text.ids[None])[0][text.order]
        for layer in self.layers[:depth]:
            (heads,) = self._project(layer, states, [states])
            mixed = functional.scaled_dot_product_attention(*heads[:, None])
            states = layer.finish(states, mixed[0].transpose(0, 1).flatten(1))
        return states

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
        packed = minibatch_by_words(
            batch, _PIECES_PER_PASS, 0, False, lambda t: len(t.ids)
        )
        passes = [partial(self._pass, some, depth) for some in packed]
        # A pass to each thread needs no waiting. The rest are shared layer by layer.
        even = len(passes) - len(passes) % self.crew.size
        done = self.crew.share(passes[:even]) + [run() for run in passes[even:]]
        return [encoding for some in done for encoding in some]

    def _pass(self, batch: list[Pieces], depth: int) -> list[Encoding]:
        *lower, top = self.layers[:depth]
        states, links = self._run(batch, lower)
        projected = self._project(top, torch.cat(states), states)
        encodings = []
        for text, own, heads, found in zip(
            batch, states, projected, links, strict=True
        ):
            parts = self._by_heads(partial(attend, text, 0, self.dtype), heads)
            found += [attention for attention, _ in parts]
            found.append(cosines(text, own, top.whitening))
            means = text.means(own)
            encodings.append(Encoding(means.half().cpu().numpy(), _as_array(found)))
        return encodings

    def _cloze(
        self,
        words: Sequence[str],
        points: Sequence[int],
        spellings: Sequence[Sequence[str]],
    ) -> NDArray[np.uint8]:
        (states,), (found,) = self._run(
            [text := self.splitter.split(words, points)], self.pretrained
        )
        blank = next(n for n, i in enumerate(points) if words[i] is BLANK)
        vocabulary = self.head(text.means(states)[blank])
        pieces = [sorted(set(map(self.splitter.first_piece, s))) for s in spellings]
        log_probs = torch.stack([vocabulary[some].logsumexp(0) for some in pieces])
        log_probs[blank] = vocabulary.max()
        others = log_probs[torch.arange(len(points)) != blank]
        best = others.max() if len(others) else 0
        # Each on two scales, as a difference matters most among the likeliest.
        odds = torch.stack([-log_probs, (best - log_probs).clamp_min(0)], 1)
        scaled = as_bytes(torch.cat([odds * 10, odds * 50], 1)).cpu().numpy()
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
                text = batch[n]
                alike = cosines(text, texts[n], layer.whitening)
                if layer is layers[-1]:
                    # No later layer will attend to the other pieces.
                    texts[n] = texts[n][: text.n_leading]
                parts = self._by_heads(
                    partial(attend, text, len(texts[n]), self.dtype), heads
                )
                links[n] += [*(attention for attention, _ in parts), alike]
                attended.append(_joined([mixed.flatten(1) for _, mixed in parts], 1))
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
        share = max(_MIN_ROWS, -(-len(inputs[0]) // self.crew.size))
        size = min(_MAX_ROWS, share + -share % ROW_STEP)
        blocks = zip(*(tensor.split(size) for tensor in inputs), strict=True)
        return _joined(self.crew.share([partial(step, *block) for block in blocks]))

    def _by_heads(self, step: Callable[[Tensor], T], heads: Tensor) -> list[T]:
        count = max(1, min(self.crew.size, heads.shape[2] // _MIN_ROWS))
        return self.crew.share([partial(step, some) for some in heads.chunk(count, 1)])


def _joined(blocks: list[Tensor], dim: int = 0) -> Tensor:
    return blocks[0] if len(blocks) == 1 else torch.cat(blocks, dim)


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
