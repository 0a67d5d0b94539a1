"""One layer's attention, and the links between chosen words that it shows."""

import torch
from torch import Tensor

from .pieces import Pieces

#: Torch compiles and keeps a kernel for each shape of a product in bfloat16. That
#: takes longer than the product, and half a megabyte, so sizes are rounded up.
_SIZE_STEP = 16
#: Tables of attention with this many cells fit in the processor's cache.
_CELLS_AT_ONCE = 300_000


def has_fast_bfloat16() -> bool:
    return getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


def attend(
    text: Pieces, count: int, dtype: torch.dtype, heads: Tensor
) -> tuple[Tensor, Tensor]:
    """The points' attention as bytes, and what the first `count` pieces get.

    Those are (n_heads, n_points, n_points) and (count, n_heads, width).
    """
    _, n_heads, n_keys, width = heads.shape
    # A word of several pieces asks with their mean, in a row after all the others.
    asking = max(count, text.n_leading)
    means = text.totals(heads[0], 1)[:, text.long] / text.sizes[text.long]
    rows = text.firsts.clone()
    rows[text.long] = torch.arange(asking, asking + len(text.long), device=rows.device)
    query = _padded(dtype, heads[0, :, :asking], means).mul_(width**-0.5)
    key, value = _padded(dtype, heads[1]), _padded(dtype, heads[2])
    step = max(1, _CELLS_AT_ONCE // (query.shape[1] * key.shape[1]))
    shares, mixed = [], []
    for at in range(0, n_heads, step):
        table = query[at : at + step] @ key[at : at + step].mT
        table[..., n_keys:] = -torch.inf
        table = table.softmax(-1)
        shares.append(table[..., : text.n_leading].index_select(1, rows))
        mixed.append(table @ value[at : at + step] if count else table[..., :0])
    # The floor also keeps out denormal numbers, which some processors are slow with.
    logs = text.totals(torch.cat(shares).float(), 2).add_(1e-7).log_()
    attended = torch.cat(mixed)[:, :count].transpose(0, 1)
    return as_bytes(logs.mul_(-15)), attended.to(
        torch.float32, memory_format=torch.contiguous_format
    )


def cosines(text: Pieces, states: Tensor, whitening: Tensor) -> Tensor:
    """(1, n_points, n_points), as bytes."""
    whitened = text.totals(states).mul_(whitening)
    products = whitened @ whitened.T
    scales = products.diagonal().clamp_min(1e-12).rsqrt()
    return as_bytes(products.mul_(scales).mul_(scales[:, None]).add_(0.5).mul_(170))[
        None
    ]


def as_bytes(values: Tensor) -> Tensor:
    return values.round_().clamp_(0, 255).to(torch.uint8)


def _padded(dtype: torch.dtype, *parts: Tensor) -> Tensor:
    """Their rows one after another, and then zeros: (n_heads, n_rows, width)."""
    n_heads, _, width = parts[0].shape
    size = sum(part.shape[1] for part in parts)
    padded = parts[0].new_zeros(n_heads, size + -size % _SIZE_STEP, width, dtype=dtype)
    at = 0
    for part in parts:
        padded[:, at : (at := at + part.shape[1])] = part
    return padded
