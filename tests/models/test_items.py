"""The kin of *one*, and the item that a phrase picks."""

from dataclasses import replace

import pytest
import spacy
from spacy.training import Example

from spacy_manaphor import OneAnaphor, from_json, from_turns, resolve_long, to_json

HOTELS = "I found two hotels: the Ritz and the Savoy."
PHONES = "I have the Pixel 8 at $499 and the Galaxy S24 at $799."
SONGS = "You have Let It Be and Here Comes the Sun."
DISHES = "Try green salad, lentil soup with lemon or baked cod. All are quick to make."
STEPS = (
    "1. Fennel: " + "It grows well in sun and needs water. " * 50 + "2. Dill: shade."
)


def reply(nlp, offer, answer):
    doc = from_turns(nlp, [("agent", offer), ("user", answer)])
    return doc._.one_anaphors[-1]


@pytest.mark.parametrize(
    ("text", "form", "noun", "fill"),
    [
        ("I don't like this hotel. Find me another.", "other", "hotel", "hotel"),
        ("She had two sons. One stayed, and the other left.", "other", "sons", "son"),
        (
            "These flights are full. Are there any others?",
            "other",
            "flights",
            "flights",
        ),
        ("I bought a ticket, but we need two more.", "numeral", "ticket", "tickets"),
        (
            "He wrote three novels. The second is the longest.",
            "ordinal",
            "novels",
            "novel",
        ),
        (
            "We planted roses in May, but only a few survived.",
            "quantifier",
            "roses",
            "roses",
        ),
        (
            "There are five rooms, and I took the cheapest.",
            "adjective",
            "rooms",
            "room",
        ),
        ("He offered me a towel, but I had my own.", "adjective", "towel", "towel"),
        ("I asked for ten chairs and got a hundred.", "numeral", "chairs", "chairs"),
    ],
)
def test_kin(nlp, text, form, noun, fill):
    anaphor = next(a for a in nlp(text)._.one_anaphors if a.form != "one")
    assert (anaphor.form, anaphor.antecedent_head.text) == (form, noun)
    assert (anaphor.fill, anaphor.token._.one_use) == (fill, None)
    assert anaphor.relation and anaphor.antecedent_type


@pytest.mark.parametrize(
    "text",
    [
        "The boys came home. The elder boy was twelve.",
        "I set the alarms. We leave at six.",
        "The tickets are cheap. They cost $20.",
        "The guests came. At last they sat down, and did their best.",
    ],
)
def test_ages_times_prices_and_idioms_are_no_kin(nlp, text):
    assert nlp(text)._.one_anaphors == []


@pytest.mark.parametrize(
    ("offer", "answer", "item"),
    [
        (HOTELS, "Book the second one.", "the Savoy"),
        (HOTELS, "The former, please.", "the Ritz"),
        ("- Oslo\n- Lima\n- Cairo\n- Perth", "I like the last one.", "Perth"),
        ("1. Basic Plan\n2. Team Plan\n3. Pro Plan", "Option two.", "Team Plan"),
        (
            "\n".join(f"{n}. Plan {n * 10}" for n in range(1, 13)),
            "Option eleven.",
            "Plan 110",
        ),
        (
            "We serve seven cities, Oslo, Lima, Cairo, Perth, Quito, Riga and Turin.",
            "The first one.",
            "Oslo",
        ),
        ("I have a red bike and a blue bike.", "I'll take the red one.", "a red bike"),
        (
            "Try Zuni in Davis or Nopa in Reno.",
            "Book the one in Davis.",
            "Zuni in Davis",
        ),
        (HOTELS, "The Ritz is too dear. Book the other one.", "the Savoy"),
        (HOTELS, "Find me another.", None),
        (
            "We have two shades, the Oslo and the Bergen.",
            "The second one.",
            "the Bergen",
        ),
        (SONGS, "Play the second one.", "Here Comes the Sun"),
        (SONGS, "Play the first one.", "Let It Be"),
        (DISHES, "I'll make the second one.", "lentil soup with lemon"),
        (DISHES, "And the last one?", "baked cod"),
        (STEPS, "Tell me about the first one.", "Fennel"),
    ],
)
def test_referents(nlp, offer, answer, item):
    anaphor = reply(nlp, offer, answer)
    assert (anaphor.referent and anaphor.referent.text) == item
    assert (anaphor.referent_score > 0) == bool(item)


@pytest.mark.parametrize(
    ("word", "right"), [("cheaper", "Pixel"), ("pricier", "Galaxy")]
)
def test_a_price_never_picks_the_wrong_item(nlp, fast_nlp, word, right):
    for pipeline in (nlp, fast_nlp):
        referent = reply(pipeline, PHONES, f"I'll take the {word} one.").referent
        assert referent is None or right in referent.text


def test_the_noun_of_a_question_is_no_answer(nlp):
    turns = ["Which city should I search?", "Fresno", "Sunny Nails is in Fresno"]
    turns = zip(["agent", "user"] * 2, [*turns, "That's a good one."], strict=True)
    (anaphor,) = from_turns(nlp, list(turns))._.one_anaphors
    assert anaphor.fill != "city"


def test_a_threshold_takes_the_referent_by_its_own_score(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("one_antecedent"), "threshold", 1.0)
    anaphor = reply(nlp, HOTELS, "I might like that one.")
    assert (anaphor.referent, anaphor.referent_score) == (None, 0)


def test_they_are_stored_and_can_be_set_by_hand():
    doc = spacy.blank("en")("Take the Ritz or the Savoy. The latter.")
    doc._.one_anaphors = [OneAnaphor(doc[8], form="ordinal", referent=doc[4:6])]
    (anaphor,) = from_json(doc[:].as_doc(), to_json(doc))._.one_anaphors
    assert (anaphor.form, anaphor.referent.text) == ("ordinal", "the Savoy")
    doc._.one_anaphors = [replace(doc._.one_anaphors[0], referent=doc[1:3])]
    assert doc[8]._.one_anaphor.referent.text == "the Ritz"
    with pytest.raises(ValueError, match="point it at 'one'"):
        doc._.one_anaphors = [OneAnaphor(doc[8])]


def test_a_referent_crosses_the_cut_of_a_long_text(nlp, monkeypatch):
    monkeypatch.setattr(nlp, "max_length", 60)
    *_, (offset, doc) = resolve_long(nlp, f"{HOTELS}\n\nPlease book the second one.")
    assert offset and doc._.one_anaphors[0].referent.text == "the Savoy"


def test_frozen_parts_stay_as_they_are(base, nlp):
    student = spacy.blank("en")
    pipe = student.add_pipe("one_antecedent", config={"preset": "fast"})
    text = f"{HOTELS} Book the second one, or find another."
    examples = [Example(base(text), nlp(text))]
    before = {key: part.network.to_bytes() for key, part in pipe.parts.items()}
    pipe.initialize(lambda: examples, frozen=["model", "sense"])
    pipe.update(examples, sgd=student.create_optimizer())
    changed = [
        k for k, part in pipe.parts.items() if part.network.to_bytes() != before[k]
    ]
    assert changed == ["items"]
    with pytest.raises(ValueError, match="no part 'sens'"):
        pipe.initialize(lambda: examples, frozen=["sens"])


def test_two_places_pick_no_one_item(nlp):
    anaphor = reply(nlp, HOTELS, "How do the first and second one differ?")
    assert anaphor.referent is None


def test_the_next_number_is_no_part_of_an_item(nlp):
    offer = "We have 1. Turkish Coffee 2. Turkish Delight 3. Olive Soap."
    assert (
        reply(nlp, offer, "I want the second one.").referent.text == "Turkish Delight"
    )
