import io
import pickle
import shutil

import pytest
import spacy
from spacy.tokens import Span

from spacy_manaphor import (
    Entity,
    Member,
    OneAnaphor,
    PluralAnaphor,
    Quotation,
    from_json,
    render,
    to_json,
)
from spacy_manaphor.output.html import write_page

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]


def render_page(pieces, source):
    write_page([(source, pieces, {})], page := io.StringIO())
    return page.getvalue()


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


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def labels(page):
    """The words that have a label on the screen, and the label."""
    return page.evaluate("""() => [...document.querySelectorAll(".manaphor-text *")]
        .map((e) => [e.textContent, getComputedStyle(e, "::after").content])
        .filter(([, label]) => label !== "none")
        .map(([text, label]) => `${text}/${label.slice(1, -1)}`)""")


def cast(page):
    return page.locator("option").evaluate_all(
        "(options) => options.map((option) => [option.text, +option.dataset.count])"
    )


def place(page):
    return texts(page, ".manaphor-current") + texts(page, "output")


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


SCENE = (
    'I met Tom Hale in Bath. He waved his hat.\n\n"I am late," he said. We left.\n\n'
    '"Stop!" They ran after us.\n\n'
)


@pytest.fixture
def scene(blank):
    """A first-person story, in which someone else says "I" too."""
    doc = blank(SCENE)

    def find(words, nth=0):
        size = len(blank(words))
        spans = (doc[i : i + size] for i in range(len(doc)))
        return [span for span in spans if span.text == words][nth]

    nora = Entity(0, "Nora", is_narrator=True, mentions=[find("I")])
    his = [*map(find, ["Tom Hale", "He", "his", "he"]), find("I", 1)]
    tom = Entity(1, "Tom Hale", aliases=["Tom"], kind="person", mentions=his)
    bath = Entity(2, "Bath", kind="place", mentions=[find("Bath")])
    hat = Entity(3, "his hat", is_named=False, kind="thing", mentions=[find("hat")])
    doc._.entities = [nora, tom, bath, hat]
    doc._.quotations = [
        Quotation(find('"I am late,"'), tom),
        Quotation(find('"Stop!"')),
    ]
    pair = [Member(find("I"), entity=0), Member(find("he"), name="Tom", entity=1)]
    doc._.plural_anaphors = [
        PluralAnaphor(find("We")[0], "split", pair),
        PluralAnaphor(find("They")[0], "unresolved"),
        PluralAnaphor(find("us")[0], "unresolved", known=pair[:1]),
    ]
    return doc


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
    press(page, "Tab", "Tab", "Tab")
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
    entity = Entity(0, markup, aliases=[markup], mentions=[doc[-1]])
    doc._.entities, doc._.quotations = [entity], [Quotation(doc[-2:], entity)]
    doc._.plural_anaphors = [PluralAnaphor(doc[-2], "group", [member])]
    page.set_content(render_page([(0, doc)], markup))
    page.get_by_label("Cast").select_option("0")
    assert texts(page, "option, .manaphor-aliases") == [markup, f"Also: {markup}"]
    page.locator("mark").hover()
    assert not texts(page, "#x")
    assert texts(page, ".manaphor-text") == [doc.text]
    speakers = {p.get_attribute("data-speaker") for p in page.locator("p").all()}
    assert (page.title(), speakers) == ("Anaphors", {markup})
    # The mention loses its tags, and the name stays as given.
    assert card(page)[1] == "\"'> {{ 7*7 }}&lt; " + f"({markup}!)"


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


def test_names_and_speakers_show_without_hovering(page, scene):
    page.set_content(render(scene))
    assert labels(page) == [
        *("I/Nora", "He/Tom Hale"),
        *("/Tom Hale", "I/Tom Hale", "he/Tom Hale", "We/Nora + Tom Hale"),
        *("/?", "They/?", "us/Nora + ?"),
    ]
    assert texts(page, ".manaphor-text") == [SCENE]
    page.get_by_label("Labels").uncheck()
    assert not labels(page)


def test_a_pronoun_is_labelled_again_when_its_meaning_changes(page, blank):
    doc = blank("She hid her face. She saw her. I left.")
    doc._.entities = [
        Entity(0, "Ann", mentions=[doc[0], doc[2], doc[7]]),
        Entity(1, "Ann", mentions=[doc[5]]),
        Entity(2, is_narrator=True, mentions=[doc[9]]),
    ]
    doc._.quotations = [Quotation(doc[9:], doc._.entities[0], score=0.3)]
    page.set_content(render(doc))
    assert labels(page) == ["She/Ann", "She/Ann #2", "her/Ann", "/Ann?", "I/narrator"]


def test_unresolved_looks_unlike_no_antecedent(page, blank):
    doc = blank("They say we need one.")
    doc._.plural_anaphors = [
        PluralAnaphor(doc[0], "none"),
        PluralAnaphor(doc[2], "unresolved"),
    ]
    doc._.one_anaphors = [OneAnaphor(doc[4])]
    page.set_content(render(doc))
    looks = """(elements) => elements.map((e) => getComputedStyle(e))
        .map((style) => [style.backgroundColor, style.textDecorationLine])"""
    none, plural, one = page.locator("mark").evaluate_all(looks)
    assert plural == one and none[0] != one[0] and none[1] != one[1]
    assert page.locator(".manaphor-legend span").evaluate_all(looks)[-2:] == [one, none]
    assert labels(page) == ["we/?", "one/?"]


