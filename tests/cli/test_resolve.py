import csv
import io
import json
from contextlib import redirect_stdout

import conllu
import pytest
from typer.testing import CliRunner

from spacy_manaphor import from_json, to_json
from spacy_manaphor.cli import app

TEXT = "Ann met Tom and they left."


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_pretty_is_the_default_and_plain_in_a_pipe(resolve):
    result = resolve("-", stdin=TEXT)
    assert (result.exit_code, result.stderr) == (0, "")
    assert "they -> Ann + Tom" in result.stdout
    assert "\x1b" not in result.stdout


def test_jsonl_is_what_to_json_gives(resolve, save, nlp):
    save("a.txt", TEXT)
    expected = {"source": "a.txt", **to_json(nlp(TEXT))}
    assert records(resolve("a.txt", "--format", "jsonl")) == [expected]


def test_a_long_file_is_one_record(resolve, save, nlp, monkeypatch):
    text = (
        "The day was cold. Ann met Tom.\r\n\r\nThey left for the station.\r\n\r\n" * 2
    )
    save("a.txt", text.encode("utf-16"))
    monkeypatch.setattr(nlp, "max_length", 45)
    [record] = records(resolve("a.txt", "-f", "jsonl"))
    assert record["text"] == text
    doc = from_json(nlp.tokenizer(text), record)
    assert [a.start_char for a in doc._.plural_anaphors] == [34, 98]
    assert [m.span.text for m in doc._.plural_anaphors[0].members] == ["Ann", "Tom"]


def test_several_files_make_one_table_page_or_treebank(resolve, save):
    save("in/b.txt", TEXT)
    save("in/deep/a.md", TEXT)
    save("in/.hidden", TEXT)
    rows = list(csv.DictReader(io.StringIO(resolve("in", "-f", "csv").stdout)))
    assert [(row["source"], row["name"]) for row in rows] == [
        (source, name)
        for source in ("in/b.txt", "in/deep/a.md")
        for name in ("Ann", "Tom")
    ]
    page = resolve("in", "-f", "html").stdout
    assert page.count("</html>") == 1
    assert "in/b.txt" in page and "in/deep/a.md" in page
    assert len(conllu.parse(resolve("in", "in/b.txt", "-f", "conllu").stdout)) == 2


def test_text_keeps_every_other_character(resolve, save):
    save("a.txt", "Ann  met Tom.\r\nThey left “early”.".encode("cp1252"))
    save("b.txt", "The end")
    result = resolve("a.txt", "b.txt", "-f", "text", "--min-score", "0")
    expected = "Ann  met Tom.\r\nAnn and Tom left “early”.\nThe end"
    assert result.stdout_bytes.decode() == expected
    assert resolve("-f", "text", "--kinds", "one", stdin=TEXT).stdout == TEXT


def test_text_from_jsonl_stays_jsonl(resolve):
    line = json.dumps({"id": 7, "body": "Ann met Tom. They left."})
    result = resolve(
        "-f", "text", "--text-field", "body", "--min-score", "0", stdin=line
    )
    assert records(result) == [{"id": 7, "body": "Ann met Tom. Ann and Tom left."}]


def test_no_field_of_a_record_is_lost(resolve):
    fields = {
        "id": [1, 2],
        "source": "chat",
        "version": "2.3",
        "text": f"{TEXT} \ud83d",
    }
    first = resolve("-f", "jsonl", stdin=json.dumps(fields))
    [record] = records(first)
    assert record.items() >= {**fields, "version": 1, "input_version": "2.3"}.items()
    assert records(resolve("-f", "jsonl", stdin=first.stdout)) == [record]


def test_results_of_an_older_format_are_replaced(resolve, monkeypatch):
    [record] = records(resolve("-f", "jsonl", stdin=TEXT))
    monkeypatch.setattr("spacy_manaphor.cli.formats.FORMAT_VERSION", 3)
    for version, is_replaced in ((1, True), (3, True), (4, False), ("1", False)):
        old = record | {"version": version, "plural_anaphors": []}
        [new] = records(resolve("-f", "jsonl", stdin=json.dumps(old)))
        assert (new == record) == is_replaced


