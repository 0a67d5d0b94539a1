"""Older data opens, newer data asks for an upgrade, and anything else is damaged."""

import io
import re

import pytest

from spacy_manaphor import PluralAnaphor, from_json, to_json
from spacy_manaphor.output.conllu import write_conllu
from spacy_manaphor.training.conllu import read_conllu
from spacy_manaphor.training.labels import read_gold


@pytest.fixture(params=["doc", "json", "gold", "conllu"])
def kinds_read(request, base, tmp_path, monkeypatch):
    """Reads data of a given version, in a release whose own version is 3."""
    doc = base("They say so.")
    doc._.plural_anaphors = [PluralAnaphor(doc[0], "none")]
    data, out, path = to_json(doc), io.StringIO(), tmp_path / "a.conllu"
    write_conllu([(0, doc)], out, source="a")
    monkeypatch.setattr("spacy_manaphor.results.schema.FORMAT_VERSION", 3)

    def read(version):
        match request.param:
            case "doc":
                doc.user_data["spacy_manaphor"]["version"] = version
                results = to_json(doc)
            case "json":
                results = to_json(from_json(doc, data | {"version": version}))
            case "gold":
                _, results = read_gold(data | {"version": version})
            case "conllu":
                text = re.sub("(?<=manaphor_version = )1", str(version), out.getvalue())
                path.write_text(text, encoding="utf-8")
                [results] = read_conllu(path)
        return [anaphor["kind"] for anaphor in results["plural_anaphors"]]

    return read


def test_older_data_opens(kinds_read):
    assert kinds_read(1) == kinds_read(2) == kinds_read(3) == ["none"]


def test_newer_data_asks_for_an_upgrade(kinds_read):
    with pytest.raises(ValueError, match=r"version 4.*Upgrade"):
        kinds_read(4)


def test_any_other_version_is_damage(kinds_read):
    for version in (0, -1, 1.5, "one", True, None, [1]):
        with pytest.raises(ValueError, match="damaged"):
            kinds_read(version)
