"""A saved pipe comes back whole, or is refused."""

import pickle
import re
import shutil

import pytest
import spacy
import srsly

import spacy_manaphor
from spacy_manaphor import to_json
from spacy_manaphor.pipeline import pipe, saving
from spacy_manaphor.pipeline.presets import COMPONENTS

TEXT = "Ann met Tom at the shelter. They chose the black kitten over the brown one."
NAME = "one_antecedent"
FILES = ["format.json", "preset.cfg", "model.bin", "sense.bin", "items.bin"]


@pytest.fixture(scope="module")
def make():
    nlp = spacy.blank("en")
    return lambda **config: nlp.create_pipe(NAME, config=config)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The fast preset, with a base that looks for listeners. Don't change it."""
    folder = tmp_path_factory.mktemp("saved")
    spacy_manaphor.load("fast", base="en_core_web_sm").to_disk(folder)
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved / NAME, tmp_path / NAME)


def components(**config):
    nlp = spacy.blank("en")
    for name in COMPONENTS:
        nlp.add_pipe(name, config=config)
    return nlp


def test_each_way_to_copy_a_pipeline(base, fast_nlp, tmp_path):
    nlp = components(preset="fast")
    copies = [pickle.loads(pickle.dumps(nlp))]
    nlp.initialize()  # As `spacy assemble` does.
    nlp.to_disk(tmp_path)
    copies += [
        pickle.loads(pickle.dumps(nlp)),
        spacy.load(tmp_path),
        spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes()),
        components().from_disk(tmp_path),
    ]
    assert [to_json(copy(base(TEXT))) for copy in copies] == [
        to_json(fast_nlp(TEXT))
    ] * 5


def test_the_encoder_is_named_and_not_copied(base, nlp, tmp_path):
    components().to_disk(tmp_path)
    assert sum(file.stat().st_size for file in tmp_path.rglob("*")) < 25e6
    assert to_json(spacy.load(tmp_path)(base(TEXT))) == to_json(nlp(TEXT))


def test_a_saved_pipeline_needs_no_preset(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(pipe, "preset_folder", lambda name: tmp_path / "gone")
    assert spacy.load(saved)(TEXT)._.one_anaphors[0].fill == "kitten"
    with pytest.raises(OSError, match="gone"):
        components().to_bytes()


def test_another_preset_cannot_replace_saved_weights(saved):
    with pytest.raises(ValueError, match="Leave `preset` out of the overrides"):
        spacy.load(saved, config={f"components.{NAME}.preset": "accurate"})


def test_an_older_format_opens_and_a_newer_does_not(make, folder, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(saving, "FORMAT_VERSION", saving.FORMAT_VERSION + 1)
        loaded = make().from_disk(folder)
        assert loaded.model.has_weights
        loaded.to_disk(folder)
    with pytest.raises(ValueError, match="Upgrade spacy-manaphor"):
        make().from_disk(folder)


@pytest.mark.parametrize("file", FILES)
def test_a_missing_file(make, folder, file):
    (folder / file).unlink()
    with pytest.raises(OSError, match=re.escape(f"{folder / file} is missing. Rest")):
        make().from_disk(folder)


@pytest.mark.parametrize("file", FILES)
def test_a_file_that_is_cut_short(make, folder, file):
    content = (folder / file).read_bytes()
    for size in (0, len(content) // 2, len(content) - 20, len(content) - 1):
        (folder / file).write_bytes(content[:size])
        with pytest.raises(ValueError, match=f"{file} is damaged or cut short.*Rest"):
            make().from_disk(folder)


def test_bytes_that_are_cut_short(make):
    with pytest.raises(ValueError, match=f"{NAME}: its data is damaged or cut short"):
        make().from_bytes(make().to_bytes()[:-1])


def test_the_command_stops_at_a_broken_pipe(python_m, saved, root, tmp_path):
    broken = shutil.copytree(saved, tmp_path / "broken")
    (broken / NAME / "model.bin").unlink()
    story = root / "examples" / "story.txt"
    result = python_m("spacy_manaphor", "resolve", story, "--base", broken)
    assert (result.status, result.out) == (2, "")
    assert f"{broken / NAME / 'model.bin'} is missing" in result.err


@pytest.mark.parametrize("configured", [None, 0.0, 0.7])
def test_the_threshold_survives_and_an_override_wins(make, tmp_path, configured):
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME, config={"preset": "fast", "threshold": configured})
    nlp.get_pipe(NAME).threshold = 0.8
    nlp.to_disk(tmp_path)
    copies = [
        spacy.load(tmp_path).get_pipe(NAME),
        make(threshold=configured).from_bytes(nlp.get_pipe(NAME).to_bytes()),
        make().from_disk(tmp_path / NAME),
    ]
    assert [copy.threshold for copy in copies] == [0.8] * 3

    changed = spacy.load(tmp_path, config={f"components.{NAME}.threshold": 0.3})
    changed.to_disk(tmp_path)
    assert changed.get_pipe(NAME).threshold == 0.3
    assert spacy.load(tmp_path).get_pipe(NAME).threshold == 0.3


def test_a_configured_threshold_goes_with_the_pipe(make):
    assert make().from_bytes(make(threshold=0.7).to_bytes()).threshold == 0.7


def test_a_preset_keeps_the_threshold_that_was_set(make, folder, monkeypatch):
    # A preset is a saved pipe, and is read at its first use.
    monkeypatch.setattr(pipe, "preset_folder", lambda name: folder.parent)
    strict = make()
    strict.threshold = 0.8
    assert strict.parts.keys() == {"model", "sense", "items"}
    assert strict.threshold == 0.8


def test_exclude(make, tmp_path):
    def files(pipe, **options):
        return srsly.msgpack_loads(pipe.to_bytes(**options))

    fast, accurate = make(preset="fast", threshold=0.8), make()
    fast.to_disk(tmp_path, exclude=["sense"])
    written = {file.name for file in tmp_path.iterdir()}
    assert written == files(fast, exclude=["sense"]).keys() == {*FILES} - {"sense.bin"}

    mixed = make().from_disk(tmp_path, exclude=["sense", "cfg"])
    assert mixed.threshold == 0
    mixed = make().from_bytes(mixed.to_bytes())
    assert files(mixed)["model.bin"] == files(fast)["model.bin"]
    assert files(mixed)["sense.bin"] == files(accurate)["sense.bin"]
    assert make().from_bytes(fast.to_bytes(exclude=["cfg"])).threshold == 0


def test_spacy_package(saved, tmp_path):
    from spacy.cli.package import package

    package(saved, tmp_path, name="pets", create_sdist=False)
    (module,) = tmp_path.glob("*/en_pets/__init__.py")
    shutil.copy(module.parents[1] / "meta.json", module.parent)  # As installing does.
    nlp = spacy.util.load_model_from_init_py(module)
    assert "spacy-manaphor" in (module.parent / "meta.json").read_text()
    assert nlp(TEXT)._.one_anaphors[0].antecedent.text == "the black kitten"
