"""Write an annotated text as HTML elements."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from markupsafe import Markup, escape

from ..links import Link, Place
from ..printable import printable
from ..sentences import Mark, marks_of
from .annotated import Annotated, Paragraph, Speech
from .cast import CastMember
from .phrases import Labeller, Phrase, find_phrases, is_unresolved, shorten_name

T = TypeVar("T", Mark, Phrase, Speech)

# In characters.
_BLOCK_SIZE, _LINE_LENGTH = 5000, 80
_UNSURE_BELOW = 0.5
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")
_KINDS = {
    "one": "one-anaphor",
    "split": "split antecedent",
    "none": "needs no antecedent",
}


class Block(NamedTuple):
    """Paragraphs that the browser lays out only when they come near the window."""

    markup: Markup
    lines: int  # A guess, which holds their place until then.


class Section(NamedTuple):
    blocks: list[Block]
    #: Those who appear, and how often. The most frequent come first.
    cast: list[tuple[CastMember, int]]


def mark_up(annotated: Annotated) -> Section:
    writer = _Writer(annotated)
    blocks = []
    for _, group in groupby(annotated.paragraphs, lambda p: p.start // _BLOCK_SIZE):
        paragraphs = list(group)
        lines = sum((p.end - p.start) // _LINE_LENGTH + 1 for p in paragraphs)
        blocks.append(Block(Markup().join(map(writer.paragraph, paragraphs)), lines))
    counts = writer.appearances.most_common()
    return Section(blocks, [(annotated.cast[number], n) for number, n in counts])


class _Sweep(Generic[T]):
    """Tells which stretches cover a character, for characters in rising order."""

    def __init__(self, stretches: Iterable[T]) -> None:
        self._waiting: list[T] = sorted(stretches, key=lambda s: (-s.start, s.end))
        self._open: list[T] = []
        self.cuts = {at for s in self._waiting for at in (s.start, s.end)}

    def at(self, character: int) -> list[T]:
        """The outermost first."""
        while self._waiting and self._waiting[-1].start <= character:
            self._open.append(self._waiting.pop())
        self._open = [stretch for stretch in self._open if stretch.end > character]
        return self._open[:]


class _Segment(NamedTuple):
    text: str
    marks: list[Mark]
    phrase: Phrase | None
    speech: Speech | None


class _Writer:
    """Takes the paragraphs of one text in order."""

    def __init__(self, annotated: Annotated) -> None:
        self._text, self._cast = annotated.text, annotated.cast
        self._marks = _Sweep({m for link in annotated.links for m in marks_of(link)})
        self._phrases = _Sweep(find_phrases(annotated))
        self._speeches = _Sweep(annotated.quotations)
        self._cuts = sorted(self._marks.cuts | self._phrases.cuts | self._speeches.cuts)
        #: For each id, how many elements the reader can step through.
        self.appearances: Counter[int] = Counter()

    def paragraph(self, paragraph: Paragraph) -> Markup:
        parts, labeller = [], Labeller()
        last: Speech | None = None
        for speech, run in groupby(self._segments(paragraph), attrgetter("speech")):
            if speech and (last is None or last.speaker != speech.speaker):
                parts.append(self._speaker(speech))
                last = speech
            markup = Markup().join(self._run(run, labeller))
            if speech and speech.speaker:
                markup = _element("span", {"data-by": speech.speaker.id}, markup)
            parts.append(markup)
        return _element("p", {"data-speaker": paragraph.speaker}, Markup().join(parts))

    def _run(self, run: Iterable[_Segment], labeller: Labeller) -> Iterator[Markup]:
        for phrase, group in groupby(run, attrgetter("phrase")):
            segments = list(group)
            markup = Markup().join(map(_segment, segments))
            if phrase:
                label = labeller.label(phrase, "".join(s.text for s in segments))
                markup = self._phrase(phrase, label, markup)
            yield markup

    def _segments(self, paragraph: Paragraph) -> Iterator[_Segment]:
        first, last, _ = paragraph
        cuts = self._cuts
        inside = cuts[bisect_right(cuts, first) : bisect_left(cuts, last)]
        for start, end in pairwise([first, *inside, last]):
            phrases, speeches = self._phrases.at(start), self._speeches.at(start)
            yield _Segment(
                self._text[start:end],
                self._marks.at(start),
                phrases[0] if phrases else None,
                speeches[-1] if speeches else None,
            )

    def _speaker(self, speech: Speech) -> Markup:
        who = speech.speaker
        doubt = "?" * (speech.score < _UNSURE_BELOW)
        attributes = {
            "class": "manaphor-speaker",
            "data-who": self._appear([who.id] if who else []),
            "data-label": shorten_name(who.name) + doubt if who else "?",
        }
        return _element("span", attributes, Markup())

    def _phrase(self, phrase: Phrase, label: str | None, text: Markup) -> Markup:
        attributes = {"data-who": self._appear(phrase.entities), "data-label": label}
        if phrase.links:
            return _element("mark", {**_anaphor(phrase.links), **attributes}, text)
        title = None if label else phrase.mentions[0].entity.name
        return _element("span", {**attributes, "title": title}, text)

    def _appear(self, entities: Iterable[int]) -> str | None:
        listed = [number for number in entities if number in self._cast]
        self.appearances.update(listed)
        return " ".join(map(str, listed)) or None


def _segment(segment: _Segment) -> Markup:
    text = escape(_NOT_TEXT.sub("\ufffd", segment.text))
    if not segment.marks:
        return text
    roles = sorted({f"manaphor-{mark.role}" for mark in segment.marks})
    attributes = {"class": " ".join(roles), "data-in": " ".join(_ids(segment.marks))}
    return _element("span", attributes, text)


def _anaphor(links: Sequence[Link]) -> dict[str, object]:
    """The attributes for the links of one word, of which the first sets its look."""
    link = links[0]
    look = None
    if is_unresolved(link):
        look = "manaphor-unresolved"
    elif link.targets and link.score < _UNSURE_BELOW:
        look = "manaphor-unsure"
    targets = (target for x in links for target in (*x.targets, *x.known))
    pointers = {
        "target": _ids(target.mention for target in targets if target.mention),
        "inherited": _ids(place for x in links for place in x.inherited),
        "contrasting": _ids(place for x in links for place in x.contrasting),
    }
    return {
        "class": look,
        "tabindex": 0,
        "data-kind": link.kind,
        "data-to": json.dumps(pointers),
        # The script makes its card from the title, which also works without the script.
        "title": "\nalso: ".join(map(_describe, links)),
    }


def _describe(link: Link) -> str:
    label = "antecedent" if link.kind in ("one", "group") else "member"
    rows = [(label, target.label) for target in link.targets] + link.details
    if link.kind == "one" and not link.targets:
        rows.append((label, "not found"))
    heading = f"{_KINDS.get(link.kind, link.kind)}, score {link.score:.2f}"
    lines = (f"{name}: {printable(value)}" for name, value in rows)
    return "\n".join([heading, *lines])


def _element(tag: str, attributes: Mapping[str, object], content: Markup) -> Markup:
    written = "".join(
        f' {name}="{escape(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{tag}{written}>{content}</{tag}>")


def _ids(places: Iterable[Place | Mark]) -> list[str]:
    return list(dict.fromkeys(f"{place.start}-{place.end}" for place in places))
