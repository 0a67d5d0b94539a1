"""A linear layer in 8-bit integers whose rows do not affect one another."""

import torch
from torch import Tensor


def has_fast_int8() -> bool:
    """Whether torch multiplies integers faster than floats on this processor."""
    supported = getattr(torch.cpu, "_is_vnni_supported", lambda: False)
    recent = torch.__version__ >= "2.6"
    return recent and torch.backends.mkldnn.is_available() and supported()


class Int8Linear:
    """Scales each row by itself, unlike torch's dynamic quantisation, so that a
    text's result is the same in any batch.

    `typical` is a sample of inputs. A few of a transformer's dimensions are far
    larger than the rest; part of their size is moved into the weights.
    """

    def __init__(self, weight: Tensor, bias: Tensor, typical: Tensor | None) -> None:
        self.damping = None
        if typical is not None:
            size = typical.abs().amax(0)
            excess = (size / size.median()).clamp_min(1)
            self.damping = 2 ** -(excess.log2() * 0.7).round()
            weight = weight / self.damping
        self.scale = weight.abs().amax(1).clamp_min(1e-12) / 127
        self.weight = (weight / self.scale[:, None]).round().to(torch.int8).T
        self.bias = bias

    def __call__(self, rows: Tensor) -> Tensor:
        """Overwrites `rows` if there is no damping, to save a large allocation."""
        if self.damping is not None:
            rows = rows * self.damping
        peak = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp_min_(1e-12)
        integers = rows.mul_(127 / peak).round_().to(torch.int8)
        product = torch._int_mm(integers, self.weight).float()
        return product.mul_(peak / 127).mul_(self.scale).add_(self.bias)
