"""What someone with only the installed package does: init-config, train, evaluate."""

from itertools import islice
from pathlib import Path

import pytest
import spacy
import srsly
from thinc.api import Adam, Config

from spacy_manaphor.pipeline.presets import ANAPHOR_COMPONENTS, preset_folder
from spacy_manaphor.training.corpus import create_corpus

TEXT = (
    "Ann met Tom and they left. I liked the black kitten, but Mia took the brown one."
)
SENSE = ("antecedent_type", "relation", "inherited", "contrasting", "fill")


@pytest.fixture
def convert(manaphor, write, root):
    """Makes gold.spacy from a few written passages, without sense labels."""

    def make(task):
        lines = srsly.read_jsonl(root / "corpus" / f"{task}-written-train.jsonl")
        records = list(islice(lines, 6))
        for one in (one for record in records for one in record.get("ones", ())):
            for key in SENSE:
                one.pop(key, None)
        name = write("gold.jsonl", *records)
        assert manaphor("convert", name, "gold.spacy").status == 0

    return make


@pytest.fixture
def train(python_m, few_passages):
    def run(steps):
        return python_m(
            *["spacy", "train", "config.cfg", "--output", "trained"],
            *["--paths.train", "gold.spacy", "--paths.dev", "gold.spacy"],
            *["--paths.cache", "cache", "--training.max_steps", steps],
        )

    return run


def is_shipped(component):
    trained, shipped = (
        srsly.msgpack_dumps(
            srsly.read_msgpack(folder / component / "model.bin")["params"]
        )
        for folder in (Path("trained/model-last"), preset_folder("accurate"))
    )
    return trained == shipped


def test_from_the_shipped_weights(manaphor, convert, train, base, caplog):
    convert("plural")
    assert manaphor("init-config", "config.cfg").status == 0
    assert train(steps=3).status == 0
    assert "no labelled uses, so the `model` of one_classifier keeps" in caplog.text
    assert list(map(is_shipped, ANAPHOR_COMPONENTS)) == [True, True, False]

    doc = spacy.load("trained/model-last")(TEXT)
    assert (doc.tensor == base(TEXT).tensor).all()
    assert [m.name for m in doc._.plural_anaphors[0].members] == ["Ann", "Tom"]
    assert doc._.one_anaphors[0].antecedent_head.text == "kitten"

    status, out, _ = manaphor("init-config", "-", "--base", "trained/model-last")
    assert status == 0
    sourced = Config().from_str(out, interpolate=False)["components"]
    assert {block["source"] for block in sourced.values()} == {"trained/model-last"}


def test_from_scratch_without_sense_labels(manaphor, convert, train, python_m):
    convert("one")
    _, out, _ = manaphor(
        "init-config", "config.cfg", "--from-scratch", "--train", "gold.spacy"
    )
    assert "sense fields will be None" in out
    assert "plural_clusterer: keeps" in out
    assert train(steps=40).status == 0
    assert list(map(is_shipped, ANAPHOR_COMPONENTS)) == [False, False, True]
    assert not Path("trained/model-last/one_antecedent/sense.bin").exists()

    scoring = ["--per-component", "--output", "scores.json"]
    python_m("spacy", "evaluate", "trained/model-last", "gold.spacy", *scoring)
    scores = srsly.read_json("scores.json")
    assert scores["one_classifier"]["one_use_acc"] == 1
    assert scores["one_antecedent"]["one_antecedent_acc"] > 0.7
    assert scores["one_antecedent"]["one_relation_acc"] is None


def test_a_new_network_without_labels_names_the_fix(manaphor, convert, train):
    convert("one")
    manaphor("init-config", "config.cfg", "--from-scratch")
    with pytest.raises(ValueError, match=r"no labelled senses.*init-config.*--train"):
        train(steps=1)


@pytest.mark.parametrize("preset", ["accurate", "fast"])
def test_new_models_are_the_presets(manaphor, preset):
    options = ["--from-scratch", "--components", "one_antecedent", "--preset", preset]
    config = Config().from_str(manaphor("init-config", "-", *options).out)
    shipped = Config().from_disk(preset_folder(preset) / "one_antecedent/preset.cfg")
    components = config["components"]
    assert components["one_antecedent"] == {"factory": "one_antecedent", **shipped}
    assert components["one_classifier"]["preset"] == preset
    trained = set(components) - set(config["training"]["frozen_components"])
    assert trained == {"one_antecedent"}


@pytest.mark.parametrize("options", [[], ["--from-scratch", "--train", "gold.spacy"]])
def test_spacy_debug_accepts_the_config(manaphor, convert, python_m, options):
    convert("one")
    options = ["--preset", "fast", "--base", "en_core_web_sm", *options]
    assert manaphor("init-config", "config.cfg", *options).status == 0
    assert python_m("spacy", "debug", "config", "config.cfg", "-F").status == 0
    paths = ["--paths.train", "gold.spacy", "--paths.dev", "gold.spacy"]
    status, out, _ = python_m("spacy", "debug", "data", "config.cfg", *paths)
    assert "Pipeline can be initialized with data" in out and "checks passed" in out
    # Six examples are too few for new networks, which is all that spaCy may object to.
    is_new = "--from-scratch" in options
    assert status == is_new == ("to train a new pipeline" in out) == ("1 error" in out)


@pytest.mark.parametrize("fill", ["kitten", None])
def test_a_fill_alone_teaches_the_sense_model(manaphor, write, base, fill):
    word = [TEXT.index("one"), len(TEXT) - 1]
    one = {"word": word, "head": [TEXT.index("kitten"), TEXT.index(",")], "fill": fill}
    name = write("gold.jsonl", {"text": TEXT, "ones": [one]})
    assert "senses 1" in manaphor("convert", name, "gold.spacy").out
    nlp = spacy.blank("en", vocab=base.vocab)
    pipe = nlp.add_pipe("one_antecedent", config={"preset": "fast"})
    before = pipe.networks["sense"].to_bytes()
    pipe.update(create_corpus("gold.spacy")(nlp), sgd=Adam())
    assert pipe.networks["sense"].to_bytes() != before


def test_the_predicted_side_has_no_gold(convert, base):
    convert("plural")
    for example in create_corpus("gold.spacy")(base):
        assert example.reference.spans["anaphors"] and not example.predicted.spans


def test_init_config_refuses(manaphor, convert):
    convert("plural")
    Path("mine.cfg").write_text("mine")
    for args, cause in [
        (["mine.cfg"], "--force"),
        (["-", "--components", "one"], "one_classifier"),
        (["-", "--preset", "best"], "'accurate'"),
        (["-", "--train", "missing.spacy"], "manaphor convert"),
        (["-", "--train", "gold.jsonl"], "manaphor convert"),
        (["-", "--train", "gold.spacy", "--components", "one_classifier"], "no labels"),
        (["-", "--encoder", "missing"], "missing"),
    ]:
        status, _, err = manaphor("init-config", *args)
        assert status == 1 and cause in err
    assert Path("mine.cfg").read_text() == "mine"
