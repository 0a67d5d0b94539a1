import pytest
from spacy.tokens import DocBin
from typer.testing import CliRunner

from project.papers.gardiner import answers
from project.papers.gardiner.__main__ import app
from spacy_manaphor import from_json
from spacy_manaphor.papers.gardiner.__main__ import app as installed
from spacy_manaphor.papers.gardiner.statistics import published

# The text, the use, and for an anaphor its head, type and relation.
LABELS = [
    ("I have one dog.", "numeric"),
    ("One of the cats left.", "partitive"),
    ("Such things happen to one.", "generic"),
    (
        "The question is a hard one.",
        "anaphoric",
        "question",
        "individual",
        "additional",
    ),
    ("I put hats in a box. I wore one.", "anaphoric", "hats", "set", "identical"),
]


def labelled(base, text, use, head=None, kind=None, relation=None):
    def offsets(word):
        return [start := text.lower().index(word), start + len(word)]

    data = {"version": 1, "text": text}
    data["one_uses"] = [{"word": offsets("one"), "use": use}]
    if head:
        link = {"antecedent_type": kind, "relation": relation, "fill": head}
        link["antecedent"] = link["antecedent_head"] = offsets(head)
        data["one_anaphors"] = [{"word": offsets("one"), **link}]
    doc = base(text)
    from_json(doc, data)
    return doc


@pytest.fixture
def folder(base, tmp_path):
    docs = DocBin(docs=[labelled(base, *row) for row in LABELS], store_user_data=True)
    for name in ("one-train", "one-dev"):
        (tmp_path / name).mkdir()
        docs.to_disk(tmp_path / name / "docs.spacy")
    (tmp_path / "litbank" / "original").mkdir(parents=True)
    (tmp_path / "litbank" / "original" / "1.txt").write_text("One hard question.")
    (tmp_path / "one-dev.jsonl").write_text("")
    return tmp_path


def invoke(command=app, **options):
    return CliRunner().invoke(command, [f"--{k}={v}" for k, v in options.items()])


def row(text, start):
    [line] = [line for line in text.splitlines() if line.startswith(f"| {start} |")]
    return line[2:-2].split(" | ")


def test_the_command_scores_each_system_and_skips_absent_presets(folder, monkeypatch):
    monkeypatch.setattr(answers, "preset_folder", lambda name: folder / name)
    options = dict.fromkeys(("corpus", "upstream", "labels", "cache"), folder)
    result = invoke(**options, output=folder / "papers" / "gardiner.md")
    assert result.exit_code == 0, result.output
    text = (folder / "papers" / "gardiner.md").read_text(encoding="utf-8")
    assert row(text, "Labelled uses")[1:] == ["773", "10"]
    assert row(text, "Antecedents among the candidates, %")[-1] == "100.0"
    assert row(text, "*One*, % of the words")[1:] == ["0.26", "33.33"]
    assert row(text, "Dev anaphors with a hit, %")[-1] == "50.0"
    assert row(text, "rules | dev")[-2:] == ["66.7 / 100.0", "80.0"]
    assert row(text, "6: default")[-1] == "33.3% of 6 (G 2)"
    assert row(text, "previous phrase")[-1] == "50.0"
    assert row(text, "salience")[-1] == "100.0"
    assert row(text, "head noun alone")[1] == "100.0"
    assert "`accurate`" not in text


def test_the_tables_take_their_places_in_the_docs(folder, monkeypatch, check_docs):
    monkeypatch.setattr(answers, "PRESETS", [])
    options = dict.fromkeys(("corpus", "upstream", "labels", "cache"), folder)
    check_docs("gardiner", lambda docs: invoke(**options, docs=docs).output)


def test_a_missing_place_in_the_docs_loses_no_table(folder, monkeypatch):
    monkeypatch.setattr(answers, "PRESETS", [])
    options = ("corpus", "upstream", "labels", "cache", "docs")
    result = invoke(**dict.fromkeys(options, folder))
    assert result.exit_code == 1
    assert "add the lines <!-- gardiner-setup -->" in result.output
    assert row(result.output, "salience")[-1] == "100.0"


def test_a_preset_is_scored_on_dev(folder, monkeypatch):
    monkeypatch.setattr(answers, "PRESETS", ["accurate"])
    result = invoke(**dict.fromkeys(("corpus", "upstream", "labels", "cache"), folder))
    assert result.exit_code == 0, result.output
    assert result.output.count("| `accurate` |") == 3
    assert float(row(result.output, "`accurate` | dev")[-1]) >= 60


def test_statistics_describe_any_labelled_corpus(folder):
    text = invoke(installed, statistics=folder / "one-dev" / "docs.spacy").output
    assert row(text, "All labels")[1:4] == ["2", "50.0", "50.0"]
    assert row(text, "subject | subject complement")[-1] == "50.0 / 100.0 / 0.0"
    assert row(text, "set")[1].endswith("/ 50.0")
    assert row(text, "quantifier")[1] == "53 / 0 / 1"


def test_statistics_go_to_a_file_whatever_the_other_options(folder):
    docs, output = folder / "one-dev", folder / "new" / "tables.md"
    assert invoke(installed, statistics=docs, output=output, cache="x").output == ""
    text = output.read_text(encoding="utf-8")
    assert text == invoke(installed, statistics=docs).output
    assert text.startswith("## *One* in one-dev")
    assert "of the 5 occurrences" in text


@pytest.mark.parametrize(
    "given", [[], ["corpus", "upstream", "labels", "cache", "output"]]
)
def test_the_package_names_the_command_for_the_comparison(tmp_path, given):
    result = invoke(installed, **dict.fromkeys(given, tmp_path / "unused"))
    assert result.exit_code == 1
    assert "`python -m project.papers.gardiner`" in result.output


def test_a_missing_corpus_is_a_plain_error(tmp_path):
    for result in invoke(corpus=tmp_path), invoke(installed, statistics=tmp_path / "x"):
        assert result.exit_code == 1
        assert "manaphor convert" in result.output


def test_the_published_tables_agree_with_each_other():
    assert sum(published.TYPE_BY_RELATION.values()) == published.ANAPHORS == 451
    by_set = zip(*(counts for _, counts in published.TEST_SETS.values()), strict=True)
    by_role = zip(*published.USES_BY_ROLE.values(), strict=True)
    assert list(map(sum, by_set)) == list(map(sum, by_role))
