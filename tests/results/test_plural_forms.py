"""`form` and `known`, from records that are set by hand to every output."""

import csv
import io
from dataclasses import replace

import pytest

from spacy_manaphor import (
    Entity,
    Member,
    PluralAnaphor,
    from_json,
    render,
    rewrite,
    to_json,
)
from spacy_manaphor.output.conllu import write_conllu
from spacy_manaphor.output.csv import write_header, write_rows
from spacy_manaphor.output.pretty import write_pretty
from spacy_manaphor.training.conllu import read_conllu
from spacy_manaphor.training.labels import read_gold

TEXT = "Ann met Tom. The friends left, and we waved."


@pytest.fixture
def doc(base):
    doc = base(TEXT)
    ann, tom = Member(doc[0:1], name="Ann"), Member(doc[2:3], name="Tom")
    narrator = Member(doc[9:10], name="Hugh")
    doc._.plural_anaphors = [
        PluralAnaphor(doc[5], "split", [ann, tom], span=doc[4:6]),
        PluralAnaphor(doc[9], "unresolved", known=[tom, narrator]),
    ]
    return doc


def link_last(doc, word, **fields):
    token = [token for token in doc if token.text == word][-1]
    members = [Member(doc[0:1], name="Ann"), Member(doc[2:3], name="Tom")]
    doc._.plural_anaphors = [PluralAnaphor(token, "split", members, **fields)]
    return doc


def test_both_fields_survive_json(base, doc):
    friends, we = from_json(base(TEXT), to_json(doc))._.plural_anaphors
    assert (friends.form, friends.known) == ("noun", [])
    assert (we.form, [member.name for member in we.known]) == ("we", ["Tom", "Hugh"])


@pytest.mark.parametrize(
    ("word", "form"),
    [
        *(("Their", "they"), ("'em", "they"), ("they'd", "they"), ("us", "we")),
        *(("’s", "we"), ("you", "you"), ("y'all", "you"), ("the two", "both")),
        *(("each other", "both"), ("Neither", "both"), ("couple", "noun")),
    ],
)
def test_data_without_a_form_takes_it_from_the_word(base, word, form):
    data = {"version": 1, "plural_anaphors": [{"word": [0, len(word)], "kind": "none"}]}
    (anaphor,) = from_json(base.make_doc(word), data)._.plural_anaphors
    assert (anaphor.form, anaphor.known) == (form, [])


def test_only_an_unresolved_plural_has_known_members(doc):
    friends, we = doc._.plural_anaphors
    with pytest.raises(ValueError, match="only the kind 'unresolved' has known"):
        doc._.plural_anaphors = [replace(friends, known=we.known)]


def test_whoever_corrects_the_kind_need_not_know_of_them(base, doc):
    data = to_json(doc)
    data["plural_anaphors"][1]["kind"] = "none"
    assert from_json(base(TEXT), data)._.plural_anaphors[1].known == []
    assert read_gold(data)[1]["plural_anaphors"][1]["known"] == []
    friends, we = doc._.plural_anaphors
    doc._.plural_anaphors = [replace(we, kind="split", members=friends.members)]
    assert doc._.plural_anaphors[0].known == []


def test_the_compact_format_writes_them_like_members():
    plural = {"word": [35, 37], "kind": "outside", "form": "we", "known": [[[8, 11]]]}
    (read,) = read_gold({"text": TEXT, "plurals": [plural]})[1]["plural_anaphors"]
    assert read["known"] == [{"head": [8, 11], "mentions": [[8, 11]]}]
    with pytest.raises(ValueError, match=r"plurals\[0\].known\[0\]\[0\]"):
        read_gold({"text": TEXT, "plurals": [{**plural, "known": [[[8, 99]]]}]})


def test_the_outputs_show_them(doc):
    table, printed = io.StringIO(), io.StringIO()
    write_header(table)
    write_rows([(0, doc)], table, source="text")
    rows = csv.DictReader(io.StringIO(table.getvalue()))
    assert [(row["form"], row["name"], row["known"]) for row in rows] == [
        ("noun", "Ann", ""),
        ("noun", "Tom", ""),
        ("we", "", "Tom; Hugh"),
    ]
    write_pretty([(0, doc)], printed, source="text")
    assert "The friends -> Ann + Tom" in printed.getvalue()
    assert "includes: Tom + Hugh" in printed.getvalue()
    assert "includes: Tom + Hugh" in render(doc)


def exported(doc, folder):
    with (folder / "out.conllu").open("w") as out:
        write_conllu([(0, doc)], out, source="text")
    (record,) = read_conllu(folder / "out.conllu")
    return record["plural_anaphors"]


def test_conllu_gives_them_back(doc, tmp_path):
    friends, we = doc._.plural_anaphors
    doc._.plural_anaphors = [replace(friends, form="you"), we]
    friends, we = exported(doc, tmp_path)
    assert (friends["form"], len(friends["members"])) == ("you", 2)
    assert [member["head"] for member in we["known"]] == [[8, 11], [35, 37]]


def test_conllu_keeps_the_members_of_anaphors_in_one_chain(base, tmp_path):
    doc = base("Ann, Tom and Mia met. They ate. They sang. They left.")
    ann, tom, mia = (Member(doc[i], entity=i) for i in (0, 2, 4))
    doc._.entities = [
        *(Entity(i, mentions=[doc[i]]) for i in (0, 2, 4)),
        Entity(9, kind="group", mentions=[doc[7], doc[10], doc[13]]),
    ]
    doc._.plural_anaphors = [
        PluralAnaphor(doc[7], "split", [ann, tom]),
        PluralAnaphor(doc[10], "split", [tom, mia]),
        PluralAnaphor(doc[13], "unresolved"),
    ]
    heads = [
        [member["head"][0] for member in plural.get("members", ())]
        for plural in exported(doc, tmp_path)
    ]
    assert heads == [[0, 5], [5, 13], []]


@pytest.mark.parametrize(
    ("sentence", "word"),
    [
        ("You are late.", "You"),
        ("Let's go.", "'s"),
        ("Mia likes 'em.", "'em"),
        ("All were late.", "All"),
        ("Either will do.", "Either"),
        ("Mia thanked each.", "each"),
        ("The friends left.", "friends"),
        ("Both of the friends left.", "Both"),
    ],
)
def test_rewrite_leaves_the_later_forms_alone(base, sentence, word):
    doc = link_last(base(f"Ann met Tom. {sentence}"), word)
    assert rewrite(doc).text == doc.text


def test_rewrite_still_edits_the_couple(base):
    doc = link_last(base("Ann met Tom. The couple were late."), "couple")
    assert rewrite(doc).text == "Ann met Tom. Ann and Tom were late."
