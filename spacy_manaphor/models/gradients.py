"""Take a network's gradients from torch. Only training imports this."""

from collections.abc import Container

import numpy as np
import torch
from thinc.api import Model
from torch import Tensor

from .arrays import params_of


def as_tensors(network: Model, fixed: Container[str]) -> dict[str, Tensor]:
    """The parameters, which share their memory with the network's."""
    return {
        name: torch.from_numpy(np.require(param, requirements="W")).requires_grad_(
            name not in fixed
        )
        for name, param in params_of(network).items()
    }


def backpropagate(network: Model, p: dict[str, Tensor], loss: Tensor) -> float:
    """Add the gradients to the network's, and return the loss."""
    loss.backward()
    for name, param in p.items():
        if param.grad is not None:
            network.inc_grad(name, param.grad.numpy())
    return float(loss.detach())
