"""The entity tracker's metrics. Mentions are compared by their heads."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from spacy.training import Example
from spacy.util import registry

from ..results import storage
from ..results.entity_schema import coverage_of
from ..results.schema import Record, Results
from .chain_scores import best_pairs, count_chains, summarize_chains
from .pipe import Scorer
from .scorers import Counts, Scores

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)
_Head = tuple[int, int]
_KEYS = ("entity_conll_f", "entity_muc_f", "entity_bcubed_f", "entity_ceaf_f")


def count_entities(gold: Results, predicted: Results) -> Counts:
    """Compare two sets of plain data, as far as the gold's coverage allows."""
    coverage = coverage_of(gold)
    unknown = {i for span in coverage["unknown"] for i in range(*span)}
    true, found = (_entity_by_head(side, unknown) for side in (gold, predicted))
    matches = _match(true, found)
    votes = Counter((found[guess], true[head]) for guess, head in matches.items())
    counts = _count_speakers(gold, predicted, votes, unknown)
    if coverage["entities"] == "some":
        found = {guess: found[guess] for guess in matches}
    elif coverage["entities"] == "people":
        people, said_people = _people(gold), _people(predicted)
        true = {head: entity for head, entity in true.items() if entity in people}
        found = {
            guess: entity
            for guess, entity in found.items()
            if entity in said_people or matches.get(guess) in true
        }
    key = _chains(true.items())
    response = _chains((matches.get(g) or (g,), entity) for g, entity in found.items())
    return counts + count_chains(key, response)


def summarize_entities(counts: Counts) -> Scores:
    scores: Scores = dict.fromkeys((*_KEYS, "speaker_acc"))
    if counts["ceaf_e recall"] or counts["ceaf_e precision"]:
        chains = summarize_chains(counts)
        scores |= dict(zip(_KEYS, (chains.mean, *chains), strict=True))
    if counts["speakers"]:
        scores["speaker_acc"] = counts["speakers right"] / counts["speakers"]
    return scores


def score_entities(examples: Iterable[Example], **_: Any) -> Scores:
    """MUC, B-cubed and CEAF-e without singletons, their mean, and speaker accuracy."""
    counts = (
        count_entities(storage.read(example.reference), storage.read(example.predicted))
        for example in examples
    )
    return summarize_entities(sum(counts, Counter()))


@registry.scorers("spacy_manaphor.EntityScorer.v1")
def make_entity_scorer() -> Scorer:
    return score_entities


def pair_up(votes: Mapping[tuple[A, B], int]) -> dict[A, B]:
    """Pair the two sides one to one, so that most votes hold."""
    rows = {a: n for n, a in enumerate(dict.fromkeys(a for a, _ in votes))}
    columns = {b: n for n, b in enumerate(dict.fromkeys(b for _, b in votes))}
    matrix = np.zeros((len(rows), len(columns)))
    for (a, b), count in votes.items():
        matrix[rows[a], columns[b]] = count
    chosen = set(zip(*best_pairs(matrix), strict=True))
    return {a: b for a, b in votes if (rows[a], columns[b]) in chosen}


def _entity_by_head(results: Results, unknown: set[int]) -> dict[_Head, int]:
    """Of mentions with one head, the shortest counts: "Ann", not "Ann and Tom"."""
    mentions = sorted(
        (_length(mention.get("span") or mention["head"]), *mention["head"], e["id"])
        for e in results.get("entities") or ()
        for mention in e["mentions"]
    )
    return {
        (start, end): entity
        for _, start, end, entity in reversed(mentions)
        if unknown.isdisjoint(range(start, end))
    }


def _length(span: Sequence[int]) -> int:
    return span[1] - span[0]


def _match(true: Iterable[_Head], found: Iterable[_Head]) -> dict[_Head, _Head]:
    """The gold head that each guess overlaps. A name's last word claims it first."""
    at = {i: head for head in sorted(true) for i in range(*head)}
    pairs = {(guess, at[i]) for guess in found for i in range(*guess) if i in at}
    matches: dict[_Head, _Head] = {}
    taken = set()
    for guess, head in sorted(pairs, key=lambda p: (abs(p[0][1] - p[1][1]), p)):
        if guess not in matches and head not in taken:
            matches[guess] = head
            taken.add(head)
    return matches


def _people(results: Results) -> set[int]:
    """Persons, groups that are not all things, and entities of unknown kind."""
    entities = results.get("entities") or ()
    people = {e["id"] for e in entities if e.get("kind") in ("person", "group", None)}
    return people - {
        e["id"]
        for e in entities
        if e.get("members") and people.isdisjoint(e["members"])
    }


def _chains(mentions: Iterable[tuple[Hashable, int]]) -> list[list[Hashable]]:
    chains: dict[int, list[Hashable]] = {}
    for mention, entity in mentions:
        chains.setdefault(entity, []).append(mention)
    return list(chains.values())


def _count_speakers(
    gold: Results,
    predicted: Results,
    votes: Counter[tuple[int, int]],
    unknown: set[int],
) -> Counts:
    """A speaker is right if it is paired with the true one, by mentions and name."""
    entities = gold.get("entities") or ()
    named = {e["name"]: e["id"] for e in entities if e.get("name")}
    same_name = Counter(
        (e["id"], named[e["name"]])
        for e in predicted.get("entities") or ()
        if e.get("name") in named
    )
    paired = pair_up(votes + same_name)
    knowable = {e["id"] for e in entities if e["mentions"] or e.get("name")}
    guesses = predicted.get("quotations") or ()
    counts: Counts = Counter()
    for quotation in gold.get("quotations") or ():
        span, speaker = quotation["span"], quotation.get("speaker")
        if speaker in knowable and not unknown.issuperset(range(*span)):
            guess = _most_alike(guesses, span).get("speaker")
            counts["speakers"] += 1
            counts["speakers right"] += (
                guess is not None and paired.get(guess) == speaker
            )
    return counts


def _most_alike(quotations: Iterable[Record], span: Sequence[int]) -> Record:
    """The quotation that best covers the span, or an empty record if none meets it."""

    def likeness(quotation: Record) -> float:
        starts, ends = zip(quotation["span"], span, strict=True)
        return (min(ends) - max(starts)) / (max(ends) - min(starts))

    return max((q for q in quotations if likeness(q) > 0), key=likeness, default={})
