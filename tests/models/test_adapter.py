"""The low-rank updates to the transformer, and their training."""

from functools import partial

import numpy as np
import pytest
import torch
from transformers import AutoModel

from project.adapter import lessons
from project.adapter.network import Adapted
from project.adapter.training import train
from spacy_manaphor.models.encoders import adapter, bert
from spacy_manaphor.models.encoders.checkpoint import Checkpoint, Loader
from spacy_manaphor.models.encoders.transformer import build_transformer_encoder
from spacy_manaphor.results import storage
from spacy_manaphor.training.labels import read_gold

RECORD = {
    "text": "Ann and Tom chose the black kitten over the brown one, as they like it.",
    "ones": [{"word": [50, 53], "head": [28, 34]}],
    "plurals": [{"word": [58, 62], "kind": "split", "members": [[[0, 3]], [[8, 11]]]}],
}


@pytest.fixture
def lesson(base):
    text, gold = read_gold(RECORD)
    storage.write(doc := base(text), **gold)
    (found,) = lessons.read_lessons([doc])
    return found


def test_a_lesson_has_each_anaphors_answers(lesson):
    def spelled(some):
        return [lesson.text[i].strip() for i in some]

    assert [
        (*spelled([q.word]), *map(spelled, q.answers)) for q in lesson.questions
    ] == [
        ("they", ["Ann"], ["Tom"]),
        ("one", ["kitten"]),
    ]


def test_what_training_learns_is_what_the_encoder_runs(
    lesson, tiny_roberta, tmp_path, monkeypatch, request
):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    monkeypatch.setattr(adapter, "FOLDER", tmp_path)
    monkeypatch.setattr(bert, "has_fast_int8", lambda: False)

    def load(name=None):
        return Loader(Checkpoint(str(tiny_roberta), "main", None, adapter=name)).load()

    torch.manual_seed(0)
    plain = load()
    network = Adapted(plain, AutoModel.from_pretrained(tiny_roberta), 2, 3)
    monkeypatch.setattr("project.adapter.training._WORDS_PER_STEP", 1)
    train(network, [lesson] * 150)
    logits, _ = network(lesson)
    assert lesson.text[lesson.points[logits[1].argmax()]] == " kitten"

    np.savez(
        tmp_path / "own.npz", **{k: X.numpy() for k, X in network.weights().items()}
    )
    adapted, pieces = load("own"), plain.splitter.split(lesson.text, lesson.points)
    rows = pieces.firsts[np.searchsorted(lesson.points, [i for i, _ in lesson.kinds])]
    with torch.no_grad():
        trained = network(lesson)[1]
        own, other = (
            network.kinds(b.states(pieces, 2)[rows]) for b in (adapted, plain)
        )
    assert (own - trained).norm() < (other - trained).norm() / 5

    blank = [*lesson.text[:6], bert.BLANK], [6, 0], [["one"], ["Ann"]]
    np.testing.assert_array_equal(adapted.cloze(*blank), plain.cloze(*blank))


def test_an_unknown_adapter_is_refused_by_name():
    with pytest.raises(ValueError, match=r"no encoder adapter 'later'.*anaphora-1"):
        build_transformer_encoder("FacebookAI/roberta-base", adapter="later")
