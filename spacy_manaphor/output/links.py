"""Both kinds of anaphor in one flat shape, with offsets into the whole text."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..results import storage
from ..results.schema import Record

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

    @property
    def key(self) -> Hashable:
        """Equal for the mentions that are known to be of one entity."""
        return (self.head, self.name) if self.entity is None else self.entity

    @property
    def label(self) -> str:
        """The mention, and its name if that says more: "she (Mrs. Bennet)"."""
        if self.mention is None:
            return self.name or "?"
        text = " ".join(self.mention.text.split())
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

    @property
    def shown(self) -> Place:
        """The words that a reader takes for the anaphor: *one*, but *the two*."""
        return self.word if self.kind == "one" else self.phrase

    @property
    def sense(self) -> list[tuple[str, str]]:
        """What is known of the sense, as labels and values."""
        values = {
            "means": self.fill,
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

    def ones(self) -> Iterator[Link]:
        records = storage.records(self.doc, "one_anaphors")
        for record, one in zip(records, self.doc._.one_anaphors or (), strict=True):
            targets = []
            if one.antecedent is not None:
                head = record.get("antecedent_head") or record["antecedent"]
                mention = self.place(record.get("antecedent") or head, one.antecedent)
                targets.append(Target(mention, self.place(head, one.antecedent_head)))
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
            )

    def plurals(self) -> Iterator[Link]:
        records = storage.records(self.doc, "plural_anaphors")
        # A speaker with no mention is linked to the "we" that first includes them.
        stand_ins = set()
        views = self.doc._.plural_anaphors or ()
        for record, plural in zip(records, views, strict=True):
            word, targets = self.place(record["word"], plural.token), []
            stored = record.get("members", ())
            for plain, member in zip(stored, plural.members, strict=True):
                head = self.place(plain["head"], member.head)
                mention = self.place(plain.get("span") or plain["head"], member.span)
                if head == word:
                    stand_ins.add((head, member.entity))
                if (head, member.entity) in stand_ins:
                    targets.append(Target(None, None, member.name, member.entity))
                else:
                    targets.append(Target(mention, head, member.name, member.entity))
            phrase = self.place(record.get("span") or record["word"], plural.span)
            yield Link(word, phrase, plural.kind, plural.score, targets)

    def place(self, offsets: Sequence[int], view: Span | Token) -> Place:
        start, end = offsets
        # Only the view has the words that lie outside this piece.
        is_inside = start >= 0 and end <= len(self.text)
        text = self.text[start:end] if is_inside else view.text
        return Place(self.offset + start, self.offset + end, text)

    def places(self, record: Record, key: str, views: list[Span] | None) -> list[Place]:
        return list(map(self.place, record.get(key) or (), views or ()))
