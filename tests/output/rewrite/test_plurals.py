"""The grammar of plural edits, given the right members."""

import pytest

from spacy_manaphor import rewrite

PAIR = "[Ann] met [Tom]. "
ME = "[I] met [Ravi]. "
THREE = "[Ann] met [Tom] and [Mia]. "


@pytest.mark.parametrize(
    ("before", "marked", "expected"),
    [
        (PAIR, "<They> left.", "Ann and Tom left."),
        (PAIR, "Bob saw <them>.", "Bob saw Ann and Tom."),
        (PAIR, "<Their> train was late.", "Ann and Tom's train was late."),
        (PAIR, "The car is <theirs>.", "The car is Ann and Tom's."),
        (PAIR, "“<Their> train is late.”", "“Ann and Tom’s train is late.”"),
        (PAIR, "<They>’ve left.", "Ann and Tom have left."),
        (PAIR, "<They>'ll stay.", "Ann and Tom will stay."),
        (PAIR, "<They>'d never seen snow.", "Ann and Tom had never seen snow."),
        (PAIR, "<They>'d like tea.", "Ann and Tom would like tea."),
        (PAIR, "<they>re late", "Ann and Tom are late"),
        (PAIR, "<THEY> WON!", "ANN AND TOM WON!"),
        (PAIR, "<They> both ate.", "Ann and Tom both ate."),
        (PAIR, "Bob likes <them> both.", "Bob likes both Ann and Tom."),
        (PAIR, "Both of <them> ate.", "Both Ann and Tom ate."),
        (PAIR, "Both of\r\n<them> ate.", "Both Ann\r\nand Tom ate."),
        (PAIR, "The two of <them> ate.", "Ann and Tom ate."),
        (PAIR, "Neither of <them> was late.", "Neither Ann nor Tom was late."),
        (PAIR, "Ask either of <them>.", "Ask either Ann or Tom."),
        (PAIR, "Bob took a photo of <them>.", "Bob took a photo of Ann and Tom."),
        (PAIR, "<Both> were late.", "Both Ann and Tom were late."),
        (PAIR, "The <two> argued.", "Ann and Tom argued."),
        (PAIR, "The <couple>'s dog barked.", "Ann and Tom's dog barked."),
        (PAIR, "<They> took <their> coats.", "Ann and Tom took their coats."),
        (PAIR, "<They> said <they> would go.", "Ann and Tom said they would go."),
        (PAIR, "<They> won, didn't <they>?", "Ann and Tom won, didn't they?"),
        (PAIR, "The police stopped <them>.", "The police stopped Ann and Tom."),
        (THREE, "<They> all left.", "Ann, Tom and Mia all left."),
        (THREE, "All three of <them> left.", "Ann, Tom and Mia left."),
        (THREE, "Bob thanked <them> all.", "Bob thanked Ann, Tom and Mia."),
        (ME, "<We> left.", "Ravi and I left."),
        (ME, "Bob saw <us>.", "Bob saw Ravi and me."),
        (ME, "Both of <us> were late.", "Both Ravi and I were late."),
        (ME, "Bob wrote to both of <us>.", "Bob wrote to both Ravi and me."),
        ("[I] saw [you]. ", "<We> waved.", "You and I waved."),
        ("[My] aunt met [Ravi]. ", "Then <we> left.", "Then Ravi and I left."),
        ("[He] met [Lena]. ", "Bob saw <them>.", "Bob saw him and Lena."),
        ("Ivo came. [He=Ivo] met [Lena]. ", "<They> sat.", "Ivo and Lena sat."),
        (
            "[A nurse] met [an aide]. ",
            "So <they> sat.",
            "So the nurse and the aide sat.",
        ),
        (
            "[Ann] met [two boys]. ",
            "<Their> bus came.",
            "Ann and the two boys' bus came.",
        ),
        ("[Ann] met the [Lees]. ", "<They> sat.", "Ann and the Lees sat."),
        ("[Opal] rang [Zadie]. ", "So <they> met.", "So Opal and Zadie met."),
        ("[Ann] sued [Acme Inc.] ", "Bob heard <them>.", "Bob heard Ann and Acme Inc."),
        ("[eBay] sued [Acme]. ", "<They> settled.", "eBay and Acme settled."),
        ("[Ada\nVoss] met [Tim]. ", "<They> sat.", "Ada Voss and Tim sat."),
        ("[Ann] told [Tom] ", "<they> had won.", "that Ann and Tom had won."),
    ],
)
def test_spells_out(link, before, marked, expected):
    doc = link(before + marked)
    unchanged = before.replace("=Ivo", "").replace("[", "").replace("]", "")
    assert rewrite(doc).text == unchanged + expected


