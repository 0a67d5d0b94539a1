"""Parsing a Doc twice can leave cycles of heads, which no loop may follow."""

import io
import json
import random

import conllu
import pytest
import spacy

from spacy_manaphor import from_json, merge_chains, render, rewrite, to_json
from spacy_manaphor.output.conllu import write_conllu
from spacy_manaphor.output.csv import write_rows
from spacy_manaphor.output.pretty import write_pretty
from spacy_manaphor.pipeline.presets import COMPONENTS

TWICE = (
    "Tell us about both, please!\nNot My Day - Comedy - rated PG-13 - Rotten Tomatoes "
    "72% - A troubled cook tries to win."
)
TEXT = (
    "Ann met Tom and Mia at the old mill, and they bought a big red cup and a blue "
    "one.\n\nYou need:\n- plan B\n- `git`\n\nBoth of them said we saw the two."
)


@pytest.fixture(scope="module")
def tangled(base):
    """Makes Docs whose heads point anywhere nearby."""
    parsed = base(TEXT)

    def make(seed):
        rng, doc = random.Random(seed), parsed.copy()
        table = doc.to_array(["HEAD", "DEP"])
        for i in rng.sample(range(len(doc)), len(doc) // (1 + seed % 3)):
            head = rng.randrange(max(0, i - 3), min(len(doc), i + 4))
            dep = rng.choice(["conj", "compound", "amod", "pobj", "prep", "nsubj"])
            table[i] = (head - i) % 2**64, doc.vocab.strings[dep]
        return doc.from_array(["HEAD", "DEP"], table)

    return make


def check_outputs(doc):
    assert to_json(from_json(doc.copy(), to_json(doc))) == to_json(doc)
    assert rewrite(doc, min_score=0).text.startswith("Ann met Tom")
    assert "</html>" in render(doc)
    assert all(chain for chain in merge_chains(doc, [[(0, 3)]]))
    for write in (write_pretty, write_rows, write_conllu):
        write([(0, doc)], out := io.StringIO(), source="text")
    for sentence in conllu.parse(out.getvalue()):
        assert len(sentence.to_tree().to_list()) == len(sentence)


def test_a_doc_can_be_processed_twice(fast_nlp):
    doc = fast_nlp(fast_nlp(TWICE))
    assert [a.token.text for a in doc._.plural_anaphors] == ["us", "both"]


@pytest.mark.usefixtures("few_passages")
def test_training_ends_on_such_a_record(fast_nlp, python_m, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    record = to_json(fast_nlp(TWICE))
    (tmp_path / "gold.jsonl").write_text(json.dumps(record), encoding="utf-8")
    for command in (
        "spacy_manaphor convert gold.jsonl gold.spacy",
        "spacy_manaphor init-config config.cfg --preset fast",
        "spacy train config.cfg --paths.train gold.spacy --paths.dev gold.spacy "
        "--training.max_steps 2 --training.eval_frequency 1",
    ):
        result = python_m(*command.split())
        assert result.status == 0, result


@pytest.mark.parametrize(("pipeline", "count"), [("fast_nlp", 12), ("nlp", 2)])
def test_the_components_and_outputs_end(request, tangled, pipeline, count):
    nlp = request.getfixturevalue(pipeline)
    for doc in map(tangled, range(count)):
        for name in COMPONENTS:
            doc = nlp.get_pipe(name)(doc)
        assert doc._.one_uses and doc._.plural_anaphors
        check_outputs(doc)


@pytest.mark.parametrize("name", ["gardiner", "vala-baseline"])
def test_the_papers_systems_end(root, tangled, name):
    config = spacy.util.load_config(root / "configs" / "papers" / f"{name}.cfg")
    nlp = spacy.blank("en")
    for component, settings in config["components"].items():
        if settings.pop("factory", None) in COMPONENTS:
            nlp.add_pipe(component, config=settings)
    for doc in nlp.pipe(map(tangled, range(6))):
        assert doc._.one_uses or doc._.plural_anaphors
        assert rewrite(doc, min_score=0).text.startswith("Ann met Tom")
