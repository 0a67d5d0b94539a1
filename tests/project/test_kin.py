import pytest
import srsly

from project.evaluation.canard import judge
from project.kin.answers import read_answers
from project.kin.gold import read_kin, read_things
from project.kin.sheets import make_sheet
from spacy_manaphor.training.labels import count_labels, read_gold

TEXT = "I like two hotels, the Ritz and the Savoy. Take the last one if it is free."


@pytest.fixture(scope="module")
def key(base):
    key, sheet = make_sheet(base(TEXT), [])
    assert "hotels/1, the Ritz/2 and the Savoy/3" in sheet
    assert "last/*4 one/*5 if it/6" in sheet
    return key


def test_answers_become_gold_for_each_component(key, tmp_path):
    labels = read_answers(key, TEXT, ["5|ANA|1|hotel|3", "", "= 3 6"])
    srsly.write_jsonl(path := tmp_path / "kin-train.jsonl", [{"text": TEXT, **labels}])
    ((_, gold),) = map(read_gold, read_kin(path, None))
    (anaphor,) = gold["one_anaphors"]
    assert TEXT[slice(*anaphor["referent"])] == "Savoy" and gold["has_all_kin"]
    ((_, gold),) = map(read_gold, read_things(path, None))
    assert count_labels(gold)["entities"] == 3


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "5 is a .one., and needs a line"),
        (["5|NUM", "1|ANA|-|-|-"], "1 has no star"),
        (["5|ANA|6|it|-"], "6 is no real noun"),
        (["5|ANA|1|hotel|6"], "must come before"),
        (["5|NUM", "= 3 6", "= 2 6"], "6 is in another chain"),
    ],
)
def test_mistakes_are_named(key, lines, message):
    with pytest.raises(ValueError, match=message):
        read_answers(key, TEXT, lines)


@pytest.mark.parametrize(
    ("edits", "restored", "fits"),
    [(["Ann Lee"], 1, 1), (["Tom"], 0, 0), ([], 0, 0), (["Ann", "Tom"], 1, 0)],
)
def test_a_rewrite_is_judged_by_the_words_that_a_person_added(edits, restored, fits):
    counts = judge("Did she win it?", "Did Ann win the prize?", edits)
    assert (counts["replaced right"], counts["edited right"]) == (restored, fits)
