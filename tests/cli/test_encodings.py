import json

import pytest
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_manaphor.cli import app

TEXT = "Zoë met Tom and they left the “café”."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_standard_input_in_each_encoding(resolve, encoding):
    for content in (TEXT, json.dumps({"text": TEXT}, ensure_ascii=False)):
        result = resolve("-f", "jsonl", stdin=content.encode(encoding))
        assert json.loads(result.stdout)["text"] == TEXT


def test_a_named_encoding_is_used_and_a_bad_one_is_named(resolve, save):
    save("a.txt", TEXT.encode("mac-roman"))
    result = resolve("a.txt", "-f", "jsonl", "--encoding", "mac-roman")
    assert json.loads(result.stdout)["text"] == TEXT
    result = resolve("a.txt", "--encoding", "utf-8")
    assert result.exit_code == 1
    assert result.stderr.startswith("a.txt is not text in utf-8")
    for name in ("klingon", "base64"):
        result = resolve("a.txt", "--encoding", name)
        assert (result.exit_code, "Unknown encoding" in result.stderr) == (2, True)


@pytest.mark.parametrize("suffix", ["jsonl", "conllu"])
@pytest.mark.parametrize(
    ("encoding", "options"),
    [("utf-16", []), ("cp1252", []), ("mac-roman", ["--encoding", "mac-roman"])],
)
def test_the_training_commands_read_the_same(
    resolve, save, base, monkeypatch, suffix, encoding, options
):
    monkeypatch.setattr("spacy_manaphor.training.convert.load_base", lambda _: base)
    gold = resolve("-f", suffix, stdin=TEXT).stdout
    path = save(f"gold.{suffix}", gold.encode(encoding))
    for command in (["validate", str(path)], ["convert", str(path), "gold.spacy"]):
        assert CliRunner().invoke(app, command + options).exit_code == 0
    [doc] = DocBin().from_disk("gold.spacy").get_docs(base.vocab)
    assert doc.text == TEXT


@pytest.mark.parametrize("name", ["gold.jsonl", "gold.conllu"])
def test_the_training_commands_refuse_the_same(save, base, monkeypatch, name):
    monkeypatch.setattr("spacy_manaphor.training.convert.load_base", lambda _: base)
    for data, cause in ((b"%PDF-1.7", "PDF"), (TEXT.encode("utf-16-le"), "--encoding")):
        result = CliRunner().invoke(app, ["validate", str(save(name, data))])
        assert (result.exit_code, cause in result.output) == (1, True)
