import json
import textwrap

import pytest
from spacy.tokens import DocBin

from spacy_manaphor import from_json, resolve_long, rewrite, to_json
from spacy_manaphor.long import MAX_CHARACTERS

PARAGRAPHS = [
    "The day was cold and very wet. Ann met Tom at the station.\n\n",
    "They walked to the shop. Ann looked at a wooden table there.\n\n",
    "Tom wanted a bigger one, so they went home with nothing at all.",
]
STORY = "".join(PARAGRAPHS)
FILLER = "The rain kept falling on the roof, and the wind blew all night long.\n\n"


def in_pieces(nlp, text, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nlp, "max_length", size)
        return list(resolve_long(nlp, text))


@pytest.fixture(scope="module")
def pieces(nlp):
    return in_pieces(nlp, STORY, 80)


def check_last_piece(doc):
    [one], [they] = doc._.one_anaphors, doc._.plural_anaphors
    assert one.antecedent.text == "a wooden table"
    assert one.antecedent_head.tag_ == "NN"
    assert one.antecedent_head.head.text == "at"
    assert [member.name for member in they.members] == ["Ann", "Tom"]
    assert they.previous.token.text == "They"
    assert they.previous.start_char == they.previous.token.idx
    assert they.previous.members == they.members
    assert they.members[0].span.sent.text.strip() == "Ann met Tom at the station."


def test_cuts_fall_between_paragraphs(pieces):
    assert [doc.text for _, doc in pieces] == PARAGRAPHS
    assert [offset for offset, _ in pieces] == [STORY.index(p) for p in PARAGRAPHS]


def test_links_and_chains_cross_the_cuts(pieces):
    check_last_piece(pieces[-1][1])


def test_offsets_of_earlier_text_are_negative(pieces):
    offset, doc = pieces[-1]
    start, end = to_json(doc)["one_anaphors"][0]["antecedent"]
    assert start < end < 0
    assert STORY[offset + start : offset + end] == "a wooden table"


def test_a_piece_is_rewritten_with_words_from_before_it(pieces):
    assert rewrite(pieces[1][1], min_score=0).text.startswith("Ann and Tom walked")


def test_a_piece_survives_json_and_docbin(nlp, pieces):
    doc = pieces[-1][1]
    data = json.loads(json.dumps(to_json(doc)))
    check_last_piece(from_json(nlp.make_doc(doc.text), data))
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    check_last_piece(next(DocBin().from_bytes(stored).get_docs(nlp.vocab)))


def test_records_of_a_piece_can_be_set_again(pieces):
    doc = pieces[-1][1].copy()
    doc._.plural_anaphors = doc._.plural_anaphors
    doc._.one_anaphors = doc._.one_anaphors
    check_last_piece(doc)


def test_damaged_excerpts_are_refused(nlp, pieces):
    doc = pieces[-1][1]
    data = to_json(doc)
    data["one_anaphors"][0]["candidates"][0]["span"] = [-9000, -8990]
    with pytest.raises(ValueError, match="none of the excerpts"):
        from_json(nlp.make_doc(doc.text), data)
    data = to_json(doc)
    data["preceding"]["excerpts"][0]["heads"].pop()
    with pytest.raises(ValueError, match="damaged"):
        from_json(nlp.make_doc(doc.text), data)


def test_entities_hold_over_any_distance(nlp):
    text = "Ada Voss met Tom and they left.\n\n" + FILLER * 80
    text += "Mia met Ada and they left.\n\n" + FILLER * 80
    text += "Tom met Mia and they left."
    found = [
        [member.entity for member in anaphor.members]
        for _, doc in in_pieces(nlp, text, 3000)
        for anaphor in doc._.plural_anaphors
    ]
    (ada, tom), (mia, _), _ = found
    assert found == [[ada, tom], [mia, ada], [tom, mia]] and len({ada, tom, mia}) == 3


def test_a_text_is_cut_at_the_same_words_however_it_is_wrapped(base, monkeypatch):
    monkeypatch.setattr("spacy_manaphor.long._PIECE_SIZE", 500)
    wrapped = (textwrap.fill(FILLER, 20).replace("\n", "  \r\n") + "\r\n\r\n") * 20
    plain, untidy = (
        [doc.text.split() for _, doc in resolve_long(base, text)]
        for text in (FILLER * 20, wrapped)
    )
    assert len(plain) > 2
    assert plain == untidy


def test_one_long_paragraph_is_cut_between_sentences(base):
    pieces = in_pieces(base, "Ann called on Mrs. Voss and Mr. Hale today. " * 10, 115)
    assert len(pieces) > 2
    assert all(doc.text.endswith("today. ") for _, doc in pieces)


def test_bad_input_is_refused_before_any_work(base):
    with pytest.raises(ValueError, match="limit of 50,000,000 characters"):
        resolve_long(base, "a" * (MAX_CHARACTERS + 1))
    with pytest.raises(TypeError, match="Read a file first"):
        resolve_long(base, b"Ann met Tom.")