@pytest.mark.parametrize(
    "marked",
    [
        "[Ann] and [Tom] took <their> coats.",
        "[Ann] and [Tom] said that <they> would come.",
        "Bob asked [Ann] and [Tom] to fetch <their> coats.",
        "When <they> arrived, [Ann] and [Tom] were tired.",
        PAIR + "Ann and Tom took <their> coats.",
        PAIR + "The friends took <their> coats.",
        PAIR + "Bob left them to <themselves>.",
        PAIR + "It was <their> own fault.",
        PAIR + "One of <them> was late.",
        PAIR + "The taller of the <two> was late.",
        PAIR + "The <couple> is late.",
        PAIR + "Nice, aren't <they>?",
        PAIR + "Here <they> are.",
        PAIR + "<They>'d put it away.",
        PAIR + "<We> left.",
        THREE + "<They> both left.",
        THREE + "<They>'re both late.",
        ME + "<We> can all go.",
        "[Pat] and [Sam] said that it rained and that <they> got wet.",
        ME + "<Our> train was late.",
        ME + "<They> left.",
        ME + "Let <us> go.",
        ME + "Neither of <us> was late.",
        "[Ravi] waited. “[I] think <we> should go,” said Ann.",
        "[He] met [her]. <They> left.",
        "[A nurse] met [a nurse]. <They> left.",
        "[Someone] met [Tom]. <They> left.",
        "[It] fell on [the lamp]. <They> broke.",
        "“[My sister] met [Tom],” said Ann. “Did <they> talk?” asked Bob.",
    ],
)
def test_leaves_what_would_read_badly(link, marked):
    doc = link(marked)
    assert rewrite(doc).text == doc.text


def test_we_holds_its_speaker_when_lines_have_no_labels(link):
    doc = link("Did [you] see [Ravi]?\nYes, <we> had lunch.")
    assert rewrite(doc).text.endswith("Yes, Ravi and I had lunch.")


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (
            [("Ann", "[I] met [Ravi]"), ("Ben", "oh"), ("Ann", "<we> had lunch")],
            "Ravi and I had lunch",
        ),
        (
            [("Ben", "did [you] see [Ravi]"), ("Ann", "yes, <we> had lunch")],
            "yes, Ravi and I had lunch",
        ),
        (
            [("Ann", "[I] am free"), ("Ben", "[I] am too. Shall <we> meet?")],
            "I am too. Shall you and I meet?",
        ),
        (
            [("Ann", "[I] met [Ravi]"), ("Ben", "hi"), ("Cy", "where did <they> eat")],
            "where did Ann and Ravi eat",
        ),
        (
            [("Ann", "[My sister] met [Tom]."), ("Ben", "Did <they> talk?")],
            "Did your sister and Tom talk?",
        ),
        (
            [
                ("Ann", "[My son] met [Tom]."),
                ("Ben", "Oh."),
                ("Cy", "Did <they> talk?"),
            ],
            "Did Ann's son and Tom talk?",
        ),
        (
            [("Ben", "[Ann] and [Ravi] won."), ("Ann", "<We> were lucky.")],
            "Ravi and I were lucky.",
        ),
        (
            [("Ann", "[I] met [Ravi]."), ("Ben", "<We> had lunch.")],
            "We had lunch.",
        ),
    ],
)
def test_a_turn_is_rewritten_in_its_speakers_voice(link, turns, expected):
    doc = link(turns)
    assert rewrite(doc.spans["turns"][-1]).text == expected
