"""Whatever decides an answer is a setting, and is saved with the model."""

import gzip
import hashlib
import inspect
from functools import reduce

import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import Doc
from thinc.api import Config

from spacy_manaphor import from_turns, to_json
from spacy_manaphor.models.features import context_ids
from spacy_manaphor.models.one.clues import clue_ids
from spacy_manaphor.pipeline.presets import ANAPHOR_COMPONENTS, PRESETS, preset_folder
from spacy_manaphor.text.words import read_words

USES, ONES, PLURALS = ANAPHOR_COMPONENTS
CHANGES = {
    (USES, "model.temperature"): 9.0,
    (USES, "model.labels"): reversed,
    (USES, "model.max_nouns"): 0,
    (USES, "model.max_back"): 0,
    (USES, "model.max_ahead"): 0,
    (USES, "model.encoder.windows.one_look_back"): 1,
    (USES, "model.encoder.windows.max_ahead"): 1,
    (ONES, "model.temperature"): 9.0,
    (ONES, "model.max_nouns"): 1,
    (ONES, "model.max_back"): 1,
    (ONES, "model.max_ahead"): 0,
    (ONES, "model.n_candidates"): 1,
    (ONES, "sense.types"): reversed,
    (ONES, "sense.relations"): reversed,
    (ONES, "sense.no_fill_below"): 99.0,
    (PLURALS, "model.shortlist"): 2,
    (PLURALS, "model.set_above"): 1.0,
    (PLURALS, "model.noun_above"): 1.0,
    (PLURALS, "model.known_above"): 0.0,
    (PLURALS, "model.calibration"): reversed,
}
TUNED = ("temperature", "share")
LEGACY_CHANGES = {
    "model.temperature": 9.0,
    "model.max_back": 3,
    "model.max_ahead": 0,
    "model.max_antecedents": 0,
    "model.max_earlier_anaphors": 0,
    "model.shortlist": 2,
    "model.min_link": 1.0,
    "model.join_above": 0.0,
    "model.merge_above": 0.0,
    "model.affinity_prior": 99.0,
    "model.kept_answers": 1,
    "model.deference": 0.0,
    "model.doubt": 0.0,
    "model.set_above": 1.0,
    "model.unsure_sets": 9999.0,
    "model.mention_share": 1.0,
    "model.hearer_share": 0.0,
    "model.encoder.windows": {
        "@misc": "spacy_manaphor.Windows.v1",
        "plural_look_back": 1,
    },
}


def preset_config(name, preset="fast"):
    return Config().from_disk(preset_folder(preset) / name / "preset.cfg")


def edit(config, changes):
    for setting, value in changes.items():
        *path, key = setting.split(".")
        section = reduce(dict.get, path, config)
        section[key] = section[key][::-1] if value is reversed else value
    return config


def sections(config):
    """Each section that calls a function, with that function's parameters."""
    for section in config.values():
        if isinstance(section, dict):
            (key,) = (key for key in section if key.startswith("@"))
            function = spacy.registry.get(key[1:], section[key])
            yield section, inspect.signature(function).parameters
            yield from sections(section)


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """The fast preset's pipe, after edits to its saved preset.cfg."""
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("pipes")
    for name in ANAPHOR_COMPONENTS:
        nlp.create_pipe(name, config={"preset": "fast"}).to_disk(folder / name)

    def load(name, changes, config=None):
        config = edit(config or preset_config(name), changes)
        config.to_disk(folder / name / "preset.cfg")
        return nlp.create_pipe(name).from_disk(folder / name)

    return load


@pytest.fixture(scope="module")
def docs(fast_nlp, root):
    records = [
        *list(srsly.read_jsonl(root / "corpus" / "one-written-dev.jsonl"))[:20],
        *list(srsly.read_jsonl(root / "corpus" / "plural-written-dev.jsonl"))[:40],
    ]
    return [
        from_turns(fast_nlp, [("Ann", "Hello."), ("Ben", "Shall we go?")]),
        *(fast_nlp(record["text"]) for record in records),
    ]


