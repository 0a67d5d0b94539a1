"""The metrics. Only labelled words count, and missing fields are skipped."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..results import storage
from ..results.schema import SET_KINDS, Record, is_one
from ..results.views import first_from, span_at
from ..text.inflection import in_number
from ..text.words import read_words
from .pipe import Scorer

Counts = Counter[str]
Scores = dict[str, float | None]

_ARTICLE = re.compile(r"^(?:an?|one) ")


def count_uses(example: Example) -> Counts:
    counts: Counts = Counter()
    for gold, guess in aligned(example, "one_uses"):
        counts["uses"] += 1
        counts["uses right"] += gold["use"] == guess.get("use")
        _tally(
            counts,
            "anaphoric",
            gold["use"] == "anaphoric",
            guess.get("use") == "anaphoric",
        )
    return counts


def count_antecedents(example: Example) -> Counts:
    counts = _count_items(example)
    for gold, guess in aligned(example, "one_anaphors"):
        if not (gold.get("antecedent_head") and is_one(gold)):
            continue
        counts["antecedents"] += 1
        if not has_right_head(example.predicted, gold, guess):
            continue
        counts["antecedents right"] += 1
        if "relation" not in guess:
            continue
        if gold.get("fill"):
            counts["fills"] += 1
            counts["fills right"] += _same_fill(gold["fill"], guess["fill"])
            counts["bare fills right"] += _same_fill(
                gold["fill"], _bare(example, guess)
            )
            if gold.get("relation"):
                counts["relations"] += 1
                counts["relations right"] += gold["relation"] == guess["relation"]
        if gold.get("antecedent_type"):
            counts["types"] += 1
            counts["types right"] += gold["antecedent_type"] == guess["antecedent_type"]
        if (wanted := gold.get("inherited")) is not None:
            found = guess["inherited"] or ()
            counts["inherited gold"] += len(wanted)
            counts["inherited found"] += len(found)
            counts["inherited hits"] += _hits([[span] for span in wanted], found)
    return counts


def _count_items(example: Example) -> Counts:
    counts: Counts = Counter()
    for gold, guess in aligned(example, "one_anaphors"):
        if "referent" in gold:
            true, said = gold["referent"], guess.get("referent")
            counts["referent gold"] += bool(true)
            counts["referent found"] += bool(said)
            counts["referent hits"] += _same_item(example.predicted, true, said)
        if is_one(gold):
            continue
        counts.update({"kin gold": 1, "kin hits": bool(guess)})
        if gold.get("antecedent_head"):
            is_right = has_right_head(example.predicted, gold, guess)
            counts.update({"kin heads": 1, "kin heads right": is_right})
    if storage.read(example.reference).get("has_all_kin"):
        guesses = storage.records(example.predicted, "one_anaphors")
        counts["kin found"] += sum(not is_one(guess) for guess in guesses)
    else:
        counts["kin found"] += counts["kin hits"]
    return counts


def _same_item(
    doc: Doc, true: Sequence[int] | None, said: Sequence[int] | None
) -> bool:
    """The labelled mention is right, and so is any other of its name."""
    if not true or not said:
        return False
    name = doc.text[true[0] : true[1]]
    return _overlap(true, said) or (
        not name.islower() and name in doc.text[said[0] : said[1]]
    )


def count_plurals(example: Example) -> Counts:
    counts: Counts = Counter()
    for gold, guess in aligned_plurals(example):
        counts["kinds"] += 1
        counts["kinds right"] += gold["kind"] == guess.get("kind")
        found = guess["members"] if guess.get("kind") in SET_KINDS else ()
        if gold["kind"] not in SET_KINDS:
            counts["others"] += 1
            counts["others alone"] += not found
            counts["plural found"] += len(found)
        elif "members" in gold:
            hits = member_hits(gold, guess) if found else 0
            for name in ("plural", "split") if gold["kind"] == "split" else ("plural",):
                counts[f"{name} gold"] += len(gold["members"])
                counts[f"{name} found"] += len(found)
                counts[f"{name} hits"] += hits
            counts["sets"] += 1
            counts["sets right"] += hits == len(found) == len(gold["members"])
    return counts


def summarize_uses(counts: Counts) -> Scores:
    return {
        "one_use_acc": _share(counts, "uses"),
        **prf(counts, "anaphoric", "one_anaphoric"),
    }


def summarize_antecedents(counts: Counts) -> Scores:
    return {
        "one_antecedent_acc": _share(counts, "antecedents"),
        "one_type_acc": _share(counts, "types"),
        "one_relation_acc": _share(counts, "relations"),
        "one_fill_acc": _share(counts, "fills"),
        "one_fill_baseline": _ratio(counts["bare fills right"], counts["fills"]),
        **prf(counts, "inherited", "one_inherited"),
        **prf(counts, "kin", "kin"),
        "kin_antecedent_acc": _share(counts, "kin heads"),
        **prf(counts, "referent", "referent"),
    }


def summarize_plurals(counts: Counts) -> Scores:
    return {
        **prf(counts, "plural", "plural"),
        "plural_split_f": prf(counts, "split", "split")["split_f"],
        "plural_exact": _share(counts, "sets"),
        "plural_left_alone": _ratio(counts["others alone"], counts["others"]),
        "plural_kind_acc": _share(counts, "kinds"),
    }


def score_uses(examples: Iterable[Example], **_: Any) -> Scores:
    return summarize_uses(sum(map(count_uses, examples), Counter()))


def score_antecedents(examples: Iterable[Example], **_: Any) -> Scores:
    return summarize_antecedents(sum(map(count_antecedents, examples), Counter()))


def score_plurals(examples: Iterable[Example], **_: Any) -> Scores:
    return summarize_plurals(sum(map(count_plurals, examples), Counter()))


@registry.scorers("spacy_manaphor.UseScorer.v1")
def make_use_scorer() -> Scorer:
    return score_uses


@registry.scorers("spacy_manaphor.AntecedentScorer.v1")
def make_antecedent_scorer() -> Scorer:
    return score_antecedents


@registry.scorers("spacy_manaphor.PluralScorer.v1")
def make_plural_scorer() -> Scorer:
    return score_plurals


def aligned(example: Example, attribute: str) -> Iterator[tuple[Record, Record]]:
    """Each gold record with the predicted one, which is empty if it was missed."""
    guesses = storage.records(example.predicted, attribute)
    for gold in storage.records(example.reference, attribute):
        at = first_from(guesses, gold["word"][1]) - 1
        found = at >= 0 and _overlap(guesses[at]["word"], gold["word"])
        yield gold, guesses[at] if found else {}


def aligned_plurals(example: Example) -> Iterator[tuple[Record, Record]]:
    """As `aligned`. A gold member without mentions of its own has its entity's."""
    heads = {
        entity["id"]: [mention["head"] for mention in entity["mentions"]]
        for entity in storage.records(example.reference, "entities")
    }
    for gold, guess in aligned(example, "plural_anaphors"):
        members = [
            {**member, "mentions": [member["head"], *heads[member["entity"]]]}
            if member.get("entity") in heads and not member.get("mentions")
            else member
            for member in gold.get("members", ())
        ]
        yield (gold | {"members": members} if members else gold), guess


