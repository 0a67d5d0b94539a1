"""Our forward pass against Hugging Face's."""

from dataclasses import replace
from itertools import accumulate

import numpy as np
import pytest
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from spacy_manaphor.models.encoders import bert
from spacy_manaphor.models.encoders.checkpoint import Checkpoint, Loader
from spacy_manaphor.models.encoders.int8 import Int8Linear, has_fast_int8
from spacy_manaphor.models.encoders.spelling import BLANK


def spaced(text):
    first, *rest = text.split()
    return [first, *(f" {word}" for word in rest)]


TEXTS = [
    spaced("Ann met Okonkwo and they chose the black kitten over the brown one"),
    spaced("it is the kittens"),
]
POINTS = [[0, 2, 4, 8, 12], [3]]
LAYOUTS = {
    "roberta": {"layout": "roberta"},
    "bert": {"layout": "bert"},
    "bert with relu": {"layout": "bert", "hidden_act": "relu", "layer_norm_eps": 0.1},
    "untied roberta": {"layout": "roberta", "tie_word_embeddings": False},
}
needs_int8 = pytest.mark.skipif(not has_fast_int8(), reason="no fast int8 here")


class Reference:
    def __init__(self, folder):
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModelForMaskedLM.from_pretrained(
            folder, attn_implementation="eager"
        ).eval()

    @torch.no_grad()
    def run(self, words, points):
        """The model's output, and the pieces of each point."""
        inputs = self.tokenizer(
            "".join(words), return_tensors="pt", return_offsets_mapping=True
        )
        offsets = inputs.pop("offset_mapping")[0].tolist()
        ends = list(accumulate(map(len, words)))
        pieces = [
            [
                n
                for n, (_, end) in enumerate(offsets)
                if ends[i] - len(words[i].strip()) < end <= ends[i]
            ]
            for i in points
        ]
        output = self.model(**inputs, output_hidden_states=True, output_attentions=True)
        return output, pieces


def means(rows, pieces):
    return torch.stack([rows[some].mean(0) for some in pieces])


def links_of(output, pieces, layers, stops_early=True):
    channels = []
    for n, layer in enumerate(layers):
        for attention in output.attentions[n][0]:
            # A word's query is the mean of its pieces', and so are its logits.
            logits = means(attention.log(), pieces)
            if stops_early and layer is layers[-1]:
                others = set(range(1, len(attention) - 1)).difference(*pieces)
                logits[:, list(others)] = -torch.inf
            shares = logits.softmax(1) + 1e-7
            to_words = torch.stack([shares[:, some].sum(1) for some in pieces], 1)
            channels.append(-15 * to_words.log())
        states = means(output.hidden_states[n][0], pieces) * layer.whitening
        cosines = torch.cosine_similarity(states[:, None], states[None], dim=2)
        channels.append(170 * (cosines + 0.5))
    return torch.stack(channels, 2).clamp(0, 255).numpy()


def load(folder, int8):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bert, "has_fast_int8", lambda: int8)
        return Loader(Checkpoint(str(folder), "main", None)).load()


@pytest.fixture(scope="module", params=LAYOUTS)
def models(request, save_encoder, tmp_path_factory):
    folder = save_encoder(tmp_path_factory.mktemp("tiny"), **LAYOUTS[request.param])
    return load(folder, int8=False), Reference(folder)


@pytest.mark.parametrize("depth", [2, 3])
def test_states_and_links(models, depth):
    ours, theirs = models
    encodings = ours.encode(TEXTS, POINTS, depth)
    for words, points, found in zip(TEXTS, POINTS, encodings, strict=True):
        output, pieces = theirs.run(words, points)
        assert max(map(len, pieces)) > 1
        states = means(output.hidden_states[depth - 1][0], pieces)
        np.testing.assert_allclose(found.states, states, atol=4e-3)
        links = links_of(output, pieces, ours.layers[:depth])
        np.testing.assert_allclose(found.links, links, atol=0.51)


def test_the_masked_word(models):
    ours, theirs = models
    words, points = TEXTS[0][:-1], [12, 0, 8]
    spellings = [["one"], ["Ann"], ["kitten", "cat"]]
    found = ours.cloze([*words, BLANK], points, spellings)

    output, pieces = theirs.run([*words, theirs.tokenizer.mask_token], points)
    links = links_of(output, pieces, ours.layers, stops_early=False)
    np.testing.assert_allclose(
        found[:, :-4], np.hstack([links[0], links[:, 0]]), atol=0.51
    )
    log_probs = output.logits[0, pieces[0][0]].log_softmax(0)
    torch.testing.assert_close(
        ours.head(output.hidden_states[-1][0, pieces[0][0]]), log_probs
    )
    ann, kitten, cat = (
        log_probs[theirs.tokenizer.encode(word, add_special_tokens=False)[0]]
        for word in (" Ann", " kitten", " cat")
    )
    expected = [log_probs.max(), ann, torch.logaddexp(kitten, cat)]
    np.testing.assert_allclose(found[:, -4], -10 * np.array(expected), atol=0.51)


def test_a_text_may_have_more_pieces_than_the_model_has_positions(models):
    ours, _ = models
    (found,) = ours.encode([spaced("Okonkwo " * 100)], [[0, 99]], 2)
    assert found.states.shape == (2, 32)
    assert np.isfinite(found.states).all()


@needs_int8
def test_the_int8_layer_is_near_floats_despite_outliers():
    torch.manual_seed(0)
    linear = torch.nn.Linear(256, 64).requires_grad_(False)
    sample, rows = torch.randn(2, 50, 256)
    for inputs in (sample, rows):
        inputs[:, 7] *= 100
    linear.weight[:, 7] /= 100

    def error(typical):
        found = Int8Linear(linear.weight, linear.bias, typical)(rows)
        return (found - linear(rows)).norm() / linear(rows).norm()

    assert error(sample) < 0.02 < error(None)


@needs_int8
def test_int8_rows_do_not_affect_one_another():
    torch.manual_seed(0)
    layer = Int8Linear(torch.randn(64, 64), torch.randn(64), None)
    rows = torch.randn(4, 64) * torch.tensor([[1], [1000], [0], [0.001]])
    torch.testing.assert_close(
        layer(rows), torch.cat([layer(row[None]) for row in rows]), rtol=0, atol=0
    )


@needs_int8
def test_the_presets_encoder_in_int8_is_near_the_original(nlp):
    loader = nlp.get_pipe("one_classifier").model.encoder.loader
    ours = Loader(replace(loader.checkpoint, adapter=None)).load()
    (found,) = ours.encode(TEXTS[:1], POINTS[:1], 9)
    output, pieces = Reference(loader.folder()).run(TEXTS[0], POINTS[0])
    states = means(output.hidden_states[8][0], pieces).numpy()
    assert np.linalg.norm(found.states - states) < 0.15 * np.linalg.norm(states)
    assert abs(found.links - links_of(output, pieces, ours.layers[:9])).mean() < 3
