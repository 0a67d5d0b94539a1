"""Compare model-labelled scenes with what people labelled in the same text."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy_manaphor.papers.markdown import percent, table
from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.sources import passage

from ..evaluation.book_scores import score_books
from ..evaluation.books import Book, read_pdnc, read_pride_book

_METRICS = ("cast", "speaker", "speaker, implicit", "plural F1", "exact")


def agreement_table(scenes: Iterable[Record], upstream: Path) -> str:
    sets: dict[str, list[tuple[Book, Record]]] = {}
    for scene in scenes:
        passage(scene, upstream)
        if scene["source"] == "pdnc":
            book = read_pdnc((upstream / "pdnc" / scene["file"]).parent)
        else:
            book = read_pride_book(upstream)
        pair = book.part(scene["start"], scene["end"]), _as_results(scene)
        sets.setdefault(f"`{scene['source']}`", []).append(pair)
    sets["both"] = [pair for pairs in sets.values() for pair in pairs]
    rows = []
    for name, pairs in sets.items():
        scores = score_books(pairs)
        sizes = (
            sum(len(book.single) for book, _ in pairs),
            sum(len(book.quotes) for book, _ in pairs),
            sum(
                bool(who) and book.form(span) != "noun"
                for book, _ in pairs
                for span, who in book.plural.items()
            ),
        )
        counted = " / ".join(f"{size:,}" for size in sizes)
        rows.append(
            [name, len(pairs), counted, *(percent(scores[m]) for m in _METRICS)]
        )
    return table(["against", "runs", "mentions / quotations / sets", *_METRICS], rows)


def _as_results(scene: Record) -> Record:
    """The scene as if a pipeline had found it in the whole novel."""

    def in_novel(span: Sequence[int]) -> list[int]:
        return [scene["start"] + span[0], scene["start"] + span[1]]

    entities = scene["entities"]
    return {
        "entities": [
            {"id": n, "mentions": [{"head": in_novel(m)} for m in entity["mentions"]]}
            for n, entity in enumerate(entities)
        ],
        "quotations": [q | {"span": in_novel(q["span"])} for q in scene["quotations"]],
        "plural_anaphors": [
            {
                "word": in_novel(found["word"]),
                "kind": "split",
                "score": 1.0,
                "members": [
                    {"head": None, "entity": n, "name": entities[n].get("name")}
                    for n in found["entities"]
                ],
            }
            for found in scene["sets"]
            if len(found["entities"]) > 1
        ],
    }
