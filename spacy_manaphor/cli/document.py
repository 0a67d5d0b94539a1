"""What the readers of each input format give."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..long.chains import Chains
from ..long.engine import Chained, Content, Task
from ..results.schema import Record


@dataclass
class Document:
    """A text to resolve, or the problem that was found in its place."""

    source: str
    content: Content = ""
    #: The record or row that holds the text.
    fields: dict[str, Any] | None = None
    #: About how many bytes of its input it takes up.
    size: int = 0
    problem: str | None = None
    #: It is one record or row of its input, and not the whole input.
    is_part: bool = False
    #: The suffix for a file in its input's form.
    suffix: str = ".txt"
    #: A row's cells other than the text.
    columns: dict[str, str] = field(default_factory=dict)
    #: A conversation's turns as the input has them.
    messages: list[Any] | None = None
    #: Writes the record or row again, given its new text or messages.
    respell: Callable[[Any], str] | None = None
    #: Its characters in a table or a JSON value, which stay if it can't be resolved.
    raw: str = ""
    #: It has only `raw`, which stands between documents: a header, or a comma.
    is_filler: bool = False
    chains: Chains | None = None
    #: If it has been resolved: what `to_json` would give.
    results: Record | None = None

    @property
    def task(self) -> Task:
        return Chained(self.content, self.chains) if self.chains else self.content

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else self.content.text


def filler(source: str, raw: str, suffix: str) -> Document:
    return Document(source, is_part=True, suffix=suffix, raw=raw, is_filler=True)
