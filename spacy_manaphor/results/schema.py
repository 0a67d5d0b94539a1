"""The plain data that a Doc stores, `to_json` returns and training reads.

Offsets are `[start, end]` characters. In gold data a missing key means "unknown",
while null means "known to have none". In a piece of a long text, a link with negative
offsets points into one of the excerpts under "preceding".
"""

# Pydantic copies a mutable default for each instance.
# ruff: noqa: RUF012

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    Field,
    StrictInt,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from spacy.parts_of_speech import IDS as POS_IDS

from ..errors import check_version
from ..text import forms
from .entity_schema import CoverageData, EntityData, QuotationData, check_entities
from .fields import (
    Earlier,
    FieldError,
    Link,
    Offsets,
    OneWord,
    Record,
    Results,
    Score,
    Stretch,
    Strict,
)
from .fields import spelling as spelling

FORMAT_VERSION = 1
ATTRIBUTES = ("one_uses", "one_anaphors", "plural_anaphors")

Use = Literal["numeric", "generic", "partitive", "idiomatic", "object", "anaphoric"]
Subtype = Literal["impersonal", "indefinite", "person"]
AntecedentType = Literal["kind", "set", "individual"]
Relation = Literal["identical", "additional", "contrasting"]
OneForm = Literal["one", "other", "numeral", "ordinal", "quantifier", "adjective"]
Kind = Literal["split", "coordinated", "group", "unresolved", "none"]
Form = Literal["they", "we", "you", "both", "noun"]

USES: tuple[str, ...] = get_args(Use)
ANTECEDENT_TYPES: tuple[str, ...] = get_args(AntecedentType)
RELATIONS: tuple[str, ...] = get_args(Relation)
SET_KINDS = ("split", "coordinated")
#: The fields of a plural anaphor that list members.
MEMBER_FIELDS = ("members", "known")
SENSE_FIELDS = ("antecedent_type", "relation", "inherited", "contrasting", "fill")


class _OneUse(Strict):
    word: OneWord
    use: Use
    subtype: Subtype | None = None
    score: Score = 1.0
    below_threshold: bool = False

    @model_validator(mode="after")
    def _subtype_is_generic(self) -> Self:
        if self.subtype and self.use != "generic":
            raise ValueError(
                f"only a generic use has a subtype: drop it for {self.use}"
            )
        return self


class _Candidate(Strict):
    span: Link
    score: Score


class _OneAnaphor(Strict):
    # It comes first, since the check of the word depends on it.
    form: OneForm = "one"
    word: OneWord
    score: Score = 1.0
    span: Offsets | None = None
    modifiers: list[Offsets] = []
    antecedent: Link | None = None
    antecedent_head: Link | None = None
    candidates: list[_Candidate] = []
    antecedent_type: AntecedentType | None = None
    relation: Relation | None = None
    inherited: list[Link] | None = None
    contrasting: list[Link] | None = None
    fill: str | None = None
    referent: Link | None = None
    referent_score: Score = 1.0

    @model_validator(mode="after")
    def _head_is_inside(self) -> Self:
        phrase, head = self.antecedent, self.antecedent_head
        if phrase and head and not (phrase[0] < head[1] and head[0] < phrase[1]):
            raise ValueError(
                f"the head {list(head)} lies outside the antecedent {list(phrase)}: "
                "correct both together"
            )
        return self


class _Member(Strict):
    head: Link
    span: Link | None = None
    name: str | None = None
    name_span: Link | None = None
    entity: StrictInt | None = None
    mentions: list[Offsets] | None = None


class _PluralAnaphor(Strict):
    word: Offsets
    kind: Kind
    form: Form | None = None
    score: Score = 1.0
    span: Offsets | None = None
    members: list[_Member] = []
    known: list[_Member] = []
    previous: Link | None = None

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
        if self.known and self.kind != "unresolved":
            raise ValueError(
                f"only the kind 'unresolved' has known members, not {self.kind!r}: "
                "change the kind, or remove them"
            )
        return self


class _EarlierAnaphor(_PluralAnaphor):
    word: Earlier
    span: Earlier | None = None
    previous: None = None


class _Excerpt(Strict):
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


class _Preceding(Strict):
    excerpts: list[_Excerpt]
    plural_anaphors: list[_EarlierAnaphor] = []


class _Turn(Strict):
    span: Stretch
    speaker: str


class _Results(Strict):
    preceding: _Preceding | None = None
    one_uses: list[_OneUse] | None = None
    one_anaphors: list[_OneAnaphor] | None = None
    #: In gold data: whether every anaphor among the kin of *one* is listed.
    has_all_kin: bool | None = None
    plural_anaphors: list[_PluralAnaphor] | None = None
    turns: list[_Turn] | None = None
    chains: list[list[Offsets]] | None = None
    entities: list[EntityData] | None = None
    quotations: list[QuotationData] | None = None
    coverage: CoverageData | None = None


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
        for key in MEMBER_FIELDS:
            record.get(key, []).sort(key=lambda member: member["head"])
    _check_links(results)
    check_entities(results)
    return results


def form_of(word: str) -> str:
    """The form of a plural anaphor whose record has none, as in older data."""
    # A pronoun comes first ("they'd", "you two"), and a number last ("the two").
    parts = re.findall(r"[^\W_]+", spelling(word)) or [""]
    for form, spellings in forms.PLURAL_FORMS.items():
        if parts[0 if form != "both" else -1] in spellings:
            return form
    return "noun"


def is_one(anaphor: Record) -> bool:
    """False for the kin of *one*. Older data has no form."""
    return anaphor.get("form", "one") == "one"


def all_members(anaphor: Record) -> list[Record]:
    return [member for key in MEMBER_FIELDS for member in anaphor.get(key, ())]


def without_outdated_known(anaphors: Any) -> Any:
    """Whoever corrects a result's kind need not know of `known`. Takes any data."""
    if isinstance(anaphors, list):
        return [without_outdated_known(anaphor) for anaphor in anaphors]
    is_outdated = (
        isinstance(anaphors, dict)
        and anaphors.get("known")
        and anaphors.get("kind") != "unresolved"
    )
    return {**anaphors, "known": []} if is_outdated else anaphors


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