@pytest.fixture(scope="module")
def differs(fast_nlp, docs):
    """Whether a pipe answers any Doc otherwise than the fast preset."""
    known = {}

    def check(pipe):
        for n, doc in enumerate(docs):
            if (pipe.name, n) not in known:
                known[pipe.name, n] = fast_nlp.get_pipe(pipe.name).predict([doc])
            if pipe.predict([doc]) != known[pipe.name, n]:
                return True
        return False

    return check


@pytest.mark.parametrize(("name", "setting"), CHANGES)
def test_a_setting_changes_the_answer_and_is_saved(edited, differs, name, setting):
    pipe = edited(name, {setting: CHANGES[name, setting]})
    assert differs(pipe.from_bytes(pipe.to_bytes()))


@pytest.fixture(scope="module")
def legacy(root, base, docs):
    """The first plural model as the release saved it: its answers after some edits."""
    stored = root / "tests/compat/2c250fb/stored"
    folder = stored / "pipelines/preset-fast" / PLURALS
    known = (line["text"] for line in srsly.read_jsonl(stored / "corpus.jsonl"))
    chain = "Ann met Tom. She liked him, and they left. They ate, and then they slept."
    docs = [*docs, *base.pipe([*known, chain])]
    nlp = spacy.blank("en")
    files = srsly.msgpack_loads(nlp.create_pipe(PLURALS).from_disk(folder).to_bytes())

    def answers(changes):
        config = edit(Config().from_bytes(files["preset.cfg"]), changes)
        saved = srsly.msgpack_dumps({**files, "preset.cfg": config.to_bytes()})
        pipe = nlp.create_pipe(PLURALS).from_bytes(saved)
        return pipe.from_bytes(pipe.to_bytes()).predict(docs)

    return answers({}), answers


@pytest.mark.parametrize("setting", LEGACY_CHANGES)
def test_so_does_a_setting_of_the_first_plural_model(legacy, setting):
    released, answers = legacy
    assert answers({setting: LEGACY_CHANGES[setting]}) != released


def test_a_bad_setting_of_the_first_plural_model_is_named(legacy):
    with pytest.raises(ValueError, match="compared_sets must be"):
        legacy[1]({"model.compared_sets": 0})


@pytest.mark.parametrize("name", [USES, ONES])
def test_a_config_without_settings_means_the_defaults(edited, differs, name):
    config = preset_config(name)
    for section, parameters in list(sections(config)):
        for key, parameter in parameters.items():
            if parameter.default is not parameter.empty and key not in TUNED:
                del section[key]
    assert not differs(edited(name, {}, config))


@pytest.mark.parametrize("name", [*ANAPHOR_COMPONENTS, "entity_tracker"])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_records_every_setting(preset, name):
    config = preset_config(name, preset)
    for section, parameters in sections(config):
        unset = {key for key in parameters if section.get(key) is None}
        # These models cut their own windows, whatever the encoder's are.
        cuts = "one" not in name or section is config.get("items", {}).get("encoder")
        assert unset <= ({"windows"} if cuts else set())


def test_a_trained_pipeline_records_every_setting(tiny_nlp, parsed, tmp_path):
    nlp = tiny_nlp(*ANAPHOR_COMPONENTS, model={"temperature": 0.1}, legacy=True)
    nlp.to_disk(tmp_path)
    for settings in Config().from_disk(tmp_path / "config.cfg")["components"].values():
        for section, parameters in sections(settings):
            assert parameters.keys() <= section.keys()
    text = "Ann met Tom and they took the black kitten, not the brown one."
    cooler = {f"components.{PLURALS}.model.temperature": 9.0}
    saved, changed = spacy.load(tmp_path), spacy.load(tmp_path, config=cooler)
    expected = to_json(nlp(parsed(text)))
    assert to_json(saved(parsed(text))) == expected != to_json(changed(parsed(text)))


