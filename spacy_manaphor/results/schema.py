"""The plain data that a Doc stores, `to_json` returns and training reads.

Offsets are `[start, end]` characters. In gold data a missing key means "unknown",
while null means "known to have none". In a piece of a long text, a link with negative
offsets points into one of the excerpts under "preceding".
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictInt,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from spacy.parts_of_speech import IDS as POS_IDS

from ..errors import check_version
from ..text import forms
from ..text.cleaning import clean

FORMAT_VERSION = 1
ATTRIBUTES = ("one_uses", "one_anaphors", "plural_anaphors")

Record = dict[str, Any]
Results = dict[str, Any]

Use = Literal["numeric", "generic", "partitive", "idiomatic", "object", "anaphoric"]
Subtype = Literal["impersonal", "indefinite", "person"]
AntecedentType = Literal["kind", "set", "individual"]
Relation = Literal["identical", "additional", "contrasting"]
Kind = Literal["split", "coordinated", "group", "unresolved", "none"]

USES: tuple[str, ...] = get_args(Use)
SUBTYPES: tuple[str, ...] = get_args(Subtype)
ANTECEDENT_TYPES: tuple[str, ...] = get_args(AntecedentType)
RELATIONS: tuple[str, ...] = get_args(Relation)
KINDS: tuple[str, ...] = get_args(Kind)
SET_KINDS = ("split", "coordinated")
SENSE_FIELDS = ("antecedent_type", "relation", "inherited", "contrasting", "fill")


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


def _is_one(offsets: tuple[int, int], info: ValidationInfo) -> tuple[int, int]:
    assert info.context is not None
    word = info.context["text"][offsets[0] : offsets[1]]
    if word != word.strip() or spelling(word) not in forms.ONES:
        raise ValueError(f"{list(offsets)} is {word!r}: point it at 'one' or 'ones'")
    return offsets


_Stretch = Annotated[tuple[StrictInt, StrictInt], AfterValidator(_inside_text)]
_Offsets = Annotated[tuple[StrictInt, StrictInt], AfterValidator(_words_of_text)]
_Earlier = Annotated[tuple[StrictInt, StrictInt], AfterValidator(_inside_excerpt)]
_Link = Annotated[tuple[StrictInt, StrictInt], AfterValidator(_is_reachable)]
_OneWord = Annotated[_Offsets, AfterValidator(_is_one)]
_Score = Annotated[float, Field(ge=0, le=1)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class _OneUse(_Strict):
    word: _OneWord
    use: Use
    subtype: Subtype | None = None
    score: _Score = 1.0
    below_threshold: bool = False

    @model_validator(mode="after")
    def _subtype_is_generic(self) -> Self:
        if self.subtype and self.use != "generic":
            raise ValueError(
                f"only a generic use has a subtype: drop it for {self.use}"
            )
        return self


class _Candidate(_Strict):
    span: _Link
    score: _Score


class _OneAnaphor(_Strict):
    word: _OneWord
    score: _Score = 1.0
    span: _Offsets | None = None
    modifiers: list[_Offsets] = []
    antecedent: _Link | None = None
    antecedent_head: _Link | None = None
    candidates: list[_Candidate] = []
    antecedent_type: AntecedentType | None = None
    relation: Relation | None = None
    inherited: list[_Link] | None = None
    contrasting: list[_Link] | None = None
    fill: str | None = None

    @model_validator(mode="after")
    def _head_is_inside(self) -> Self:
        phrase, head = self.antecedent, self.antecedent_head
        if phrase and head and not (phrase[0] < head[1] and head[0] < phrase[1]):
            raise ValueError(
                f"the head {list(head)} lies outside the antecedent {list(phrase)}: "
                "correct both together"
            )
        return self


class _Member(_Strict):
    head: _Link
    span: _Link | None = None
    name: str | None = None
    name_span: _Link | None = None
    entity: StrictInt | None = None
    mentions: list[_Offsets] | None = None


class _PluralAnaphor(_Strict):
    word: _Offsets
    kind: Kind
    score: _Score = 1.0
    span: _Offsets | None = None
    members: list[_Member] = []
    previous: _Link | None = None

    @model_validator(mode="after")
    def _members_fit_kind(self) -> Self:
        count = len(self.members)
        if self.kind in SET_KINDS:
            fits, needed = count >= 2, "two or more members"
        elif self.kind == "group":
            fits, needed = count == 1, "one member"
        else:
            fits, needed = count == 0, "no members"
        if "members" in self.model_fields_set and not fits:
            raise ValueError(
                f"kind {self.kind!r} takes {needed}, not {count}: "
                "change the kind or the members"
            )
        return self


class _EarlierAnaphor(_PluralAnaphor):
    word: _Earlier
    span: _Earlier | None = None
    previous: None = None


class _Excerpt(_Strict):
    start: Annotated[StrictInt, Field(lt=0)]
    words: list[Annotated[str, Field(min_length=1)]]
    spaces: list[bool]
    tags: list[str]
    pos: list[str]
    morphs: list[str]
    lemmas: list[str]
    heads: list[StrictInt]
    deps: list[str]

    @model_validator(mode="after")
    def _makes_a_doc(self, info: ValidationInfo) -> Self:
        assert info.context is not None
        count = len(self.words)
        if (
            any(len(column) != count for key, column in self if key != "start")
            or any(not 0 <= head < count for head in self.heads)
            or any(pos not in POS_IDS for pos in self.pos)
        ):
            raise ValueError("the excerpt is damaged: keep it as to_json gave it")
        # Fields are checked in order, so all the links find this in place.
        tokens = zip(self.words, self.spaces, strict=True)
        text = "".join(word + " " * space for word, space in tokens)
        info.context["excerpts"].append((self.start, text))
        return self


class _Preceding(_Strict):
    excerpts: list[_Excerpt]
    plural_anaphors: list[_EarlierAnaphor] = []


class _Turn(_Strict):
    span: _Stretch
    speaker: str


class _Results(_Strict):
    preceding: _Preceding | None = None
    one_uses: list[_OneUse] | None = None
    one_anaphors: list[_OneAnaphor] | None = None
    plural_anaphors: list[_PluralAnaphor] | None = None
    turns: list[_Turn] | None = None
    chains: list[list[_Offsets]] | None = None


def validate(data: Mapping[str, Any], text: str) -> Results:
    """A checked copy of the data, with records in text order.

    Raises a FieldError for the first bad field.
    """
    try:
        parsed = _Results.model_validate(data, context={"text": text, "excerpts": []})
    except ValidationError as error:
        raise _first_of(error) from None
    results = parsed.model_dump(mode="json", exclude_unset=True)
    for attribute in ATTRIBUTES:
        if records := results.get(attribute):
            records.sort(key=lambda record: record["word"])
            _check_distinct(attribute, records)
    for record in results.get("plural_anaphors") or ():
        record.get("members", []).sort(key=lambda member: member["head"])
    _check_links(results)
    return results


def check_format(what: str, version: object) -> None:
    check_version(what, version, FORMAT_VERSION)


def _first_of(error: ValidationError) -> FieldError:
    first = error.errors()[0]
    message = first["msg"].removeprefix("Value error, ")
    if first["type"] == "extra_forbidden":
        message = "no such field: check its spelling, or remove it"
    elif first["type"] not in ("value_error", "missing"):
        message += f", but is {first['input']!r:.60}"
    return FieldError(first["loc"], message)


def _check_distinct(attribute: str, records: Iterable[Record]) -> None:
    end = 0
    for record in records:
        if record["word"][0] < end:
            raise FieldError([attribute], f"{record['word']} has two records: keep one")
        end = record["word"][1]


def _check_links(results: Results) -> None:
    uses = {tuple(use["word"]): use["use"] for use in results.get("one_uses") or ()}
    for anaphor in results.get("one_anaphors") or ():
        if (use := uses.get(tuple(anaphor["word"]), "anaphoric")) != "anaphoric":
            raise FieldError(
                ["one_anaphors"],
                f"the use of {anaphor['word']} is {use}: "
                "make that use anaphoric first, or remove the anaphor",
            )
    before = (results.get("preceding") or {}).get("plural_anaphors", ())
    earlier = {tuple(anaphor["word"]) for anaphor in before}
    for anaphor in results.get("plural_anaphors") or ():
        if (previous := anaphor.get("previous")) and tuple(previous) not in earlier:
            raise FieldError(
                ["plural_anaphors"],
                f"the previous of {anaphor['word']} is not an earlier "
                "anaphor in the list: add that anaphor, or set previous to None",
            )
        earlier.add(tuple(anaphor["word"]))


def as_score(probability: float) -> float:
    return round(min(1.0, max(0.0, float(probability))), 4)
