"""What `load` puts together, and how a cast gets there."""

import json

import pytest
import spacy

from spacy_manaphor import load, to_json
from spacy_manaphor.pipeline.presets import ANAPHOR_COMPONENTS, COMPONENTS
from spacy_manaphor.ray import Resolver

TEXT = 'Ginger met Tom, and they left. "I am late," said Ginger.'
SMALL = "en_core_web_sm"


@pytest.fixture
def cast(tmp_path):
    (path := tmp_path / "cast.csv").write_text("name,aliases\nNora Vane,Ginger\n")
    return path


def blank(*components, **config):
    nlp = spacy.blank("en")
    for name in components:
        nlp.add_pipe(name, config={"preset": "fast", **config})
    return nlp


def speaker(doc):
    return doc._.quotations[0].speaker.name


def test_the_tracker_goes_first(fast_nlp):
    assert tuple(fast_nlp.pipe_names[-4:]) == COMPONENTS
    assert tuple(load("fast", base=blank("one_classifier")).pipe_names) == COMPONENTS


def test_a_base_with_plurals_gets_a_tracker_only_for_a_cast(base, cast):
    nlp = blank(*ANAPHOR_COMPONENTS)
    before = to_json(nlp(base(TEXT)))
    assert to_json(load("fast", base=nlp)(base(TEXT))) == before
    assert tuple(load("fast", base=nlp, cast=cast).pipe_names) == COMPONENTS
    assert speaker(nlp(base(TEXT))) == "Nora Vane"


@pytest.mark.parametrize("by_setting", [False, True])
def test_a_saved_cast_needs_no_file(base, cast, tmp_path, by_setting):
    if by_setting:
        nlp = blank("entity_tracker", cast=str(cast))
    else:
        nlp = load("fast", base=blank("entity_tracker"), cast=cast)
    nlp.to_disk(tmp_path / "saved")
    cast.unlink()
    spacy.load(tmp_path / "saved").to_disk(tmp_path / "again")
    assert speaker(spacy.load(tmp_path / "again")(base(TEXT))) == "Nora Vane"

    (other := tmp_path / "other.csv").write_text("name,aliases\nMia Bell,Ginger\n")
    override = {"components.entity_tracker.cast": str(other)}
    nlp = spacy.load(tmp_path / "saved", config=override)
    assert speaker(nlp(base(TEXT))) == "Mia Bell"


def test_a_missing_cast_is_named(base):
    with pytest.raises(OSError, match=r"Can't read the cast 'missing\.csv'"):
        load("fast", cast="missing.csv")
    with pytest.raises(OSError, match=r"Can't read the cast 'missing\.csv'"):
        blank("entity_tracker", cast="missing.csv")(base(TEXT))


def test_ray_takes_a_cast(cast):
    batch = Resolver("fast", base=SMALL, cast=cast)({"text": [TEXT]})
    assert json.loads(batch["anaphora"][0])["entities"][0]["name"] == "Nora Vane"


def test_the_command_takes_a_cast(python_m, cast, tmp_path):
    def run(*options):
        fixed = "--preset", "fast", "--base", SMALL, "-f", "jsonl"
        return python_m("spacy_manaphor", "resolve", tmp_path, *fixed, *options)

    def written():
        assert run("--cast", cast, "-o", tmp_path / "out").status == 0
        data = json.loads((tmp_path / "out/story.txt.jsonl").read_text())
        names = {entity["id"]: entity["name"] for entity in data["entities"]}
        return names[data["quotations"][0]["speaker"]]

    (tmp_path / "story.txt").write_text(TEXT)
    assert written() == "Nora Vane"
    cast.write_text("name,aliases\nMia Bell,Ginger\n")
    assert written() == "Mia Bell"

    cast.write_text("name,kind\nMia Bell,elf\n")
    for path, cause in ((cast, "'elf'"), ("missing.csv", "missing.csv")):
        status, _, err = run("--cast", path)
        assert status == 2 and "--cast" in err and cause in err
