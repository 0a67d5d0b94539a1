import random
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.cli import app
from typer.testing import CliRunner

from spacy_manaphor import from_json, to_json
from spacy_manaphor.papers.vala import files
from spacy_manaphor.papers.vala.siblings import FEATURES, PairFeatures
from spacy_manaphor.papers.vala.text import Text

CONFIGS = Path(__file__).parents[3] / "configs" / "papers"
METHODS = ["recent-2", "recent-3", "recent-4", "random", "rule", "lee"]


def component(architecture, **settings):
    model = {"@architectures": f"spacy_manaphor.{architecture}.v1", **settings}
    return spacy.blank("en").add_pipe("plural_clusterer", config={"model": model})


def baseline(method, **settings):
    return component("ValaBaseline", method=method, **settings)


def members(doc):
    return " ".join(member.head.text for member in doc._.plural_anaphors[-1].members)


@pytest.mark.parametrize(
    ("method", "text", "expected"),
    [
        ("recent-2", "Mary gave Tom a book. They left.", "Tom book"),
        ("recent-3", "Mary gave Tom a book. They left.", "Mary Tom book"),
        ("recent-4", "Mary met Tom. They left.", "Mary Tom"),
        ("rule", "Mary and Tom fed the cat. They left.", "Mary Tom"),
        ("rule", "Mary fed the cat. Tom read a book. They left.", "Mary Tom"),
        ("rule", "Mary fed the cat. Tom fed the dog. Sue saw them.", "cat dog"),
        ("rule", "Mary met Tom at the station. They left.", "Mary Tom"),
        ("lee", "Mary, Sue and Tom fed the cat. They left.", "Mary Sue Tom"),
        ("lee", "Mary and Tom fed the cats. They left.", "cats"),
        ("lee", "Mary met Tom. They left.", ""),
    ],
)
def test_a_baseline_follows_the_paper(base, method, text, expected):
    assert members(baseline(method)(base(text))) == expected


@pytest.mark.parametrize(("between", "expected"), [(4, "Mary Tom"), (5, "")])
def test_the_window_is_five_sentences(base, between, expected):
    doc = base("Mary met Tom.\n\n" + "Go away!\n\n" * between + "They left.")
    assert members(baseline("recent-2")(doc)) == expected


def test_gold_mentions_replace_the_found_ones(base):
    pipe = baseline("recent-2", spans_key="gold")
    doc = base("Mary gave Tom a book. They left.")
    with pytest.raises(ValueError, match=r"doc.spans\['gold'\]"):
        pipe(doc)
    doc.spans["gold"] = [doc[0:1], doc[2:3]]
    assert members(pipe(doc)) == "Mary Tom"


@pytest.mark.parametrize("similarity", ["lcs", "tree"])
def test_the_full_method_finds_the_siblings(base, built, similarity):
    pipe = component("ValaClusterer", path=str(built.models), similarity=similarity)
    doc = pipe(base("Henry stayed at home. Emma and David went to town. They ate."))
    assert members(doc) == "Emma David"
    assert doc._.plural_anaphors[0].kind == "coordinated"
    assert 0 < doc._.plural_anaphors[0].score < 1


def test_any_text_gives_valid_records_whatever_the_batch(base, built):
    draw = random.Random(0)
    words = "Mary Tom and they them They met the dogs , . \n\n she except New York"
    texts = ["", " ", "They", "Mary saw them"]
    texts += [" ".join(draw.choices(words.split(" "), k=30)) for _ in range(15)]
    docs = list(base.pipe(texts))
    pipes = [
        *map(baseline, METHODS),
        component("ValaClusterer", path=str(built.models)),
    ]
    for pipe in pipes:
        together = [to_json(doc) for doc in pipe.pipe(docs)]
        assert [to_json(pipe(doc)) for doc in docs] == together
        for doc, data in zip(docs, together, strict=True):
            from_json(doc, data)


def test_the_features_are_those_of_table_5(base):
    text = Text(base("Mary and Tom sang. Everyone except Sue saw Mary and Tom."))
    at = {word: text.words.text.index(word) for word in ("Mary", "Tom", "Sue")}

    def features(*names):
        values = PairFeatures(text)([at[name] for name in names])[0]
        return dict(zip(FEATURES, values, strict=True))

    listed, apart = features("Mary", "Tom"), features("Tom", "Sue")
    for name in "coordination=and", "dependencies=subject-subject":
        assert (listed[name], apart[name]) == (1, 0)
    for name in "governor=except", "sentence distance", "later dependency=preposition":
        assert (listed[name], apart[name]) == (0, 1)
    assert listed["types=proper-proper"] == listed["earlier position=first"] == 1
    assert listed["conjunctive pairings"] > listed["pairings=object-object"] > 0


@pytest.mark.parametrize("config", ["vala-baseline.cfg", "vala.cfg"])
def test_a_config_assembles_into_a_working_pipeline(built, tmp_path, config):
    arguments = ["assemble", str(CONFIGS / config), str(tmp_path / "nlp")]
    if config == "vala.cfg":
        arguments += ["--paths.vala", str(built.models)]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0, result.output
    doc = spacy.load(tmp_path / "nlp")("Mary and Tom walked to town. They ate.")
    assert members(doc) == "Mary Tom"


def test_bad_settings_name_the_fix(built, tmp_path):
    with pytest.raises(ValueError, match="Choose one of: 'recent-2'"):
        baseline("recent")
    with pytest.raises(ValueError, match="Choose one of: 'tree', 'lcs'"):
        component("ValaClusterer", path=str(built.models), similarity="kernel")
    with pytest.raises(OSError, match="Build it with"):
        component("ValaClusterer", path=str(tmp_path))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("coreference.json", '{"version": 99}', "format version 99"),
        ("coreference.json", "{}", "coreference.json is damaged"),
        ("coreference.json", '{"version": 1, "wei', "coreference.json is damaged"),
        ("index.msgpack", "not an index", "index.msgpack is damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused(built, tmp_path, name, content, message):
    folder = shutil.copytree(built.models, tmp_path / "models")
    (folder / name).write_text(content)
    with pytest.raises(ValueError, match=message):
        component("ValaClusterer", path=str(folder))


def test_older_files_open(base, built, monkeypatch):
    monkeypatch.setattr(files, "FORMAT_VERSION", files.FORMAT_VERSION + 1)
    pipe = component("ValaClusterer", path=str(built.models))
    assert members(pipe(base("Emma and David went to town. They ate."))) == "Emma David"
