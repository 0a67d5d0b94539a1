import pytest

from spacy_manaphor.training.conllu import read_conllu
from spacy_manaphor.training.labels import read_gold

HEADER = "# newdoc id = sample\n# global.Entity = GRP-etype-link\n"

# Each word is FORM UPOS HEAD DEPREL and MISC, and a semicolon ends it.
MEETING = (
    "Ann PROPN 3 nsubj Entity=(1-person; Lee PROPN 1 flat Entity=1); met VERB 0 root _;"
    "Tom PROPN 3 obj Entity=(2-person)"
)
SHE = "She PRON 2 nsubj Entity=(1-person); smiled VERB 0 root _"
THEY = "They PRON 2 nsubj Entity=(3-person){}; left VERB 0 root _"
HATS = "Red ADJ 2 amod Entity=(3-object; hats NOUN 0 root Entity=3)"
PAIR = (
    "Ann PROPN 0 root Entity=(3-person(1-person); {} CCONJ 3 cc _;"
    "Tom PROPN 1 conj Entity=(2-person)3)"
)


def sentence(words):
    lines = []
    for n, word in enumerate(words.split(";"), 1):
        form, upos, head, deprel, misc = word.split()
        lines.append(f"{n}\t{form}\t_\t{upos}\t_\t_\t{head}\t{deprel}\t_\t{misc}\n")
    return "".join(lines) + "\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sample.conllu"


@pytest.fixture
def read(path):
    """The record of these sentences, with words in place of offsets."""

    def read(*sentences, header=HEADER):
        path.write_text(header + "".join(map(sentence, sentences)), encoding="utf-8")
        (record,) = read_conllu(path)
        read_gold(record)
        members = [entity.pop("members", None) for entity in record.get("entities", ())]
        return spell(record, record["text"]) | {"members": members}

    return read


def spell(value, text):
    if isinstance(value, dict):
        return {key: spell(item, text) for key, item in value.items()}
    if isinstance(value, list):
        is_offsets = value and isinstance(value[0], int)
        return text[slice(*value)] if is_offsets else [spell(v, text) for v in value]
    return value


def answers(record):
    return [
        (plural["word"], plural["kind"], [m["head"] for m in plural["members"]])
        for plural in record["plural_anaphors"]
    ]


def test_split_antecedents(read):
    record = read(MEETING, SHE, THEY.format("|SplitAnte=1<3,2<3"), THEY.format(""))
    assert record["id"] == "sample"
    assert answers(record) == [("They", "split", ["She", "Tom"])] * 2
    assert record["plural_anaphors"][0]["members"][0]["mentions"] == ["Ann Lee", "She"]
    assert record["chains"] == [["Ann Lee", "She"], ["Tom"], ["They", "They"]]


def entities(record):
    return [
        (entity.get("kind"), [mention["head"] for mention in entity["mentions"]])
        for entity in record["entities"]
    ]


def test_entities(read):
    doctor = "He PRON 3 nsubj Entity=(2-person); is AUX 3 cop _; boss NOUN 0 root {}"
    record = read(
        MEETING,
        SHE,
        doctor.format("Entity=(2-person-pred)"),
        THEY.format("|SplitAnte=1<3,2<3"),
        "Bath PROPN 2 nsubj Entity=(6-event(4-place); slept VERB 0 root Entity=6)",
        "Hats NOUN 0 root Entity=(5-object)",
    )
    assert entities(record) == [
        ("person", ["Ann Lee", "She"]),
        ("person", ["Tom", "He"]),
        ("group", ["They"]),
        ("place", ["Bath"]),
        ("thing", ["Hats"]),
    ]
    assert record["members"] == [None, None, [0, 1], None, None]
    assert record["coverage"] == {"entities": "all", "quotations": False}


def test_a_list_is_no_mention_but_gives_its_group_members(read):
    record = read(PAIR.format("and"), THEY.format(""))
    assert [heads for _, heads in entities(record)] == [["Ann"], ["Tom"], ["They"]]
    assert record["members"] == [None, None, [0, 1]]


