"""What bears on whether a set's members are the right entities.

The network is trained on scenes, and in a whole book the tracker errs more.
"""

from collections.abc import Sequence
from math import log

from ...results.schema import Record

#: The weights that leave a probability as it is.
UNCALIBRATED = (0.0, 1.0, 0.0, 0.0)
_SCENE, _LEAST = 3000, 1e-4


def evidence(chance: float, words_read: int, members: Sequence[Record]) -> list[float]:
    """A logistic regression's inputs. members: Their stored entities."""
    chance = min(max(chance, _LEAST), 1 - _LEAST)
    length = min(1.0, words_read / _SCENE)
    # In a long text, someone without a name often has one elsewhere.
    nameless = sum(not (e.get("is_named") or e.get("is_narrator")) for e in members)
    return [1.0, log(chance / (1 - chance)), length, length * min(nameless, 2)]
