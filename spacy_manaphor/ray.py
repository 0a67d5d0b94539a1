"""A batch callable for Ray Data. It needs `pip install ".[ray]"`, run in a clone."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .long import Piece
from .long.engine import (
    Content,
    DocumentError,
    Engine,
    Settings,
    Task,
    batches,
    results_json,
)
from .pipeline.entity_tracker import open_cast
from .text.conversation import CONVERSATION_KEYS, Conversation, is_list

__all__ = ["Resolver"]


class Resolver:
    """Adds the columns "anaphora" and "anaphora_error" to each batch of rows.

    >>> dataset.map_batches(Resolver, fn_constructor_kwargs={"preset": "fast"})

    "anaphora" is the row's `to_json` data as a JSON string, since its nested fields
    have no fixed Arrow type. If the row has no usable text it is empty, and
    "anaphora_error" says why. Each of Ray's workers loads the pipeline once, with the
    settings of `load`. A row's text may be a list of turns, as `from_turns` takes.
    """

    def __init__(
        self,
        preset: str = "accurate",
        *,
        base: str | Path = "en_core_web_md",
        encoder: str | Path | None = None,
        text_field: str = "text",
        cast: str | Path | None = None,
    ) -> None:
        folder = None if encoder is None else str(encoder)
        rows = None if cast is None else tuple(open_cast(cast))
        self._engine = Engine(Settings(preset, str(base), folder, cast=rows))
        self._text_field = text_field

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        column = self._find_column(batch)
        rows = (_read(value, column) for value in batch[column])
        outcomes = [
            _outcome(problem, text, pieces)
            for problems, texts in batches(rows)
            for problem, text, pieces in zip(
                problems, texts, self._engine.resolve(texts), strict=True
            )
        ]
        return {
            **batch,
            "anaphora": np.array([data for data, _ in outcomes], dtype=object),
            "anaphora_error": np.array([error for _, error in outcomes], dtype=object),
        }

    def _find_column(self, batch: Mapping[str, Any]) -> str:
        if self._text_field in batch:
            return self._text_field
        for key in CONVERSATION_KEYS:
            if key in batch and all(v is None or is_list(v) for v in batch[key]):
                return key
        raise ValueError(
            f"The rows have no column {self._text_field!r}, only {list(batch)}. "
            "Name the text's column with fn_constructor_kwargs={'text_field': ...}."
        )


def _read(value: object, column: str) -> tuple[str, Content]:
    """What is wrong with the value, if anything, and its text."""
    if isinstance(value, str):
        return "", value
    if not is_list(value):
        return f"The text is {value!r:.40}, not a string or a list of turns.", ""
    try:
        return "", Conversation.read(value, column)
    except TypeError as error:
        return str(error), ""


def _outcome(problem: str, text: Task, pieces: Iterable[Piece]) -> tuple[str, str]:
    if problem:
        return "", problem
    try:
        return json.dumps(results_json(text, pieces), ensure_ascii=False), ""
    except DocumentError as error:
        return "", str(error)