def test_without_singletons_other_words_are_unknown(read):
    assert read(SHE, SHE)["coverage"]["entities"] == "some"
    assert "entities" not in read("Rain NOUN 0 root _")


def test_speakers_become_turns(path):
    said = zip(("Ann", "Ann", "Tom"), (SHE, HATS, SHE), strict=True)
    content = "".join(f"# speaker = {who}\n{sentence(words)}" for who, words in said)
    path.write_text(HEADER + content + sentence(HATS), encoding="utf-8")
    (record,) = read_conllu(path)
    assert record["text"] == "She smiled Red hats\nShe smiled\nRed hats"
    assert spell(record["turns"], record["text"]) == [
        {"span": "She smiled Red hats", "speaker": "Ann"},
        {"span": "She smiled", "speaker": "Tom"},
    ]


def test_coordination(read):
    record = read(PAIR.format("and"), THEY.format(""))
    assert answers(record) == [("They", "coordinated", ["Ann", "Tom"])]
    assert sorted(record["chains"]) == [["Ann"], ["They"], ["Tom"]]


def test_a_part_that_is_a_list_gives_its_items(read):
    we = "I PRON 0 root Entity=(4-x); we PRON 1 dep Entity=(5-x)|SplitAnte=3<5,4<5"
    record = read(PAIR.format("and"), we)
    assert answers(record) == [("we", "split", ["Ann", "Tom", "I"])]


def test_group(read):
    assert answers(read(HATS, THEY.format(""))) == [("They", "group", ["hats"])]


@pytest.mark.parametrize(
    "sentences",
    [
        [THEY.format(""), THEY.format("")],
        [THEY.format(""), HATS],
        [PAIR.format("or"), THEY.format("")],
        [THEY.format("|SplitAnte=1<3,2<3"), MEETING],
        [MEETING, THEY.format("|SplitAnte=1<3,9<3")],
    ],
)
def test_unsettled_words_get_no_label(read, sentences):
    assert read(*sentences)["plural_anaphors"] == []


def test_a_bridge_from_one(read):
    one = "A DET 2 det Bridge=3<4|Entity=(4-object; one NOUN 0 root Entity=4)"
    numeral = "one NUM 2 nummod Bridge=3<5|Entity=(5-object; brim NOUN 0 root Entity=5)"
    record = read(HATS, one, numeral)
    assert record["one_uses"] == [{"word": "one", "use": "anaphoric"}]
    assert record["one_anaphors"] == [
        {"word": "one", "antecedent": "Red hats", "antecedent_head": "hats"}
    ]


def test_documents_paragraphs_and_multiword_tokens(path):
    contraction = "1-2\tThey're" + "\t_" * 8 + "\n"
    they_are = sentence("They PRON 0 root Entity=(3-object); 're AUX 1 cop _")
    document = f"{HEADER}{sentence(HATS)}# newpar\n{contraction}{they_are}"
    path.write_text(document * 2, encoding="utf-8")
    first, second = read_conllu(path)
    assert first == second
    assert first["text"] == "Red hats\n\nThey're"
    assert first["plural_anaphors"][0]["word"] == [10, 14]


def test_corrected_links_overrule_the_kind_in_our_export(read):
    they = THEY.format("|PluralKind=unresolved|SplitAnte=1<3,2<3")
    record = read(MEETING, they, header=f"{HEADER}# manaphor_version = 1\n")
    assert answers(record) == [("They", "split", ["Ann", "Tom"])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Plain text.\n", "sentence 1: can't read it as CoNLL-U"),
        ("1\tAnn\n", "ten columns"),
        (sentence(SHE) + sentence("A X 0 root Entity=1)"), "sentence 2.*not open"),
        (sentence("A X 0 root Entity=(1"), "does not close"),
        (sentence("A X 7 root _"), "HEAD"),
        (sentence("A X 0 root SplitAnte=1"), "SplitAnte=e1<e2"),
        ("# manaphor_version = 2\n" + sentence(SHE), "Upgrade"),
        ("\x81", "not in UTF-8"),
    ],
)
def test_bad_files(path, content, message):
    path.write_text(content, encoding="latin-1")
    with pytest.raises(ValueError, match=message):
        list(read_conllu(path))
