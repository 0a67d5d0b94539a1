"""The records that users read from `doc._` and build for gold data."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..text import forms
from .schema import Record

_WORD = re.compile(r"[^\W_]+")


class Source(NamedTuple):
    """What a record was read from, so that assigning it again loses nothing."""

    doc: Doc
    stored: Record


@dataclass(frozen=True)
class _WordRecord:
    token: Token
    _: KW_ONLY
    start_char: int = -1
    end_char: int = -1
    score: float = 1.0
    _source: Source | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.token, Token):
            raise TypeError(
                f"token must be a Token, like doc[3], not {type(self.token).__name__}"
            )
        if self.start_char < 0 or self.end_char < 0:
            start, end = self._find_word()
            _fill(
                self, start_char=self.token.idx + start, end_char=self.token.idx + end
            )

    def _find_word(self) -> tuple[int, int]:
        words = _WORD.finditer(self.token.text)
        ones = (word.span() for word in words if word[0].lower() in forms.ONES)
        return next(ones, (0, len(self.token)))


@dataclass(frozen=True)
class OneUse(_WordRecord):
    """How a *one* or *ones* is used.

    >>> OneUse(doc[4], "generic", subtype="impersonal")
    """

    use: str
    subtype: str | None = None


class Candidate(NamedTuple):
    span: Span
    score: float


@dataclass(frozen=True)
class OneAnaphor(_WordRecord):
    """An anaphoric *one*, and the noun phrase that gives its sense.

    >>> OneAnaphor(doc[6], antecedent=doc[0:3])
    """

    antecedent: Span | None = None
    antecedent_head: Token | None = None
    _: KW_ONLY
    span: Span = None  # type: ignore[assignment]
    modifiers: list[Span] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    antecedent_type: str | None = None
    relation: str | None = None
    inherited: list[Span] | None = None
    contrasting: list[Span] | None = None
    fill: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.span is None:
            _fill(self, span=_as_span(self.token))
        if self.antecedent is None and self.antecedent_head is not None:
            _fill(self, antecedent=_as_span(self.antecedent_head))
        elif self.antecedent is not None and self.antecedent_head is None:
            _fill(self, antecedent=_as_span(self.antecedent))
            _fill(self, antecedent_head=_head_of(self.antecedent))


@dataclass(frozen=True)
class Member:
    """One of the entities that a plural anaphor stands for.

    >>> Member(doc[0:1], name="Ann", entity=0)
    """

    span: Span
    head: Token = None  # type: ignore[assignment]
    _: KW_ONLY
    name: str | None = None
    name_span: Span | None = None
    entity: int | None = None
    _source: Source | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        _fill(self, span=_as_span(self.span))
        if self.head is None:
            _fill(self, head=_head_of(self.span))


class _Lazy:
    """A field that may be given as a function, so that a long chain costs nothing."""

    def __get__(self, record: Any, owner: type | None = None) -> Any:
        if record is None:
            return None
        if callable(value := record.__dict__["_previous"]):
            value = record.__dict__["_previous"] = value()
        return value

    def __set__(self, record: Any, value: Any | Callable[[], Any]) -> None:
        record.__dict__["_previous"] = value


@dataclass(frozen=True)
class PluralAnaphor(_WordRecord):
    """A plural anaphor and whom it stands for.

    >>> PluralAnaphor(doc[4], "split", [Member(doc[0:1]), Member(doc[2:3])])
    """

    kind: str
    members: list[Member] = field(default_factory=list)
    _: KW_ONLY
    span: Span = None  # type: ignore[assignment]
    previous: "PluralAnaphor | None" = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.span is None:
            _fill(self, span=_as_span(self.token))
        _fill(self, members=_as_members(self.members))

    def _find_word(self) -> tuple[int, int]:
        return 0, len(self.token)


PluralAnaphor.previous = _Lazy()  # type: ignore[assignment]


def _fill(record: object, **values: object) -> None:
    for name, value in values.items():
        object.__setattr__(record, name, value)


def _as_members(members: Iterable[Member | Span | Token]) -> list[Member]:
    return [m if isinstance(m, Member) else Member(_as_span(m)) for m in members]


def _as_span(place: Span | Token) -> Span:
    if isinstance(place, Token):
        return place.doc[place.i : place.i + 1]
    if not isinstance(place, Span) or not len(place):
        raise TypeError(f"Expected a Span with words, such as doc[0:2], not {place!r}")
    return place


def _head_of(span: Span) -> Token:
    if span.doc.has_annotation("DEP"):
        with suppress(RuntimeError):  # A cycle of heads has no root.
            return span.root
    return span[-1]
