import copy
import random
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_manaphor import from_json, to_json
from spacy_manaphor.training.labels import read_gold

PLURAL = {
    "text": "Ann met Tom and they left the café.",
    "plurals": [{"word": [16, 20], "kind": "split", "members": [[[0, 3]], [[8, 11]]]}],
}
ONE = {
    "text": "Take the black kitten or the brown one.",
    "ones": [{"word": [35, 38], "head": [15, 21], "relation": "contrasting"}],
}


def read(path):
    return list(DocBin().from_disk(path).get_docs(spacy.blank("en").vocab))


def test_counts_the_labels(manaphor, write):
    status, out, _ = manaphor("validate", write("gold.jsonl", PLURAL, "", ONE))
    assert status == 0
    assert "Good records: 2" in out
    assert "antecedents 1, senses 1" in out and "plurals 1" in out
    assert "dropped: 0. Unreachable: 0" in out


def test_names_the_file_and_line_of_every_bad_record(manaphor, write):
    bad = {
        "not valid JSON": '{"text": ',
        "must be a JSON object": "3",
        "text: missing": {"ones": []},
        "not a stretch": {**ONE, "ones": [{"word": [35, 99], "use": "numeric"}]},
        "'pronoun'": {**ONE, "ones": [{"word": [35, 38], "use": "pronoun"}]},
        "no such field": {**ONE, "ones": [{"word": [35, 38], "haed": [15, 21]}]},
        "surrogate": '{"text": "one \\ud83d"}',
        "Cut it": {"text": "a " * 500_001},
        "--upstream": {"source": "ewt", "file": "a.txt", "start": 0, "end": 3},
    }
    name = write("gold.jsonl", PLURAL, *bad.values())
    status, out, err = manaphor("validate", name)
    assert status == 1
    assert "Good records: 1" in out
    messages = err.splitlines()[:-1]
    for line, (cause, message) in enumerate(zip(bad, messages, strict=True), 2):
        assert message.startswith(f"gold.jsonl:{line}: ") and cause in message


@pytest.mark.parametrize(
    ("labels", "path"),
    [
        ({"head": [15, 99]}, "ones[2].head:"),
        ({"antecedent_head": [15, 99]}, "ones[2].antecedent_head:"),
        ({"inherited": [[9, 14], 3]}, "ones[2].inherited[1]:"),
        ({"use": "pronoun"}, "ones[2].use:"),
        ({"use": "numeric", "head": None}, "ones:"),
        ({"haed": None}, "ones[2].haed:"),
        ({"kind": "pair"}, "plurals[0].kind:"),
        ({"members": [[[0, 3]], [[8, 99]]]}, "plurals[0].members[1][0]:"),
        ({"members": [[[0, 3], [3, 4]], [[4, 7]]]}, "plurals[0].members[0][1]:"),
        ({"members": [[[0, 3]], {"head": [8, 99]}]}, "plurals[0].members[1].head:"),
        ({"members": [[[0, 3]], [8, 11]]}, "plurals[0].members[1]:"),
    ],
)
def test_an_error_names_the_field_as_it_was_written(labels, path):
    ones = [{"word": [at, at + 3], "use": "numeric"} for at in (0, 4)]
    record = {"text": "one one and a red one", "ones": ones}
    if path.startswith("ones"):
        ones.append({"word": [18, 21], **labels})
    else:
        record = {**PLURAL, "plurals": [PLURAL["plurals"][0] | labels]}
    with pytest.raises(ValueError) as raised:
        read_gold(record)
    assert str(raised.value).startswith(path)


def test_the_data_cannot_steer_the_terminal(manaphor, write):
    escape = "\x1b]0;title\x07\n"
    key = {**ONE, "ones": [{"word": [35, 38], escape: 1}]}
    stand_off = {"source": escape, "file": escape, "start": 0, "end": 3}
    name = write("gold.jsonl", key, stand_off)
    row = "1\tHi" + "\t_" * 4 + "\t0\troot\t_\t_"
    other = write("gold.conllu", f"# newdoc id = {escape}{row}", "")
    _, out, err = manaphor("validate", name, other, "--upstream", ".")
    assert r"ones[0]['\x1b]0;title\x07\n']: no such field" in err
    assert "unlabelled" in out and len(err.splitlines()) == 3
    assert (out + err).replace("\n", "").isprintable()


