"""From marked-up text to its rewrite, by each way in."""

import re

import pytest

from spacy_manaphor import from_turns, resolve_long, rewrite

# ⟦old>new⟧ is an edit. All else must stay.
TEXTS = {
    "tens": "Twelve fires were recorded in May, and another twenty-one in June.",
    "hundreds": "Ann bought a ticket. It was a one-way trip for two hundred and one.",
    "link": "Pick a tutorial. See [the short ⟦one>tutorial⟧]"
    "(https://example.org/short-one) first.",
    "addresses": "Buy a lamp at bit.ly/red-one, or write to blue.one@example.org.",
    "paths": "Open a file: /etc/new/one, src/one.py or C:\\old\\one.",
    "bare code": "Make a list. Then call new.one() or set self.one, $one or x[one].",
    "fence": "Add a unit test.\n\n```python\n# a slow test and a fast one\n```\n",
    "tildes": "Add a unit test.\n\n~~~\na slow test and a fast one\n~~~\n",
    "indented": "Add a unit test:\n\n    # a slow test and a fast one\n",
    "pre": "<p>Add a unit test.</p><pre>a slow test and a fast one</pre>",
    "citation": "Okafor hired Lindqvist[2] in 1998. ⟦They>Okafor and Lindqvist⟧ built "
    "a bridge.",
    "citations": "Okafor hired Lindqvist in 1998.[3][citation needed] "
    "⟦They>Okafor and Lindqvist⟧ built a bridge.",
    "cited noun": "The abbey owned a bronze bell[12] and later cast a larger "
    "⟦one>bronze bell⟧.",
    "raised citation": "The abbey owned a bronze bell¹² and later cast a larger "
    "⟦one>bronze bell⟧.",
    "emphasis": "She wore the _red_ ribbon, and Ann wanted ⟦one>a red ribbon⟧ too.",
    "bold": "# Ann\n\n**Ann** met **Tom** at the station. ⟦They>Ann and Tom⟧ left.",
    "html": '<div>\n\n    <p id="a">Ann met <b>Tom</b>.</p>\n\n'
    '    <p id="b">⟦They>Ann and Tom⟧ left.</p>\n</div>',
    "inline code": "Edit `setup.py` and `tox.ini`. ⟦They>`setup.py` and `tox.ini`⟧ are "
    "in the root folder.",
    "label": "We first tried plan A. Plan B came a week later. They both failed.",
    "initial": "Rosa thanked Felix M. after the show. ⟦They>Rosa and Felix M.⟧ left "
    "together.",
    "last initial": "Rosa thanked Felix M. ⟦They>Rosa and Felix M.⟧ left together.",
    "underscores": "Ravi_Nair married Elsa_Kovac. Elsa_Kovac adores him. "
    "⟦They>Elsa_Kovac and Ravi_Nair⟧ run a bakery.",
    "handles": "@ann met @tom_99 at noon. ⟦They>@ann and @tom_99⟧ left.",
    "list": "You need:\n\n- Docker\n- Git\n- Make\n\n⟦They>Docker, Git and Make⟧ must "
    "be on your path.",
    "lettered list": "You need:\n\na) Docker\nb) Git\nc) Make\n\n"
    "⟦They>Docker, Git and Make⟧ must be on your path.",
    "html list": "<ul><li>Docker</li><li>Git</li><li>Make</li></ul>"
    "<p>⟦They>Docker, Git and Make⟧ must be on your path.</p>",
    "chat": "Ann: Tom met Ravi\nBen: nice\nAnn: ⟦They>Tom and Ravi⟧ talked.",
    "chat log": "Monday\n[10:31] Ann: I met Ravi\n[10:32] Ben: nice\n"
    "[10:33] Ann: ⟦we>Ravi and I⟧ talked about the budget",
    "subtitles": "1\n00:00:01,000 --> 00:00:02,000\nTom met Ravi\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\n⟦They>Tom and Ravi⟧ talked.\n",
    "block quote": "> Ann met\n> Tom. ⟦They>Ann and Tom⟧\n> left.",
    "gutenberg": "The Project Gutenberg eBook of X\n\nBo met Cy. They typed it.\n\n"
    "*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\n"
    "Ann met Tom. ⟦They>Ann and Tom⟧ left.\n\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK X ***\n\nBo met Cy. They own it.",
}
# What an agent says, and what "they" is in the user's "Are they good?".
OFFERS = {
    "Gone with the Wind and Jaws are playing tonight.": "Gone with the Wind and Jaws",
    "I recommend The Lord of the Rings and Dune.": "The Lord of the Rings and Dune",
    "I suggest No Country for Old Men and Fargo.": "No Country for Old Men and Fargo",
    "To Kill a Mockingbird and Emma are in stock.": "To Kill a Mockingbird and Emma",
    "Dances with Wolves and Alien are on tonight.": "Dances with Wolves and Alien",
    "I have the Pixel 8 and the Galaxy S24.": "the Pixel 8 and the Galaxy S24",
    "I have the iPhone 15 Pro and the Pixel 8a.": "the iPhone 15 Pro and the Pixel 8a",
}
EDIT = re.compile(r"⟦([^>]*)>([^⟧]*)⟧")


