"""The results of each document, for the commands that take texts and results alike."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..long.engine import DocumentError, Settings, results_json
from ..results.schema import Record
from .document import Document
from .inputs import Input
from .reading import Reader
from .reporting import Reporter
from .workers import resolve_documents


def gather(
    inputs: Sequence[Input], reader: Reader, settings: Settings, reporter: Reporter
) -> Iterator[tuple[str, Record]]:
    """Each with its source. The pipeline is loaded only if there is a text."""

    def sound() -> Iterator[Document]:
        for document in (d for source in inputs for d in reader.read(source)):
            if document.problem is None:
                yield document
            else:
                reporter.problem(document.problem)

    def resolved(texts: Iterator[Document]) -> Iterator[Document]:
        for document, pieces in resolve_documents(((d, d) for d in texts), settings, 1):
            try:
                followed = reporter.follow(document, pieces)
                document.results = results_json(document.content, followed)
            except DocumentError as error:
                reporter.problem(f"{document.source} could not be resolved: {error}")
            else:
                yield document

    for are_texts, documents in groupby(sound(), lambda d: d.results is None):
        for document in resolved(documents) if are_texts else documents:
            if not are_texts:
                reporter.finish(document)
            if document.results and document.results.get("entities") is not None:
                yield document.source, document.results
            else:
                reporter.problem(
                    f"{document.source} has no entities. Resolve its text again, with "
                    "a pipeline that has entity_tracker, as the presets do."
                )