def test_a_bad_file_does_not_hide_the_others(manaphor, write):
    Path("scan.jsonl").write_bytes(b"%PDF-1.7")
    Path("broken.spacy").write_text("no Docs")
    Path("empty").mkdir()
    names = ["scan.jsonl", "broken.spacy", "empty", "missing.jsonl"]
    names.append(write("list.json", "[", PLURAL, "]"))
    status, out, err = manaphor("validate", *names, write("gold.jsonl", ONE))
    assert status == 1 and "Good records: 1" in out
    assert all(name in err for name in names) and "Errors to mend: 5" in err


def test_reports_dropped_and_unreachable_gold(manaphor, write):
    far = "Ann met Tom. " + "It rained all day. " * 120 + "Then they left."
    they = far.index("they")
    ahead = "They left. " + "It rained all day. " * 120 + "Ann met Tom."
    later = [[[ahead.index(name), ahead.index(name) + 3]] for name in ("Ann", "Tom")]
    name = write(
        "gold.jsonl",
        {**PLURAL, "plurals": [{"word": [4, 7], "kind": "none"}]},
        {**ONE, "ones": [{"word": [35, 38], "antecedent": [5, 21]}]},
        {**ONE, "ones": [{"word": [35, 38], "head": [22, 24]}]},
        {"text": far, "plurals": [{**PLURAL["plurals"][0], "word": [they, they + 4]}]},
        {"text": "They left.", "plural": []},
        {
            "text": ahead,
            "plurals": [{"word": [0, 4], "kind": "split", "members": later}],
        },
    )
    status, out, _ = manaphor("validate", name)
    assert status == 0
    assert "gold.jsonl:1: dropped: 'met' [4, 7]" in out
    assert "gold.jsonl:2: dropped: 'one' [35, 38] has antecedent, but no head" in out
    assert "gold.jsonl:3: unreachable: the head 'or'" in out
    assert "gold.jsonl:4" not in out
    assert "gold.jsonl:6: unreachable: the member 'Tom'" in out and "too far" in out
    assert "gold.jsonl:5: unlabelled" in out
    assert "dropped: 2. Unreachable: 3" in out


@pytest.mark.parametrize("records", [[], [{"text": "They left.", "ones": []}]])
def test_no_gold_is_an_error(manaphor, write, records):
    name = write("gold.jsonl", *records)
    for command in (["validate", name], ["convert", name, "out.spacy"]):
        status, _, err = manaphor(*command)
        assert status == 1 and "no gold labels" in err
    assert not Path("out.spacy").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_convert_stores_the_parse_and_the_gold(manaphor, write, encoding):
    name = write("gold.jsonl", PLURAL, ONE, encoding=encoding)
    assert manaphor("convert", name, "new/train.spacy").status == 0
    plural, one = read("new/train.spacy")
    assert plural.text == PLURAL["text"] and plural.has_annotation("DEP")
    assert [m.head.text for m in plural._.plural_anaphors[0].members] == ["Ann", "Tom"]
    assert plural._.one_uses is None
    assert one._.one_anaphors[0].antecedent_head.text == "kitten"


def test_null_and_missing_stay_apart(manaphor, write):
    none = {**ONE, "ones": [{"word": [35, 38], "head": None}]}
    unknown = {**ONE, "ones": [{"word": [35, 38], "use": "anaphoric"}]}
    out = manaphor("validate", write("gold.jsonl", none, unknown)).out
    assert "uses 2" in out and "antecedents 1, senses 0" in out


