import io
import pickle
import shutil

import pytest
from spacy.tokens import Span

from spacy_manaphor import Member, PluralAnaphor, render
from spacy_manaphor.output.html import render_page, write_page

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that must make no request and raise no error."""
    page, faults = browser.new_page(offline=True), []
    for event in ("request", "pageerror", "console"):
        page.on(event, lambda fault: faults.append(fault))
    yield page
    page.close()
    assert not faults


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def card(page):
    return texts(page, "[role=tooltip] > :not(i)")


def test_hover_shows_the_members(page, story):
    page.set_content(render(story))
    assert texts(page, "mark") == ["They", "one", "their", "They", "the two"]
    assert texts(page, "mark.manaphor-unsure") == ["their"]
    page.locator("mark").first.hover()
    assert page.get_by_role("tooltip").is_visible()
    assert card(page) == ["split antecedent, score 0.90", "Ann", "Mrs. Reed"]
    assert texts(page, ".manaphor-target") == ["Ann", "Mrs. Reed"]
    assert page.locator("svg path").count() == 2
    page.mouse.move(0, 0)
    assert not card(page) + texts(page, ".manaphor-target, svg")


def test_keyboard_focus_shows_the_sense(page, story):
    page.set_content(render(story))
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    heading, *rows = card(page)
    assert heading == "one-anaphor, score 0.75"
    assert rows == ["big oak tables", "oak table", "oak", "big"]
    assert "".join(texts(page, ".manaphor-target")) == "big oak tables"
    assert texts(page, ".manaphor-inherited") == ["oak"]
    assert texts(page, ".manaphor-contrasting") == ["big"]
    page.keyboard.press("Escape")
    assert not card(page)


def test_the_card_stays_inside_a_small_window(page, story):
    page.set_viewport_size({"width": 320, "height": 300})
    page.set_content(render(story))
    for mark in page.locator("mark").all():
        mark.hover()
        box = page.get_by_role("tooltip").bounding_box()
        assert 0 <= box["x"] <= 320 - box["width"]
        assert 0 <= box["y"] <= 300 - box["height"]


def test_markup_stays_text(page, base):
    markup = "\"'></p></script></body></title><i id=x>{{ 7*7 }}&lt;"
    doc = base(f"{markup} and they left")
    doc.spans["turns"] = [Span(doc, 0, len(doc), markup)]
    member = Member(doc[:-3], name=f"{markup}!")
    doc._.plural_anaphors = [PluralAnaphor(doc[-2], "group", [member])]
    page.set_content(render_page([(0, doc)], markup))
    page.locator("mark").hover()
    assert not texts(page, "#x")
    assert texts(page, ".manaphor-text") == [doc.text]
    speakers = {p.get_attribute("data-speaker") for p in page.locator("p").all()}
    assert {page.title()} == speakers == {markup}
    assert card(page)[1] == f"{markup} ({markup}!)"


def test_each_source_keeps_its_text_and_its_own_links(page, random_docs, story):
    docs, out = [story, *random_docs, story], io.StringIO()
    write_page(((f"{n}.txt", [(0, doc)], {}) for n, doc in enumerate(docs)), out)
    page.set_content(out.getvalue())
    assert texts(page, "h2") == [f"{n}.txt" for n in range(len(docs))]
    assert texts(page, ".manaphor-text") == [
        doc.text.replace("\r\n", "\n").replace("\x1b", "\ufffd") for doc in docs
    ]
    page.locator("mark").last.hover()
    assert texts(page, ".manaphor-target") == ["Ann", "Mrs. Reed"]


def test_links_into_an_earlier_piece(page, pieces):
    page.set_content(render_page(pieces, "Long"))
    page.locator("mark").first.hover()
    assert texts(page, ".manaphor-target") == ["Ann", "Tom"]
    assert texts(page, ".manaphor-text") == ["".join(doc.text for _, doc in pieces)]


def test_a_span_names_what_lies_outside_it(page, story):
    page.set_content(render(story[-4:]))
    assert texts(page, ".manaphor-text") == ["the two left."]
    page.locator("mark").hover()
    assert card(page)[1:] == ["Ann", "Mrs. Reed"]


def test_two_outputs_share_a_notebook(page, story):
    cell = render(story)._repr_html_()
    page.set_content(f"<!doctype html><body><p id=other>Other</p>{cell}{cell}")
    page.locator("mark").last.hover()
    assert page.get_by_role("tooltip").count() == 1
    assert texts(page, ".manaphor-target") == ["Ann", "Mrs. Reed"]
    assert page.evaluate("getComputedStyle(document.body).maxWidth") == "none"
    assert page.evaluate("getComputedStyle(other).fontSize") == "16px"


def test_the_result_is_a_string(story):
    html = render(story)
    assert isinstance(html, str) and html.startswith("<!doctype html>")
    assert pickle.loads(pickle.dumps(html))._repr_html_() == html._repr_html_()


def test_a_doc_without_results_says_so(base, story):
    assert "has no results" in render(base(""))
    assert "has no results" not in render(story)


def test_text_is_refused():
    with pytest.raises(TypeError, match=r"render\(nlp\(text\)\)"):
        render("Ann met Tom and they left.")
