import pytest

from spacy_manaphor import OneUse


@pytest.mark.parametrize(
    ("text", "use", "subtype"),
    [
        ("We stayed for one night.", "numeric", None),
        ("One should never lie.", "generic", "impersonal"),
        ("No one came.", "generic", "indefinite"),
        ("He was never one to complain.", "generic", "person"),
        ("One of the cats is ill.", "partitive", None),
        ("They helped one another.", "idiomatic", None),
        ("The file is just zeros and ones.", "object", None),
        ("I lost my pen, so I bought a new one.", "anaphoric", None),
    ],
)
def test_uses(nlp, text, use, subtype):
    assert [(found.use, found.subtype) for found in nlp(text)._.one_uses] == [
        (use, subtype)
    ]


def test_every_one_is_found_by_its_text(nlp):
    doc = nlp(
        "ONE day, twenty-one Ones--one's enough--came. Someone phoned one.example.org."
    )
    found = [doc.text[use.start_char : use.end_char] for use in doc._.one_uses]
    assert found == ["ONE", "one", "Ones", "one"]


@pytest.mark.parametrize(
    ("text", "antecedent"),
    [
        ("She chose the black kitten over the brown one.", "the black kitten"),
        (
            "I need a ladder. It is raining again. Does your brother have one?",
            "a ladder",
        ),
        ("do you sell umbrellas\nyes we do\ni want a big one", "umbrellas"),
        ("If you have one, bring a torch.", "a torch"),
        ("My old map of Kent was torn, so I got a new one.", "My old map of Kent"),
    ],
)
def test_antecedents(nlp, text, antecedent):
    (one,) = nlp(text)._.one_anaphors
    assert one.antecedent.text == antecedent
    assert one.antecedent_head in list(one.antecedent)
    assert one.candidates[0] == (one.antecedent, one.score)


@pytest.mark.parametrize(
    ("old", "new"), [("black", "brown"), ("wooden", "metal"), ("French", "German")]
)
def test_modifiers_of_one_attribute_contrast(nlp, old, new):
    (one,) = nlp(
        f"We returned the {old} dining table and kept the {new} one."
    )._.one_anaphors
    assert [span.text for span in one.contrasting] == [old]
    assert [span.text for span in one.inherited] == ["dining"]
    assert (one.relation, one.antecedent_type) == ("contrasting", "individual")
    assert one.fill == "dining table"


def test_classifying_again_clears_the_antecedents(nlp):
    doc = nlp("I lost my pen, so I bought a new one.")
    assert nlp.get_pipe("one_classifier")(doc)._.one_anaphors is None


def test_a_corrected_use_is_resolved(nlp):
    doc = nlp("I lost my pen, so I bought a new one.")
    doc._.one_uses = [OneUse(doc[-2], "numeric")]
    assert nlp.get_pipe("one_antecedent")(doc)._.one_anaphors == []
    doc._.one_uses = [OneUse(doc[-2], "anaphoric")]
    assert (
        nlp.get_pipe("one_antecedent")(doc)._.one_anaphors[0].antecedent.text
        == "my pen"
    )
