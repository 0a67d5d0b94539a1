"""Results as one HTML page that needs no network."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import TextIO

from jinja2 import Environment, PackageLoader, Template
from markupsafe import Markup, escape
from spacy.tokens import Doc, Span

from ..results import storage
from ..results.schema import ATTRIBUTES
from .links import Link, Pieces, Place
from .printable import printable
from .sentences import Mark, Segment, Sentence, read_sentences

_Columns = Mapping[str, str]
_Section = tuple[str | None, Iterable[Sentence], _Columns]

_TITLE = "Anaphors"
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")
_KINDS = {
    "one": "one-anaphor",
    "split": "split antecedent",
    "none": "needs no antecedent",
}


class Html(str):
    """A whole page, which shows itself in Jupyter."""

    def _repr_html_(self) -> str:
        # The head styles the page around the text, which in a notebook is not ours.
        return self.partition("<body>")[2].rpartition("</body>")[0]


def render(doc_or_span: Doc | Span) -> Html:
    """A page with the anaphors and what they point to. It shows itself in Jupyter.

    >>> page = render(nlp("Ann met Tom and they left."))
    >>> Path("links.html").write_text(page, encoding="utf-8")

    For a Span, antecedents that lie outside it are named but not shown.
    """
    if not isinstance(doc_or_span, Doc | Span):
        raise TypeError(
            f"render takes a Doc or a Span, not {type(doc_or_span).__name__}. "
            "Process the text first: render(nlp(text))."
        )
    doc = doc_or_span if isinstance(doc_or_span, Doc) else doc_or_span.doc
    sentences = read_sentences([(0, doc)])
    if isinstance(doc_or_span, Span):
        sentences = _clip(sentences, doc_or_span.start_char, doc_or_span.end_char)
    has_run = any(attribute in storage.read(doc) for attribute in ATTRIBUTES)
    return Html("".join(_generate([(None, sentences, {})], _TITLE, has_run)))


def render_page(pieces: Pieces, title: str) -> Html:
    """The page for the pieces of one text."""
    return Html("".join(_generate([(title, read_sentences(pieces), {})], title)))


def write_page(documents: Iterable[tuple[str, Pieces, _Columns]], out: TextIO) -> None:
    """Write one page, with a section for each source and its row's other cells."""
    sections = ((name, read_sentences(pieces), row) for name, pieces, row in documents)
    for chunk in _generate(sections, _TITLE):
        out.write(chunk)


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("spacy_manaphor.output"),
        autoescape=True,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["printable"] = printable
    return environment.get_template("page.html")


def _generate(
    sections: Iterable[_Section], title: str, has_run: bool = True
) -> Iterator[str]:
    return _template().generate(
        title=title,
        has_run=has_run,
        sections=((name, _paragraphs(text), row) for name, text, row in sections),
    )


def _clip(sentences: Iterable[Sentence], start: int, end: int) -> Iterator[Sentence]:
    for sentence in sentences:
        first, last = max(start, sentence.start), min(end, sentence.end)
        if first < last:
            text = sentence.text[first - sentence.start : last - sentence.start]
            links = [link for link in sentence.links if first <= link.word.start < last]
            yield replace(sentence, start=first, text=text, links=links)


def _paragraphs(sentences: Iterable[Sentence]) -> Iterator[Markup]:
    closing = Markup()
    for sentence in sentences:
        if sentence.opens_paragraph or not closing:
            # A speaker who is typed before the line is on the page already.
            is_given = any(map(len, sentence.doc.spans.get("turns", ())))
            speaker = sentence.words.speaker[sentence.indices.start]
            attributes = _attributes({"data-speaker": speaker if is_given else None})
            yield closing + Markup("<p{}>").format(attributes)
            closing = Markup("</p>")
        for link, segments in groupby(
            sentence.segments(), lambda segment: segment.link
        ):
            text = Markup().join(map(_segment, segments))
            yield _anaphor(link, text) if link else text
    yield closing


def _segment(segment: Segment) -> Markup:
    text = escape(_NOT_TEXT.sub("\ufffd", segment.text))
    if not segment.marks:
        return text
    roles = " ".join(sorted({f"manaphor-{mark.role}" for mark in segment.marks}))
    return Markup('<span class="{}" data-in="{}">{}</span>').format(
        roles, " ".join(_ids(segment.marks)), text
    )


def _anaphor(link: Link, text: Markup) -> Markup:
    label = "antecedent" if link.kind in ("one", "group") else "member"
    rows = [(label, target.label) for target in link.targets] + link.details
    if link.kind == "one" and not link.targets:
        rows.append((label, "not found"))
    heading = f"{_KINDS.get(link.kind, link.kind)}, score {link.score:.2f}"
    # The script makes its card from the title, which also works without the script.
    lines = [heading, *(f"{name}: {printable(value)}" for name, value in rows)]
    pointers = {
        "target": _ids(t.mention for t in (*link.targets, *link.known) if t.mention),
        "inherited": _ids(link.inherited),
        "contrasting": _ids(link.contrasting),
    }
    attributes = {
        "class": "manaphor-unsure" if link.targets and link.score < 0.5 else None,
        "tabindex": 0,
        "data-kind": link.kind,
        "data-to": json.dumps(pointers),
        "title": "\n".join(lines),
    }
    return Markup("<mark{}>{}</mark>").format(_attributes(attributes), text)


def _attributes(values: Mapping[str, object]) -> Markup:
    pairs = ((name, value) for name, value in values.items() if value is not None)
    return Markup().join(Markup(' {}="{}"').format(*pair) for pair in pairs)


def _ids(places: Iterable[Place | Mark]) -> list[str]:
    return list(dict.fromkeys(f"{place.start}-{place.end}" for place in places))
