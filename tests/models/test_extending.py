"""A user's own finder, suggester and system."""

import numpy as np
import pytest
import spacy
from spacy.training import Example

from spacy_manaphor import PluralAnaphor, from_json, to_json
from spacy_manaphor.pipeline.presets import ANAPHOR_COMPONENTS
from spacy_manaphor.results import storage
from spacy_manaphor.text.words import read_words

USES, ONES, PLURALS = ANAPHOR_COMPONENTS
TEXT = "Two of us swam quickly. Ann met Tom, and they want a slow one."
SUGGESTERS = {
    "all": lambda words, stretch: stretch,
    "none": lambda words, stretch: [],
    "verbs": lambda words, stretch: [i for i in stretch if words.tag[i][0] == "V"],
    "untidy": lambda words, stretch: np.array([*stretch, *stretch])[::-1],
    "outside": lambda words, stretch: [stretch.stop],
    "negative": lambda words, stretch: [-1],
    "strings": lambda words, stretch: words.text,
    "flags": lambda words, stretch: [words.tag[i] == "NN" for i in stretch],
    "no return": lambda words, stretch: None,
}


@spacy.registry.misc("tests.Suggester.v1")
def make_suggester(kind: str):
    return SUGGESTERS[kind]


def own(**kinds):
    return {k: {"@misc": "tests.Suggester.v1", "kind": v} for k, v in kinds.items()}


@pytest.fixture(scope="module")
def with_own(tmp_path_factory):
    """The fast preset's pipe with another finder or suggester."""
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("pipes")

    def load(name, **kinds):
        pipe = nlp.create_pipe(name, config={"preset": "fast"})
        pipe.to_disk(folder / name)
        config = spacy.util.load_config(folder / name / "preset.cfg")
        config["model"].update(own(**kinds))
        config.pop("items", None)  # It has a suggester of its own.
        config.to_disk(folder / name / "preset.cfg")
        return pipe.from_disk(folder / name)

    return load


def node_states(model, doc, given=()):
    (window,) = model.windows(read_words(doc))
    selected = model.select(window, given)
    (encoding,) = model.encoder.predict([window])
    return model.preprocess(window, encoding, selected).nodes.states


@pytest.mark.parametrize("kind", ["vectors", "transformer"])
def test_any_word_gets_its_own_vector(tiny_nlp, tiny_roberta, fast_nlp, kind):
    encoder = {"name": tiny_roberta} if kind == "transformer" else None
    nlp = tiny_nlp(
        ONES,
        PLURALS,
        encoder=encoder,
        model=own(suggester="all"),
        initialize=False,
        legacy=True,
    )
    ranker, sense = map(nlp.get_pipe(ONES).parts.get, ("model", "sense"))
    doc = fast_nlp(TEXT)
    words = read_words(doc)
    (window,) = ranker.encoder.windowing.find(words)
    window.points = list(range(len(words)))
    (every,) = ranker.encoder.predict([window])

    uses = storage.records(doc, "one_uses")
    for model, given in ((ranker, uses), (nlp.get_pipe(PLURALS).model, ())):
        np.testing.assert_array_equal(node_states(model, doc, given), every.states)
    link = {**uses[0], "antecedent_head": words.offsets(words.text.index("swam"))}
    at = [words.text.index(word) for word in ("swam", "slow", "one")]
    np.testing.assert_allclose(
        node_states(sense, doc, [link]), every.states[at], atol=0.05
    )


@pytest.mark.parametrize("kind", ["all", "none", "verbs", "untidy"])
@pytest.mark.parametrize(
    ("name", "role"), [(ONES, "suggester"), (PLURALS, "suggester"), (PLURALS, "finder")]
)
def test_answers_are_among_the_words_given(with_own, fast_nlp, name, role, kind):
    doc = with_own(name, **{role: kind})(fast_nlp(TEXT))
    data = to_json(doc)
    assert to_json(from_json(fast_nlp.make_doc(TEXT), data)) == data
    given = set(SUGGESTERS[kind](read_words(doc), range(len(doc))))
    if role == "finder":
        assert {anaphor.token.i for anaphor in doc._.plural_anaphors} == given
    elif name == PLURALS:
        assert len(doc._.plural_anaphors) == 2
        # The tracker's mentions are candidates too.
        given |= {m.head.i for entity in doc._.entities for m in entity.mentions}
        assert {m.head.i for a in doc._.plural_anaphors for m in a.members} <= given
    else:
        (one,) = doc._.one_anaphors
        assert bool(one.candidates) == bool(given)
        assert all(given & {t.i for t in span} for span, _ in one.candidates)


@pytest.mark.parametrize(
    "kind", ["outside", "negative", "strings", "flags", "no return"]
)
@pytest.mark.parametrize(("name", "role"), [(ONES, "suggester"), (PLURALS, "finder")])
def test_a_bad_one_is_explained(with_own, fast_nlp, name, role, kind):
    with pytest.raises(ValueError, match=r"finder or suggester.*indices of words"):
        with_own(name, **{role: kind})(fast_nlp(TEXT))


def test_new_anaphors_can_be_learned(tiny_nlp, parsed):
    text = "Ann met Tom near Oslo and danced."
    gold = parsed(text)
    gold._.plural_anaphors = [PluralAnaphor(gold[6], "split", [gold[0], gold[2]])]
    examples = [Example(parsed(text), gold)]
    nlp = tiny_nlp(PLURALS, model=own(finder="verbs"), initialize=False)
    spacy.util.fix_random_seed(0)
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    danced = nlp(parsed(text))[6]._.plural_anaphor
    assert [member.name for member in danced.members] == ["Ann", "Tom"]


@spacy.registry.architectures("tests.Backwards.v1")
class Backwards:
    def predict(self, docs):
        return [
            [
                {"word": [t.idx, t.idx + len(t)], "use": "numeric", "score": 1.0}
                for t in reversed(doc)
                if t.lower_ == "one"
            ]
            for doc in docs
        ]


def test_a_system_may_give_its_records_in_any_order(parsed):
    config = {"model": {"@architectures": "tests.Backwards.v1"}}
    doc = parsed("One day, one dog ate one bone.")
    spacy.blank("en").add_pipe(USES, config=config)(doc)
    assert [token.i for token in doc if token._.one_use] == [0, 3, 6]
