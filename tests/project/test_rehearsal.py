import srsly

from project.evaluation.adaptation import as_labelled, split_in_two
from project.joining import pack_passages
from project.rehearsal import select_passages
from spacy_manaphor.training.labels import read_gold
from spacy_manaphor.training.shipped import PASSAGES


def test_the_shipped_passages_are_those_that_the_project_chooses(root):
    shipped = list(srsly.read_gzip_jsonl(PASSAGES))
    is_current = shipped == list(select_passages(root / "corpus"))
    assert is_current, "Run `spacy project run choose-rehearsal`."
    assert PASSAGES.stat().st_size < 400_000
    assert all(read_gold(record)[1] for record in shipped)


def test_packed_passages_keep_every_label(root):
    def words(records):
        return sorted(
            [r["text"][slice(*at)] for at in (one["word"], one.get("head") or (0, 0))]
            for r in records
            for one in r["ones"]
        )

    lines = srsly.read_jsonl(root / "corpus/one-written-dev.jsonl")
    records = [{"text": line["text"], "ones": line["ones"]} for line in lines]
    packed = list(pack_passages(records, 60))
    assert len(packed) < len(records) / 3
    assert words(packed) == words(records)


def test_no_text_of_the_new_domain_is_in_both_halves():
    items = [{"text": f"Text {n % 7}"} for n in range(30)]
    first, second = split_in_two(items)
    assert sorted(first + second) == list(range(30))
    assert {items[i]["text"] for i in first}.isdisjoint(
        items[i]["text"] for i in second
    )


def test_the_nearest_earlier_head_is_the_label():
    heads = [(0, 3), (10, 13), (24, 27)]
    record = as_labelled({"text": "", "word": (20, 23), "heads": heads})
    assert record["ones"] == [{"word": [20, 23], "head": [10, 13]}]
