import json

import pytest
import spacy


@pytest.fixture
def manaphor(python_m, base, monkeypatch, tmp_path):
    """Runs the command in an empty folder, with the base pipeline already loaded."""
    load = spacy.load
    monkeypatch.chdir(tmp_path)

    def run(*args):
        with monkeypatch.context() as patch:
            patch.setattr(
                spacy, "load", lambda n: base if n == "en_core_web_md" else load(n)
            )
            return python_m("spacy_manaphor", *args)

    return run


@pytest.fixture
def write(tmp_path):
    """Writes records, or lines as they are, to a file."""

    def write_lines(name, *records, encoding="utf-8"):
        lines = [
            r if isinstance(r, str) else json.dumps(r, ensure_ascii=False)
            for r in records
        ]
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding=encoding)
        return name

    return write_lines
