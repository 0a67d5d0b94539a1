"""The records that users read from `doc._` and build for gold data."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..text import forms
from .lazy_list import LazyList
from .schema import Record, form_of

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
    """An anaphoric *one* or one of its kin, and the noun phrase that gives its sense.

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
    form: str = "one"
    referent: Span | None = None
    referent_score: float = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.referent is not None:
            _fill(self, referent=_as_span(self.referent))
        if self.referent_score is None:
            _fill(self, referent_score=float(self.referent is not None))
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
        _fill_phrase(self)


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
    form: str = None  # type: ignore[assignment]
    known: list[Member] = field(default_factory=list)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.span is None:
            _fill(self, span=_as_span(self.token))
        if self.form is None:
            start, end = (
                at - self.token.idx for at in (self.start_char, self.end_char)
            )
            _fill(self, form=form_of(self.token.text[max(0, start) : end]))
        _fill(self, members=_as_members(self.members), known=_as_members(self.known))

    def _find_word(self) -> tuple[int, int]:
        return 0, len(self.token)


PluralAnaphor.previous = _Lazy()  # type: ignore[assignment]


@dataclass(frozen=True)
class Mention:
    """A phrase that refers to an entity.

    >>> Mention(doc[0:2], head=doc[1])
    """

    span: Span
    head: Token = None  # type: ignore[assignment]
    _: KW_ONLY
    score: float = 1.0
    _source: Source | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        _fill_phrase(self)


@dataclass(frozen=True, repr=False, eq=False)
class Entity:
    """A person, organisation, place, thing or group, with its mentions.

    >>> Entity(0, "Nora Vane", kind="person", mentions=[doc[0:2], doc[7]])
    """

    id: int
    name: str | None = None
    _: KW_ONLY
    aliases: list[str] = field(default_factory=list)
    is_named: bool = None  # type: ignore[assignment]
    kind: str | None = None
    is_narrator: bool = False
    mentions: Sequence[Mention] = ()
    members: Sequence["Entity"] = ()
    _source: Source | None = None

    def __post_init__(self) -> None:
        if self.is_named is None:
            _fill(self, is_named=self.name is not None)
        if not isinstance(self.mentions, LazyList):
            _fill(self, mentions=_as_mentions(self.mentions))
        if not isinstance(self.members, LazyList):
            _fill(self, members=_as_entities("members", self.members))

    def __repr__(self) -> str:
        count = len(self.mentions)
        return (
            f"<Entity {self.id}: {self.name!r}, {self.kind or 'no kind'}, "
            f"{count} mention{'s' * (count != 1)}>"
        )

    def __hash__(self) -> int:
        return hash((self.id, self.name))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Entity):
            return NotImplemented
        return self._summary() == other._summary() and self.mentions == other.mentions

    def _summary(self) -> tuple[object, ...]:
        names = self.name, self.aliases, self.is_named
        members = [member.id for member in self.members]
        return self.id, names, self.kind, self.is_narrator, members


@dataclass(frozen=True)
class Quotation:
    """A stretch of direct speech, with its quotation marks.

    >>> Quotation(doc[0:5], speaker=nora, addressees=[tom])
    """

    span: Span
    speaker: Entity | None = None
    addressees: list[Entity] = field(default_factory=list, hash=False)
    _: KW_ONLY
    score: float = 1.0
    _source: Source | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        _fill(self, span=_as_span(self.span))
        _fill(self, addressees=_as_entities("addressees", self.addressees))
        if not isinstance(self.speaker, Entity | None):
            raise TypeError(
                "speaker takes an Entity, such as doc._.entities[0], or None, but "
                f"was given {self.speaker!r:.60}"
            )


def _fill(record: object, **values: object) -> None:
    for name, value in values.items():
        object.__setattr__(record, name, value)


def _fill_phrase(record: Member | Mention) -> None:
    _fill(record, span=_as_span(record.span))
    if record.head is None:
        _fill(record, head=_head_of(record.span))
    elif not isinstance(record.head, Token) and isinstance(record, Mention):
        raise TypeError(f"head must be a Token, like doc[3], not {record.head!r:.60}")


def _as_mentions(mentions: Iterable[Mention | Span | Token]) -> list[Mention]:
    # A Span can be iterated too, which would make a mention of each of its words.
    if isinstance(mentions, Span) or not isinstance(mentions, Iterable):
        raise TypeError(
            f"mentions takes a list, such as [doc[0:2]], but was given {mentions!r:.60}"
        )
    return [m if isinstance(m, Mention) else Mention(_as_span(m)) for m in mentions]


def _as_entities(name: str, entities: Iterable[Entity]) -> list[Entity]:
    listed = list(entities) if isinstance(entities, Iterable) else None
    if listed is None or not all(isinstance(entity, Entity) for entity in listed):
        raise TypeError(
            f"{name} takes a list of Entity records, such as doc._.entities[:2], but "
            f"was given {entities!r:.60}"
        )
    return listed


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
