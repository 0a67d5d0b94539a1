"""What the plural model carries from one piece of a text to the next."""

from collections import OrderedDict

from .cast import Cast
from .groups import Groups
from .output import Written


class Scene:
    def __init__(self) -> None:
        self.cast = Cast()
        self.groups = Groups()
        self.written: Written = OrderedDict()

    def tidy(self) -> None:
        self.cast.forget(kept=self.groups.actors())
