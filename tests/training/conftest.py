import json
import runpy
import sys
import warnings
from typing import NamedTuple

import pytest
import spacy


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def python_m(monkeypatch, capsys):
    """Runs `python -m MODULE ...` in this process, which saves importing spaCy."""

    def run(module, *args):
        monkeypatch.setattr(sys, "argv", [module, *map(str, args)])
        status = 0
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*found in sys.modules")
            try:
                runpy.run_module(module, run_name="__main__")
            except SystemExit as stop:
                status = stop.code or 0
        return Result(status, *capsys.readouterr())

    return run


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


@pytest.fixture(scope="session")
def root(pytestconfig):
    return pytestconfig.rootpath
