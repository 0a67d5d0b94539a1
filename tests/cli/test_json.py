import gzip
import hashlib
import io
import json
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from spacy_manaphor import Entity, from_turns, to_json
from spacy_manaphor.cli.document import Document
from spacy_manaphor.cli.formats import Format, Writer

SAID, MEANT = "Ivo met Lena. They left.", "Ivo met Lena. Ivo and Lena left."
AS_TEXT = ["-f", "text", "--min-score", "0"]
RECORDS = [{"tags": [{"a": 1}], "text": SAID}, {"id": 2, "text": "Hello."}]


def chat(answer):
    parts = [{"type": "image_url"}, {"type": "text", "text": answer}, "thanks"]
    return [
        {"role": "agent", "content": "We have a red kettle", "at": 5},
        {"role": "agent", "content": None, "tool_calls": []},
        {"role": "user", "content": parts},
    ]


@pytest.mark.parametrize("indent", [None, 0, 2, "\t"])
@pytest.mark.parametrize("value", [RECORDS, RECORDS[0]], ids=["array", "object"])
def test_json_comes_back_in_its_own_layout(resolve, save, value, indent):
    content = json.dumps(value, indent=indent) + "\n"
    save("a.json", content)
    for path, stdin in (("a.json", None), ("-", gzip.compress(content.encode()))):
        result = resolve(path, *AS_TEXT, stdin=stdin)
        assert (result.exit_code, result.stdout) == (0, content.replace(SAID, MEANT))


def test_a_bad_item_is_named_and_leaves_the_array_whole(resolve, save):
    content = json.dumps([7, *RECORDS])
    save("a.json", content)
    result = resolve("a.json", *AS_TEXT, "-o", "out")
    assert result.stderr.startswith("a.json:1 is not a JSON object")
    assert Path("out/a.json").read_text() == content.replace(SAID, MEANT)
    lines = resolve("a.json", "-f", "jsonl").stdout.splitlines()
    assert [json.loads(line)["source"] for line in lines] == ["a.json:2", "a.json:3"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ('[{"text": "a"}, {"text": "b', [], "not valid JSON"),
        ('{\n  "data": []\n}', [], "no field 'text', only ['data']"),
        ('{"role": "user", "content": "Hi"}', [], '{"messages": [...]}'),
        ('["Ann met Tom."]', [], "not a JSON object"),
        ('[{"text": "a"}]', ["--input-format", "jsonl"], "--input-format json."),
        ('{"messages": [{"role": "user"}]}', [], "messages[0]"),
    ],
)
def test_json_is_never_read_as_prose(resolve, content, options, cause):
    result = resolve("-f", "jsonl", *options, stdin=content)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    "wrap",
    [
        lambda turns: {"id": 1, "messages": turns},
        lambda turns: {"text": turns},
        lambda turns: [{"conversation": turns}],
        lambda turns: turns,
    ],
)
def test_a_conversation_comes_back_with_its_contents_rewritten(resolve, wrap):
    result = resolve(*AS_TEXT, stdin=json.dumps(wrap(chat("do you have a blue one"))))
    assert json.loads(result.stdout) == wrap(chat("do you have a blue kettle"))


def test_speakers_reach_the_components_and_the_output(resolve, nlp):
    turns = [["Ben", "How was Friday?"], ["Ann", "I met Ravi and we left."]]
    record = json.loads(
        resolve("-f", "jsonl", stdin=json.dumps({"turns": turns})).stdout
    )
    expected = to_json(from_turns(nlp, turns))
    assert record == {"source": "stdin:1", "input_turns": turns, **expected}
    assert record["plural_anaphors"][0]["members"][0]["name"] == "Ann"
    shown = resolve(stdin=json.dumps({"turns": turns})).stdout
    assert "Ben: How was Friday?\n\nAnn: I met Ravi" in shown


@pytest.mark.parametrize(
    ("name", "content", "options", "is_kept"),
    [
        ("a.txt", SAID, [], True),
        ("a.jsonl", '{"text": "a"}', ["--text-field", "text"], True),
        ("a.txt", SAID, ["--encoding", "latin-1"], False),
        ("a.csv", "id,text\n1,a", [], False),
        ("a.jsonl", '{"text": "a"}\n{"text": [["Ann", "a"]]}', [], False),
    ],
)
def test_the_first_release_stamps_hold_for_what_it_read_alike(
    resolve, save, name, content, options, is_kept
):
    save(name, content)
    resolve(name, "-f", "jsonl", "-o", "out", *options)
    recipe = (
        f"({version('spacy-manaphor')!r}, Settings(preset='accurate', "
        "base='en_core_web_md', encoder=None, threshold=None), Writer(format="
        "<Format.JSONL: 'jsonl'>, text_field='text', kinds=['coordinated', 'one', "
        "'split'], min_score=0.7), <InputFormat.AUTO: 'auto'>)"
    )
    digest = hashlib.sha256(content.encode()).hexdigest()
    with closing(sqlite3.connect("out/.manaphor/progress.sqlite")) as state:
        [(stamp,)] = state.execute("SELECT stamp FROM outputs")
    assert (stamp == hashlib.sha256((digest + recipe).encode()).hexdigest()) == is_kept


@pytest.mark.parametrize(
    ("earlier", "is_kept"), [({"hashtags": []}, True), ([{"mentions": []}], False)]
)
def test_a_rerun_replaces_only_our_own_entities(base, earlier, is_kept):
    doc = base.make_doc("Ann left.")
    fields = to_json(doc) | {"entities": earlier}
    doc._.entities = [Entity(0, "Ann", mentions=[doc[0]])]
    document, out = Document("a", content=doc.text, fields=fields), io.StringIO()
    Writer(Format.JSONL, "text", (), 0).write(document, [(0, doc)], out)
    record = json.loads(out.getvalue())
    assert record["entities"] == to_json(doc)["entities"]
    assert record.get("input_entities") == (earlier if is_kept else None)
