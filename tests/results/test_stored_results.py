import json
import pickle
from dataclasses import replace

import pytest
from spacy.tokens import Doc, DocBin

from spacy_manaphor import (
    Member,
    OneAnaphor,
    OneUse,
    PluralAnaphor,
    from_json,
    resolve_long,
    to_json,
)

TEXT = "Ann met Tom. They sold the red bike, and they kept the blue one."


@pytest.fixture
def doc(base):
    doc = base(TEXT)
    members = [Member(doc[0:1], name="Ann", entity=0), Member(doc[2:3], entity=1)]
    first = PluralAnaphor(doc[4], "split", members, score=0.9)
    second = PluralAnaphor(doc[11], "split", members, previous=first)
    doc._.plural_anaphors = [second, first]
    doc._.one_uses = [OneUse(doc[15], "anaphoric")]
    doc._.one_anaphors = [OneAnaphor(doc[15], doc[6:9], contrasting=[doc[7:8]])]
    return doc


def test_nothing_is_computed_at_first(base):
    doc = base.make_doc(TEXT)
    assert doc._.one_uses is doc._.plural_anaphors is doc[4]._.plural_anaphor is None


def test_records_come_back_in_text_order(doc):
    first, second = doc._.plural_anaphors
    assert (first.token, first.score, first.previous) == (doc[4], 0.9, None)
    assert second.previous == first == doc[4]._.plural_anaphor
    assert doc[15]._.one_anaphor.antecedent_head.text == "bike"
    assert doc[5]._.plural_anaphor is None


def through_docbin(doc):
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(stored).get_docs(doc.vocab))


def through_json(doc):
    bare = Doc(doc.vocab).from_bytes(doc.to_bytes(exclude=["user_data"]))
    return from_json(bare, json.loads(json.dumps(to_json(doc))))


@pytest.mark.parametrize(
    "copy",
    [through_docbin, through_json, lambda d: Doc(d.vocab).from_bytes(d.to_bytes())],
)
def test_results_survive_storage(doc, copy):
    copied = copy(doc)
    assert to_json(copied) == to_json(doc)
    assert copied._.plural_anaphors[1].previous.members[0].name == "Ann"
    assert pickle.loads(pickle.dumps(copied.user_data)) == copied.user_data


def test_offsets_stay_exact_inside_merged_tokens(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[6:9])
        retokenizer.merge(doc[13:16])
    [one] = doc._.one_anaphors
    assert (one.token.text, one.antecedent.text) == ("the blue one", "the red bike")
    assert TEXT[one.start_char : one.end_char] == "one"


def test_changing_a_use_removes_its_anaphor(doc):
    doc._.one_uses = [OneUse(doc[15], "numeric")]
    assert doc._.one_anaphors == []


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda d: [PluralAnaphor(d[4], "split", [d[0]])], "two or more members"),
        (lambda d: [PluralAnaphor(d[4], "pair")], "kind"),
        (lambda d: [PluralAnaphor(d[4], "none")] * 2, "two records"),
        (lambda d: [PluralAnaphor(d[4], "group", [d.copy()[0]])], "another Doc"),
        (lambda d: d._.plural_anaphors[1:], "not an earlier anaphor"),
        (lambda d: d._.one_uses, "PluralAnaphor records"),
    ],
)
def test_bad_records_are_refused_and_change_nothing(doc, make, message):
    before = to_json(doc)
    with pytest.raises((TypeError, ValueError), match=message):
        doc._.plural_anaphors = make(doc)
    assert to_json(doc) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "Upgrade"),
        ({"one_uses": [{"word": [59, 63], "use": "numeric"}]}, "' one'"),
        ({"one_anaphors": [{"word": [60, 63], "antecedent": [3, 4]}]}, "whitespace"),
        ({"plural_anaphors": [{"word": [3, 4], "kind": "none"}]}, "whitespace"),
        ({"text": "Other words."}, "another text"),
        ({"one_uses": [{"word": [0, 3], "use": "numeric"}]}, "'Ann'"),
        ({"plural_anaphors": [{"word": [-5, -1], "kind": "none"}]}, "not a stretch"),
    ],
)
def test_bad_json_is_refused_and_changes_nothing(doc, change, message):
    before = to_json(doc)
    with pytest.raises(ValueError, match=message):
        from_json(doc, before | change)
    assert to_json(doc) == before


