import csv
import io
import json
from pathlib import Path

import pytest

TEXT = (
    "Ann met Tom at the shop.\r\n\r\nThey bought a red  cup and a blue one. "
    '"We like it," said Ann.\r\n'
)
CHAT = {
    "id": 7,
    "messages": [
        {"role": "Ann", "content": "I have a red kettle."},
        {"role": "Ben", "content": "We need a blue one."},
    ],
}


@pytest.fixture(autouse=True)
def loaded_base(monkeypatch, request):
    def load_base(name):
        return request.getfixturevalue("own_nlp")

    monkeypatch.setattr("spacy_manaphor.cli.export.load_base", load_base)


@pytest.mark.parametrize("form", ["pretty", "text", "html", "conllu", "csv"])
def test_an_export_is_what_resolve_writes(manaphor, save, form):
    save("a.txt", TEXT)
    save("empty.txt", "")
    save("a.jsonl", manaphor("resolve a.txt empty.txt a.txt -f jsonl").stdout_bytes)
    result = manaphor(f"export a.jsonl -f {form}")
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout == manaphor(f"resolve a.txt empty.txt -f {form}").stdout


def test_a_long_text_is_parsed_in_pieces(manaphor, save, monkeypatch):
    monkeypatch.setattr("spacy_manaphor.long._PIECE_SIZE", 60)
    save("a.txt", TEXT)
    save("a.jsonl", saved := manaphor("resolve a.txt -f jsonl").stdout)
    assert json.loads(manaphor("export a.jsonl -f jsonl").stdout) == json.loads(saved)
    assert manaphor("export a.jsonl -f text --min-score 1 --kinds one").exit_code == 0
    assert "\tcup\tcup\tNOUN\t" in manaphor("export a.jsonl -f conllu").stdout


def test_a_conversation_keeps_its_fields_and_speakers(manaphor, save):
    save("chat.jsonl", json.dumps(CHAT))
    save("a.jsonl", manaphor("resolve chat.jsonl -f jsonl").stdout)
    direct = json.loads(manaphor("resolve chat.jsonl -f text").stdout)
    exported = json.loads(manaphor("export a.jsonl -f text").stdout)
    assert exported == {"source": "chat.jsonl:1", **direct}
    rows = csv.DictReader(io.StringIO(manaphor("export a.jsonl -f csv").stdout))
    assert {(row["speaker"], row["sentence"], row["id"]) for row in rows} == {
        ("Ben", "We need a blue one.", "7")
    }


def test_corrections_show_without_any_pipeline(manaphor, results, save, monkeypatch):
    monkeypatch.delattr("spacy_manaphor.cli.export.load_base")
    monkeypatch.delattr("spacy_manaphor.long.engine.assemble")
    data = results(
        '[Mr. Lee|0] met [Acme|1]. [They|0+1] sang. "[We|0+1] won \ud83d," he said.',
        "Mr. Lee",
        {"name": "Acme", "kind": "organization"},
    )
    data["quotations"] = [{"span": [29, 40], "speaker": 0}]
    save("book.json", json.dumps(data, indent=2).encode("utf-16"))
    rows = csv.DictReader(io.StringIO(manaphor("export book.json -f csv").stdout))
    columns = "form", "sentence", "speaker", "member_kind"
    assert [[row[key] for key in columns] for row in rows][1:3] == [
        ["they", "They sang.", "", "organization"],
        ["we", '"We won \ufffd," he said.', "Mr. Lee", "person"],
    ]
    result = manaphor("export book.json -o out")
    assert result.stderr == "Exported 1 document.\n"
    assert "They -> Mr. Lee + Acme" in Path("out/book.json.pretty.txt").read_text(
        "utf-8"
    )


def test_bad_records_are_named_and_the_rest_go_on(manaphor, results, save):
    good = results("[Ann|0] met [Tom|1] and [they|0+1] left.", "Ann", "Tom")
    bad = good | {"plural_anaphors": [{"word": [16, 99], "kind": "none"}]}
    records = bad, {"text": "Hello"}, good | {"version": 99}, good
    save("a.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    result = manaphor("export a.jsonl")
    assert (result.exit_code, result.stdout.count("they -> Ann + Tom")) == (1, 1)
    first, second, third = result.stderr.splitlines()
    assert first.startswith("a.jsonl:1 has bad results: plural_anaphors[0].word")
    assert second.startswith("a.jsonl:2 holds no results")
    assert "Upgrade" in third


def test_the_results_of_the_first_release(manaphor, root):
    stored = root / "tests/compat/2c250fb/stored/resolved.jsonl"
    result = manaphor("export -f csv", stored.read_bytes())
    assert (result.exit_code, ",split," in result.stdout) == (0, True)
