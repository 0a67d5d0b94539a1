"""A small upstream folder, corpus and novel, and one run of the command on them."""

import csv
import random
import re
from types import SimpleNamespace

import pytest
import srsly
from spacy.tokens import DocBin
from typer.testing import CliRunner

from project.papers.vala import novel, report
from project.papers.vala.__main__ import app
from spacy_manaphor import from_json

NAMES = ["Alice", "Tom", "Mary", "John", "Susan", "Peter"]
SCENES = [
    "{c} stayed at home. {a} and {b} walked to town. They bought bread.",
    "{c} wrote a letter. {a} met {b} at the gate, and they talked.",
    "{c} slept. {a} and {b} came late. The rain had delayed them.",
]
NOVELS = {
    "1_open.txt": "The boys ran home, and they ate. Mr. Lee paid them for the work.",
    "2_dev.txt": "The walruses swam away, and they sang.",
    "1342_pride.txt": "The officers rode away, and they sang.",
}


def scenes(count):
    """Each scene's text, its pronoun, the members and every name's offsets."""
    draw = random.Random(count)
    for n in range(count):
        a, b, c = draw.sample(NAMES, 3)
        text = SCENES[n % 3].format(a=a, b=b, c=c)
        names = {name: re.search(name, text).span() for name in (a, b, c)}
        yield text, re.search(r"(?i)\bthe[ym]\b", text).span(), (a, b), names


def write_corpus(base, path, count):
    docs = DocBin(store_user_data=True)
    for text, word, members, names in scenes(count):
        heads = [{"head": names[name]} for name in members]
        doc = base(text)
        gold = {"plural_anaphors": [{"word": word, "kind": "split", "members": heads}]}
        from_json(doc, {"version": 1, "text": text, **gold})
        docs.add(doc)
    doc = base("Tom saw Mary. He waved and she smiled.")
    chains = [[(0, 3), (14, 16)], [(8, 12), (27, 30)]]
    from_json(doc, {"version": 1, "text": doc.text, "chains": chains})
    docs.add(doc)
    path.parent.mkdir(parents=True)
    docs.to_disk(path)


def write_novel(folder, benchmark):
    text, rows, anaphors = "", [], []
    for scene, word, members, names in scenes(30):
        mentions = [*names.items(), *((name, word) for name in members)]
        rows += [(name, len(text) + a, len(text) + b) for name, (a, b) in mentions]
        anaphors.append([len(text) + at for at in word])
        text += scene + "\n\n"
    folder.mkdir(parents=True)
    (folder / "orig.txt").write_text(text)
    with (folder / "resolved.tsv").open("w", newline="") as file:
        header = ("CHARACTER", "START OFFSET", "END OFFSET")
        csv.writer(file, delimiter="\t").writerows([header, *rows])
    srsly.write_json(benchmark, anaphors)
    return len(text)


@pytest.fixture(scope="session")
def built(base, tmp_path_factory):
    root = tmp_path_factory.mktemp("vala")
    originals = root / "upstream" / "litbank" / "original"
    originals.mkdir(parents=True)
    for name, text in NOVELS.items():
        (originals / name).write_text(text)
    (root / "labels").mkdir()
    dev = [{"source": "litbank", "file": "original/2_dev.txt"}]
    srsly.write_jsonl(root / "labels" / "plural-dev.jsonl", dev)
    write_corpus(base, root / "corpus" / "plural-train" / "train.spacy", 24)
    write_corpus(base, root / "corpus" / "plural-dev" / "toy-dev.spacy", 6)
    length = write_novel(
        root / "upstream" / "pride-and-prejudice",
        root / "labels" / "pride-benchmark.json",
    )

    def run(*extra):
        options = "corpus upstream labels cache parse models output".split()
        arguments = [x for name in options for x in (f"--{name}", str(root / name))]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(novel, "VALIDATION_START", int(0.6 * length))
            patch.setattr(novel, "TEST_START", int(0.8 * length))
            patch.setattr(report, "PRESETS", ("fast",))
            patch.setattr(report.spacy, "load", lambda name: base)
            return CliRunner().invoke(app, [*arguments, *extra], catch_exceptions=False)

    result = run()
    assert result.exit_code == 0, result.output
    page = (root / "output").read_text(encoding="utf-8")
    return SimpleNamespace(root=root, models=root / "models", page=page, run=run)
