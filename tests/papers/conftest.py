import re
import shutil
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
TABLE = re.compile(r"<!-- ([\w-]+) -->\n(.*?)\n<!-- /\1 -->", re.DOTALL)


def read_pages(folder):
    pages = sorted(folder.rglob("*.md"))
    return "".join(page.read_text(encoding="utf-8") for page in pages)


def shape(table):
    """The header without its counts and the names of its sets."""
    return re.sub(r"[\d,]+|`.*", "", table.splitlines()[0])


@pytest.fixture
def check_docs(tmp_path):
    """Check that a command replaces its paper's tables in the docs, and no more."""

    def check(paper, run):
        docs = shutil.copytree(DOCS, tmp_path / "docs")
        written = dict(TABLE.findall(run(docs)))
        before, after = read_pages(DOCS), read_pages(docs)
        old = dict(TABLE.findall(before))
        assert set(written) == {name for name in old if name.startswith(paper)}
        assert dict(TABLE.findall(after)) == old | written
        assert TABLE.sub("", after) == TABLE.sub("", before)
        for name, table in written.items():
            assert all(line.startswith("| ") for line in table.splitlines())
            assert shape(table) == shape(old[name])

    return check
