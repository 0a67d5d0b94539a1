import os
import subprocess
import sys

import pytest
import spacy

import spacy_manaphor
from spacy_manaphor.models.encoders import bert

TEXT = "Ann met Tom. They chose the black kitten over the brown one."


@pytest.fixture
def encoder_folder(nlp):
    return nlp.get_pipe("one_classifier").model.encoder.loader.folder()


def test_the_components_share_one_pass(nlp, monkeypatch):
    encode, texts = bert.Bert.encode, []

    def spy(self, words, *arguments):
        texts.extend("".join(some) for some in words)
        return encode(self, words, *arguments)

    monkeypatch.setattr(bert.Bert, "encode", spy)
    given = [
        f"Ann met Tom on day {n}. They saw a cat and a big one." for n in range(300)
    ]
    list(nlp.pipe([*given[:150], "No anaphor here.", *given[150:]]))
    assert sorted(texts) == sorted(given)


def test_a_local_folder_and_floats_give_the_same_answers(
    base, encoder_folder, monkeypatch
):
    monkeypatch.setattr(bert, "has_fast_int8", lambda: False)
    nlp = spacy_manaphor.load(base=spacy.blank("en"), encoder=encoder_folder)
    doc = nlp(base(f"It was Friday. {TEXT}"))
    assert doc._.one_anaphors[0].antecedent.text == "the black kitten"
    assert [member.name for member in doc._.plural_anaphors[0].members] == [
        "Ann",
        "Tom",
    ]


def test_another_model_is_refused(nlp, base, encoder_folder, tmp_path):
    from transformers import AutoTokenizer, RobertaConfig, RobertaModel

    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 4}
    RobertaModel(RobertaConfig(**sizes)).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(encoder_folder).save_pretrained(tmp_path)
    # Even for a text that the right encoder has just read.
    doc = nlp(TEXT)
    with pytest.raises(ValueError, match=r"fingerprint.*roberta-base"):
        spacy_manaphor.load(base=spacy.blank("en"), encoder=tmp_path)(doc)


def test_a_folder_without_a_model(base, tmp_path):
    with pytest.raises(OSError, match=r"config\.json"):
        spacy_manaphor.load(base=spacy.blank("en"), encoder=tmp_path / "missing")
    with pytest.raises(OSError, match=r"config\.json"):
        spacy_manaphor.load(base=spacy.blank("en"), encoder=tmp_path)(base(TEXT))
    with pytest.raises(ValueError, match="uses no transformer"):
        spacy_manaphor.load("fast", base=spacy.blank("en"), encoder=tmp_path)


def test_an_unreachable_hub_points_to_the_ways_round_it(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    result = subprocess.run(
        [
            sys.executable,
            "-m",
            "spacy_manaphor",
            "resolve",
            "-",
            "--base",
            "en_core_web_sm",
        ],
        input=TEXT,
        env={**os.environ, **offline},
        capture_output=True,
        text=True,
    )
    assert result.returncode != 0
    assert "--encoder FOLDER" in result.stderr
    assert "--preset fast" in result.stderr
    assert "Traceback" not in result.stderr
