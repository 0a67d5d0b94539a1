import io
import re

import pytest

from spacy_manaphor import resolve_long
from spacy_manaphor.output.pretty import write_pretty

COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def terminal_settings(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "50")


def pretty(pieces, stream=io.StringIO, source="story.txt"):
    out = stream()
    write_pretty(pieces, out, source=source)
    return out.getvalue()


def test_a_pipe_gets_plain_whole_lines(story, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert pretty([(0, story)]).splitlines() == [
        "== story.txt ==",
        "Ann met Mrs. Reed at the shop. "
        "[They] like big oak tables and bought a small [one].",
        "      31  They -> Ann + Mrs. Reed (split, 0.90)",
        "      75  a small one -> big oak tables (one, 0.75)"
        " | means: oak table | inherited: oak | contrasting: big",
        "",
        "The dogs barked at [their] owner.",
        "     100  their -> The dogs (group, 0.40)",
        "[They] say one never knows, and [the two] left.",
        "     113  They (none, 1.00)",
        "     147  the two -> Ann + Mrs. Reed (split, 1.00)",
        "",
    ]


def test_a_terminal_gets_colour_and_wrapping(story):
    coloured = pretty([(0, story)], Terminal)
    plain = COLOUR.sub("", coloured)
    assert plain != coloured
    assert max(map(len, plain.splitlines())) <= 50
    assert plain.split() == pretty([(0, story)]).split()


def test_no_color(story, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in pretty([(0, story)], Terminal)


def test_control_characters_and_markup_do_nothing(base):
    text = "A \x1b]0;title\x07 b\x9b31m c\u202e d\x08 [red]e[/red] :smile:"
    shown = COLOUR.sub("", pretty([(0, base(text))], Terminal, source="\x1b[2J\udcff"))
    assert all(line.isprintable() for line in shown.split("\n"))
    assert "[red]e[/red] :smile:" in shown
    assert "No anaphors found." in shown


def test_links_into_an_earlier_piece(pieces):
    offset, _ = pieces[1]
    assert f" {offset}  They -> Ann + Tom (split" in pretty(pieces)


def test_output_starts_before_the_input_ends(base):
    doc, out = base("It rained all day long.\n\n" * 10), io.StringIO()

    def pieces():
        yield from ((n * len(doc.text), doc) for n in range(100))
        assert "rained" in out.getvalue()

    write_pretty(pieces(), out, source="rain")
    assert out.getvalue().count("rained") == 1000


def test_every_anaphor_is_marked(random_docs):
    for doc in random_docs:
        marked = re.findall(r"\[(?:they|them|one)\]", pretty([(0, doc)]))
        assert len(marked) == len(doc._.plural_anaphors) + len(doc._.one_anaphors)


def test_members_are_shown_without_markup_and_referents_with_scores(nlp):
    offer = "Read the [FAQ](faq.md) or the **admin guide**. Both are updated monthly."
    [(_, doc)] = pieces = list(resolve_long(nlp, f"{offer} Try the second one."))
    assert "Both -> the FAQ (FAQ) + the admin guide (" in pretty(pieces)
    assert f"({doc._.one_anaphors[0].referent_score:.2f})" in pretty(pieces)
