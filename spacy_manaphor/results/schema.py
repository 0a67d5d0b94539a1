"""The plain data that a Doc stores, `to_json` returns and training reads.

Offsets are `[start, end]` characters. In gold data a missing key means "unknown",
while null means "known to have none". In a piece of a long text, a link with negative
offsets points into one of the excerpts under "preceding".
"""

from collections.abc import Iterable, Mapping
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

from ..errors import Errors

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


def _inside_excerpt(offsets: tuple[int, int], info: ValidationInfo) -> tuple[int, int]:
    assert info.context is not None
    start, end = offsets
    if not any(
        first <= start < end <= last for first, last in info.context["excerpts"]
    ):
        raise ValueError(
            f"{list(offsets)} lies in none of the excerpts of the preceding text: "
            "point it into one of them, or remove it"
        )
    return offsets


def _is_reachable(offsets: tuple[int, int], info: ValidationInfo) -> tuple[int, int]:
    assert info.context is not None
    is_earlier = offsets[0] < 0 and info.context["excerpts"]
    return (_inside_excerpt if is_earlier else _inside_text)(offsets, info)


def _is_one(offsets: tuple[int, int], info: ValidationInfo) -> tuple[int, int]:
    assert info.context is not None
    word = info.context["text"][offsets[0] : offsets[1]]
    if word.lower() not in ("one", "ones"):
        raise ValueError(f"{list(offsets)} is {word!r}: point it at 'one' or 'ones'")
    return offsets


_Offsets = Annotated[tuple[StrictInt, StrictInt], AfterValidator(_inside_text)]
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
        end = self.start + sum(map(len, self.words)) + sum(self.spaces)
        info.context["excerpts"].append((self.start, end))
        return self


class _Preceding(_Strict):
    excerpts: list[_Excerpt]
    plural_anaphors: list[_EarlierAnaphor] = []


class _Turn(_Strict):
    span: _Offsets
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

    Raises a ValueError that names the first bad field.
    """
    try:
        parsed = _Results.model_validate(data, context={"text": text, "excerpts": []})
    except ValidationError as error:
        raise ValueError(_describe(error)) from None
    results = parsed.model_dump(mode="json", exclude_unset=True)
    for attribute in ATTRIBUTES:
        if records := results.get(attribute):
            records.sort(key=lambda record: record["word"])
            _check_distinct(attribute, records)
    for record in results.get("plural_anaphors") or ():
        record.get("members", []).sort(key=lambda member: member["head"])
    _check_links(results)
    return results


def check_version(what: str, found: object) -> None:
    if found != FORMAT_VERSION:
        raise ValueError(
            Errors.NEWER_FORMAT.format(what=what, found=found, known=FORMAT_VERSION)
        )


def _describe(error: ValidationError) -> str:
    first = error.errors()[0]
    path = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in first["loc"])
    message = first["msg"].removeprefix("Value error, ")
    if first["type"] == "extra_forbidden":
        message = "no such field: check its spelling, or remove it"
    elif first["type"] not in ("value_error", "missing"):
        message += f", but is {first['input']!r:.60}"
    return f"{path.lstrip('.')}: {message}"


def _check_distinct(attribute: str, records: Iterable[Record]) -> None:
    end = 0
    for record in records:
        if record["word"][0] < end:
            raise ValueError(f"{attribute}: {record['word']} has two records: keep one")
        end = record["word"][1]


def _check_links(results: Results) -> None:
    uses = {tuple(use["word"]): use["use"] for use in results.get("one_uses") or ()}
    for anaphor in results.get("one_anaphors") or ():
        if (use := uses.get(tuple(anaphor["word"]), "anaphoric")) != "anaphoric":
            raise ValueError(
                f"one_anaphors: {anaphor['word']} is {use} in one_uses: "
                "make that use anaphoric first, or remove the anaphor"
            )
    before = (results.get("preceding") or {}).get("plural_anaphors", ())
    earlier = {tuple(anaphor["word"]) for anaphor in before}
    for anaphor in results.get("plural_anaphors") or ():
        if (previous := anaphor.get("previous")) and tuple(previous) not in earlier:
            raise ValueError(
                f"plural_anaphors: the previous of {anaphor['word']} is not an earlier "
                "anaphor in the list: add that anaphor, or set previous to None"
            )
        earlier.add(tuple(anaphor["word"]))


def as_score(probability: float) -> float:
    return round(min(1.0, max(0.0, float(probability))), 4)