def test_anaphors_inside_others_and_on_one_word_are_all_shown(page, blank):
    doc = blank("Ann and Tom had cats. The two of them fed the ones.")
    pair = [Member(doc[0:1]), Member(doc[2:3])]
    doc._.plural_anaphors = [
        PluralAnaphor(doc[7], "coordinated", pair, span=doc[6:10]),
        PluralAnaphor(doc[9], "coordinated", pair),
        PluralAnaphor(doc[12], "unresolved"),
    ]
    doc._.one_anaphors = [OneAnaphor(doc[12], doc[4:5])]
    page.set_content(render(doc))
    assert texts(page, "mark") == ["The two", "them", "ones"]
    page.locator("mark").last.hover()
    assert card(page)[1:] == ["cats", "unresolved, score 1.00"]


def test_the_mouse_steps_through_a_character(page, scene):
    page.set_content(render(scene))
    assert cast(page) == [["Tom Hale", 7], ["Nora (narrator)", 3], ["Bath", 1]]
    page.get_by_role("option", name="Tom Hale").click()
    chosen = ["Tom Hale", "He", "his", "", "I", "he", "We"]
    assert texts(page, ".manaphor-chosen") == chosen
    assert "".join(texts(page, ".manaphor-said")) == '"I am late,"'
    page.get_by_label("Next").dblclick()
    assert place(page) == ["He", "2 of 7"]
    page.get_by_label("Previous").dblclick()
    assert place(page) == ["We", "7 of 7"]
    page.locator("[data-who]").first.click()
    assert texts(page, "option:checked") == ["Nora (narrator)"]
    assert texts(page, ".manaphor-chosen, .manaphor-said") == ["I", "We", "us"]
    page.get_by_text("Clear").click()
    assert not texts(page, ".manaphor-chosen, .manaphor-current, option:checked")


def test_the_keyboard_steps_through_a_character(page, scene):
    page.set_content(render(scene))
    press(page, "Tab", "Tab", "ArrowDown", "ArrowDown", "Enter")
    assert place(page) == ["I", "1 of 3"]
    press(page, "ArrowRight")
    assert card(page)[1:] == ["I (Nora)", "he (Tom Hale)"]
    press(page, "Tab")
    assert texts(page, ":focus") == ["They"]
    press(page, "ArrowLeft")
    assert place(page) == ["We", "2 of 3"]
    press(page, "Escape", "Escape", "b", "ArrowRight")
    assert place(page) == ["Bath", "1 of 1"]
    press(page, "Escape", "Escape")
    assert not texts(page, ".manaphor-chosen")


def test_each_source_has_its_own_cast(page, scene, story):
    docs, out = [scene, story, scene], io.StringIO()
    write_page((("text", [(0, doc)], {}) for doc in docs), out)
    page.set_content(out.getvalue())
    assert page.get_by_label("Cast").count() == 2
    page.get_by_label("Cast").last.select_option("2")
    page.get_by_label("Next").last.click()
    assert texts(page, "output") == ["", "1 of 1"]
    assert texts(page, ".manaphor-chosen") == ["Bath"]
    assert texts(page, "section:last-child .manaphor-current") == ["Bath"]


def test_a_span_lists_only_those_who_appear_in_it(page, scene):
    start = SCENE.index("late")
    page.set_content(render(scene.char_span(start, SCENE.index(" We"))))
    assert cast(page) == [["Tom Hale", 2]]
    assert labels(page) == ["/Tom Hale", "he/Tom Hale"]


def test_entities_that_are_x(page, blank, scene):
    data = to_json(blank("Captain Hale sailed."))
    mention = {"head": [8, 12], "span": [0, 12]}
    captain = {"id": 9, "name": "Captain Hale", "absorbed": [1], "mentions": [mention]}
    last = from_json(blank(data["text"]), data | {"entities": [captain]})
    page.set_content(render_page([(0, scene), (len(SCENE), last)], "Long"))
    assert cast(page) == [["Captain Hale", 8], ["Nora (narrator)", 3], ["Bath", 1]]
    assert {"/Captain Hale", "We/Nora + Captain Hale"} < set(labels(page))
    page.locator("mark").first.hover()
    assert card(page)[2] == "he (Captain Hale)"


def test_a_long_text_is_laid_out_only_where_it_is_read(page, blank, scene):
    filler = blank("The day was cold and long, and nobody came. " * 20 + "\n\n")
    pieces, offset = [], 0
    for doc in [scene, *[filler] * 10] * 12:
        pieces.append((offset, doc))
        offset += len(doc.text)
    page.set_content(render_page(pieces, "Long"))
    laid_out = """(n) => document.querySelectorAll("[data-who='2']")[n]
        .checkVisibility({contentVisibilityAuto: true})"""
    page.wait_for_function(laid_out, arg=0)
    assert not page.evaluate(laid_out, 6)
    page.get_by_label("Cast").select_option("2")
    page.get_by_label("Previous").click()
    assert place(page) == ["Bath", "12 of 12"]
    page.wait_for_function(laid_out, arg=11)
    assert 0 < page.locator(".manaphor-current").bounding_box()["y"] < 720
    assert 0 < page.get_by_label("Cast").bounding_box()["y"] < 100
    # After scrolling, the steps go on from there.
    page.locator("[data-who='2']").nth(5).evaluate("(e) => e.scrollIntoView()")
    page.get_by_label("Next").click()
    assert place(page) == ["Bath", "6 of 12"]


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
