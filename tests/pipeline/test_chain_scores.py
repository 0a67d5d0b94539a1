import random

import pytest

from spacy_manaphor.pipeline.chain_scores import score_chains


def test_partitions_get_the_usual_scores():
    scores = score_chains([{1, 2, 3}, {4, 5, 6, 7}], [{1, 2}, {3, 4}, {6, 7, 8, 9}])
    # Recall and precision: MUC 2/5 and 2/5; B-cubed 5/12 and 1/2; CEAF-e 1.3/2, 1.3/3.
    assert scores == pytest.approx((0.4, 5 / 11, 0.52))


def test_a_plural_counts_once_for_each_of_its_chains():
    scores = score_chains([{1, 2, 9}, {3, 4, 9}], [{1, 2}, {3, 4, 9}])
    # Precision is 1. Recall: MUC 3/4; B-cubed (4/3 + 3)/6. CEAF-e is (0.8 + 1)/2.
    assert scores == pytest.approx((6 / 7, 26 / 31, 0.9))


def test_nothing_found_scores_zero():
    assert score_chains([{1, 2}], [{1}, {2}]) == (0, 0, 0)


def test_shared_mentions_never_lift_a_score_above_that_of_the_key():
    draw = random.Random(0)
    for _ in range(100):
        key, response = (
            [set(draw.sample(range(15), draw.randint(2, 8))) for _ in range(4)]
            for _ in range(2)
        )
        assert score_chains(key, key[::-1]) == pytest.approx((1, 1, 1))
        assert all(0 <= score < 1 for score in score_chains(key, response))
