from pathlib import Path
from shutil import copytree

from project.evaluation import speed
from project.pages import publish

DOCS = Path(__file__).parents[2] / "docs"


def test_a_table_replaces_only_its_own_block(tmp_path):
    page = tmp_path / "deep" / "page.md"
    page.parent.mkdir()
    text = "A\n<!-- a-b -->\nkept\n<!-- /a-b -->\n<!-- a -->\n{}\n<!-- /a -->\nB\n"
    page.write_text(text.format("old"), encoding="utf-8")
    publish({"a": r"| \1 \| – |"}, tmp_path)
    assert page.read_text(encoding="utf-8") == text.format(r"| \1 \| – |")


def test_the_speed_tables_have_places_in_the_docs(tmp_path, monkeypatch):
    monkeypatch.setattr(speed, "measure", lambda *_: speed.Measurement(2.0, 1.0, 0.5))
    monkeypatch.setattr(speed, "_run_command", lambda preset, *_: [preset, "7", "8"])
    (novel := tmp_path / "novel.txt").write_text("Two words")
    docs = copytree(DOCS, tmp_path / "docs")
    publish(speed.speed_tables(novel, ["Hi"], "base"), docs)
    page = (docs / "scaling.md").read_text(encoding="utf-8")
    assert "|  | + `fast` | 2.0 | 1.0 | 0.50 | 0.50 |" in page
    assert "| fast | 7 | 8 |" in page
