import json
import re

import pytest

from spacy_manaphor import resolve_long
from spacy_manaphor.output.json import join_json

# No model would take the sailor for Ann, or "She" for Tom.
TEXT = (
    "Ann met Tom. She smiled.\n\n" + "It rained all day. " * 6 + "\n\nA sailor came in."
)
CHAINS = [
    [list(re.search(word, TEXT).span()) for word in words]
    for words in (("Ann", "A sailor"), ("Tom", "She"))
]


def are_kept(data):
    entity_at = {
        m["head"][1]: e["name"] for e in data["entities"] for m in e["mentions"]
    }
    found = [[entity_at.get(end) for _, end in chain] for chain in CHAINS]
    return found == [["Ann", "Ann"], ["Tom", "Tom"]]


@pytest.mark.parametrize("size", [60, 40_000])
def test_chains_hold_across_pieces(fast_nlp, monkeypatch, size):
    monkeypatch.setattr("spacy_manaphor.long._PIECE_SIZE", size)
    monkeypatch.setattr("spacy_manaphor.long.stitching._MIN_CONTEXT", 10)
    monkeypatch.setattr("spacy_manaphor.long.stitching._SENTENCE_SLACK", 10)
    assert are_kept(join_json(resolve_long(fast_nlp, TEXT, chains=CHAINS)))


def test_python_errors(fast_nlp, base):
    with pytest.raises(ValueError, match="not a stretch"):
        resolve_long(fast_nlp, "Ann left.", chains=CHAINS)
    with pytest.raises(ValueError, match="entity_tracker"):
        list(resolve_long(base, TEXT, chains=CHAINS))


def test_from_a_file_and_new_chains_are_new_work(manaphor, save, tmp_path):
    save("a.txt", TEXT)
    for chains, expected in (([], False), ({"clusters": CHAINS}, True)):
        save("chains.json", json.dumps(chains).encode("utf-8-sig"))
        manaphor("resolve a.txt --chains chains.json -f jsonl -o out")
        assert (
            are_kept(json.loads((tmp_path / "out/a.txt.jsonl").read_text())) is expected
        )


def test_from_a_field_or_a_column(manaphor, save):
    records = {"text": TEXT, "found": CHAINS}, {"text": TEXT}
    save("a.jsonl", "\n".join(map(json.dumps, records)))
    save("b.csv", f'text,found\n"{TEXT}","{CHAINS}"\nHello,\n')
    result = manaphor("resolve a.jsonl b.csv --chains-field found -f jsonl")
    first, second, _ = map(json.loads, result.stdout.splitlines())
    assert are_kept(first) and are_kept(second)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "a.jsonl:2: it has no field 'found'" in result.stderr


@pytest.mark.parametrize(
    ("inputs", "chains", "status", "message"),
    [
        ("a.txt", "[[0, 3]]", 2, "Give a list of chains"),
        ("a.txt", '[[["Ann", "She"]]]', 2, "Give a list of chains"),
        ("a.txt", "[[(0, 3)]]", 2, "not valid JSON"),
        ("a.txt", "[[[0, 999]]]", 1, "not a stretch"),
        ("a.txt", "[[[0, 1], [9, 10]]]", 1, "not tokens or bytes"),
        ("a.txt b.jsonl", "[]", 2, "one text"),
        ("b.jsonl", "[]", 1, "--chains-field"),
    ],
)
def test_bad_chains(manaphor, save, inputs, chains, status, message):
    save("a.txt", TEXT)
    save("b.jsonl", json.dumps({"text": TEXT}))
    save("chains.json", chains)
    result = manaphor(f"resolve {inputs} --chains chains.json")
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr
