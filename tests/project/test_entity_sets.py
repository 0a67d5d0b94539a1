import pytest
import srsly

from project.gap import read_gap
from project.gum import read_gum, split_test
from project.litbank.entities import read_entities
from project.litbank.heads import find_head
from project.splits import split_novels
from spacy_manaphor.training.labels import read_gold

NOVEL = (
    "CONTENTS\n\nMiss Ann Lee, the doctor’s niece, was a\nnurse.\n\n"
    '"We can\'t stay," she told the boys\nof Bath.\n\nTHE END'
)
TOKENS = (
    "Miss Ann Lee , the doctor 's niece , was a nurse .\n"
    "“ We ca n't stay , ” she told the boys of Bath ."
)
COREF = """MENTION T1 0 0 0 2 _ PER PROP
MENTION T2 0 4 0 7 _ PER NOM
MENTION T3 0 4 0 5 _ PER NOM
MENTION T4 0 10 0 11 _ PER NOM
MENTION T5 1 1 1 1 _ PER PRON
MENTION T6 1 7 1 7 _ PER PRON
MENTION T7 1 9 1 12 _ PER NOM
MENTION T8 1 12 1 12 _ GPE PROP
COREF T1 Ann-0
APPOS T2 T1
COREF T3 doctor-1
COP T4 T1
COREF T5 we-2
COREF T6 Ann-0
COREF T7 boys-3
COREF T8 Bath-4
"""


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")


def spelled(record):
    text, gold = read_gold(record)
    return [
        (entity.get("kind"), [text[slice(*m["head"])] for m in entity["mentions"]])
        for entity in gold["entities"]
    ]


def test_litbank_keeps_the_novels_own_text(tmp_path, base):
    quotes = "QUOTE Q1 1 0 1 6 _\nATTRIB Q1 Ann-0\n"
    files = {
        "original/1_a.txt": NOVEL,
        "coref/tsv/1_a_brat.txt": TOKENS,
        "coref/tsv/1_a_brat.ann": COREF.replace(" ", "\t"),
        "quotations/tsv/1_a_brat.ann": quotes.replace(" ", "\t"),
    }
    put(tmp_path, files)
    (record,) = read_entities(tmp_path, {"1_a"}, base)
    assert record["text"] == NOVEL.removeprefix("CONTENTS\n\n")[: -len("\n\nTHE END")]
    assert spelled(record) == [
        ("person", ["Miss Ann Lee", "niece", "she"]),
        ("person", ["doctor"]),
        ("group", ["We"]),
        ("group", ["boys"]),
        ("place", ["Bath"]),
    ]
    (quotation,) = record["quotations"]
    assert record["text"][slice(*quotation["span"])] == '"We can\'t stay,"'
    assert quotation["speaker"] == 0

    put(tmp_path, {"original/1_a.txt": NOVEL.replace("boys", "girls")})
    with pytest.raises(ValueError, match="not the version that was labelled"):
        list(read_entities(tmp_path, {"1_a"}, base))


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("a/DT tall/JJ ,/, shy/JJ farm/NN girl/NN", "girl"),
        ("the/DT men/NNS carrying/VBG sacks/NNS", "men"),
        ("a/DT boy/NN named/VBN Tom/NNP", "boy"),
        ("the/DT field/NN beyond/RB", "field"),
        ("the/DT baker/NN 's/POS", "baker"),
        ("the/DT boys/NNS '/POS aunt/NN ,/, who/WP sang/VBD", "aunt"),
        ("the/DT “/`` cook/NN ”/''", "cook"),
        ("the/DT elder/JJR of/IN Ann/NNP and/CC Sue/NNP", "elder"),
        ("the/DT late/JJ Mr./NNP Jan/NNP van/NNP Dam/NNP", "Mr. Jan van Dam"),
        ("Tom/NNP of/IN Bath/NNP", "Tom"),
        ("Ann/NNP and/CC Tom/NNP", None),
        ("cats/NNS ,/, dogs/NNS ,/, and/CC mice/NNS", None),
    ],
)
def test_heads(phrase, head):
    words, tags = zip(*(word.split("/") for word in phrase.split()), strict=True)
    found = find_head(words, tags, is_name=bool(head) and head[0].isupper())
    assert (found and " ".join(words[i] for i in found)) == head


def test_gap(tmp_path):
    rows = [
        "ID|Text|Pronoun|Pronoun-offset|A|A-offset|A-coref|B|B-offset|B-coref",
        'v-1|"Ann Lee" met Sue. She left.|She|19|Ann Lee|1|FALSE|Sue|14|TRUE',
    ]
    put(tmp_path, {"gap-validation.tsv": "\n".join(rows).replace("|", "\t")})
    (record,) = read_gap(tmp_path, "dev")
    assert spelled(record) == [("person", ["Sue", "She"]), (None, ["Ann Lee"])]
    assert read_gold(record)[1]["coverage"]["entities"] == "some"


def test_gum_trains_on_nothing_that_is_held_out_or_non_commercial(tmp_path):
    splits = {"dev": ["news_d"], "train": ["news_a", "news_b", "news_c", "fiction_a"]}
    listing = "".join(
        f"\n## {split}\n\n" + "".join(f"  * GUM_{name}\n" for name in names)
        for split, names in splits.items()
    )
    word = "# speaker = AnnMcLee\n"
    word += "1\tWe\t_\tPRON\t_\t_\t0\troot\t_\tEntity=(1-person){}\n\n"
    links = dict.fromkeys(("news_b", "news_c"), "|SplitAnte=2<1,3<1")
    names = splits["dev"] + splits["train"]
    put(tmp_path, {f"dep/GUM_{n}.conllu": word.format(links.get(n, "")) for n in names})
    put(tmp_path, {"splits.md": f"# Splits\n{listing}"})
    seen = {"source": "gum", "file": "dep/GUM_news_c.conllu"}
    srsly.write_jsonl(tmp_path / "one-train.jsonl", [seen])
    records = list(read_gum(tmp_path, "train", split_test(tmp_path, tmp_path)))
    assert [record["id"] for record in records] == ["GUM_news_a", "GUM_news_c"]
    assert records[0]["turns"] == [{"span": [0, 2], "speaker": "Ann McLee"}]


@pytest.mark.parametrize(("source", "named"), [("litbank", "2_dev"), ("pdnc", "pdnc")])
def test_held_out_scenes_never_train(tmp_path, source, named):
    scene = {"source": "litbank", "file": "original/2_dev.txt"}
    srsly.write_jsonl(tmp_path / "one-dev.jsonl", [scene])
    srsly.write_jsonl(tmp_path / "scenes-train.jsonl", [scene | {"source": source}])
    with pytest.raises(ValueError, match=f"{named}: held out"):
        split_novels(tmp_path)
