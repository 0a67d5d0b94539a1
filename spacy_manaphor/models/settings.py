"""Defaults and checks that the `.v1` architectures share."""

from collections.abc import Sequence

from ..errors import Errors
from .encoders.base import Encoder
from .encoders.vectors import VectorEncoder


def temperature_for(
    encoder: Encoder, given: float | None, *, transformer: float, vectors: float
) -> float:
    """What logits are divided by. With a weaker encoder, a network overstates more."""
    if given is None:
        return vectors if isinstance(encoder, VectorEncoder) else transformer
    if not given > 0:
        raise ValueError(f"temperature must be above 0, but is {given!r}.")
    return given


def check_labels(
    setting: str, labels: Sequence[str], known: Sequence[str]
) -> list[str]:
    """The labels in the order of the network's columns."""
    if sorted(labels) != sorted(known):
        raise ValueError(
            Errors.BAD_LABELS.format(setting=setting, labels=labels, known=list(known))
        )
    return list(labels)
