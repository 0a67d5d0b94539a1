"""The metrics, on examples that are worked by hand."""

import re

import pytest
import spacy
from spacy.training import Example

from spacy_manaphor import from_json


def finder(text):
    """Gives the offsets of a word's first, or a later, occurrence."""
    return lambda word, n=0: list(list(re.finditer(rf"\b{word}\b", text))[n].span())


@pytest.fixture
def score(base):
    def run(scorer, attribute, text, *pairs):
        """Each pair is the gold records and the predicted ones of an example."""
        examples = [
            Example(
                *(
                    from_json(base(text), {"version": 1, "text": text, attribute: some})
                    for some in (guess, gold)
                )
            )
            for gold, guess in pairs
        ]
        return spacy.registry.scorers.get(f"spacy_manaphor.{scorer}.v1")()(examples)

    return run


def test_uses(score):
    text = "one, one, one, one, one, one"
    at = finder(text)

    def uses(*labels):
        return [{"word": at("one", n), "use": u} for n, u in enumerate(labels) if u]

    yes, no = "anaphoric", "numeric"
    # Right, wrong, missed, a false alarm, right, and one that has no label.
    pair = uses(yes, yes, yes, no, no, None), uses(yes, no, None, yes, no, yes)
    assert score("UseScorer", "one_uses", text, pair) == {
        "one_use_acc": 2 / 5,
        "one_anaphoric_p": 1 / 2,
        "one_anaphoric_r": 1 / 3,
        "one_anaphoric_f": 2 / 5,
    }
    # Each word counts once, however the examples divide them.
    both = score("UseScorer", "one_uses", text, pair, (uses(no), uses(no)))
    assert both["one_use_acc"] == 3 / 6


def test_antecedents(score):
    text = (
        "I sell old oak tables and a lamp. The table is red. Take a big one, a small "
        "one, a new one or a blue one, not this one or that one. Tables sell well."
    )
    at = finder(text)
    old, oak, tables = at("old"), at("oak"), at("tables")

    def one(n, head, *sense):
        keys = ("antecedent_type", "relation", "inherited", "fill")
        fields = dict(zip(keys, sense, strict=False))
        return {"word": at("one", n), "antecedent_head": head, **fields}

    gold = [
        one(0, tables, "kind", "additional", [old, oak], "an old oak table"),
        one(1, tables, "set", "contrasting", [], "table"),
        one(2, tables, "kind", "identical", [oak], "oak table"),
        one(3, tables),
        one(4, None),
        one(5, tables),
    ]
    guess = [
        one(0, tables, "kind", "additional", [old, oak], "Old  oak table"),
        # An earlier word with the lemma is right, and a later one is not.
        one(1, at("table"), "kind", "additional", [oak], "oak table"),
        # The sense of a wrong antecedent is not scored.
        one(2, at("lamp"), "kind", "identical", [oak], "oak table"),
        one(3, at("Tables")),
        one(4, tables),
    ]
    scores = score("AntecedentScorer", "one_anaphors", text, (gold, guess))
    assert {key: value for key, value in scores.items() if value is not None} == {
        "one_antecedent_acc": 2 / 5,
        "one_type_acc": 1 / 2,
        "one_relation_acc": 1 / 2,
        "one_fill_acc": 1 / 2,
        "one_fill_baseline": 1 / 2,
        "one_inherited_p": 2 / 3,
        "one_inherited_r": 2 / 2,
        "one_inherited_f": 4 / 5,
    }


def test_plurals(score):
    text = "Ann, Tom, Mia, dogs, she: they, they, they, they, they, they, they."
    at = finder(text)

    def they(n, kind, *members):
        mentions = [list(map(at, member.split())) for member in members]
        listed = [{"head": some[0], "mentions": some} for some in mentions]
        return {"word": at("they", n), "kind": kind, "members": listed}

    gold = [
        they(0, "split", "Ann she", "Tom"),
        they(1, "split", "Ann she", "Tom", "Mia"),
        they(2, "coordinated", "Tom", "Mia"),
        they(3, "group", "dogs"),
        they(4, "none"),
        {"word": at("they", 5), "kind": "split"},
    ]
    guess = [
        they(0, "coordinated", "she", "Tom"),  # 2 hits
        they(1, "split", "Ann", "she"),  # 1 hit, for two mentions of one member
        they(2, "group", "Tom"),  # No set, so nothing is found.
        they(3, "split", "Ann", "Tom", "Mia"),  # 3 false alarms
        they(4, "none"),
        they(5, "split", "Ann", "Tom"),  # Its members are unknown.
        they(6, "split", "Ann", "Tom"),  # It has no label.
    ]
    assert score("PluralScorer", "plural_anaphors", text, (gold, guess)) == {
        "plural_p": 3 / 7,
        "plural_r": 3 / 7,
        "plural_f": 3 / 7,
        "plural_split_f": 2 * 3 / (4 + 5),
        "plural_exact": 1 / 3,
        "plural_left_alone": 1 / 2,
        "plural_kind_acc": 3 / 6,
    }
    missed = score("PluralScorer", "plural_anaphors", text, (gold[:2], guess[:1]))
    assert (missed["plural_p"], missed["plural_r"]) == (2 / 2, 2 / 5)


@pytest.mark.parametrize(
    ("scorer", "attribute"),
    [
        ("UseScorer", "one_uses"),
        ("AntecedentScorer", "one_anaphors"),
        ("PluralScorer", "plural_anaphors"),
    ],
)
def test_without_gold_there_are_no_scores(score, scorer, attribute):
    assert set(score(scorer, attribute, "They left.", ([], [])).values()) == {None}
