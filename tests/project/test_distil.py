"""`accurate` labels passages of the training novels, for `fast`."""

import spacy
import srsly

from project.distil import __main__ as distil
from spacy_manaphor.training.convert import save
from spacy_manaphor.training.corpus import read_docs

RAIN = "The rain fell on the fields all day, and the river rose by an inch. " * 7
KITTEN = "Ann met Tom and they went in. She saw a black kitten and a brown one. "
HAT = "He had an old hat and wanted a new one. "
FOLDERS = "one-and-kin-train items-train sets-train one-train plural-train".split()


def test_unlabelled_passages_join_the_gold(tmp_path, nlp, monkeypatch):
    monkeypatch.setattr(distil, "load", lambda preset, base: nlp)
    novel = f"{RAIN}{KITTEN}{RAIN}{HAT}{RAIN}"
    (tmp_path / "litbank").mkdir()
    (tmp_path / "litbank/novel.txt").write_text(novel)
    labelled = {"source": "litbank", "file": "novel.txt", "start": novel.index(HAT)}
    ones = [{"word": [len(HAT) - 5, len(HAT) - 2]}]
    srsly.write_jsonl(tmp_path / "one-train.jsonl", [labelled | {"ones": ones}])
    gold, output = tmp_path / "gold", tmp_path / "taught"
    for folder in FOLDERS:
        save([nlp(HAT)], gold / folder / f"{folder}.spacy")

    distil.main(tmp_path, tmp_path, gold, output)

    def docs(path):
        return read_docs(output / path, spacy.blank("en"))

    for folder in FOLDERS[:2]:
        (taught,) = docs(f"{folder}/taught.spacy")
        assert [a.antecedent_head.text for a in taught._.one_anaphors] == ["kitten"]
        assert {doc.text for doc in docs(folder)} == {HAT, taught.text}
    (taught,) = docs("sets-train/taught.spacy")
    (they,) = taught._.plural_anaphors
    assert [member.head.text for member in they.members] == ["Ann", "Tom"]
    assert not taught._.one_anaphors
