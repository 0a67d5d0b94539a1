from collections import Counter

from spacy.training import Example

from project.evaluation.rewrites import count_rewrites, summarize_rewrites
from spacy_manaphor import OneAnaphor, OneUse, PluralAnaphor


def scores(guess, gold):
    return summarize_rewrites(count_rewrites(Example(guess, gold)))


def test_an_edit_needs_exactly_the_right_members(base):
    guess, gold = (
        base("Ann met Tom and Mia. They sat. They ate. They left.") for _ in "ab"
    )

    def record(doc, word, *members, score=1.0):
        return PluralAnaphor(doc[word], "split", [doc[m] for m in members], score=score)

    gold._.plural_anaphors = [record(gold, word, 0, 2, 4) for word in (6, 9, 12)]
    guess._.plural_anaphors = [
        record(guess, 6, 0, 2, 4),
        record(guess, 9, 0, 2),
        record(guess, 12, 0, 2, 4, score=0.1),
    ]
    found = scores(guess, gold)
    assert found["rewrite_precision"] == found["rewrite_plural_precision"] == 1 / 2
    assert found["rewrite_coverage"] == 1 / 3
    assert found["rewrite_one_precision"] is None


def test_only_labelled_words_count(base):
    text = "I have a hat. Get a red one. Get a blue one. Get a green one."
    guess, gold = base(text), base(text)
    guess._.one_anaphors = [OneAnaphor(guess[i], guess[2:4]) for i in (8, 13, 18)]
    gold._.one_uses = [OneUse(gold[8], "anaphoric"), OneUse(gold[13], "idiomatic")]
    gold._.one_anaphors = [OneAnaphor(gold[8], gold[2:4])]
    found = scores(guess, gold)
    assert (found["rewrite_one_precision"], found["rewrite_one_coverage"]) == (1 / 2, 1)


def test_no_data_gives_no_scores():
    assert set(summarize_rewrites(Counter()).values()) == {None}
