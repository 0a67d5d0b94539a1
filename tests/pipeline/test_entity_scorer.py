import re

import pytest
import spacy
from spacy.training import Example

from spacy_manaphor import from_json
from spacy_manaphor.pipeline.entity_scorer import pair_up

TEXT = 'a b c d e f g h i Nora Vane "Go." "No."'
CHAINS = ("entity_muc_f", "entity_bcubed_f", "entity_ceaf_f")


def at(words):
    return list(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", TEXT).span())


def data(*entities, speakers=(), **coverage):
    """Each entity is its mentions, parted by commas, alone or with further fields."""
    entities = [(e, {}) if isinstance(e, str) else e for e in entities]
    return {
        "version": 1,
        "entities": [
            {"id": n, "mentions": [{"head": at(w)} for w in words.split(",") if w]}
            | fields
            for n, (words, fields) in enumerate(entities)
        ],
        "quotations": [
            {"span": at(words), "speaker": speaker}
            for words, speaker in zip(('"Go."', '"No."'), speakers, strict=False)
        ],
        "coverage": coverage,
    }


@pytest.fixture(scope="module")
def score():
    nlp = spacy.blank("en")
    scorer = spacy.registry.scorers.get("spacy_manaphor.EntityScorer.v1")()

    def score(*pairs):
        docs = ([from_json(nlp(TEXT), side) for side in pair] for pair in pairs)
        return scorer(Example(found, gold) for gold, found in docs)

    return score


def test_a_worked_example(score):
    scores = score((data("a,b,c", "d,e,f,g"), data("a,b", "c,d", "f,g,h,i")))
    # Recall and precision: MUC 2/5 and 2/5; B-cubed 5/12 and 1/2; CEAF-e 1.3/2, 1.3/3.
    assert [scores[key] for key in CHAINS] == pytest.approx([0.4, 5 / 11, 0.52])
    assert scores["entity_conll_f"] == pytest.approx((0.4 + 5 / 11 + 0.52) / 3)
    assert scores["speaker_acc"] is None


def test_counts_add_up_over_texts(score):
    scores = score((data("a,b,c,d"), data("a,b,c,d")), (data("a,b"), data()))
    # Precision is 1. Recall: MUC 3/4, B-cubed 4/6, CEAF-e 1/2.
    assert [scores[key] for key in CHAINS] == pytest.approx([6 / 7, 4 / 5, 2 / 3])


PERSON, PLACE, THING = ({"kind": kind} for kind in ("person", "place", "thing"))


@pytest.mark.parametrize(
    ("gold", "found", "muc"),
    [
        (data("a,b", "c"), data("a,b", "d"), 1),
        (data("Nora Vane,a"), data("Vane,a"), 1),
        (data("Vane,a"), data("Nora Vane,a"), 1),
        (data("Nora Vane,a"), data("Nora,Vane,a"), 2 / 3),
        (data("a,b"), data("a,b", ("c,d", THING)), 2 / 3),
        (data("a,b", unknown=[at("c d")]), data("a,b,c"), 1),
        (data("a,b", entities="people"), data("a,b", ("c,d", THING)), 1),
        (data("a,b", entities="people"), data("a,b", ("c,d", PERSON)), 2 / 3),
        (data("a,b", entities="people"), data(("a,b", THING)), 1),
        (data("a,b", ("c,d", PLACE), entities="people"), data("a,b"), 1),
        (data("a,b", ("c,d", PLACE), entities="people"), data("a,b,c"), 2 / 3),
        (
            data(("a", THING), ("b,c", {"members": [0]}), "d,e", entities="people"),
            data("d,e"),
            1,
        ),
        (data("a,b", "c", entities="some"), data("a,b,d", "e,f"), 1),
        (data("a,b", "c", entities="some"), data("a,b,c"), 2 / 3),
        (data("a", "b"), data("a,b"), 0),
        (data("a"), data("b"), None),
        ({"version": 1}, data("a,b"), None),
    ],
)
def test_what_counts(score, gold, found, muc):
    assert score((gold, found))["entity_muc_f"] == pytest.approx(muc)


def test_a_list_does_not_hide_the_mention_that_heads_it(score):
    found = data("a,d", "")
    found["entities"][1]["mentions"] = [{"head": at("a"), "span": at("a b c")}]
    assert score((data("a,d"), found))["entity_conll_f"] == 1


NORA = ("", {"name": "Nora"})


@pytest.mark.parametrize(
    ("gold", "found", "accuracy"),
    [
        (data("a", "b", speakers=[0, 1]), data("b", "a", speakers=[1, 0]), 1),
        (data("a", "b", speakers=[0, 1]), data("a", "b", speakers=[0, None]), 0.5),
        (data("a", "b", speakers=[0, 1]), data("a", "b", speakers=[0]), 0.5),
        (data("a,b", "c", speakers=[0, 1]), data("a,b,c", speakers=[0, 0]), 0.5),
        (data("a,b,c", speakers=[0, 0]), data("a,b", "c", speakers=[0, 1]), 0.5),
        (data("a", speakers=[0, None]), data("a", speakers=[0, 0]), 1),
        (data(NORA, speakers=[0]), data("a", NORA, speakers=[1]), 1),
        (data("a", speakers=[0]), {"version": 1}, 0),
    ],
)
def test_speakers(score, gold, found, accuracy):
    assert score((gold, found))["speaker_acc"] == accuracy


def test_pairing_keeps_most_votes():
    votes = {("x", 1): 3, ("x", 2): 2, ("y", 1): 2, ("z", 1): 1}
    assert pair_up(votes) == {"x": 2, "y": 1}
    assert pair_up({}) == {}
