"""What the release stored opens whole, and gives the answers that it gave."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.tokens import DocBin, Span, Token

from spacy_manaphor import from_json, render, rewrite, to_json

pytestmark = pytest.mark.usefixtures("stored")

ATTRIBUTES = ("one_uses", "one_anaphors", "plural_anaphors")
# Scores are rounded to four places. The transformer's kernel varies by processor.
CLOSE, ROUGH = 0.001, 0.05


def read_jsonl(path):
    return list(map(json.loads, Path(path).read_text(encoding="utf-8").splitlines()))


def read_docs(path, vocab):
    return list(DocBin().from_disk(path).get_docs(vocab))


def assert_holds(found, expected, tolerance=0, where=""):
    """All that is expected is there. A later release may have added keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in found, f"{where}.{key}"
            check = assert_same_chances if key == "candidates" else assert_holds
            if key != "version":
                check(found[key], value, tolerance, f"{where}.{key}")
    elif isinstance(expected, list):
        assert found is not None and len(found) == len(expected), where
        for n, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, tolerance, f"{where}[{n}]")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, abs=tolerance), where
    else:
        assert found == expected, where


def assert_same_chances(found, expected, tolerance, where):
    """Candidates that nearly tie may change places."""
    assert len(found) == len(expected), where
    if not tolerance:
        assert_holds(found, expected, where=where)
    scores = {tuple(candidate["span"]): candidate["score"] for candidate in found}
    for candidate in expected:
        score = scores.get(tuple(candidate["span"]), 0.0)
        assert_holds(score, candidate["score"], tolerance, where)


def assert_answers(nlp, base, name, tolerance):
    answers = read_jsonl(f"answers/{name}.jsonl")
    docs = nlp.pipe(base.pipe(answer["text"] for answer in answers))
    assert_holds([to_json(doc) for doc in docs], answers, tolerance, name)


@pytest.mark.parametrize(
    ("name", "tolerance"),
    [
        ("trained-vectors", CLOSE),
        ("trained-transformer", ROUGH),
        ("preset-fast", CLOSE),
        ("preset-accurate", ROUGH),
        ("preset-own-sense", CLOSE),
        ("papers", CLOSE),
    ],
)
def test_a_saved_pipeline_answers_the_same(base, name, tolerance):
    assert_answers(spacy.load(f"pipelines/{name}"), base, name, tolerance)


@pytest.mark.parametrize("name", ["trained-vectors", "preset-fast", "preset-own-sense"])
def test_a_pipeline_that_is_saved_again_answers_the_same(base, name, tmp_path):
    spacy.load(f"pipelines/{name}").to_disk(tmp_path)
    assert_answers(spacy.load(tmp_path), base, name, CLOSE)


@pytest.mark.parametrize("name", ["trained-vectors", "preset-fast", "preset-own-sense"])
def test_saved_components_can_be_sourced(base, name):
    source, nlp = spacy.load(f"pipelines/{name}"), spacy.blank("en")
    for component in source.pipe_names:
        nlp.add_pipe(component, source=source)
    assert_answers(nlp, base, name, CLOSE)


def test_a_saved_pipeline_keeps_its_settings(base):
    nlp = spacy.load("pipelines/preset-own-sense")
    assert nlp.get_pipe("one_classifier").threshold == 0.25
    doc = base("Beth smiled. A nurse spoke to a porter. Both were tired.")
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[3:5]]
    assert nlp(doc)._.plural_anaphors[0].members[0].name == "Beth"


def test_a_pipeline_from_bytes_answers_the_same(base):
    config = spacy.util.load_config("pipelines/preset-fast/config.cfg")
    nlp = spacy.util.get_lang_class("en").from_config(config)
    nlp.from_bytes(Path("preset-fast.bytes").read_bytes())
    assert_answers(nlp, base, "preset-fast", CLOSE)


def as_data(value, like):
    """A record's attributes as JSON, for the keys that `like` has."""
    if isinstance(value, Token):
        return [value.idx, value.idx + len(value)]
    if isinstance(value, Span):
        return [value.start_char, value.end_char]
    if isinstance(like, dict):
        keys = like.keys() - {"word", "below_threshold"}
        data = like | {key: as_data(getattr(value, key), like[key]) for key in keys}
        return data | ({"word": as_data(value, None)} if "word" in like else {})
    if isinstance(value, list):
        return [as_data(*pair) for pair in zip(value, like, strict=True)]
    if hasattr(value, "token"):
        return [value.start_char, value.end_char]
    return value


