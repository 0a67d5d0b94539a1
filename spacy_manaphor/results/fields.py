"""The checked types of the schema's fields, and the error that a bad field raises."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictInt,
    ValidationInfo,
)

from ..text import forms
from ..text.cleaning import clean

Record = dict[str, Any]
Results = dict[str, Any]


class FieldError(ValueError):
    """What is wrong with the data, and the keys and indices that lead there."""

    def __init__(self, path: Sequence[str | int], problem: str) -> None:
        super().__init__(path, problem)
        self.path, self.problem = path, problem

    def __str__(self) -> str:
        # A key may hold anything, such as a terminal's escape codes.
        steps = (
            f".{step}" if str(step).isidentifier() else f"[{step!r}]"
            for step in self.path
        )
        return f"{''.join(steps).removeprefix('.')}: {self.problem}"


def spelling(word: str) -> str:
    """The word as the models read it: in lower case, without soft hyphens and such."""
    return (word if word.isalpha() else clean(word).text).lower()


def _inside_text(offsets: tuple[int, int], info: ValidationInfo) -> tuple[int, int]:
    assert info.context is not None
    start, end = offsets
    text = info.context["text"]
    if not 0 <= start < end <= len(text):
        raise ValueError(
            f"{list(offsets)} is not a stretch of the text: give [start, end] "
            f"characters with 0 <= start < end <= {len(text)}"
        )
    return offsets


def _words_of_text(offsets: tuple[int, int], info: ValidationInfo) -> tuple[int, int]:
    assert info.context is not None
    return _has_words(_inside_text(offsets, info), info.context["text"], 0)


def _inside_excerpt(offsets: tuple[int, int], info: ValidationInfo) -> tuple[int, int]:
    assert info.context is not None
    start, end = offsets
    for first, text in info.context["excerpts"]:
        if first <= start < end <= first + len(text):
            return _has_words(offsets, text, first)
    raise ValueError(
        f"{list(offsets)} lies in none of the excerpts of the preceding text: "
        "point it into one of them, or remove it"
    )


def _has_words(offsets: tuple[int, int], text: str, first: int) -> tuple[int, int]:
    if text[offsets[0] - first : offsets[1] - first].isspace():
        raise ValueError(f"{list(offsets)} is only whitespace: point it at a word")
    return offsets


def _is_reachable(offsets: tuple[int, int], info: ValidationInfo) -> tuple[int, int]:
    assert info.context is not None
    is_earlier = offsets[0] < 0 and info.context["excerpts"]
    return (_inside_excerpt if is_earlier else _words_of_text)(offsets, info)


def _is_trimmed(offsets: tuple[int, int], info: ValidationInfo) -> tuple[int, int]:
    assert info.context is not None
    words = info.context["text"][offsets[0] : offsets[1]]
    if words != words.strip():
        raise ValueError(f"{list(offsets)} is {words!r:.40}: leave out the whitespace")
    return offsets


def _is_one(offsets: tuple[int, int], info: ValidationInfo) -> tuple[int, int]:
    assert info.context is not None
    word = info.context["text"][offsets[0] : offsets[1]]
    if (info.data or {}).get("form", "one") != "one":
        return _is_trimmed(offsets, info)
    if word != word.strip() or spelling(word) not in forms.ONES:
        raise ValueError(f"{list(offsets)} is {word!r}: point it at 'one' or 'ones'")
    return offsets


Stretch = Annotated[tuple[StrictInt, StrictInt], AfterValidator(_inside_text)]
Offsets = Annotated[tuple[StrictInt, StrictInt], AfterValidator(_words_of_text)]
Earlier = Annotated[tuple[StrictInt, StrictInt], AfterValidator(_inside_excerpt)]
Link = Annotated[tuple[StrictInt, StrictInt], AfterValidator(_is_reachable)]
OneWord = Annotated[Offsets, AfterValidator(_is_one)]
Head = Annotated[Offsets, AfterValidator(_is_trimmed)]
Score = Annotated[float, Field(ge=0, le=1)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)
