"""Plurals over the cast: speakers, remembered groups, and every form."""

import random

import pytest

import spacy_manaphor
from spacy_manaphor import from_turns, rewrite

FILLER = (
    "The rain fell on the roof all through the night. The wind rose in the chimney. "
    "A shutter banged in the yard, and the road was deep in mud. "
)
ME = "the narrator"

# A text, one of its words (the last that is so spelled), and that word's members.
SETS = [
    (
        "I know Hugo and Lina are home. I hear Hugo cooking. I hear Lina typing. "
        "They seem fine.",
        "They",
        {"Hugo", "Lina"},
    ),
    (
        "Tom took Nora for a drive. “What a fine house!” she cried. “Papa and I call "
        "it our castle.”",
        "our",
        {"Papa", "Nora"},
    ),
    (
        "Mrs. Bell was dancing with the colonel. She saw Tom and the beautiful Nora on "
        "the stairway, and nodded to them.",
        "them",
        {"Tom", "Nora"},
    ),
    *(
        (
            "Clara and Nora went out shopping. An hour later the two ladies came in, "
            "unfastening their cloaks.",
            word,
            {"Clara", "Nora"},
        )
        for word in ("ladies", "their")
    ),
    (
        "Oracle bought Sun in 2010. The two companies had worked together for years.",
        "companies",
        {"Oracle", "Sun"},
    ),
    ("Tom met Nora. “Let's go home,” he said.", "'s", {"Tom", "Nora"}),
    ("Tom saw Nora and Hugh. “I don't like 'em,” he said.", "'em", {"Nora", "Hugh"}),
    (
        "Ann found Tom and Mia in the yard. “You two are late,” she said.",
        "You",
        {"Tom", "Mia"},
    ),
    ("Ivo married Lena in May. The couple moved to Oslo.", "couple", {"Ivo", "Lena"}),
    ("Ivo looked at Lena. Neither spoke.", "Neither", {"Ivo", "Lena"}),
    ("Ivo and Lena had never seen each other.", "other", {"Ivo", "Lena"}),
    (
        "Greta Holm wrote to me. Then Greta dropped by and we played chess.",
        "we",
        {"Greta Holm", ME},
    ),
    (
        f"Clara and her sister Nora went up to bed. {FILLER * 16}"
        "In the morning the two sisters came down.",
        "sisters",
        {"Clara", "Nora"},
    ),
]


def record(doc, word):
    token = [token for token in doc if token.text == word][-1]
    return token._.plural_anaphor


def names(doc, members):
    narrators = {entity.id for entity in doc._.entities if entity.is_narrator}
    return {ME if member.entity in narrators else member.name for member in members}


@pytest.mark.parametrize(("text", "word", "right"), SETS, ids=[s[0][:30] for s in SETS])
def test_members(nlp, text, word, right):
    doc = nlp(text)
    assert names(doc, record(doc, word).members) == right


@pytest.mark.parametrize(
    "text",
    [
        "Lord Ashby and Dr. Crane were ready, and we set out. I carried the bags.",
        "Marsh said nothing until we reached the inn.",
    ],
)
def test_a_narrated_we_holds_the_narrator(nlp, text):
    doc = nlp(text)
    we = record(doc, "we")
    assert ME in names(doc, we.members or we.known)


def test_a_customer_does_not_take_in_the_agent(nlp):
    turns = [("agent", "I can book a room for you."), ("user", "We need two beds.")]
    doc = from_turns(nlp, turns)
    (we,) = doc._.plural_anaphors
    assert (we.kind, [member.name for member in we.known]) == ("unresolved", ["user"])
    assert rewrite(doc).text == doc.text


def test_an_authors_we_has_no_members(nlp):
    doc = nlp("In this paper we describe a parser. We test it on three treebanks.")
    assert [we.members for we in doc._.plural_anaphors] == [[], []]


def test_a_plural_you_holds_those_who_are_present(nlp):
    turns = [
        ("Ann", "Is the film at eight?"),
        ("Ben", "No, at nine."),
        ("Cy", "Are you guys coming or not?"),
    ]
    doc = from_turns(nlp, turns)
    assert names(doc, record(doc, "you").members) == {"Ann", "Ben"}


@pytest.mark.parametrize(
    "text",
    [
        "“You are late, Tom,” said Ann.",
        "Ann met Tom. Some soldiers marched past.",
        "Ann met Tom. That was all.",
    ],
)
def test_a_word_that_is_no_set_has_no_record(nlp, text):
    assert nlp(text)._.plural_anaphors == []


def test_forms(nlp):
    doc = nlp(
        "Ann met Tom and they sat down. Both were tired. “We are late,” she told him. "
        "Mia saw the two friends. “You two look cold,” she said."
    )
    forms = [anaphor.form for anaphor in doc._.plural_anaphors]
    assert forms == ["they", "both", "we", "noun", "you"]


def test_a_group_has_its_members(nlp):
    doc = nlp("Ann met Tom and they left. They took their coats, for they were cold.")
    group = record(doc, "they").token._.entity
    assert (group.kind, [e.name for e in group.members]) == ("group", ["Ann", "Tom"])


def test_given_chains_help():
    nlp = spacy_manaphor.load()
    nlp.get_pipe("plural_clusterer").chains_prefix = "coref"
    doc = nlp.make_doc(
        "Uma lost her key. Her brother Kai came over, and they searched."
    )
    doc.spans["coref_1"] = [doc[0:1]]
    doc = nlp(doc)
    assert names(doc, record(doc, "they").members) == {"Uma", "Kai"}


@pytest.mark.parametrize("seed", range(5))
def test_we_holds_its_speaker_and_they_does_not(fast_nlp, seed):
    rng, people = random.Random(seed), ["Ann", "Ben", "Cy", "Dee"]
    lines = ["We left.", "I saw {}.", "They met {}.", "Let's ask {}.", "{} and I won."]
    turns = [
        (rng.choice(people), rng.choice(lines).format(rng.choice(people)))
        for _ in range(25)
    ]
    doc = from_turns(fast_nlp, turns)
    speakers = {token: turn.label_ for turn in doc.spans["turns"] for token in turn}
    known = {entity.id for entity in doc._.entities}
    ids = {entity.name: entity.id for entity in reversed(doc._.entities)}
    assert doc._.plural_anaphors
    for anaphor in doc._.plural_anaphors:
        inside = [member.entity for member in anaphor.members or anaphor.known]
        assert len(set(inside)) == len(inside) and set(inside) <= known
        if anaphor.kind not in ("group", "none"):
            assert (ids[speakers[anaphor.token]] in inside) == (anaphor.form == "we")


def test_bullets_outshine_the_things_before_them(nlp):
    doc = nlp(
        "There is a local backup and a cloud backup. They run independently.\n\n"
        "## Before you start\n\nYou need:\n\n- an account\n- a drive\n- the app\n\n"
        "They must all be ready before the first backup."
    )
    members = doc._.plural_anaphors[-1].members
    assert [member.head.text for member in members] == ["account", "drive", "app"]
