"""Kinds of input that users of other resolvers reported, with the right answers."""

import textwrap

import pytest
import spacy

import spacy_manaphor

# Each plural anaphor's kind and its members' names, in order.
PLURALS = {
    "Omar and Priya cooked. They both ate.": [("coordinated", ["Omar", "Priya"])],
    "Ada Voss (born 1970) hired Tim. They argued.": [("split", ["Ada Voss", "Tim"])],
    "I met Ravi and we left.": [("split", [None, "Ravi"])],
    "The bakers wrapped their loaves to keep them fresh.": [
        ("group", ["The bakers"]),
        ("group", ["their loaves"]),
    ],
    "Ivo met Lena at their office.": [("split", ["Ivo", "Lena"])],
    "A nurse greeted a porter. They left.": [("split", ["A nurse", "a porter"])],
    "Ivo phoned Lena. They're leaving today.": [("split", ["Ivo", "Lena"])],
    "Ivo came late. He met Lena and they talked.": [("split", ["Ivo", "Lena"])],
    "Ann met Tom and Mia, but Tom stayed behind when they drove off.": [
        ("split", ["Ann", "Mia"])
    ],
    "Ann met Tom and Mia. Except for Tom, they all drove off.": [
        ("split", ["Ann", "Mia"])
    ],
    "Ann met Tom and Mia. Everyone but Tom was hungry, so they ordered.": [
        ("split", ["Ann", "Mia"])
    ],
    "Ann met Tom and Mia, and they drove off without Tom.": [("split", ["Ann", "Mia"])],
    "Ann met Tom. One of them was late.": [("split", ["Ann", "Tom"])],
    "Ben called Joe, Sue arrived at noon, and they all had lunch.": [
        ("split", ["Ben", "Joe", "Sue"])
    ],
    "Someone left their umbrella.": [("group", ["Someone"])],
    "No one knows why they say that.": [("none", [])],
}
# Each one's use and, if it is anaphoric, its head, inherited and contrasting modifiers.
ONES = {
    "Ann met Tom. One of them was late.": ["partitive"],
    "We have a Dell laptop and an HP laptop. I'll take the cheaper one.": [
        ("laptop", [])
    ],
    "I sold my red bike and kept their blue one.": [("bike", [])],
    "Mia has an umbrella and Tom wants one.": [("umbrella", [])],
    "This knife is blunt; fetch the sharp ones.": [("knife", [])],
    "We sell leather boots. The brown ones are cheapest.": [("boots", ["leather"])],
    "I have a steel ruler, but I need a bigger one.": [("ruler", ["steel"])],
    "and the blue one": [(None, [])],
    "No one knows why they say that.": ["generic"],
}
# Texts that the shipped weights still get wrong. One that starts to pass must leave.
KNOWN_FAILURES = {"Ivo met Lena at their office."}

RETYPED = {
    "double spaces": lambda text: text.replace(" ", "  "),
    "curly quotes": lambda text: text.replace("'", "’"),
    "hard wraps": lambda text: textwrap.fill(text, 24),
    "CRLF": lambda text: textwrap.fill(text, 24).replace("\n", "\r\n") + "\r\n",
}


def cases(table, failing=()):
    known = pytest.mark.xfail(reason="a known failure of the shipped weights")
    return [
        pytest.param(text, right, marks=[known] if text in failing else [], id=text)
        for text, right in table.items()
    ]


def plurals(doc):
    return [(a.kind, [m.name for m in a.members]) for a in doc._.plural_anaphors]


def ones(doc):
    def describe(use):
        if use.use != "anaphoric":
            return use.use
        anaphor = use.token._.one_anaphor
        head = anaphor.antecedent_head
        return head.text if head else None, [m.text for m in anaphor.inherited or []]

    return [describe(use) for use in doc._.one_uses]


@pytest.mark.parametrize(("text", "right"), cases(PLURALS, KNOWN_FAILURES))
def test_plurals(nlp, text, right):
    assert plurals(nlp(text)) == right


@pytest.mark.parametrize(("text", "right"), cases(ONES))
def test_ones(nlp, text, right):
    assert ones(nlp(text)) == right


@pytest.mark.parametrize("retype", RETYPED.values(), ids=RETYPED)
def test_typing_does_not_change_the_results(nlp, retype):
    texts = [text for text in {**PLURALS, **ONES} if text not in KNOWN_FAILURES]
    clean = [(plurals(doc), ones(doc)) for doc in nlp.pipe(texts)]
    assert [(plurals(doc), ones(doc)) for doc in nlp.pipe(map(retype, texts))] == clean


@pytest.mark.parametrize("text", ["", " \n\t ", "The cat sat on the mat."])
def test_no_anaphor_gives_empty_lists(nlp, base, text):
    doc = nlp(text)
    assert (doc._.one_uses, doc._.one_anaphors, doc._.plural_anaphors) == ([], [], [])
    doc = base(text)
    assert (doc._.one_uses, doc._.one_anaphors, doc._.plural_anaphors) == (None,) * 3


def test_a_member_has_no_bracket(nlp):
    (they,) = nlp("Ada Voss (born 1970) hired Tim. They argued.")._.plural_anaphors
    assert [member.span.text for member in they.members] == ["Ada Voss", "Tim"]


def test_the_nearest_mention_is_linked_and_named(nlp):
    (they,) = nlp("Ivo came late. He met Lena and they talked.")._.plural_anaphors
    assert [member.span.text for member in they.members] == ["He", "Lena"]
    assert [member.name_span.start for member in they.members] == [0, 6]


def test_both_laptops_are_candidates(nlp):
    doc = nlp("We have a Dell laptop and an HP laptop. I'll take the cheaper one.")
    (one,) = doc._.one_anaphors
    assert {span.text for span, _ in one.candidates[:2]} == {
        "a Dell laptop",
        "an HP laptop",
    }
    assert [modifier.text for modifier in one.modifiers] == ["cheaper"]


def test_a_replaced_colour_contrasts(nlp):
    (one,) = nlp("I sold my red bike and kept their blue one.")._.one_anaphors
    assert one.relation == "contrasting"
    assert "red" in [modifier.text for modifier in one.contrasting]


@pytest.mark.parametrize("place", [{"before": "one_classifier"}, {"last": True}])
def test_merged_noun_chunks(place):
    nlp = spacy_manaphor.load(base=spacy.load("en_core_web_md", exclude=["ner"]))
    nlp.add_pipe("merge_noun_chunks", **place)
    doc = nlp("The old stone mill hired Ivo. He met Lena and they talked.")
    (they,) = doc._.plural_anaphors
    assert [(m.span.text, m.name) for m in they.members] == [
        ("He", "Ivo"),
        ("Lena", "Lena"),
    ]

    doc = nlp("I sold the red bike and kept the blue one.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[-4:-1])
    (one,) = doc._.one_anaphors
    assert one.token.text == "the blue one"
    assert doc.text[one.start_char : one.end_char] == "one"
    assert (one.antecedent.text, one.fill) == ("the red bike", "bike")