def test_labels_train_rightly_in_any_order(examples):
    nlp = spacy.blank("en")
    configs = {name: preset_config(name) for name in (USES, ONES)}
    for labels in (
        configs[USES]["model"]["labels"],
        configs[ONES]["sense"]["types"],
        configs[ONES]["sense"]["relations"],
    ):
        labels.append(labels.pop(0))
    for name, config in configs.items():
        nlp.add_pipe(name, config=config)
    spacy.util.fix_random_seed(0)
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(40):
        for _, pipe in nlp.pipeline:
            pipe.update(examples, sgd=optimizer)
    scores = nlp.evaluate([example.copy() for example in examples])
    metrics = ("one_use_acc", "one_type_acc", "one_relation_acc")
    assert [scores[metric] for metric in metrics] == [1, 1, 1]


@pytest.mark.parametrize(
    "setting",
    ["model.features.version", "model.features.lexicon", "model.encoder.version"],
)
def test_a_newer_version_is_refused(edited, setting):
    with pytest.raises(ValueError, match=r"version 99.*Upgrade spacy-manaphor"):
        edited(USES, {setting: 99})


def test_a_newer_transformer_encoder_is_refused(tiny_nlp):
    with pytest.raises(ValueError, match=r"version 99.*Upgrade spacy-manaphor"):
        tiny_nlp(USES, encoder={"name": "any", "version": 99})


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        (USES, "model.temperature", 0.0),
        (USES, "model.labels", ["numeric", "anaphoric"]),
        (USES, "model.encoder.windows.max_ahead", 0),
        (USES, "model.encoder.windows.one_look_back", -1),
        (ONES, "model.max_clozes", 0),
        (ONES, "model.n_candidates", 0),
        (PLURALS, "model.shortlist", 1),
    ],
)
def test_a_bad_setting_is_named(edited, name, setting, value):
    with pytest.raises(ValueError, match=f"{setting.split('.')[-1]} must be"):
        edited(name, {setting: value})


# Saved weights depend on what follows. A change needs a new version beside version 1.


def digest(content):
    return hashlib.sha256(content).hexdigest()[:16]


def test_the_tables_of_version_1(root):
    expected = {
        "attributes.json.gz": "9dcd934c4cfa20e7",
        "nouns.json.gz": "361091305e08f2e7",
        "only-nouns.json.gz": "c32240697dd3bd2e",
        "vector-words.json.gz": "c3511a2aeb2a8b43",
        "vectors.npy": "9b88876babc31469",
    }
    found = {}
    for name in expected:
        content = (root / "spacy_manaphor" / "data" / name).read_bytes()
        found[name] = digest(gzip.decompress(content) if ".gz" in name else content)
    assert found == expected


def test_the_features_of_version_1(base):
    rows = """
        Ann NNP nsubj 1 Ann | met VBD ROOT 1 meet | Tom NNP dobj 1 Tom
        | and CC cc 1 and | they PRP nsubj 5 they | chose VBD conj 1 choose
        | the DT det 8 the | black JJ amod 8 black | kitten NN dobj 5 kitten
        | over IN prep 5 over | the DT det 12 the | brown JJ amod 12 brown
        | one NN pobj 9 one"""
    text, tags, deps, heads, lemmas = map(
        list, zip(*map(str.split, rows.split("|")), strict=True)
    )
    heads = list(map(int, heads))
    words = read_words(
        Doc(base.vocab, text, tags=tags, deps=deps, heads=heads, lemmas=lemmas)
    )
    features = spacy.registry.misc.get("spacy_manaphor.ParseFeatures.v1")(version=1)
    table = features(words, [0, 2, 4, 7, 8, 11, 12])
    left, right = np.indices((7, 7)).reshape(2, -1)
    ids = {
        "words": table.ids,
        "pairs": table.pair_ids(left, right),
        "context": context_ids(words, [12]),
        "clues": clue_ids(words, 12, [0, 2, 8]),
    }
    assert {key: digest(str(some.tolist()).encode()) for key, some in ids.items()} == {
        "words": "3ec7041637e61042",
        "pairs": "ccfe52474736eacd",
        "context": "ea75947fe8b9fd73",
        "clues": "cf657f1c726978f7",
    }
