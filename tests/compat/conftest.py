import shutil

import pytest


@pytest.fixture(scope="module")
def stored(request, tmp_path_factory):
    """Works in a copy of the release's files, since configs hold relative paths."""
    folder = tmp_path_factory.mktemp("compat") / "stored"
    shutil.copytree(request.path.parent / "stored", folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield folder


@pytest.fixture
def manaphor(python_m):
    """Runs a command line that must succeed, and returns what it prints."""

    def run(line, *more):
        result = python_m("spacy_manaphor", *line.split(), *more)
        assert result.status == 0, result.err
        return result.out

    return run
