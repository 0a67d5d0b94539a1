"""Compare who acts with whom in our results and in a book's labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import NamedTuple

from spacy_manaphor import load, resolve_long
from spacy_manaphor.output.json import join_json, outline_of
from spacy_manaphor.output.network.people import name_people
from spacy_manaphor.output.network.ties import Kind, find_ties
from spacy_manaphor.papers.markdown import percent, table
from spacy_manaphor.pipeline.entity_scorer import pair_up
from spacy_manaphor.pipeline.presets import PRESETS
from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.corpus import cache_encodings

from .books import Book, read_pride_book

_OURS, _THEIRS = 20, 30
# The labels mark only a noun, where our mentions have its determiner too.
_DETERMINER = re.compile(r"\b(?:the|my|your|his|her|our|their)\s+$")

Edges = Counter[frozenset[Hashable]]


class Agreement(NamedTuple):
    #: The smaller of each edge's two shares of its network's weight, summed.
    overlap: float
    #: Our total weight over the labels'.
    weight: float
    #: How many of our heaviest edges are among theirs.
    heaviest: int


def network_table(upstream: Path, cast: Path, base: str, cache: Path | None) -> str:
    book = read_pride_book(upstream)
    rows = []
    for preset in PRESETS:
        for label, path in (("none", None), ("edited", cast)):
            nlp = cache_encodings(load(preset, base=base, cast=path), cache)
            with nlp.select_pipes(disable=["one_classifier", "one_antecedent"]):
                found = compare(book, join_json(resolve_long(nlp, book.text)))
            shares = percent(found.overlap), percent(found.weight)
            rows.append([f"`{preset}`", label, *shares, found.heaviest])
    heaviest = f"of our {_OURS} heaviest, in their {_THEIRS}"
    return table(["preset", "cast", "overlap", "weight (%)", heaviest], rows)


def compare(book: Book, results: Record) -> Agreement:
    """A person who is paired with no character still has edges, all of them wrong."""
    people = name_people(results["entities"], ())
    labelled = {i: who for span, who in book.single.items() for i in range(*span)}
    votes = Counter(
        (people[entity["id"]], who)
        for entity in results["entities"]
        if entity["id"] in people
        for mention in entity["mentions"]
        if (who := labelled.get(mention["head"][1] - 1))
    )
    character = pair_up(votes)
    ours = _edges(
        results, {name: character.get(name, (name,)) for name in people.values()}
    )
    theirs = _edges(as_results(book), {})
    overlap = sum(
        min(weight / ours.total(), theirs[edge] / theirs.total())
        for edge, weight in ours.items()
    )
    tops = [
        {edge for edge, _ in edges.most_common(count)}
        for edges, count in ((ours, _OURS), (theirs, _THEIRS))
    ]
    return Agreement(overlap, ours.total() / theirs.total(), len(tops[0] & tops[1]))


def as_results(book: Book) -> Record:
    """The labels, with as many fields as a network needs."""
    mentions = defaultdict(list)
    for (start, end), who in sorted(book.single.items()):
        determiner = _DETERMINER.search(book.text, max(0, start - 10), start)
        is_noun = book.text[start].islower()
        first = determiner.start() if determiner and is_noun else start
        mentions[who].append({"head": [start, end], "span": [first, end]})
    names = sorted({*mentions, *(who for some in book.plural.values() for who in some)})
    ids = {name: n for n, name in enumerate(names)}
    return {
        "text": book.text,
        "entities": [
            {"id": n, "name": name, "mentions": mentions[name]}
            for name, n in ids.items()
        ],
        "plural_anaphors": [
            {"word": word, "members": [{"entity": ids[who]} for who in sorted(some)]}
            for word, some in sorted(book.plural.items())
        ],
    }


def _edges(results: Record, renamed: Mapping[str, Hashable]) -> Edges:
    people = name_people(results["entities"], ())
    return Counter(
        frozenset(renamed.get(name, name) for name in (tie.first, tie.second))
        for tie in find_ties(results, outline_of(results), people)
        if tie.kind is Kind.TOGETHER
    )
