"""Options, Spans, bad input, and what must hold of any edit."""

import random
from itertools import pairwise

import pytest
from spacy.pipeline.functions import merge_noun_chunks

from spacy_manaphor import (
    Member,
    OneAnaphor,
    PluralAnaphor,
    from_json,
    rewrite,
    to_json,
)

MARKED = "[Ann] met [Tom]. <They> talked. Then <they> left. "


def test_edits_are_in_the_docs_offsets(link):
    doc = link(MARKED)
    result = rewrite(list(doc.sents)[-1])
    assert result.text == str(result) == "Then Ann and Tom left."
    (edit,) = result.edits
    assert doc.text[edit.start : edit.end] == "they"
    assert edit.replacement == "Ann and Tom"
    assert edit.anaphor == doc._.plural_anaphors[1]


def test_a_span_is_not_bound_by_words_outside_it(link):
    doc = link("[Ann] and [Tom] said that <they> would come.")
    assert rewrite(doc[5:]).text == "Ann and Tom would come."


def test_an_edit_never_reaches_outside_the_span(link):
    doc = link("[Ann] met [Tom]. <They>'re late.")
    assert rewrite(doc[4:5]).text == "They"


def test_kinds_choose_what_is_replaced(link):
    doc = link(MARKED, kind="coordinated")
    assert not rewrite(doc, kinds=["one", "split"]).edits
    assert len(rewrite(doc, kinds="coordinated").edits) == 2


def test_doubtful_anaphors_stay_unless_asked_for(link):
    doc = link(MARKED, score=0.4)
    assert not rewrite(doc).edits
    assert len(rewrite(doc, min_score=0.4).edits) == 2


@pytest.mark.parametrize("text", ["", " \n", "They like the red one."])
def test_a_doc_without_results_stays_as_it_is(base, text):
    doc = base(text)
    assert rewrite(doc).text == text
    assert rewrite(doc[0:0]).text == ""


def test_results_on_an_unparsed_doc(base, link):
    data = to_json(link("[A nurse] met [Tom]. Then <they> took <their> coats."))
    doc = from_json(base.make_doc(data["text"]), data)
    assert rewrite(doc).text.endswith("Then the nurse and Tom took their coats.")


def test_a_member_inside_a_merged_token(link):
    doc = merge_noun_chunks(link("[My] old aunt phoned [Ravi]. Then <we> left."))
    assert rewrite(doc).text.endswith("Then Ravi and I left.")


def test_bad_input(base):
    doc = base("Hello.")
    with pytest.raises(TypeError, match=r"rewrite\(nlp\(text\)\)"):
        rewrite("Hello.")
    with pytest.raises(ValueError, match=r"'none'.*one, split, coordinated"):
        rewrite(doc, kinds=["none"])
    for score in (80, "0.8", None, float("nan")):
        with pytest.raises(ValueError, match="from 0 to 1"):
            rewrite(doc, min_score=score)


PIECES = (
    "Ann|Tom|I|you|he|a nurse|my dog|the Lees|they|They're|they'd|them|their|theirs|we|"
    "us|our|both|both of them|them both|the two|the two of us|one|One|ones|"
    "a one|the red one|of|and|met|saw|took|knife|geese|T-shirt|,|.|?|“|”|'|-|é|😀|"
    "the couple's"
).split("|")
GAPS = [" "] * 8 + ["  ", "\n", "\r\n", "\n\n", "\t", ""]
PLURALS = set("they them their theirs we us our both two couple".split())


def random_docs(base, rng, count):
    """Word salad with random links, so that anaphors crowd each other."""
    texts = [
        "".join(
            rng.choice(PIECES) + rng.choice(GAPS) for _ in range(rng.randint(2, 25))
        )
        for _ in range(count)
    ]
    for doc in base.pipe(texts):
        words = [t for t in doc if not t.is_space]
        nouns = [t for t in words if t.pos_ in ("NOUN", "PROPN") or t.text == "I"]
        nouns = nouns if len(nouns) > 1 and rng.random() < 0.8 else words * 2
        doc._.one_anaphors = [
            OneAnaphor(t, None, rng.choice(nouns))
            for t in words
            if t.lower_ in ("one", "ones")
        ]
        doc._.plural_anaphors = [
            PluralAnaphor(t, "split", [Member(n) for n in rng.sample(nouns, 2)])
            for t in words
            if t.lower_ in PLURALS
        ]
        yield merge_noun_chunks(doc) if rng.random() < 0.3 else doc


def test_edits_never_overlap_and_every_other_character_stays(base):
    rng, edited = random.Random(0), 0
    for doc in random_docs(base, rng, 400):
        before = to_json(doc)
        first, last = sorted(rng.choices(range(len(doc) + 1), k=2))
        span = doc[first:last]
        for part, offset in ((doc, 0), (span, span.start_char)):
            result = rewrite(part)
            assert all(a.end <= b.start for a, b in pairwise(result.edits))
            text = part.text
            for edit in reversed(result.edits):
                start, end = edit.start - offset, edit.end - offset
                assert 0 <= start < end <= len(part.text)
                assert edit.start <= edit.anaphor.start_char < edit.end
                assert edit.replacement == edit.replacement.strip() != ""
                text = text[:start] + edit.replacement + text[end:]
            assert result.text == text
            edited += len(result.edits)
        assert to_json(doc) == before
    assert edited > 300
