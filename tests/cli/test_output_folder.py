import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

TEXT = "Ann met Tom and they left."


def files(folder="out"):
    return {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8")
        for path in Path(folder).rglob("*")
        if path.is_file() and ".manaphor" not in path.parts
    }


@pytest.mark.parametrize(
    ("name", "outputs"),
    [
        ("pretty", ["a.txt.pretty.txt", "deep/b.jsonl.pretty.txt"]),
        ("jsonl", ["a.txt.jsonl", "deep/b.jsonl"]),
        ("text", ["a.txt", "deep/b.jsonl"]),
        ("html", ["a.txt.html", "deep/b.jsonl.html"]),
        ("conllu", ["a.txt.conllu", "deep/b.jsonl.conllu"]),
        ("csv", ["a.txt.csv", "deep/b.jsonl.csv"]),
    ],
)
def test_each_input_gets_the_file_that_stdout_would(resolve, save, name, outputs):
    save("in/a.txt", TEXT)
    save("in/deep/b.jsonl", f'{{"text": "{TEXT}"}}\nbad\n{{"text": "{TEXT}"}}\n')
    assert resolve("in", "-f", name, "-o", "out").exit_code == 1
    alone = [resolve(path, "-f", name).stdout for path in ("in/a.txt", "in/deep")]
    assert files() == dict(zip(outputs, alone, strict=True))


def test_only_what_changed_is_done_again(resolve, save):
    for name in "abc":
        save(f"in/{name}.txt", TEXT)
    run = ["in", "-f", "jsonl", "-o", "in/out"]
    assert resolve(*run).stderr == "Resolved 3 documents.\n"
    assert resolve(*run).stderr == "Resolved 0 documents; 3 documents done before.\n"
    save("in/a.txt", "Omar met Mia and they left.")
    Path("in/out/b.txt.jsonl").unlink()
    assert resolve(*run).stderr == "Resolved 2 documents; 1 document done before.\n"
    assert "Omar" in files("in/out")["a.txt.jsonl"]
    assert resolve(*run, "--preset", "fast").stderr == "Resolved 3 documents.\n"


def test_an_interrupted_file_goes_on_where_it_stopped(resolve, save, failing_on):
    texts = ["Hello."] * 300 + ["stop", TEXT]
    save("a.jsonl", "bad\n" + "".join(json.dumps({"text": t}) + "\n" for t in texts))
    expected = resolve("a.jsonl", "-f", "jsonl").stdout
    failing_on("stop", [KeyboardInterrupt])
    run = ["a.jsonl", "-f", "jsonl", "-o", "out"]
    assert resolve(*run).exit_code == 130
    assert files() == {}
    [part] = Path("out/.manaphor").glob("*.part")
    with part.open("a") as file:
        file.write('{"half a line')
    result = resolve(*run)
    assert files() == {"a.jsonl": expected}
    assert "Resolved 47 documents; 255 documents done before" in result.stderr
    for each in (result, resolve(*run)):
        assert each.exit_code == 1
        assert "a.jsonl:1 is not valid JSON" in each.stderr


@pytest.mark.parametrize("name", ["csv", "html"])
def test_a_failed_document_leaves_no_file_and_is_tried_again(
    resolve, save, failing_on, name
):
    save("in/a.txt", "poison")
    save("in/b.txt", TEXT)
    save("in/c.jsonl", "")
    errors = [RuntimeError] * 9
    failing_on("poison", errors)
    assert resolve("in", "-f", name, "-o", "out").exit_code == 1
    errors.clear()
    assert files().keys() == {f"b.txt.{name}", f"c.jsonl.{name}"}
    assert resolve("in", "-f", name, "-o", "out").exit_code == 0
    assert len(files()) == 3


def test_nothing_of_the_users_is_overwritten(resolve, save):
    before = {"a.txt": TEXT, "b.txt": TEXT, "out/b.txt": "mine"}
    for name, content in before.items():
        save(name, content)
    result = resolve("a.txt", "-f", "text", "-o", ".")
    assert (result.exit_code, "which is an input" in result.stderr) == (1, True)
    result = resolve("b.txt", "-f", "text", "-o", "out")
    assert (result.exit_code, "did not write" in result.stderr) == (1, True)
    assert resolve("out", "-o", "out").exit_code == 2
    assert resolve("b.txt", "-o", "a.txt").exit_code == 2
    assert files(".") == before


def test_files_of_one_name_stay_apart(resolve, save):
    save("x/a.txt", TEXT)
    save("y/a.txt", TEXT)
    save("y/a.txt.jsonl", json.dumps({"text": TEXT}))
    result = resolve("x/a.txt", "y", "-f", "jsonl", "-o", "out")
    assert files().keys() == {"x/a.txt.jsonl", "y/a.txt.jsonl"}
    assert "which is the output of y/a.txt" in result.stderr


def test_a_folder_in_use_is_refused(resolve, save):
    save("a.txt", TEXT)
    resolve("a.txt", "-o", "out")
    with closing(sqlite3.connect("out/.manaphor/progress.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        result = resolve("a.txt", "-o", "out")
    assert (result.exit_code, "Another run" in result.stderr) == (2, True)


def test_a_newer_folder_is_refused(resolve, save):
    save("a.txt", TEXT)
    resolve("a.txt", "-o", "out")
    with closing(sqlite3.connect("out/.manaphor/progress.sqlite")) as state:
        state.execute("PRAGMA user_version = 99")
    result = resolve("a.txt", "-o", "out")
    assert (result.exit_code, "Upgrade" in result.stderr) == (2, True)
