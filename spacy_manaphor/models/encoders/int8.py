"""A linear layer in 8-bit integers whose rows do not affect one another."""

from functools import cache

import torch
from torch import Tensor

# Without VNNI a processor adds pairs of products in 16 bits, which larger weights
# would overflow. One limit for all processors gives them all the same integers.
_MAX_WEIGHT = 63
_ZERO = 128
#: Torch compiles a kernel for each number of rows, which takes as long as a product.
ROW_STEP = 16


@cache
def has_fast_int8() -> bool:
    """Whether this torch has the integer kernel, and this processor can run it well."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return False
    weight, rows = torch.eye(64), torch.linspace(-1, 1, 256).view(4, 64)
    try:
        product = Int8Linear(weight, torch.zeros(64), None)(rows)
    except (AttributeError, RuntimeError):  # The kernel's signature varies by release.
        return False
    return torch.allclose(product, rows, atol=0.01)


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
        self.scale = weight.abs().amax(1).clamp_min(1e-12) / _MAX_WEIGHT
        integers = (weight / self.scale[:, None]).round()
        self.weight = torch.ops.onednn.qlinear_prepack(integers.to(torch.int8), None)
        self.offset = -_ZERO * integers.sum(1) * self.scale
        self.zeros = torch.zeros(len(weight), dtype=torch.int64)
        self.bias = bias

    def __call__(self, rows: Tensor) -> Tensor:
        if self.damping is not None:
            rows = rows * self.damping
        peak = torch.maximum(rows.amax(1, True), -rows.amin(1, True))
        step = peak.clamp_min_(1e-12).div_(127)
        # Numpy's cast is several times as fast as torch's. Both round down.
        scaled = (rows * (1 / step)).add_(_ZERO + 0.5)
        count = len(rows)
        integers = torch.empty(
            count + -count % ROW_STEP, rows.shape[1], dtype=torch.uint8
        )
        integers.numpy()[:count] = scaled.detach().numpy()
        weight = self.weight, self.scale, self.zeros, self.offset
        product = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, 0, *weight, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, product[:count], step, out=product[:count])
