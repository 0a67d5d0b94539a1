"""Low-rank updates that turn a transformer's top layers to anaphora."""

from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import Errors

if TYPE_CHECKING:
    from torch import Tensor

#: Saved models name their adapter, so a released file never changes.
FOLDER = Path(__file__).parents[2] / "data" / "adapters"
#: A layer's four products, each with the modules whose weights it joins.
PARTS = {
    "project": [f"attention.self.{name}" for name in ("query", "key", "value")],
    "merge": ["attention.output.dense"],
    "expand": ["intermediate.dense"],
    "shrink": ["output.dense"],
}


def adapter_file(name: str) -> Path:
    known = sorted(path.stem for path in FOLDER.glob("*.npz"))
    if name not in known:
        raise ValueError(Errors.NO_ADAPTER.format(name=name, known=known))
    return FOLDER / f"{name}.npz"


def read_adapter(name: str | None) -> dict[int, dict[str, np.ndarray]]:
    """For each layer that it changes, what is added to the weights of its parts."""
    if name is None:
        return {}
    updates: dict[int, dict[str, np.ndarray]] = {}
    with np.load(adapter_file(name)) as file:
        for layer, part in {tuple(key.split(".")[:2]) for key in file}:
            up, down = (file[f"{layer}.{part}.{side}"] for side in ("up", "down"))
            updates.setdefault(int(layer), {})[part] = up.astype("f") @ down.astype("f")
    return updates


def joined_weights(layer: Any, part: str) -> tuple["Tensor", "Tensor"]:
    """The weight and the bias."""
    import torch

    modules = [attrgetter(name)(layer) for name in PARTS[part]]
    return torch.cat([m.weight for m in modules]), torch.cat([m.bias for m in modules])
