"""One layer's attention, and the links between chosen words that it shows."""

import torch
from torch import Tensor
from torch.nn import functional

from .pieces import Pieces


def has_fast_bfloat16() -> bool:
    return getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


def attend(
    text: Pieces, count: int, dtype: torch.dtype, heads: Tensor
) -> tuple[Tensor, Tensor]:
    """The points' attention as bytes, and what the first `count` pieces get.

    Those are (n_heads, n_points, n_points) and (count, n_heads, width).
    """
    leading = text.member.shape[1]
    query, key, value = heads.to(dtype, memory_format=torch.contiguous_format)
    # A word of several pieces asks with their mean, in a row after all the others.
    is_long, asking = text.member.sum(1) > 1, max(count, leading)
    means = text.means[is_long].to(dtype) @ query[:, :leading]
    query = torch.cat([query[:, :asking], means], 1).mul_(query.shape[-1] ** -0.5)
    rows = torch.where(is_long, asking - 1 + is_long.cumsum(0), text.firsts)
    shares, mixed = [], []
    # One head's table fits in the processor's cache.
    for queries, keys, values in zip(query, key, value, strict=True):
        table = (queries @ keys.T).softmax(-1)
        mixed.append(table[:count] @ values)
        shares.append(table[:, :leading].index_select(0, rows))
    return _by_point(text, torch.stack(shares)), torch.stack(mixed, 1).float()


def cosines(text: Pieces, states: Tensor, whitening: Tensor) -> Tensor:
    """(1, n_points, n_points), as bytes."""
    unit = functional.normalize(text.means @ states[: text.member.shape[1]] * whitening)
    return as_bytes((unit @ unit.T).add_(0.5).mul_(170))[None]


def as_bytes(values: Tensor) -> Tensor:
    return values.round_().clamp_(0, 255).to(torch.uint8)


def _by_point(text: Pieces, shares: Tensor) -> Tensor:
    shares = (shares @ text.member.T.to(shares.dtype)).float()
    # The floor also keeps out denormal numbers, which some processors are slow with.
    return as_bytes(shares.add_(1e-7).log_().mul_(-15))