def test_threshold_drops_links(resolve, nlp, monkeypatch):
    for name in ("one_classifier", "one_antecedent", "plural_clusterer"):
        monkeypatch.setattr(nlp.get_pipe(name), "threshold", 0.0)
    text = "Ann met Tom and Mia met Bob. Later they saw them."
    [record] = records(resolve("-f", "jsonl", "--threshold", "1", stdin=text))
    assert [anaphor["members"] for anaphor in record["plural_anaphors"]] == [[], []]


def test_bad_files_and_lines_are_named_and_the_rest_go_on(resolve, save, failing_on):
    failing_on("poison", [RuntimeError("out of order")] * 9)
    good = json.dumps({"text": TEXT})
    lines = [good, "{oops", " ", "[1]", '{"body": ""}', '{"text": null}']
    save("a.jsonl", "\n".join([*lines, '{"text": "poison"}', good]))
    save("b.json", '[\n  {"text": "Hello."},\n]')
    save("c.txt", bytes(50))
    save("d.txt", TEXT)
    result = resolve("a.jsonl", "b.json", "c.txt", "gone", "d.txt", "-f", "jsonl")
    assert result.exit_code == 1
    assert [r["source"] for r in records(result)] == ["a.jsonl:1", "a.jsonl:8", "d.txt"]
    expected = [
        "a.jsonl:2 is not valid JSON",
        "a.jsonl:4 is not a JSON object",
        "a.jsonl:5 has no field 'text', only ['body']",
        "a.jsonl:6 has null",
        "a.jsonl:7 could not be resolved: RuntimeError: out of order",
        "b.json is not valid JSON (",
        "c.txt is a binary file",
        "Can't read gone",
    ]
    for line, start in zip(result.stderr.splitlines(), expected, strict=True):
        assert line.startswith(start)


def test_redirected_output_is_not_read_back(resolve, save, capsys):
    save("a.txt", TEXT)
    path = save("all.jsonl", "")
    for inputs, status in ((["."], 0), (["a.txt", "all.jsonl"], 1)):
        with path.open("w") as out, redirect_stdout(out):
            args = ["resolve", *inputs, "-f", "jsonl"]
            assert app(args, standalone_mode=False) == status
        assert len(path.read_text().splitlines()) == 1
    assert "all.jsonl is where the output goes" in capsys.readouterr().err


def test_input_format_overrides_the_guess(resolve):
    text = '{"not": json} but a text'
    [record] = records(resolve("-f", "jsonl", "--input-format", "text", stdin=text))
    assert record["text"] == text


def test_a_huge_file_is_refused_unread(resolve, save):
    with save("big.txt", "words " * 1000).open("ab") as file:
        file.truncate(10**9)
    result = resolve("big.txt")
    assert result.exit_code == 1
    assert "big.txt is longer than the limit" in result.stderr


def test_the_pipeline_is_renewed_as_its_vocabulary_grows(resolve, nlp, monkeypatch):
    loads = []
    monkeypatch.setattr("spacy_manaphor.long.engine._MAX_NEW_STRINGS", 100)
    monkeypatch.setattr(
        "spacy_manaphor.long.engine.assemble", lambda *a, **k: loads.append(a) or nlp
    )
    lines = "".join(f'{{"text": "ticket{n}q"}}\n' for n in range(300))
    assert len(records(resolve("-f", "jsonl", stdin=lines))) == 300
    assert len(loads) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--preset", "best"], "'accurate', 'fast'"),
        (["--kinds", "one,every"], "one, split, coordinated"),
        (["--base", "en_core_web_none"], "python -m spacy download"),
        (["--base", "blank:en", "--preset", "fast"], "a tagger and a parser"),
    ],
)
def test_bad_settings_stop_the_run_before_any_output(options, message):
    result = CliRunner().invoke(app, ["resolve", "-f", "html", *options], TEXT)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("error", [OSError, ValueError, KeyError])
def test_a_pipeline_that_cannot_load_stops_the_run(resolve, monkeypatch, error):
    def load(*args, **settings):
        raise error("cut short")

    monkeypatch.setattr("spacy_manaphor.long.engine.assemble", load)
    for options in ([], ["-o", "out"]):
        result = resolve("-f", "csv", *options, stdin="id,text\n1,Hello.")
        assert (result.exit_code, result.stdout) == (2, "")
        assert "cut short" in result.stderr
