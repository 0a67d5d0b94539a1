import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_manaphor


def names(anaphor):
    return [member.name for member in anaphor.members]


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        (
            "They saw us; their dog and ours enjoyed themselves.",
            ["They", "us", "their", "ours", "themselves"],
        ),
        (
            "We told ourselves that our plan beat theirs, and them.",
            ["We", "ourselves", "our", "theirs", "them"],
        ),
        ("Ann called Tom. Both were tired.", ["Both"]),
        ("Ann called Tom, and the two talked.", ["the two"]),
        ("Ann married Tom. The couple moved away.", ["The couple"]),
        ("Ann called Tom, and both of them laughed.", ["them"]),
        ("Both cats ran past both the barn and the mill.", []),
        ("The US sold the pair of jets.", []),
    ],
)  # fmt: skip
def test_forms(nlp, text, spans):
    assert [anaphor.span.text for anaphor in nlp(text)._.plural_anaphors] == spans


def test_three_members(nlp):
    (they,) = nlp(
        "Ann picked up Tom, Mia joined later, and they all drove home."
    )._.plural_anaphors
    assert (they.kind, names(they)) == ("split", ["Ann", "Tom", "Mia"])


def test_a_name_keeps_its_title(nlp):
    doc = nlp(
        "Mrs. Okoro was late. She found Dr. Lind outside, and they went in together."
    )
    assert names(doc._.plural_anaphors[0]) == ["Mrs. Okoro", "Dr. Lind"]


def test_members_are_carried_along_a_chain(nlp):
    deeds = ["walked to the harbour", "bought some bread", "sat on the wall"]
    deeds += ["watched the tide", "argued about money", "climbed the hill"]
    deeds += ["lost the path", "rested under a tree", "found a farm", "slept in a barn"]
    times = ["Then", "Later", "Next day", "After that", "On Sunday"]
    chain = [f"{time} they {deed}." for time in times for deed in deeds]
    text = " ".join(["Ann met Tom at noon.", *chain])
    first, *rest = nlp(text)._.plural_anaphors
    assert first.previous is None
    assert rest[0].previous == first
    assert names(rest[-1]) == ["Ann", "Tom"]
    assert rest[-1].members == rest[-1].previous.members


def test_an_entity_keeps_its_number_across_windows(nlp):
    filler = "The rain fell all day and the river rose. " * 70
    doc = nlp(f"Ada Voss met Tim and they left. {filler}Lena met Ada and they talked.")
    first, last = ([m.entity for m in a.members] for a in doc._.plural_anaphors)
    assert first == [0, 1] and last[1] == 0 and last[0] > 1


def test_it_needs_neither_of_the_other_components():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("plural_clusterer")
    doc = nlp("Ann met Tom and they bought one.")
    assert names(doc._.plural_anaphors[0]) == ["Ann", "Tom"]
    assert doc._.one_uses is None


WORDS = 'Ann Tom Mrs. I you she he it they we them their both the two one ones and met dog dogs a red , . " ( -- \n \n\n 😀'.split(" ")  # fmt: skip  # noqa: E501


@pytest.mark.parametrize("pipeline", ["nlp", "fast_nlp"])
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(words=st.lists(st.sampled_from(WORDS), max_size=30))
def test_any_text_gives_valid_records(request, pipeline, words):
    nlp = request.getfixturevalue(pipeline)
    doc = nlp(" ".join(words))
    data = spacy_manaphor.to_json(doc)
    copy = spacy_manaphor.from_json(nlp.make_doc(doc.text), data)
    assert spacy_manaphor.to_json(copy) == data
    assert len(doc._.one_uses) == words.count("one") + words.count("ones")
    for anaphor in doc._.plural_anaphors:
        assert len({member.entity for member in anaphor.members}) == len(
            anaphor.members
        )
        if anaphor.previous:
            assert anaphor.members == anaphor.previous.members


def test_two_titles_share_their_surname(nlp):
    doc = nlp("Mr. and Mrs. Voss came to tea. They stayed late.")
    assert names(doc._.plural_anaphors[0]) == ["Mr. Voss", "Mrs. Voss"]


def test_a_line_break_after_a_title_is_a_wrap(nlp):
    doc = nlp("Ann met Mr.\nOkonkwo-Hill, her neighbour, and they left.")
    assert set(names(doc._.plural_anaphors[0])) == {"Ann", "Mr. Okonkwo-Hill"}
