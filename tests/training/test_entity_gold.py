import pytest

from spacy_manaphor.training.labels import read_gold

TEXT = '"Come," said Ann to Tom, and he came.'
RECORD = {
    "text": TEXT,
    "entities": [
        {"name": "Ann", "gender": "female", "mentions": [[13, 16]]},
        {"mentions": [[29, 31], {"head": [20, 23], "span": [20, 23]}]},
    ],
    "quotations": [{"span": [0, 7], "speaker": 0, "addressees": [1]}],
}


def test_the_compact_form_is_expanded():
    _, gold = read_gold(RECORD)
    assert gold["entities"][1] == {
        "id": 1,
        "mentions": [{"head": [20, 23], "span": [20, 23]}, {"head": [29, 31]}],
    }
    assert read_gold({"version": 1, "text": TEXT, **gold})[1] == gold


@pytest.mark.parametrize(
    ("change", "entities", "quotations"),
    [
        ({}, "people", True),
        ({"version": 1}, "all", True),
        ({"quotations": None}, "people", False),
        ({"entities": None, "quotations": []}, "some", True),
        ({"coverage": {"entities": "some", "quotations": False}}, "some", False),
    ],
)
def test_coverage(change, entities, quotations):
    coverage = read_gold(RECORD | change)[1]["coverage"]
    assert coverage == {"entities": entities, "quotations": quotations, "unknown": []}


def test_other_tools_entities_are_no_labels():
    assert read_gold({"text": TEXT, "entities": [[13, 16, "PERSON"]]})[1] == {}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"entities": [{"mentions": [[13, 99]]}]}, r"mentions\[0\]: .* not a stretch"),
        ({"entities": [{"mentions": [[13, 17]]}]}, "leave out the whitespace"),
        ({"entities": [{"mentions": [13, 16]}]}, r"as \[\[start, end\]"),
        ({"entities": [{"mention": [[13, 16]]}]}, "mention: no such field"),
        ({"entities": None}, r"quotations\[0\].speaker: no entity has the id 0"),
        ({"coverage": {"entities": "most"}}, "coverage.entities: .*'people'"),
    ],
)
def test_errors_name_the_field_as_written(change, message):
    with pytest.raises(ValueError, match=message):
        read_gold(RECORD | change)


def test_the_commands_count_and_keep_the_labels(manaphor, write):
    plural = {
        "text": "They say so.",
        "plurals": [{"word": [0, 4], "kind": "none"}],
    }
    counts = "Labels for entity_tracker: entities 2, quotations 1"
    assert (
        counts in manaphor("convert", write("a.jsonl", RECORD, plural), "a.spacy").out
    )
    assert counts in manaphor("validate", "a.spacy").out
    result = manaphor("init-config", "-", "--train", "a.spacy", "--preset", "fast")
    assert result.status == 0
