import random

import pytest
import spacy

from spacy_manaphor import from_turns, rewrite


def said(doc):
    return [(turn.label_, turn.text) for turn in doc.spans["turns"]]


def test_unpunctuated_turns_stay_apart(base):
    turns = [("Ann", "i would like"), ("Ben", "a coffee"), ("Ann", "and a bun")]
    doc = from_turns(base, iter(turns))
    assert doc.text == "i would like\na coffee\nand a bun"
    assert said(doc) == turns
    assert not any("\n" in sentence.text.strip() for sentence in doc.sents)


def test_every_turn_keeps_its_text_and_has_a_span(base):
    rng = random.Random(0)
    pieces = ["", " ", "\n", "\r\n", "ok", "I see.", "we’re", "😀", "- ", "Dr."]
    for _ in range(40):
        turns = [
            (rng.choice(["Ann", "Ben", ""]), "".join(rng.choices(pieces, k=2)))
            for _ in range(rng.randint(0, 5))
        ]
        doc = from_turns(base, turns)
        assert doc.text == "\n".join(text for _, text in turns)
        assert said(doc) == [(speaker, text.strip()) for speaker, text in turns]
        spoken = [turn for turn in doc.spans["turns"] if len(turn)]
        assert all(turn[0].is_sent_start for turn in spoken[1:])


def test_messages_are_turns(base):
    parts = [{"type": "text", "text": "look"}, {"type": "image_url"}, "at this"]
    turns = [
        {"role": "user", "content": parts},
        {"role": "assistant", "content": None},
        {"role": "assistant", "tool_calls": []},
        {"speaker": "Ann", "role": "host", "text": "nice", "content": None},
        {"speaker": 0, "text": "yes"},
        {"from": "gpt", "value": "no"},
        ("Ben", "bye"),
    ]
    assert said(from_turns(base, turns)) == [
        ("user", "look\nat this"),
        ("assistant", ""),
        ("assistant", ""),
        ("Ann", "nice"),
        ("0", "yes"),
        ("gpt", "no"),
        ("Ben", "bye"),
    ]


def test_turns_survive_merged_tokens():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("merge_noun_chunks")
    turns = [("Ann", "I saw the old stone mill"), ("Ben", "Was the big wheel there")]
    doc = from_turns(nlp, turns)
    assert "the old stone mill" in [token.text for token in doc]
    assert said(doc) == turns


@pytest.mark.parametrize(
    "turns",
    [
        "hi",
        None,
        ["hi"],
        [("Ann", None)],
        [{"role": "user"}],
        [{"content": "hi"}],
        [{"role": ["user"], "content": "hi"}],
        [{"role": "user", "content": 5}],
        [{"role": "user", "content": [5]}],
        {"A": "b"},
    ],
)
def test_bad_turns(base, turns):
    with pytest.raises(TypeError, match="pairs of strings"):
        from_turns(base, turns)


def test_the_pipeline_comes_first(base):
    with pytest.raises(TypeError, match=r"from_turns\(nlp, turns\)"):
        from_turns([("Ann", "hi")], base)


def test_speakers_name_the_members(nlp):
    doc = from_turns(
        nlp, [("Ben", "How was Friday?"), ("Ann", "I met Ravi and we left.")]
    )
    assert [member.name for member in doc._.plural_anaphors[0].members] == [
        "Ann",
        "Ravi",
    ]
    assert rewrite(doc.spans["turns"][-1]).text == "I met Ravi and Ravi and I left."


def test_the_last_turn_stands_alone(nlp):
    turns = [("agent", "We have a red kettle"), ("user", "do you have a blue one")]
    doc = from_turns(nlp, turns)
    assert rewrite(doc.spans["turns"][-1]).text == "do you have a blue kettle"
