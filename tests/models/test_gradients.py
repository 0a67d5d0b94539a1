"""Every hand-written gradient against finite differences."""

import numpy as np
import pytest
from thinc.api import set_dropout_rate

from spacy_manaphor.models import layers, losses
from spacy_manaphor.models.base import Trainer
from spacy_manaphor.results import storage
from spacy_manaphor.text.words import read_words

NETWORKS = [
    ("one_classifier", "model"),
    ("one_antecedent", "model"),
    ("one_antecedent", "sense"),
    ("plural_clusterer", "model"),
]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def floats(rng, *shape):
    return rng.normal(size=shape).astype("float32")


def check(loss, array, gradient, entries=None):
    """`loss()` reads `array`, whose entries are moved in place."""
    assert gradient.shape == array.shape

    middle = float(loss())

    def slopes(entry):
        # A long step may cross a kink on one side, and a short one drowns in rounding.
        for step in (3e-3, 1e-3, 1e-2, 3e-4):
            value, ends = array.flat[entry], []
            for moved in (value + step, value - step):
                array.flat[entry] = moved
                ends.append(float(loss()))
            array.flat[entry] = value
            above, below = (ends[0] - middle) / step, (middle - ends[1]) / step
            yield from ((above + below) / 2, above, below)

    for entry in range(array.size) if entries is None else entries:
        expected = pytest.approx(gradient.flat[entry], rel=0.01, abs=0.002)
        assert expected in slopes(entry), list(slopes(entry))


def some_entries(rng, gradient, count):
    """The largest, and as many others, in case a gradient is wrongly zero."""
    largest = np.argsort(-abs(gradient), axis=None)[:count]
    return {*largest, *rng.permutation(gradient.size)[:count]}


RIGHT = np.array([[1, 0, 0], [0, 1, 1], [0, 0, 0]], dtype=bool)
LOSSES = {
    "one choice": lambda x: losses.choice_loss(x.ravel(), RIGHT.ravel()),
    "runs": lambda x: losses.choice_loss(x.ravel(), RIGHT.ravel(), [1, 5, 3]),
    "labels": lambda x: losses.label_loss(x, RIGHT),
    "binary": lambda x: losses.binary_loss(x, np.arange(9).reshape(3, 3) % 3 - 1, 0.3),
}


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
def test_losses(rng, loss):
    logits = floats(rng, 3, 3)
    value, gradient = loss(logits)
    assert value > 0
    check(lambda: loss(logits)[0], logits, gradient.reshape(3, 3))


@pytest.mark.parametrize("name", ["relu", "dropout", "dense", "max_rows", "sum_rows"])
def test_gradients_of_inputs(rng, name):
    dense, index = layers.dense(3, 4).initialize(), np.array([5, 0, 5, 2])
    forward = {
        "relu": layers.relu,
        "dropout": lambda X: layers.relu(X, 0.5),
        "dense": dense.begin_update,
        "max_rows": lambda X: layers.max_rows(dense, X, [1, 3, 2]),
        "sum_rows": lambda X: (X[index], lambda dY: layers.sum_rows(dY, index, 6)),
    }[name]
    X = floats(rng, 6, 4)

    def run():
        np.random.seed(0)
        return forward(X)

    Y, backprop = run()
    dY = floats(rng, *Y.shape)
    check(lambda: (run()[0] * dY).sum(), X, backprop(dY))


@pytest.mark.parametrize("dropout", [0.0, 0.4])
@pytest.mark.parametrize("param", ["W", "E"])
def test_gradients_of_weights(rng, param, dropout):
    layer = layers.Project(3) if param == "W" else layers.EmbedFeatures(3, 7)
    X = rng.integers(0, 200, (6, 4))
    set_dropout_rate(layer.initialize(X=X), dropout)

    def run():
        np.random.seed(0)
        return layer.begin_update(X)

    dY = floats(rng, 6, 3)
    run()[1](dY)
    check(lambda: (run()[0] * dY).sum(), layer.get_param(param), layer.get_grad(param))


def preprocess(model, examples):
    pairs = []
    for example in examples:
        gold = storage.read(example.reference)
        for window in model.windows(read_words(example.predicted)):
            if selected := model.select_gold(window, gold):
                (encoding,) = model.encoder.predict([window])
                inputs = model.preprocess(window, encoding, selected)
                pairs.append((inputs, model.targets(inputs, gold)))
    return pairs


@pytest.fixture(scope="module", params=NETWORKS, ids=" ".join)
def model(request, tiny_nlp):
    name, part = request.param
    model = tiny_nlp(name, legacy=True).get_pipe(name).parts[part]
    rng = np.random.default_rng(0)
    for node, param in weights(model):
        # Embeddings and biases start at zero, which would hide mistakes.
        weight = node.get_param(param)
        node.set_param(param, weight + 0.05 * floats(rng, *weight.shape))
    return model


def weights(model):
    return [
        (node, param)
        for node in model.walk()
        for param in node.param_names
        if param not in ("mean", "scale")
    ]


def test_each_models_loss(rng, model, examples):
    pairs = preprocess(model, examples)
    assert len(pairs) > 2
    for inputs, targets in pairs:
        (scores,) = model.predict([inputs])
        _, gradients = model.loss(inputs, scores, targets)
        for array, gradient in zip(arrays(scores), arrays(gradients), strict=True):
            check(
                lambda: model.loss(inputs, scores, targets)[0],  # noqa: B023
                array,
                gradient,
                some_entries(rng, gradient, 20),
            )


def arrays(scores):
    if isinstance(scores, np.ndarray):
        return [scores]
    return [scores.coreference, *(a for one in scores.anaphors for a in one[1:])]


def test_each_models_weights(rng, model, examples):
    """From the loss down through every layer, for a batch and with dropout."""
    pairs = preprocess(model, examples)
    set_dropout_rate(model, 0.2)

    def loss():
        np.random.seed(0)
        scores, _ = model.begin_update([inputs for inputs, _ in pairs])
        scored = zip(pairs, scores, strict=True)
        return sum(model.loss(x, y, targets)[0] for (x, targets), y in scored)

    np.random.seed(0)
    assert Trainer().update(model, examples) == pytest.approx(loss())
    for node, param in weights(model):
        gradient = node.get_grad(param)
        assert gradient.any()
        check(loss, node.get_param(param), gradient, some_entries(rng, gradient, 2))


def test_the_logits_of_a_plurals_options(rng, tiny_nlp, examples):
    model = tiny_nlp("plural_clusterer", legacy=True).get_pipe("plural_clusterer").model
    scored = model.predict([inputs for inputs, _ in preprocess(model, examples)])
    options, _, entities, siblings = max(
        (anaphor for scores in scored for anaphor in scores.anaphors),
        key=lambda anaphor: (anaphor.options.listed.any(), len(anaphor.siblings)),
    )
    assert len(siblings) >= 3
    d_logits = floats(rng, len(options.logits(entities, siblings)))
    gradients = np.zeros_like(entities), np.zeros_like(siblings)
    options.backprop(d_logits, *gradients)
    for array, gradient in zip((entities, siblings), gradients, strict=True):
        check(lambda: options.logits(entities, siblings) @ d_logits, array, gradient)
