import runpy
import sys
import warnings
from typing import NamedTuple

import pytest
import spacy
import srsly

import spacy_manaphor


@pytest.fixture(scope="session")
def base():
    """The base pipeline alone. Don't add to it."""
    return spacy.load("en_core_web_md")


@pytest.fixture(scope="session")
def nlp():
    """The default pipeline with the shipped weights. Don't change it."""
    return spacy_manaphor.load()


@pytest.fixture(scope="session")
def fast_nlp():
    return spacy_manaphor.load("fast")


@pytest.fixture(scope="session")
def root(pytestconfig):
    return pytestconfig.rootpath


@pytest.fixture
def few_passages(monkeypatch, tmp_path):
    """Training reads a thirteenth of the package's passages, which is quicker."""
    from spacy_manaphor.training import shipped

    path = tmp_path / shipped.PASSAGES.name
    srsly.write_gzip_jsonl(path, list(srsly.read_gzip_jsonl(shipped.PASSAGES))[::13])
    monkeypatch.setattr(shipped, "PASSAGES", path)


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