def has_right_head(doc: Doc, gold: Record, guess: Record) -> bool:
    """The labelled head is right, and so is an earlier word with its lemma."""
    head, right = guess.get("antecedent_head"), gold.get("antecedent_head")
    if not head or not right:
        return False
    if _overlap(head, right):
        return True
    lemmas = [
        (t.lemma_ or t.text).lower()
        for t in (span_at(doc, s)[-1] for s in (head, right))
    ]
    return head[0] < gold["word"][0] and lemmas[0] == lemmas[1]


def member_hits(gold: Record, guess: Record) -> int:
    """How many gold members were found. Two mentions of one member are one hit."""
    wanted = [member.get("mentions") or [member["head"]] for member in gold["members"]]
    return _hits(wanted, [member["head"] for member in guess["members"]])


def prf(counts: Counts, name: str, key: str) -> Scores:
    hits, found, gold = (counts[f"{name} {what}"] for what in ("hits", "found", "gold"))
    return {
        f"{key}_p": _ratio(hits, found),
        f"{key}_r": _ratio(hits, gold),
        f"{key}_f": _ratio(2 * hits, found + gold),
    }


def _hits(
    wanted: Sequence[Sequence[Sequence[int]]], found: Iterable[Sequence[int]]
) -> int:
    left = list(wanted)
    for offsets in found:
        match = next(
            (one for one in left if any(_overlap(offsets, s) for s in one)), None
        )
        if match is not None:
            left.remove(match)
    return len(wanted) - len(left)


def _bare(example: Example, guess: Record) -> str:
    """The baseline's fill: the head noun alone, in the anaphor's number."""
    words = read_words(example.predicted)
    plural = guess["word"][1] - guess["word"][0] == len("ones")
    return in_number(words, words.within(guess["antecedent_head"])[-1], plural)


def _same_fill(gold: str, guess: str | None) -> bool:
    gold, guess = (
        _ARTICLE.sub("", " ".join(s.lower().split())) for s in (gold, guess or "")
    )
    return gold == guess


def _tally(counts: Counts, name: str, gold: bool, found: bool) -> None:
    counts.update(
        {f"{name} gold": gold, f"{name} found": found, f"{name} hits": gold and found}
    )


def _overlap(a: Sequence[int], b: Sequence[int]) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def _share(counts: Counts, name: str) -> float | None:
    return _ratio(counts[f"{name} right"], counts[name])


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
