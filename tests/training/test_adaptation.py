"""Training from the shipped weights keeps what they knew, and says what changed."""

import re
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly
from thinc.api import Config

from spacy_manaphor import to_json
from spacy_manaphor.pipeline.presets import COMPONENTS, preset_folder
from spacy_manaphor.training.corpus import create_corpus

STORY = 'Ann met Tom and they left. "Take the black kitten or the red one," she said.'
WORD = [STORY.index("one"), STORY.index(",")]
RIGHT = {"text": STORY, "ones": [{"word": WORD, "use": "anaphoric"}]}
WRONG = {"text": STORY, "ones": [{"word": WORD, "use": "idiomatic"}]}
SMALL = "--base", "en_core_web_sm"


@pytest.fixture
def train(manaphor, write, python_m, few_passages):
    """Trains `fast` on one record, and returns what is printed."""

    def run(record, dev_record, *overrides):
        for name, gold in {"train": record, "dev": dev_record}.items():
            manaphor("convert", write("gold.jsonl", gold), f"{name}.spacy", *SMALL)
        data = "--train", "train.spacy", "--dev", "dev.spacy"
        manaphor("init-config", "config.cfg", "--preset", "fast", *data, *SMALL)
        result = python_m(
            *["spacy", "train", "config.cfg", "--output", "trained", *overrides],
            *["--training.max_steps", 12, "--training.eval_frequency", 12],
        )
        assert result.status == 0, result
        return result.out

    return run


def is_shipped(component, checkpoint="model-best"):
    weights = Path("trained", checkpoint, component, "model.bin").read_bytes()
    return weights == (preset_folder("fast") / component / "model.bin").read_bytes()


HARD = "--training.optimizer.learn_rate.initial_rate", 0.05
CARELESS = *HARD, "--training.before_update.size", 0, "--training.optimizer.share", 1.0


def test_it_says_when_the_best_is_the_start(train):
    assert "model-best is step 0" in train(WRONG, RIGHT, *CARELESS)
    assert is_shipped("one_classifier")
    assert not is_shipped("one_classifier", "model-last")


def test_it_says_what_got_better_and_worse(train):
    own, general = train(WRONG, WRONG, *CARELESS).split("On general text:")
    assert re.search(r"one_use_acc +0\.0 +100\.0 +\+100\.0  better", own)
    assert re.search(r"one_use_acc .* worse", general)
    assert re.search("one_use_acc.* fell by more than 1 point", general)


def test_all_four_components_train_and_are_compared(train, fast_nlp):
    record = to_json(fast_nlp(STORY))
    out = train(record, record)
    assert not any(is_shipped(name, "model-last") for name in COMPONENTS)
    own, general = out.split("On general text:")
    assert "model-best is no better than step 0" in general
    for metric in ("entity_conll_f", "one_use_acc", "one_antecedent_acc", "plural_f"):
        assert f"\n  {metric} " in own and f"\n  {metric} " in general


def test_rehearsal_keeps_general_accuracy(manaphor, write, base, root, few_passages):
    lines = list(srsly.read_jsonl(root / "corpus/one-written-dev.jsonl"))[:40]
    manaphor("convert", write("gold.jsonl", WRONG, *lines), "gold.spacy")
    own, *general = create_corpus("gold.spacy")(base)

    def accuracy(size):
        nlp = spacy.blank("en", vocab=base.vocab)
        for name in ("tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"):
            nlp.add_pipe(name, source=base)
        pipe = nlp.add_pipe("one_classifier", config={"preset": "fast"})
        rehearse = spacy.registry.callbacks.get("spacy_manaphor.Rehearsal.v1")(size)
        adam = spacy.registry.optimizers.get("spacy_manaphor.MixingAdam.v1")(0.005)
        spacy.util.fix_random_seed(0)
        for step in range(30):
            rehearse(nlp, {"step": step, "epoch": step})
            pipe.update([own], sgd=adam, drop=0.3)
        with nlp.select_pipes(enable="one_classifier"):
            return nlp.evaluate(general)["one_use_acc"]

    assert accuracy(size=12) > accuracy(size=0) + 0.1


def test_what_is_saved_lies_between_the_start_and_the_latest_weights():
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("one_classifier", config={"preset": "fast"})
    layer = next(node for node in pipe.networks["model"].walk() if node.has_param("W"))
    start = layer.get_param("W").copy()
    create = spacy.registry.optimizers.get("spacy_manaphor.MixingAdam.v1")
    optimizer = create(0.1, share=0.25)
    for _ in range(3):
        layer.inc_grad("W", np.ones_like(start))
        pipe.finish_update(optimizer)
    change = layer.get_param("W") - start
    assert (change < -0.1).all()
    for owner in (nlp, pipe):
        with owner.use_params(optimizer.averages):
            assert np.allclose(layer.get_param("W"), start + change / 4, atol=1e-6)
        assert np.allclose(layer.get_param("W"), start + change, atol=1e-6)
    with pytest.raises(ValueError, match="share must be above 0"):
        create(0.1, share=50)


def test_training_from_scratch_has_nothing_to_keep(manaphor):
    config = Config().from_str(manaphor("init-config", "-", "--from-scratch").out)
    assert config["training"]["before_update"] is None
    assert config["training"]["optimizer"]["@optimizers"] == "Adam.v1"
