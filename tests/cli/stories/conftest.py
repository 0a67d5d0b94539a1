import json
import re
import shlex

import pytest
from typer.testing import CliRunner

from spacy_manaphor import load
from spacy_manaphor.cli import app
from spacy_manaphor.pipeline.loading import assemble


@pytest.fixture(scope="session")
def own_nlp():
    """The commands give it a cast and disable its components."""
    return load("fast")


@pytest.fixture
def manaphor(request, tmp_path, monkeypatch):
    """Runs a command line in an empty folder, always with the fast preset."""
    monkeypatch.chdir(tmp_path)

    def reuse(preset, base, encoder, rows):
        nlp = request.getfixturevalue("own_nlp")
        for name in ("one_classifier", "one_antecedent", "plural_clusterer"):
            nlp.enable_pipe(name)
        return assemble("fast", nlp, None, rows or ())

    monkeypatch.setattr("spacy_manaphor.long.engine.assemble", reuse)

    def manaphor(line, stdin=None):
        return CliRunner().invoke(app, shlex.split(line), stdin, catch_exceptions=False)

    return manaphor


_MARK = re.compile(r"\[([^\[\]|]*)\|([^\[\]]*)\]")


@pytest.fixture
def results(save):
    """Saves results from a marked text, and returns them.

    [she|0] is a mention, [they|0+1] a plural and ["Hi"|0>1] a quotation. A score may
    follow, as in [they|0+1 0.4]. An entity is a name, or a dict of fields.
    """

    def results(marked, *entities, file="book.jsonl"):
        entities = [
            {"id": n, "kind": "person", "is_named": True, "mentions": []}
            | (entity if isinstance(entity, dict) else {"name": entity})
            for n, entity in enumerate(entities)
        ]
        plurals, quotations = [], []

        def member(n, word):
            mentions = entities[n]["mentions"]
            head = mentions[-1]["head"] if mentions else word
            return {"head": head, "entity": n, "name": entities[n]["name"]}

        for match in _MARK.finditer(marked):
            start = len(_MARK.sub(r"\1", marked[: match.start()]))
            span = [start, start + len(match[1])]
            label, _, score = match[2].partition(" ")
            ids, scored = list(map(int, re.split("[+>]", label))), float(score or 1)
            if "+" in label:
                members = [member(n, span) for n in ids]
                fields = {"word": span, "kind": "split", "members": members}
                plurals.append(fields | {"score": scored})
            elif ">" in label:
                fields = {"span": span, "speaker": ids[0], "addressees": ids[1:]}
                quotations.append(fields | {"score": scored})
            else:
                entities[ids[0]]["mentions"].append({"head": span, "span": span})
        data = {
            "source": "book.txt",
            "version": 1,
            "text": _MARK.sub(r"\1", marked),
            "one_uses": [],
            "one_anaphors": [],
            "plural_anaphors": plurals,
            "entities": entities,
            "quotations": quotations,
        }
        save(file, json.dumps(data) + "\n")
        return data

    return results
