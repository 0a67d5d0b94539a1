"""Give documents another resolver's chains, from a file or from a field of theirs."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..long.chains import Chains
from ..text.files import read_lines
from .document import Document
from .inputs import Input
from .reading import Reader

_KEYS = ("clusters", "chains")
_SHAPE = (
    "Give a list of chains, each a list of [start, end] characters, such as "
    "[[[0, 3], [12, 15]]]."
)


def read_chains_file(path: Path) -> list[Any]:
    try:
        return _as_chains("".join(read_lines(path)))
    except OSError as error:
        raise ValueError(f"Can't read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise ValueError(f"Can't use {path}: {error}") from None


@dataclass(frozen=True)
class ChainReader(Reader):
    """It has the chains of its one text, or the field that holds each record's."""

    chains: list[Any] | None = None
    chains_field: str | None = None

    def read(self, source: Input) -> Iterator[Document]:
        for document in super().read(source):
            if document.is_part and self.chains_field is None:
                problem = (
                    f"{source.name} holds records, but --chains is for a plain text. "
                    "Put each record's chains in a field, and give --chains-field."
                )
                yield Document(source.name, problem=problem)
                return
            if not (document.problem or document.is_filler):
                try:
                    document.chains = Chains(self._find(document), document.text)
                except ValueError as error:
                    document.content = ""
                    document.problem = f"Bad chains for {document.source}: {error}"
            yield document

    def _find(self, document: Document) -> list[Any]:
        if self.chains_field is None:
            return self.chains or []
        if document.fields is None:
            raise ValueError("a plain text has no fields. Give it --chains FILE.")
        if self.chains_field not in document.fields:
            raise ValueError(
                f"it has no field {self.chains_field!r}, only "
                f"{list(document.fields)!r:.100}. For no chains, give it an empty list."
            )
        return _as_chains(document.fields[self.chains_field] or [])


def _as_chains(value: Any) -> list[Any]:
    """A string is JSON, as in a table's cell."""
    try:
        value = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON ({error}). {_SHAPE}") from None
    if isinstance(value, dict):
        value = next((value[key] for key in _KEYS if key in value), value)
    for chain in value if isinstance(value, list) else [None]:
        if not isinstance(chain, list) or not all(map(_is_mention, chain)):
            raise ValueError(f"it has {json.dumps(chain or value):.60}. {_SHAPE}")
    return list(value)


def _is_mention(value: Any) -> bool:
    if value in (None, [None, None]):
        return True
    return isinstance(value, list) and list(map(type, value)) == [int, int]
