"""Results as one HTML page that needs no network."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import TextIO

from jinja2 import Environment, PackageLoader, Template
from spacy.tokens import Doc, Span

from ...results import storage
from ...results.entity_schema import ENTITY_ATTRIBUTES
from ...results.schema import ATTRIBUTES
from ..links import Pieces
from ..printable import printable
from .annotated import Annotated, read_annotated
from .markup import mark_up

_Columns = Mapping[str, str]
_Section = tuple[str | None, Annotated, _Columns]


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
    text = read_annotated([(0, doc)])
    if isinstance(doc_or_span, Span):
        text = text.clip(doc_or_span.start_char, doc_or_span.end_char)
    has_run = not storage.read(doc).keys().isdisjoint((*ATTRIBUTES, *ENTITY_ATTRIBUTES))
    return Html("".join(_generate([(None, text, {})], has_run)))


def write_page(documents: Iterable[tuple[str, Pieces, _Columns]], out: TextIO) -> None:
    """Write one page, with a section for each source and its row's other cells."""
    sections = ((name, read_annotated(pieces), row) for name, pieces, row in documents)
    for chunk in _generate(sections):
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


def _generate(sections: Iterable[_Section], has_run: bool = True) -> Iterator[str]:
    return _template().generate(
        has_run=has_run,
        sections=((name, mark_up(text), row) for name, text, row in sections),
    )
