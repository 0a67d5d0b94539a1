"""How often the default edits of `rewrite` are right. Only labelled words count."""

from collections import Counter

from spacy.training import Example

from spacy_manaphor.output.rewrite import rewrite
from spacy_manaphor.pipeline.scorers import (
    Counts,
    Scores,
    aligned,
    has_right_head,
    member_hits,
)
from spacy_manaphor.results.records import Mention
from spacy_manaphor.results.schema import SET_KINDS, is_one


def count_rewrites(example: Example) -> Counts:
    """An edit is right if it has the right head, or exactly the right members."""
    doc = example.predicted
    edits = rewrite(doc).edits
    edited = {e.anaphor.start_char for e in edits if not isinstance(e.anaphor, Mention)}
    counts: Counts = Counter()

    def tally(name: str, gold: bool, start: int | None, right: bool) -> None:
        counts[f"{name} editable"] += gold
        counts[f"{name} edits"] += start in edited
        counts[f"{name} edits right"] += start in edited and right

    linked = set()
    for gold, guess in aligned(example, "one_anaphors"):
        if not is_one(gold):
            continue
        linked.add(gold["word"][0])
        right = has_right_head(doc, gold, guess)
        tally("one", bool(gold.get("antecedent_head")), gold["word"][0], right)
    for gold, _ in aligned(example, "one_uses"):
        if gold["word"][0] not in linked:
            tally("one", False, gold["word"][0], False)
    for gold, guess in aligned(example, "plural_anaphors"):
        is_set = gold["kind"] in SET_KINDS
        if is_set and "members" not in gold:
            continue
        found = guess.get("members", ())
        right = bool(is_set and found) and (
            member_hits(gold, guess) == len(found) == len(gold["members"])
        )
        tally("plural", is_set, guess["word"][0] if guess else None, right)
    return counts


def summarize_rewrites(counts: Counts) -> Scores:
    """Precision is over the edits. Coverage is the share of the labelled anaphors
    with a head or a set of members that get a right edit.
    """
    scores: Scores = {}
    for key, names in (
        ("rewrite", ("one", "plural")),
        ("rewrite_one", ("one",)),
        ("rewrite_plural", ("plural",)),
    ):
        gold, edits, right = (
            sum(counts[f"{name} {what}"] for name in names)
            for what in ("editable", "edits", "edits right")
        )
        scores[f"{key}_precision"] = right / edits if edits else None
        scores[f"{key}_coverage"] = right / gold if gold else None
    return scores
