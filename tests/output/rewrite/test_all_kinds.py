"""With kinds="all", a turn or a chunk can be read alone."""

import random

import pytest

from spacy_manaphor import (
    Entity,
    Member,
    Mention,
    OneAnaphor,
    PluralAnaphor,
    from_turns,
    rewrite,
)

HOTELS = "I found two hotels: the Ritz and the Savoy."
CASA = "Casa Lupe is a Mexican restaurant in Davis."
PHONES = "I have the Pixel 8 and the Galaxy S24."


@pytest.mark.parametrize(
    ("offer", "answer", "right"),
    [
        (HOTELS, "Book the second one.", "Book the Savoy."),
        (HOTELS, "The latter.", "The Savoy."),
        (
            "1. Sony XM5\n2. Bose QC45\n3. AirPods Max",
            "Tell me about the second one.",
            "Tell me about Bose QC45.",
        ),
        (CASA, "Book that one.", "Book Casa Lupe."),
        (CASA, "Do they deliver?", "Does Casa Lupe deliver?"),
        (
            PHONES,
            "Is either waterproof?",
            "Is either the Pixel 8 or the Galaxy S24 waterproof?",
        ),
        ("You have two alarms. One is at 6.", "And the other?", "And the other alarm?"),
        (
            HOTELS,
            "Which one is cheaper?",
            "Which of the Ritz and the Savoy is cheaper?",
        ),
        (
            "You have new messages.",
            "Are any of them urgent?",
            "Are any of the new messages urgent?",
        ),
        ("Ivo Hale is calling.", "Tell him I'm out.", "Tell Ivo Hale I'm out."),
    ],
)
def test_turns(nlp, offer, answer, right):
    doc = from_turns(nlp, [("agent", offer), ("user", answer)])
    assert rewrite(doc.spans["turns"][-1], kinds="all").text == right


def test_which_one_takes_no_list_that_offers_nothing(nlp):
    turns = [
        ("agent", "Each hotel has a pool and a gym."),
        ("user", "Which one is new?"),
    ]
    doc = from_turns(nlp, turns)
    assert "pool" not in rewrite(doc.spans["turns"][-1], kinds="all").text


def test_a_paragraph_names_what_it_speaks_of(nlp):
    doc = nlp("Nokia shipped new handsets in May.\n\nThey sold badly.")
    assert rewrite(doc, kinds="all").text.endswith("\nThe new handsets sold badly.")
    assert rewrite(doc).text == doc.text


def test_a_span_names_it_once_and_leaves_an_empty_it(nlp):
    doc = nlp("Nokia makes phones. It is based in Espoo. It is raining there.")
    right = "Nokia is based in Espoo. It is raining there."
    assert rewrite(doc[4:], kinds="all").text == right
    assert rewrite(doc, kinds="all").text == doc.text


def last_sentence(doc, kinds="all"):
    return rewrite(list(doc.sents)[-1], kinds=kinds).text


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("She's late.", "Ann Lee is late."),
        ("She's been ill.", "Ann Lee has been ill."),
        ("She'll come, won't she?", "Ann Lee will come, won't she?"),
        ("Where is she?", "Where is Ann Lee?"),
        ("I took her coat.", "I took Ann Lee's coat."),
        ("I saw her.", "I saw Ann Lee."),
        ("The coat is hers.", "The coat is Ann Lee's."),
        ("She washed herself and her dog.", "Ann Lee washed herself and her dog."),
        ("When she came, Ann sat down.", "When she came, Ann sat down."),
    ],
)
def test_a_pronoun_in_each_place(base, text, right):
    doc = base(f"Ann Lee came home. {text}")
    forms = ("she", "her", "hers", "herself", "ann")
    mentions = [doc[0:2], *(token for token in doc[2:] if token.lower_ in forms)]
    doc._.entities = [Entity(0, "Ann Lee", kind="person", mentions=mentions)]
    assert last_sentence(doc, "pronoun") == right
    assert last_sentence(doc, ["group", "noun", "referent"]) == text


def test_a_pronoun_is_no_surer_than_those_before_it(base):
    doc = base("Ann came. She sat. She slept.")
    mentions = [doc[0], Mention(doc[3], score=0.4), doc[6]]
    doc._.entities = [Entity(0, "Ann", kind="person", mentions=mentions)]
    assert last_sentence(doc) == "She slept."


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("They are open.", "The bakery is open."),
        ("They're open.", "The bakery is open."),
        ("They don't deliver.", "The bakery doesn't deliver."),
        ("Were they open?", "Was the bakery open?"),
        ("They sell bread and carry milk.", "The bakery sells bread and carries milk."),
        ("Do they bake and deliver?", "Does the bakery bake and deliver?"),
        ("They can deliver.", "The bakery can deliver."),
        ("I want their number.", "I want the bakery's number."),
    ],
)
def test_verbs_agree_and_an_indefinite_becomes_definite(base, text, right):
    doc = base(f"I found a bakery. {text}")
    they = next(token for token in doc if token.lower_ in ("they", "their"))
    doc._.plural_anaphors = [PluralAnaphor(they, "group", [Member(doc[2:4])])]
    assert last_sentence(doc, "group") == right


@pytest.mark.parametrize(
    ("text", "word", "fill", "right"),
    [
        ("I need two more.", "two", "tickets", "I need two more tickets."),
        ("Are there any others?", "others", "seats", "Are there any other seats?"),
        ("I need a couple.", "couple", "seats", "I need a couple of seats."),
    ],
)
def test_the_kin_get_their_noun(base, text, word, fill, right):
    doc = base(text)
    token = next(token for token in doc if token.text == word)
    doc._.one_anaphors = [OneAnaphor(token, form="other", fill=fill)]
    assert (rewrite(doc, kinds="noun").text, rewrite(doc).text) == (right, text)


@pytest.mark.parametrize("seed", range(8))
def test_edits_never_overlap_and_give_the_text(fast_nlp, seed):
    rng = random.Random(seed)
    lines = [HOTELS, CASA, "Ann met Tom.", "She's here.", "Do they know it?", "`it`"]
    lines += ["Take the other one", "Two more (the last).", "- Oslo\n- Lima", "Either"]
    text = "".join(rng.choice(lines) + rng.choice([" ", "\n\n"]) for _ in range(25))
    result = rewrite(fast_nlp(text), kinds="all", min_score=0)
    assert result.edits
    done = len(text)
    for edit in reversed(result.edits):
        assert edit.start < edit.end <= done
        text = text[: edit.start] + edit.replacement + text[edit.end :]
        done = edit.start
    assert text == result.text


def test_the_command_takes_all(python_m, tmp_path):
    (path := tmp_path / "note.txt").write_text("Mr. Hale came home.\n\nHe slept.\n")
    options = "--preset", "fast", "--format", "text", "--kinds", "all"
    result = python_m("spacy_manaphor", "resolve", path, *options)
    assert result.out.endswith("\nMr. Hale slept.\n")
