"""One whole text with all that the page shows of it, without its Docs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from spacy.tokens import Doc

from ...results.schema import Record
from ..json import join_json
from ..links import Link, Pieces, Target
from ..sentences import Backlog, Sentence
from .cast import CastMember, read_cast


class Paragraph(NamedTuple):
    start: int
    end: int
    speaker: str | None  # Of a turn, unless the text itself says who it is.


class Mention(NamedTuple):
    head: tuple[int, int]
    span: tuple[int, int]
    entity: CastMember


class Speech(NamedTuple):
    start: int
    end: int
    speaker: CastMember | None
    score: float


@dataclass(frozen=True)
class Annotated:
    text: str
    paragraphs: Sequence[Paragraph]
    links: Sequence[Link]
    cast: Mapping[int, CastMember]
    mentions: Sequence[Mention]
    quotations: Sequence[Speech]

    def clip(self, start: int, end: int) -> Self:
        """Show only these characters."""
        paragraphs = (
            Paragraph(max(p.start, start), min(p.end, end), p.speaker)
            for p in self.paragraphs
        )
        return replace(
            self,
            paragraphs=[p for p in paragraphs if p.start < p.end],
            links=[link for link in self.links if start <= link.word.start < end],
            mentions=[m for m in self.mentions if start <= m.head[0] < end],
        )


def read_annotated(pieces: Pieces) -> Annotated:
    """Read to the end, since the last piece may still rename an entity or join two."""
    links: list[Link] = []
    openings: list[tuple[int, str | None]] = []

    def noting() -> Iterator[tuple[int, Doc]]:
        backlog = Backlog()
        for offset, doc in pieces:
            links.extend(backlog.add(offset, doc))
            openings.extend(_openings(backlog.release()))
            yield offset, doc
        openings.extend(_openings(backlog.release(everything=True)))

    whole = join_json(noting())
    text = whole["text"]
    entities, quotations = whole.get("entities", ()), whole.get("quotations", ())
    cast = read_cast(entities, quotations)
    plurals = {record["word"][0]: record for record in whole["plural_anaphors"] or ()}
    ends = [start for start, _ in openings[1:]] + [len(text)]
    return Annotated(
        text,
        [Paragraph(at, end, by) for (at, by), end in zip(openings, ends, strict=False)],
        [
            link
            if link.kind == "one"
            else _settle(link, plurals[link.word.start], cast)
            for link in links
        ],
        cast,
        [
            Mention(tuple(m["head"]), tuple(m.get("span") or m["head"]), cast[e["id"]])
            for e in entities
            if e["id"] in cast
            for m in e["mentions"]
        ],
        [
            Speech(start, end, cast.get(q.get("speaker")), q.get("score", 1.0))
            for q in quotations
            for start, end in [q["span"]]
        ],
    )


def _openings(sentences: Sequence[Sentence]) -> Iterator[tuple[int, str | None]]:
    for sentence in sentences:
        if sentence.opens_paragraph or not sentence.words_before:
            # A speaker who is typed before the line is on the page already.
            is_given = any(map(len, sentence.doc.spans.get("turns", ())))
            speaker = sentence.words.speaker[sentence.indices.start]
            yield sentence.start, speaker if is_given else None


def _settle(link: Link, joined: Record, cast: Mapping[int, CastMember]) -> Link:
    """The plural with the ids and names that its members have in the end."""

    def settled(targets: Sequence[Target], key: str) -> list[Target]:
        ids = (member.get("entity") for member in joined.get(key, ()))
        return [
            target._replace(entity=n, name=cast[n].name if n in cast else target.name)
            for target, n in zip(targets, ids, strict=True)
        ]

    return replace(
        link,
        targets=settled(link.targets, "members"),
        known=settled(link.known, "known"),
    )
