import shutil
import warnings
from collections import Counter
from pathlib import Path

import pytest
import spacy
import srsly
from thinc.api import Config
from weasel.cli.run import project_run
from weasel.util import load_project_config

from project import install
from project.fetch import SOURCES
from project.prepare import select_records
from spacy_manaphor import to_json
from spacy_manaphor.pipeline import pipe, presets
from spacy_manaphor.results import storage
from spacy_manaphor.training.convert import save
from spacy_manaphor.training.corpus import create_corpus
from spacy_manaphor.training.labels import read_gold

TEXT = "Ann met Tom and they left. Take the black kitten or the brown one."


def shipped_weights():
    files = presets.preset_folder("accurate").parent.rglob("*.bin")
    return {file: file.read_bytes() for file in files}


def test_the_tiny_workflow(root, tmp_path, python_m, monkeypatch, base):
    def run_command(command, capture):
        module, *args = command[command.index("-m") + 1 :]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\[W113\]")
            result = python_m(module, *args)
        assert result.status == 0, result

    monkeypatch.setattr("weasel.cli.run.run_command", run_command)
    shutil.copy(root / "project.yml", tmp_path)
    for folder in ("configs", "corpus"):
        shutil.copytree(root / folder, tmp_path / folder)
    before = shipped_weights()
    tiny = {
        "vars.quick_configs": "configs/test",
        "vars.quick_preset": "fast",
        "vars.quick_limit": 20,
    }
    project_run(tmp_path, "quick", overrides=tiny)
    assert shipped_weights() == before

    quick = tmp_path / "work/quick"
    nlp = spacy.load(quick / "pipeline")
    for task, name, field, metric in (
        ("one", "one_classifier", "use", "one_use_acc"),
        ("plural", "plural_clusterer", "kind", "plural_kind_acc"),
    ):
        assert srsly.read_json(quick / f"{task}-scores.json")[name][metric] is not None
        # Twenty passages teach little about others, but must be learned themselves.
        path = quick / f"corpus/{task}-train/{task}-written-train.spacy"
        examples, component = list(create_corpus(path)(nlp)), nlp.get_pipe(name)
        labels = Counter(
            record[field]
            for example in examples
            for record in storage.records(example.reference, component.attribute)
        )
        for example in examples:
            component(example.predicted)
        commonest = max(labels.values()) / labels.total()
        assert component.score(examples)[metric] > commonest

    doc = nlp(TEXT)
    assert (doc.tensor == base(TEXT).tensor).all()
    assert [anaphor.token.text for anaphor in doc._.plural_anaphors] == ["they"]

    # Installed as a preset, in a folder that stands in for the package's.
    for module in (install, pipe):
        monkeypatch.setattr(module, "preset_folder", lambda name: tmp_path / name)
    install.install(quick / "pipeline", "fast")
    from_preset = base(TEXT)
    for name in presets.COMPONENTS:
        from_preset = nlp.create_pipe(name, config={"preset": "fast"})(from_preset)
    assert to_json(from_preset) == to_json(doc)


def test_the_tiny_tracker_learns(root, tmp_path, python_m, fast_nlp):
    save(
        [fast_nlp('Ann met Tom. "I am late," she said.')], gold := tmp_path / "a.spacy"
    )
    paths = "--paths.train", gold, "--paths.dev", gold, "--output", tmp_path
    result = python_m(
        "spacy", "train", root / "configs/test/entity_tracker.cfg", *paths
    )
    assert result.status == 0, result
    meta = srsly.read_json(tmp_path / "model-last/meta.json")
    assert meta["performance"]["speaker_acc"] == 1


def test_every_config_that_the_project_names_exists(root):
    commands = load_project_config(root)["commands"]
    words = {word for c in commands for line in c["script"] for word in line.split()}
    configs = {word for word in words if word.endswith(".cfg")}
    assert len(configs) > 6
    for config in configs:
        assert Config().from_disk(root / config, interpolate=False)["nlp"]["pipeline"]


def test_the_corpus_is_valid(root):
    for path in (root / "corpus").glob("*.jsonl"):
        for record in srsly.read_jsonl(path):
            if "text" in record:
                assert read_gold(record)[1]
            else:
                assert SOURCES[record["source"]].uses(record["file"])


def novel(name):
    return {"source": "litbank", "file": f"original/{name}.txt"}


def test_training_leaves_out_what_is_held_out_or_non_commercial(tmp_path):
    chains = tmp_path / "litbank/coref/tsv"
    chains.mkdir(parents=True)
    for name in ("1_train", "2_dev", "3_unlabelled", "1342_pride_and_prejudice"):
        (chains / f"{name}_brat.txt").write_text(f"{name} left .")
        (chains / f"{name}_brat.ann").write_text("")
    news, fiction = (
        {"source": "gum", "file": f"dep/GUM_{genre}_a.conllu"}
        for genre in ("news", "fiction")
    )
    written = {"source": "written", "text": "They left."}
    srsly.write_jsonl(tmp_path / "one-train.jsonl", [novel("1_train"), news, fiction])
    srsly.write_jsonl(tmp_path / "one-dev.jsonl", [novel("2_dev"), fiction])
    srsly.write_jsonl(tmp_path / "plural-left-out-dev.jsonl", [written])

    only_written = {Path("plural-dev/plural-left-out-dev.spacy"): [written]}
    assert dict(select_records(tmp_path, None)) == only_written
    assert dict(select_records(tmp_path, tmp_path)) == {
        Path("one-train/one-train.spacy"): [novel("1_train"), news],
        Path("one-dev/one-dev.spacy"): [novel("2_dev"), fiction],
        Path("plural-train/litbank.spacy"): [{"text": "1_train left.", "chains": []}],
        **only_written,
    }
    for held_out in ("2_dev", "1342_pride_and_prejudice"):
        srsly.write_jsonl(tmp_path / "plural-train.jsonl", [novel(held_out)])
        with pytest.raises(ValueError, match=f"{held_out}: held out"):
            list(select_records(tmp_path, tmp_path))


def test_joined_passages_keep_their_labels(root):
    def labelled(record):
        text, gold = read_gold(record)
        return [
            [text[slice(*at)] for at in (a["word"], *(m["head"] for m in a["members"]))]
            for a in gold["plural_anaphors"]
        ]

    files = dict(select_records(root / "corpus", None))
    written, joined = (
        files[Path(f"plural-train/plural-written-train{suffix}.spacy")]
        for suffix in ("", "-joined")
    )
    by_text = {record["text"]: record for record in written}
    for record in joined[:50]:
        parts = [text for text in by_text if text in record["text"]]
        first = max(filter(record["text"].startswith, parts), key=len)
        second = max(filter(record["text"].endswith, parts), key=len)
        assert labelled(record) == labelled(by_text[first]) + labelled(by_text[second])
