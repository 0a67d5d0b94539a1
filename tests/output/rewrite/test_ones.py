"""The grammar of edits to *one*, given the right head."""

from dataclasses import replace

import pytest

from spacy_manaphor import rewrite


@pytest.mark.parametrize(
    ("marked", "ending"),
    [
        ("Mia has an [umbrella] and Tom wants <one>.", "Tom wants an umbrella."),
        ("We have an [hour]. Do you need <one>?", "need an hour?"),
        ("The [geese] honked. Tom fed the fat <one>.", "the fat goose."),
        ("The [leaves] fell. Tom kept a red <one>.", "a red leaf."),
        ("This [child] slept. The older <ones> played.", "The older children played."),
        ("The [taxes] rose. We dislike the new <one>.", "the new tax."),
        ("Two [thieves] ran. Tom caught the slow <one>.", "the slow thief."),
        ("This [species] is rare. We seek rarer <ones>.", "rarer species."),
        ("This [analysis] is weak. We need better <ones>.", "better analyses."),
        ("My [snowman] melted. We built new <ones>.", "new snowmen."),
        ("Mia has a [uniform] and Tom wants <one>.", "Tom wants a uniform."),
        ("Mia has an [SUV] and Tom wants <one>.", "Tom wants an SUV."),
        ("Mia has an [MBA] and Tom wants <one>.", "Tom wants an MBA."),
        ("This [DVD] skips. Get new <ones>.", "Get new DVDs."),
        ("[Lamps] sell well. I want a tall <one>.", "a tall lamp."),
        ("My [Kindle] broke. I need a new <one>.", "a new Kindle."),
        ("I need [scissors]. Do you have <one>?", "have a pair of scissors?"),
        ("This T-[shirt] shrank. Get bigger <ones>.", "bigger T-shirts."),
        ("I need a [pen]. There's <one> on the desk.", "There's a pen on the desk."),
        ("Mia wanted a [bike], so I bought her <one>.", "bought her a bike."),
        ("He wanted a [kite], so I gave the boy <one>.", "gave the boy a kite."),
        ("That [chair] is wet. Take the wicker <one>.", "the wicker chair."),
        ("The [tickets] sold fast. I have only <one>.", "only one ticket."),
        ("I bought six [cups]. <One> was chipped.", "One cup was chipped."),
        ("It was an odd [idea]. I never heard such a <one>.", "such an idea."),
        ("I like this [mug]. The blue <one>'s handle broke.", "mug's handle broke."),
    ],
)
def test_spells_out(link, marked, ending):
    assert rewrite(link(marked)).text.endswith(ending)


@pytest.mark.parametrize(
    "marked",
    [
        "The [guests] left <one> by <one>.",
        "The [lamps] came on <one> after another.",
        "Add the [eggs] <one> at a time.",
        "I had two [beers]. <One> more and we'll go.",
        "The [cats] ran. <One> of them fell.",
        "This [child] slept. The older <ones>' toys were loud.",
    ],
)
def test_leaves_what_would_read_badly(link, marked):
    doc = link(marked)
    assert rewrite(doc).text == doc.text


def changed(doc, **fields):
    doc._.one_anaphors = [replace(doc._.one_anaphors[0], **fields)]
    return rewrite(doc).text


def test_uses_the_records_fill(link):
    doc = link("I lost my [hat]. Buy a new <one>.")
    assert changed(doc, fill="straw hat").endswith("a new straw hat.")


def test_a_sense_without_a_fill_is_left(link):
    doc = link("I lost my [hat]. Buy a new <one>.")
    assert changed(doc, relation="additional") == doc.text


@pytest.mark.parametrize(
    ("marked", "inherited", "ending"),
    [
        (
            "Leather [boots] last. Buy the brown <ones>.",
            "Leather",
            "brown leather boots.",
        ),
        ("French [wines] sell. Buy a cheap <one>.", "French", "a cheap French wine."),
        ("I have a big [bag]. She has a leather <one>.", "big", "a leather bag."),
        ("My [map] of Kent tore. Get new <ones>.", "of Kent", "new maps of Kent."),
        (
            "Here are a steel [pan] and a tin pan. Take the big <one>.",
            "steel",
            "big pan.",
        ),
        *(
            (f"I sold the oak dining [table]. Buy a {own} <one>.", "oak dining", ending)
            for own, ending in [
                ("new", "a new oak dining table."),
                ("walnut", "a walnut dining table."),
            ]
        ),
        ("I need an 8 mm [bolt]. Do you have <one>?", "8 mm", "have an 8 mm bolt?"),
        ("I lost a [photo] of my dog.\nI found <one>.", "of my dog", "found a photo."),
    ],
)
def test_inherits_what_reads_well(link, marked, inherited, ending):
    doc = link(marked)
    start = doc.text.index(inherited)
    span = doc.char_span(start, start + len(inherited))
    assert changed(doc, inherited=[span]).endswith(ending)
