import html
import io
import re

import conllu
import pytest

from spacy_manaphor import from_turns, render, resolve_long
from spacy_manaphor.output.conllu import write_conllu
from spacy_manaphor.output.pretty import write_pretty

CHAT = "Ann: Tom met Ravi\nBen: nice\nAnn: They talked."
TEXTS = [
    "```\nthey want a red one\n```\n",
    "<!-- they -->",
    "# Ann\n\n**Ann** met [Tom](https://x.org/one)[2]. _They_ ran `make one`.\n\n"
    "| a | b |\n|---|---|\n| x | y |\n\n    x = one\n",
    CHAT,
]


def visible(text):
    return "".join(text.split())


def written(write, doc):
    write([(0, doc)], out := io.StringIO(), source="text")
    return out.getvalue()


@pytest.mark.parametrize("text", TEXTS)
def test_every_character_is_shown(fast_nlp, text):
    for doc in (fast_nlp(text), next(resolve_long(fast_nlp, text))[1]):
        paragraphs = "".join(re.findall("<p>(.*?)</p>", render(doc), re.DOTALL))
        shown = html.unescape(re.sub("<[^>]*>", "", paragraphs))
        assert visible(shown) == visible(text)

        sentences = conllu.parse(written(write_conllu, doc))
        assert "".join(word["form"] for s in sentences for word in s) == visible(text)

        printed = iter(written(write_pretty, doc))
        assert all(character in printed for character in visible(text))


def test_only_given_speakers_are_added_to_the_page(fast_nlp):
    assert 'data-speaker="' not in render(fast_nlp(CHAT))
    assert 'data-speaker="Ann"' in render(from_turns(fast_nlp, [("Ann", "We came.")]))


@pytest.mark.parametrize("row", ["| Redis | no |", "|Redis|no|", "Redis | no"])
def test_a_row_of_a_table_is_shown_whole(fast_nlp, row):
    text = f"| backend | durable |\n|---|---|\n{row}\n\nThe end."
    doc = next(resolve_long(fast_nlp, text))[1]
    assert row in written(write_pretty, doc).splitlines()
    paragraphs = re.findall("<p>(.*?)</p>", render(doc), re.DOTALL)
    assert row in [re.sub("<[^>]*>", "", p).strip() for p in paragraphs]
