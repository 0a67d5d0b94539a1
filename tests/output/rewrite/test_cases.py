"""Kinds of fault reported against other resolvers, from raw text to rewrite."""

import re

import pytest
from spacy.pipeline.functions import merge_noun_chunks

from spacy_manaphor import rewrite
from spacy_manaphor.pipeline.presets import COMPONENTS

# [old>new] is an edit. All else must stay.
CASES = {
    "summary": "Ivo met Lena. [They>Ivo and Lena] like oak tables and bought a small "
    "[one>oak table].",
    "they both": "Omar and Priya cooked. [They>Omar and Priya] both ate.",
    "brackets": "Ada Voss (born 1970) hired Tim. [They>Ada Voss and Tim] argued.",
    "speaker": "I met Ravi and [we>Ravi and I] left.",
    "groups": "Bakers chill their loaves to keep them fresh.",
    "possessive": "Ivo met Lena at [their>Ivo and Lena's] old office.",
    "definite": "A nurse greeted a porter. [They>The nurse and the porter] left.",
    "contraction": "Ivo phoned Lena. [They're>Ivo and Lena are] leaving today.",
    "names": "Ivo came late. He met Lena and [they>Ivo and Lena] talked.",
    "chunks": "The old stone mill hired Ivo. He met Lena and "
    "[they>Ivo and Lena] talked.",
    "left out": "Ann met Tom and Mia, and [they>Ann and Mia] drove off without Tom.",
    "left behind": "Ann met Tom and Mia, but Tom stayed behind when [they>Ann and Mia] "
    "drove off.",
    "partitive": "Ann met Tom. One of them was late.",
    "bound": "Ann and Tom took their coats.",
    "two brands": "We have a Dell laptop and an HP laptop. I'll take the cheaper "
    "[one>laptop].",
    "singular they": "Someone left their umbrella.",
    "one edit": "I sold my red bike and kept their blue [one>bike].",
    "article": "Mia has an umbrella and Tom wants [one>an umbrella].",
    "plural": "This knife is blunt; fetch the sharp [ones>knives].",
    "inherited": "We sell leather boots. The brown [ones>leather boots] are cheapest.",
    "compound": "Your garage door opener is broken. Choose a new "
    "[one>garage door opener].",
    "no antecedent": "and the blue one",
    "generic": "No one knows why they say that.",
}

EDIT = re.compile(r"\[([^>]+)>([^]]+)\]")


def outside_edits(change):
    def apply(case):
        parts = re.split(r"(\[[^]]+\])", case)
        return "".join(p if p.startswith("[") else change(p) for p in parts)

    return apply


def wrap(case):
    """Break the line at the second space."""
    return re.sub(r"^(\S+ \S+) ", "\\1\n", case)


STYLES = {
    "plain": str,
    "double spaces": outside_edits(lambda text: text.replace(" ", "  ")),
    "curly quotes": lambda case: f"“{case}”".replace("'", "’"),
    "CRLF": lambda case: case.replace(". ", ".\r\n") + "\r\n",
    "hard wrap": wrap,
    "merged before": str,
    "merged after": str,
}
# In these styles the members are right, but their score is too low for an edit.
MISSED = {"left behind": list(STYLES), "left out": ["curly quotes"]}


def process(nlp, text, style):
    if style != "merged before":
        return merge_noun_chunks(nlp(text)) if style == "merged after" else nlp(text)
    doc = merge_noun_chunks(nlp(text, disable=COMPONENTS))
    for name in COMPONENTS:
        doc = nlp.get_pipe(name)(doc)
    return doc


def every_case():
    missed = pytest.mark.xfail(reason="the model misses it")
    for name in CASES:
        for style in STYLES:
            marks = [missed] if style in MISSED.get(name, ()) else []
            yield pytest.param(name, style, marks=marks)


@pytest.mark.parametrize(("name", "style"), list(every_case()))
def test_case(nlp, name, style):
    case = STYLES[style](CASES[name])
    doc = process(nlp, EDIT.sub(r"\1", case), style)
    assert rewrite(doc).text == EDIT.sub(r"\2", case)