def whole(nlp, text):
    return rewrite(nlp(text)).text


def pieces(nlp, text):
    return "".join(rewrite(doc).text for _, doc in resolve_long(nlp, text))


def crlf(nlp, text):
    return pieces(nlp, text.replace("\n", "\r\n")).replace("\r\n", "\n")


@pytest.mark.parametrize("way", [whole, pieces])
@pytest.mark.parametrize("name", TEXTS)
def test_texts(nlp, name, way):
    assert way(nlp, EDIT.sub(r"\1", TEXTS[name])) == EDIT.sub(r"\2", TEXTS[name])


@pytest.mark.parametrize("name", [name for name in TEXTS if "\n" in TEXTS[name]])
def test_crlf(nlp, name):
    assert crlf(nlp, EDIT.sub(r"\1", TEXTS[name])) == EDIT.sub(r"\2", TEXTS[name])


@pytest.mark.parametrize("name", ["link", "fence", "cited noun", "inline code", "list"])
def test_inside_a_turn_after_an_open_fence(nlp, name):
    turns = [("user", "```\nhelp"), ("agent", EDIT.sub(r"\1", TEXTS[name]))]
    doc = from_turns(nlp, turns)
    right = EDIT.sub(r"\2", TEXTS[name]).strip()
    assert rewrite(doc.spans["turns"][1]).text.strip() == right


@pytest.mark.parametrize("name", ["fence", "list", "chat", "subtitles", "citations"])
def test_across_a_cut(nlp, monkeypatch, name):
    text, right = (EDIT.sub(side, TEXTS[name]) for side in (r"\1", r"\2"))
    monkeypatch.setattr("spacy_manaphor.long._PIECE_SIZE", len(text) * 2 // 3)
    assert len(list(resolve_long(nlp, text))) > 1
    assert pieces(nlp, text) == right


@pytest.mark.parametrize(("offer", "names"), OFFERS.items())
def test_whole_names(nlp, offer, names):
    doc = from_turns(nlp, [("agent", offer), ("user", "Are they good?")])
    assert rewrite(doc.spans["turns"][1]).text == f"Are {names} good?"
    typed = f"Agent: {offer}\nUser: Are they good?"
    for way in (whole, pieces):
        assert way(nlp, typed) == typed.replace("Are they", f"Are {names}")


@pytest.mark.parametrize("end", [" in May.", "."])
def test_a_name_with_an_html_entity_stays_whole(nlp, end):
    text = f"Acme sued AT&amp;T{end} They settled."
    for doc in (nlp(text), next(resolve_long(nlp, text))[1]):
        they = doc._.plural_anaphors[0]
        assert [member.name for member in they.members] == ["Acme", "AT&amp;T"]


def test_a_part_of_a_number_is_numeric(nlp):
    [(_, piece)] = resolve_long(nlp, TEXTS["tens"])
    for doc in (nlp(TEXTS["tens"]), piece):
        assert [use.use for use in doc._.one_uses] == ["numeric"]


def test_no_cut_shows_the_inside_of_markup(fast_nlp, monkeypatch):
    code = "they want a red one\n\n" * 8
    blocks = f"```\n{code}```", f"<!--\n{code}-->", f"<script>\n{code}</script>"
    text = "".join(f"The day was cold and wet.\n\n{block}\n\n" for block in blocks)
    for size in (40, 110, 250):
        monkeypatch.setattr("spacy_manaphor.long._PIECE_SIZE", size)
        docs = [doc for _, doc in resolve_long(fast_nlp, text)]
        assert "".join(doc.text for doc in docs) == text
        assert not any(doc._.one_uses or doc._.plural_anaphors for doc in docs)
