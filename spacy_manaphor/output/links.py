"""Both kinds of anaphor in one flat shape, with offsets into the whole text."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..results import storage
from ..results.records import Member
from ..results.schema import Record
from ..text.words import read_words

_MARKS = frozenset("*_[]<>~")
#: (offset, Doc) pairs that tile one text, as `resolve_long` gives them.
Pieces = Iterable[tuple[int, Doc]]


class Place(NamedTuple):
    start: int
    end: int
    text: str


class Target(NamedTuple):
    """An antecedent or a member. A speaker who is never mentioned has no place."""

    mention: Place | None
    head: Place | None
    name: str | None = None
    entity: int | None = None
    #: The mention without its markup.
    prose: str = ""

    @property
    def key(self) -> Hashable:
        """Equal for the mentions that are known to be of one entity."""
        return (self.head, self.name) if self.entity is None else self.entity

    @property
    def label(self) -> str:
        """The mention, and its name if that says more: "she (Mrs. Bennet)"."""
        if self.mention is None:
            return self.name or "someone unnamed"
        text = self.prose or " ".join(self.mention.text.split())
        is_new = self.name and self.name.lower() != text.lower()
        return f"{text} ({self.name})" if is_new else text


@dataclass(frozen=True)
class Link:
    word: Place
    phrase: Place
    kind: str  # "one", or the kind of a plural anaphor.
    score: float
    targets: Sequence[Target]
    antecedent_type: str | None = None
    relation: str | None = None
    inherited: Sequence[Place] = ()
    contrasting: Sequence[Place] = ()
    fill: str | None = None
    form: str | None = None
    #: Of an unresolved plural: those who are surely in it.
    known: Sequence[Target] = ()
    referent: Place | None = None
    referent_score: float = 0.0

    @property
    def shown(self) -> Place:
        """The words that a reader takes for the anaphor: *one*, but *the two*."""
        return self.word if self.kind == "one" else self.phrase

    @property
    def details(self) -> list[tuple[str, str]]:
        """What is known besides the targets, as labels and values."""
        picked = join_texts(filter(None, [self.referent]))
        values = {
            "includes": " + ".join(target.label for target in self.known),
            "means": self.fill,
            "picks": picked and f"{picked} ({self.referent_score:.2f})",
            "inherited": join_texts(self.inherited),
            "contrasting": join_texts(self.contrasting),
        }
        return [(label, value) for label, value in values.items() if value]


def join_texts(places: Iterable[Place]) -> str:
    return "; ".join(" ".join(place.text.split()) for place in places)


def read_links(doc: Doc, offset: int = 0) -> list[Link]:
    """The Doc's anaphors in text order."""
    piece = _Piece(doc, offset)
    return sorted([*piece.ones(), *piece.plurals()], key=lambda link: link.word)


class _Piece:
    def __init__(self, doc: Doc, offset: int) -> None:
        self.doc = doc
        self.offset = offset
        self.text = doc.text
        # A speaker with no mention is linked to a "we" that includes them.
        self.stand_ins: set[tuple[Place, int | None]] = set()

    def ones(self) -> Iterator[Link]:
        records = storage.records(self.doc, "one_anaphors")
        for record, one in zip(records, self.doc._.one_anaphors or (), strict=True):
            targets = []
            if one.antecedent is not None:
                head = record.get("antecedent_head") or record["antecedent"]
                mention = self.place(record.get("antecedent") or head, one.antecedent)
                head = self.place(head, one.antecedent_head)
                targets.append(Target(mention, head, prose=self.prose(mention)))
            yield Link(
                self.place(record["word"], one.token),
                self.place(record.get("span") or record["word"], one.span),
                "one",
                one.score,
                targets,
                one.antecedent_type,
                one.relation,
                self.places(record, "inherited", one.inherited),
                self.places(record, "contrasting", one.contrasting),
                one.fill,
                one.form,
                referent=one.referent and self.place(record["referent"], one.referent),
                referent_score=one.referent_score,
            )

    def plurals(self) -> Iterator[Link]:
        records = storage.records(self.doc, "plural_anaphors")
        views = self.doc._.plural_anaphors or ()
        for record, plural in zip(records, views, strict=True):
            word = self.place(record["word"], plural.token)
            yield Link(
                word,
                self.place(record.get("span") or record["word"], plural.span),
                plural.kind,
                plural.score,
                list(self.targets(word, record.get("members", ()), plural.members)),
                form=plural.form,
                known=list(self.targets(word, record.get("known", ()), plural.known)),
            )

    def targets(
        self, word: Place, stored: Sequence[Record], members: Sequence[Member]
    ) -> Iterator[Target]:
        for plain, member in zip(stored, members, strict=True):
            head = self.place(plain["head"], member.head)
            mention = self.place(plain.get("span") or plain["head"], member.span)
            if head == word:
                self.stand_ins.add((head, member.entity))
            if (head, member.entity) in self.stand_ins:
                yield Target(None, None, member.name, member.entity)
            else:
                yield Target(
                    mention, head, member.name, member.entity, self.prose(mention)
                )

    def place(self, offsets: Sequence[int], view: Span | Token) -> Place:
        start, end = offsets
        # Only the view has the words that lie outside this piece.
        is_inside = start >= 0 and end <= len(self.text)
        text = self.text[start:end] if is_inside else view.text
        return Place(self.offset + start, self.offset + end, text)

    def prose(self, place: Place) -> str:
        """Nothing for a place that has no markup, or is not in this piece."""
        start, end = place.start - self.offset, place.end - self.offset
        if start < 0 or end > len(self.text) or _MARKS.isdisjoint(place.text):
            return ""
        inside = (words := read_words(self.doc)).within((start, end))
        return words.quoted(inside[0], inside[-1]) if inside else ""

    def places(self, record: Record, key: str, views: list[Span] | None) -> list[Place]:
        return list(map(self.place, record.get(key) or (), views or ()))