ATTRIBUTES = ("one_uses", "one_anaphors", "plural_anaphors")
GOLD = {
    "version": 1,
    "one_uses": [
        {"word": [60, 63], "use": "anaphoric", "score": 0.4, "below_threshold": True}
    ],
    "one_anaphors": [{"word": [60, 63], "antecedent_head": [31, 35], "fill": None}],
    "plural_anaphors": [
        {
            "word": [13, 17],
            "kind": "split",
            "members": [
                {"head": [0, 3], "mentions": [[0, 3], [41, 45]]},
                {"head": [8, 11], "mentions": [[8, 11]]},
            ],
        },
        {"word": [41, 45], "kind": "split", "previous": [13, 17]},
    ],
}


def read_and_assign(doc):
    before = to_json(doc)
    held = {attribute: doc._.get(attribute) for attribute in ATTRIBUTES}
    for attribute in ATTRIBUTES:
        doc._.set(attribute, None)
    for attribute, records in held.items():
        doc._.set(attribute, records)
    assert to_json(doc) == before


@pytest.mark.parametrize("copy", [lambda doc: doc, through_docbin])
def test_assigning_what_was_read_changes_nothing(doc, copy):
    read_and_assign(copy(doc))
    read_and_assign(copy(from_json(doc, GOLD)))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[6:9])
    read_and_assign(copy(doc))


def test_assigning_keeps_links_into_earlier_pieces(fast_nlp, monkeypatch):
    monkeypatch.setattr(fast_nlp, "max_length", 200)
    monkeypatch.setattr("spacy_manaphor.long._PIECE_SIZE", 60)
    text = "Ann met Tom and they saw a black dog.\n\nThey chose the brown one today."
    *_, (_, piece) = resolve_long(fast_nlp, text)
    assert piece._.one_anaphors[0].antecedent.doc is not piece
    read_and_assign(piece)


def test_a_suppressed_antecedent_stays_suppressed(fast_nlp, monkeypatch):
    monkeypatch.setattr(fast_nlp.get_pipe("one_classifier"), "threshold", 1)
    doc = fast_nlp("I sold my bike and bought one.")
    find_antecedents = fast_nlp.get_pipe("one_antecedent")
    doc._.one_uses = doc._.one_uses
    assert find_antecedents(doc)._.one_anaphors[0].antecedent is None
    doc._.one_uses = [replace(use, score=1.0) for use in doc._.one_uses]
    assert find_antecedents(doc)._.one_anaphors[0].antecedent_head.text == "bike"


def test_a_correction_changes_only_its_own_field(doc):
    first, second = from_json(doc, GOLD)._.plural_anaphors
    ann, tom = first.members
    first.members[:] = replace(ann, name="Ann"), replace(tom, span=doc[8], head=None)
    doc._.plural_anaphors = [first, replace(second, previous=None)]
    first, second = to_json(doc)["plural_anaphors"]
    assert first["members"] == [
        {"head": [0, 3], "mentions": [[0, 3], [41, 45]], "name": "Ann"},
        {"head": [31, 35], "span": [31, 35]},
    ]
    assert second == {"word": [41, 45], "kind": "split", "previous": None}


@pytest.mark.parametrize("word", ["o\xadne", "on\u200bes", "O\u2060NE"])
def test_invisible_characters_inside_one(fast_nlp, word):
    text = f"Take the black kitten or the brown {word}."
    [(_, doc)] = resolve_long(fast_nlp, text)
    read_and_assign(doc)
    restored = from_json(fast_nlp.make_doc(text), to_json(doc))
    assert restored._.one_anaphors[0].antecedent_head.text == "kitten"


def test_a_span_in_a_cycle_of_heads_has_a_head(base):
    words = ["the", "old", "dog", "ran"]
    doc = Doc(base.vocab, words=words, heads=[2, 2, 3, 2], deps=["dep"] * 4)
    assert Member(doc[0:3]).head.text == "dog"