@pytest.fixture(params=["DocBin", "JSON"])
def docs(request, base):
    if request.param == "DocBin":
        return read_docs("docs.spacy", spacy.blank("en").vocab)
    return [from_json(base(data["text"]), data) for data in read_jsonl("docs.jsonl")]


def test_stored_results_are_whole(docs):
    assert_holds([to_json(doc) for doc in docs], read_jsonl("docs.jsonl"))


def test_stored_results_give_their_records(docs):
    for doc, data in zip(docs, read_jsonl("docs.jsonl"), strict=True):
        if "preceding" not in data:
            for key in ATTRIBUTES:
                assert as_data(doc._.get(key), data[key]) == data[key]


def test_stored_results_are_rewritten_and_rendered(docs):
    rewritten = srsly.read_json("answers/rewritten.json")
    assert [rewrite(doc).text for doc in docs] == rewritten
    assert "kitten" in render(docs[2])


def test_a_stored_chat_keeps_its_speakers(docs):
    (chat,) = (doc for doc in docs if doc.text.startswith("I had lunch"))
    assert [turn.label_ for turn in chat.spans["turns"]] == ["Ann", "Ben", "Ann"]
    assert [m.name for m in chat._.plural_anaphors[0].members] == ["Ann", "Ravi"]


def test_a_stored_piece_links_to_the_text_before_it(docs):
    (piece,) = (doc for doc in docs if doc.text.startswith("They soon"))
    (they,), (one,) = piece._.plural_anaphors, piece._.one_anaphors
    assert [member.span.text for member in they.members] == ["Ann", "Tom"]
    assert they.previous.token.text == "they"
    assert one.antecedent.text == "a red kettle"
    assert one.antecedent.sent.text.startswith("Ann met Tom at the station")
    assert one.antecedent_head.tag_ == "NN"


def test_the_commands_jsonl_opens(base):
    lines = read_jsonl("resolved.jsonl")
    for line in lines:
        doc = from_json(base.make_doc(line["text"]), line)
        assert_holds(to_json(doc), {key: line[key] for key in ATTRIBUTES})
    assert len(lines) == 15


def test_a_converted_corpus_keeps_its_labels(base):
    docs = read_docs("corpus.spacy", base.vocab)
    assert_holds([to_json(doc) for doc in docs], read_jsonl("answers/corpus.jsonl"))


def test_stored_files_convert_to_the_same_labels(base, manaphor, tmp_path):
    answers = {
        "corpus.jsonl": "corpus",
        "corpus.spacy": "corpus",
        "resolved.jsonl": "converted-jsonl",
        "resolved.conllu": "converted-conllu",
    }
    manaphor("convert", *answers, tmp_path / "all.spacy")
    found = [to_json(doc) for doc in read_docs(tmp_path / "all.spacy", base.vocab)]
    labels = [read_jsonl(f"answers/{name}.jsonl") for name in answers.values()]
    assert_holds(found, [record for records in labels for record in records])


@pytest.mark.parametrize("config", ["from-preset.cfg", "from-scratch.cfg"])
def test_a_generated_config_trains(config, python_m, tmp_path):
    steps = "--training.max_steps", 2, "--training.eval_frequency", 2
    cache = "--paths.cache", tmp_path / "cache"
    result = python_m("spacy", "train", config, "--output", tmp_path, *steps, *cache)
    assert result.status == 0, result.err
    meta = srsly.read_json(tmp_path / "model-last" / "meta.json")
    for component in ("one_classifier", "one_antecedent", "plural_clusterer"):
        assert meta["performance"][f"{component}_loss"] > 0
    assert {"one_use_acc", "one_antecedent_acc", "plural_f"} <= {*meta["performance"]}


def links(line):
    """The words that a line's anaphors point to."""
    heads = [one["antecedent_head"] for one in line["one_anaphors"]]
    heads += [m["head"] for they in line["plural_anaphors"] for m in they["members"]]
    return line["source"], line["text"], [line["text"][a:b] for a, b in heads]


def test_the_same_command_finishes_an_output_folder(manaphor):
    # The run was killed with one file done, one under way and one not begun.
    shutil.copytree("half-finished", "finished")
    manaphor("resolve inputs --preset fast --format jsonl --output finished")
    names = ["first.txt.jsonl", "second.jsonl", "third.txt.jsonl"]
    assert sorted(path.name for path in Path("finished").glob("[!.]*")) == names
    lines = [line for name in names for line in read_jsonl(f"finished/{name}")]
    whole = [r for r in read_jsonl("resolved.jsonl") if "inputs" in r["source"]]
    assert list(map(links, lines)) == list(map(links, whole))
    assert [line.get("id") for line in lines] == [None, 0, 1, 2, 3, None]
    assert not list(Path("finished").rglob("*.part"))
