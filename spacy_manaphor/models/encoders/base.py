"""What an encoder gives the networks."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model, NumpyOps

from ..windows import Window, Windowing, make_windowing

#: The cloze features of a noun that was not tried: no attention, no probability.
NOT_TRIED = 255


class Encoding(NamedTuple):
    """Of a window's points."""

    states: NDArray[np.float16]  # (n_points, width)
    links: NDArray[np.uint8]  # (n_points, n_points, n_channels)


class Encoder(Model):
    """A frozen layer from a list of windows to a list of their encodings."""

    def __init__(self, name: str, windowing: Windowing | None) -> None:
        super().__init__(name, _forward, attrs={"frozen": True}, ops=NumpyOps())
        self.windowing = windowing or make_windowing()

    def encode(self, windows: Sequence[Window]) -> Iterator[Encoding]:
        raise NotImplementedError

    def prepare(self, windows: Sequence[Window]) -> None:
        """These will be wanted one by one, and may be quicker to encode together."""

    def cloze(
        self, window: Window, one: int, nouns: Sequence[int]
    ) -> NDArray[np.uint8]:
        """How well each noun fills the place of the *one*: (1 + n_nouns, n_features).

        Row 0 is for the *one* itself.
        """
        return np.zeros((1 + len(nouns), 0), dtype="uint8")


def _forward(model: Any, windows: Sequence[Window], is_train: bool) -> Any:
    return list(model.encode(windows)), lambda d_encodings: []
