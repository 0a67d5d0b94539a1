"""The encoder of `fast`, and its pretraining."""

import numpy as np
import pytest

from project.student.lessons import Passage
from project.student.training import train
from spacy_manaphor.models.encoders import student_network as network
from spacy_manaphor.pipeline.presets import preset_folder
from spacy_manaphor.text.words import read_words

TOLD = ("story", "bottle"), "Then he told another one."
WROTE = ("letter", "horse"), "Then he wrote a longer one."


@pytest.mark.parametrize(
    ("nouns", "sentence", "first"),
    [
        (*WROTE, 0),
        (*WROTE, 1),
        (*TOLD, 0),
        pytest.param(
            *TOLD, 1, marks=pytest.mark.xfail(reason="coming first outweighs it")
        ),
    ],
)
def test_the_noun_must_fit_the_blank(fast_nlp, nouns, sentence, first):
    doc = fast_nlp(f"There was a {nouns[first]} and a {nouns[1 - first]}. {sentence}")
    assert doc._.one_anaphors[-1].antecedent_head.text == nouns[0]


def test_a_sentence_is_read_alike_anywhere_in_a_text(fast_nlp, base):
    encoder = fast_nlp.get_pipe("one_classifier").model.encoder
    doc = base("The cook sold the old pans and she kept a new one.")
    words = read_words(type(doc).from_docs([doc] * 200))
    states = np.array(
        [
            next(encoder.encode([w])).states[np.searchsorted(w.points, w.ones)][-1]
            for w in encoder.windowing.find(words)
        ]
    )
    assert len(states) > 5
    np.testing.assert_allclose(states, states[[0] * len(states)], atol=0.01)


def test_all_that_fast_needs_is_under_25_mb():
    folder = preset_folder("fast")
    files = [*folder.rglob("*"), *(folder.parents[1] / "data").iterdir()]
    assert sum(path.stat().st_size for path in files) < 25e6


def test_pretraining_teaches_which_noun_fits(base):
    rng, vocabulary = np.random.default_rng(0), {"": 0, " ": 1}
    passages = []
    for text in ["Dogs chase cats.", "Cooks bake bread."]:
        words = read_words(base(text))
        for word in words.text:
            vocabulary.setdefault(word, len(vocabulary))
        x = network.describe(words, range(4), vocabulary)
        lemmas, states = x.rows * [1, 0, 1, 0], rng.normal(size=(4, 300))
        passages.append(Passage(x, lemmas, np.arange(4), states, np.ones(4, "f")))
    embeddings = rng.normal(size=(len(vocabulary), 16)).astype("float32")
    p = train((passages * 381)[:-1], embeddings, epochs=40)
    cats, bread = (network.embed_words(p, x.sentences)[2] for x in passages)
    for n, passage in enumerate(passages):
        blank = network.read(p, passage.sentences.with_blanks(np.array([2])))[2:3]
        assert network.fill_scores(p, blank, np.stack([cats, bread])).argmax() == n