def test_convert_reads_to_json_and_docbins_with_their_turns(manaphor, write, base):
    doc = base.make_doc("i saw Tom we left")
    doc.spans["turns"] = [doc.char_span(0, 9, "Ann"), doc.char_span(10, 17, "Ann")]
    plural = {"word": [10, 12], "kind": "unresolved", "members": []}
    from_json(doc, {"version": 1, "plural_anaphors": [plural]})
    DocBin(docs=[doc], store_user_data=True).to_disk("own.spacy")
    name = write("own.jsonl", to_json(doc))
    assert manaphor("convert", name, "own.spacy", "train.spacy").status == 0
    docs = read("train.spacy")
    assert [to_json(converted) for converted in docs] == [to_json(doc)] * 2
    assert all(converted[3].is_sent_start for converted in docs)


def test_convert_reads_a_folder_with_conllu(manaphor, write):
    rows = [
        "1 Dogs dog NOUN NNS _ 2 nsubj _ Entity=(e1-animal-1)",
        "2 bark bark VERB VBP _ 0 root _ _",
        "3 when when SCONJ WRB _ 5 advmod _ _",
        "4 they they PRON PRP _ 5 nsubj _ Entity=(e1-animal-1)",
        "5 play play VERB VBP _ 2 advcl _ _",
    ]
    Path("data").mkdir()
    write("data/a.jsonl", ONE)
    write(
        "data/b.conllu",
        "# newdoc id = dogs",
        "# global.Entity = eid-etype-head",
        "# text = Dogs bark when they play",
        *(row.replace(" ", "\t") for row in rows),
        "",
    )
    assert manaphor("convert", "data", "train.spacy").status == 0
    _, dogs = read("train.spacy")
    assert [m.head.text for m in dogs._.plural_anaphors[0].members] == ["Dogs"]


def test_convert_reads_stand_off_records(manaphor, write):
    Path("upstream/tales").mkdir(parents=True)
    Path("upstream/tales/a.txt").write_text("Title. " + PLURAL["text"], "utf-8")
    record = {"source": "tales", "file": "a.txt", "start": 7, "end": 42}
    record["plurals"] = PLURAL["plurals"]
    command = ["train.spacy", "--upstream", "upstream"]
    assert manaphor("convert", write("a.jsonl", record), *command).status == 0
    assert read("train.spacy")[0].text == PLURAL["text"]
    changed = write("b.jsonl", {**record, "sha256": "0" * 12})
    assert "not the version" in manaphor("convert", changed, *command).err


def test_a_failed_convert_loses_nothing(manaphor, write):
    good, bad = write("good.jsonl", ONE), write("bad.jsonl", ONE, "{")
    assert manaphor("convert", good, "train.spacy").status == 0
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for args, cause in [
        ([bad, "train.spacy"], "bad.jsonl:2"),
        ([bad, good], "ends in .spacy"),
        (["train.spacy", "train.spacy"], "is an input"),
        ([good, "train.spacy", "--base", "en_core_web_xl"], "spacy download"),
    ]:
        status, _, err = manaphor("convert", *args)
        assert status == 1 and cause in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_base_must_parse(manaphor, write):
    spacy.blank("en").to_disk("blank")
    status, _, err = manaphor("validate", write("a.jsonl", ONE), "--base", "blank")
    assert status == 1 and "does not tag and parse" in err


def test_damaged_records_are_refused_with_a_message():
    rng = random.Random(0)
    junk = [None, True, -1, 2.5, "", "one", [], [[]], [3], [[0, 3]], {}, [{}], [None]]
    refused = 0
    for _ in range(1500):
        record = parent = copy.deepcopy(rng.choice([ONE, PLURAL]))
        while True:
            key = rng.choice([*parent] if type(parent) is dict else range(len(parent)))
            if not isinstance(parent[key], dict | list) or rng.random() < 0.3:
                break
            parent = parent[key]
        parent[key] = rng.choice(junk)
        try:
            read_gold(record)
        except ValueError:
            refused += 1
    assert refused > 1000
