"""The labelled passages that ship in the package, as a sample of general text."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..pipeline.pipe import AnaphorPipe
from ..results import storage
from ..results.entity_schema import ENTITY_ATTRIBUTES
from .convert import parse
from .corpus import as_example
from .labels import TAUGHT_BY, count_labels, read_gold, teaches
from .reading import Passage

PASSAGES = Path(__file__).parents[1] / "data" / "rehearsal.jsonl.gz"


def shipped_docs(
    nlp: Language, pipes: Collection[AnaphorPipe], held_out: bool
) -> list[Doc]:
    """Gold Docs for these pipes, parsed by the pipeline's base.

    The passages have no labels for a tracker, so it gets its own present answers, on
    the passages with plurals.
    """
    trackers = [pipe for pipe in pipes if pipe.factory == "entity_tracker"]
    components = {"plural_clusterer" if p in trackers else p.factory for p in pipes}
    docs = list(parse(nlp, list(_passages(components, held_out))))
    for tracker in trackers:
        _add_answers(tracker, docs)
    return docs


def _passages(components: Collection[str], held_out: bool) -> Iterator[Passage]:
    for record in srsly.read_gzip_jsonl(PASSAGES):
        if record["held_out"] == held_out:
            text, gold = read_gold(record)
            counts = count_labels(gold)
            if any(teaches(counts, c, p) for c in components for p in TAUGHT_BY[c]):
                yield Passage(PASSAGES.name, text, gold)


def _add_answers(tracker: AnaphorPipe, docs: Iterable[Doc]) -> None:
    for doc in docs:
        found = storage.read(tracker(as_example(doc).predicted))
        answers = {key: found[key] for key in ENTITY_ATTRIBUTES}
        # A tracker does not list all that is mentioned only once.
        storage.write(doc, **answers, coverage={"entities": "some"})
