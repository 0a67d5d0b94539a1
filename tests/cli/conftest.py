import pytest
from typer.testing import CliRunner

from spacy_manaphor.cli import app


@pytest.fixture
def resolve(nlp, fast_nlp, tmp_path, monkeypatch):
    """Runs `manaphor resolve` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    loaded = {"accurate": nlp, "fast": fast_nlp}
    monkeypatch.setattr("spacy_manaphor.long.engine.assemble", lambda p, *_: loaded[p])

    def resolve(*args, stdin=None):
        runner = CliRunner()
        return runner.invoke(app, ["resolve", *args], stdin, catch_exceptions=False)

    return resolve


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def failing_on(nlp, monkeypatch):
    """Makes the pipeline raise these errors, one by one, for texts with this word."""

    def failing_on(word, errors):
        pipe = nlp.get_pipe("plural_clusterer")
        given = pipe.given

        def fail(doc):
            if word in doc.text and errors:
                raise errors.pop()
            return given(doc)

        monkeypatch.setattr(pipe, "given", fail)

    return failing_on
