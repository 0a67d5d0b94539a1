"""A batch callable for Ray Data. It needs `pip install "spacy-manaphor[ray]"`."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .long import Piece
from .long.engine import DocumentError, Engine, Settings, batches
from .output.json import join_json

__all__ = ["Resolver"]


class Resolver:
    """Adds the columns "anaphora" and "anaphora_error" to each batch of rows.

    >>> dataset.map_batches(Resolver, fn_constructor_kwargs={"preset": "fast"})

    "anaphora" is the row's `to_json` data as a JSON string, since its nested fields
    have no fixed Arrow type. If the row has no usable text it is empty, and
    "anaphora_error" says why. Each of Ray's workers loads the pipeline once, with the
    settings of `load`.
    """

    def __init__(
        self,
        preset: str = "accurate",
        *,
        base: str | Path = "en_core_web_md",
        encoder: str | Path | None = None,
        text_field: str = "text",
    ) -> None:
        folder = None if encoder is None else str(encoder)
        self._engine = Engine(Settings(preset, str(base), folder))
        self._text_field = text_field

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        if self._text_field not in batch:
            raise ValueError(
                f"The rows have no column {self._text_field!r}, only {list(batch)}. "
                "Name the text's column with fn_constructor_kwargs={'text_field': ...}."
            )
        rows = [
            (text, text if isinstance(text, str) else "")
            for text in batch[self._text_field]
        ]
        outcomes = [
            _outcome(value, pieces)
            for values, texts in batches(rows)
            for value, pieces in zip(values, self._engine.resolve(texts), strict=True)
        ]
        return {
            **batch,
            "anaphora": np.array([data for data, _ in outcomes], dtype=object),
            "anaphora_error": np.array([error for _, error in outcomes], dtype=object),
        }


def _outcome(value: object, pieces: Iterable[Piece]) -> tuple[str, str]:
    if not isinstance(value, str):
        return "", f"The text is {value!r:.40}, not a string."
    try:
        return json.dumps(join_json(pieces), ensure_ascii=False), ""
    except DocumentError as error:
        return "", str(error)
