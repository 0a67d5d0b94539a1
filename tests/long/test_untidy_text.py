import random
import textwrap
import unicodedata

import pytest

from spacy_manaphor import from_json, resolve_long, to_json

CLEAN = (
    "Ann met Zoë O'Brien at the well-known shelter, and they chose the black kitten "
    'over the brown one. "It\'s ours," she said.\n\n'
    "Omar and Priya didn't cook that evening. They both ate out."
)


def wrap(text, width):
    return "\n\n".join(textwrap.fill(p, width) for p in text.split("\n\n"))


FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "wrapped": wrap(CLEAN, 33),
    "wrapped crlf": wrap(CLEAN, 60).replace("\n", " \r\n"),
    "double spaces": CLEAN.replace(" ", "  "),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "curly": CLEAN.replace("'", "’").replace('"I', "“I").replace('"', "”"),
    "padded": f"\n\n\t{CLEAN}\n \n",
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "soft hyphens": CLEAN.replace("kitten", "kit\xadten"),
    "colours": CLEAN.replace("Ann", "\x1b[31mAnn\x1b[0m") + "\0",
}


def letters(span):
    return "".join(c for c in unicodedata.normalize("NFC", span.text) if c.isalpha())


def answers(doc):
    return [
        [
            (a.kind, a.score, [letters(m.span) for m in a.members])
            for a in doc._.plural_anaphors
        ],
        [(a.score, letters(a.antecedent), a.fill) for a in doc._.one_anaphors],
        [
            (letters(t), t.tag_, t.dep_, letters(t.head))
            for t in doc
            if t.tag_ not in ("_SP", "XX")
        ],
        [(letters(entity), entity.label_) for entity in doc.ents],
    ]


@pytest.mark.parametrize("form", FORMS)
def test_untidy_text_gets_the_answers_and_parse_of_the_clean_text(fast_nlp, form):
    [(offset, doc)] = resolve_long(fast_nlp, FORMS[form])
    assert (offset, doc.text) == (0, FORMS[form])
    assert answers(doc) == answers(fast_nlp(CLEAN))


def test_clean_text_gives_what_the_pipeline_gives(fast_nlp):
    [(_, doc)] = resolve_long(fast_nlp, CLEAN)
    assert to_json(doc) == to_json(fast_nlp(CLEAN))


@pytest.mark.parametrize("change", [str.upper, str.lower, str])
def test_names_are_spelled_as_typed(nlp, change):
    text = change("Ann met Tom O’Brien and they left.\n")
    [(_, doc)] = resolve_long(nlp, text)
    names = [member.name for member in doc._.plural_anaphors[0].members]
    assert names == [change("Ann"), change("Tom O’Brien")]


@pytest.mark.parametrize("text", ["", " ", "\r\n\r\n", "\0", "Nothing here."])
def test_a_text_without_anaphors_has_empty_lists(fast_nlp, text):
    [(_, doc)] = resolve_long(fast_nlp, text)
    assert doc.text == text
    assert doc._.one_uses == doc._.one_anaphors == doc._.plural_anaphors == []


def test_half_an_emoji_keeps_the_offsets(fast_nlp):
    [(_, doc)] = resolve_long(fast_nlp, "Ann met Tom \ud83d and they left.")
    assert doc.text == "Ann met Tom \ufffd and they left."


@pytest.mark.parametrize(
    "filler",
    ["x" * 200_000, "!?(." * 500, "😀" * 500, " " * 2_000_000],
    ids=lambda f: f[0],
)
def test_huge_tokens_hide_nothing_around_them(fast_nlp, filler):
    text = f"We came. {filler} They left."
    pieces = list(resolve_long(fast_nlp, text))
    assert "".join(doc.text for _, doc in pieces) == text
    starts = [at + a.start_char for at, doc in pieces for a in doc._.plural_anaphors]
    assert starts == [0, text.index("They")]


@pytest.mark.parametrize("seed", range(12))
def test_any_mixture_is_tiled_and_stored_validly(fast_nlp, monkeypatch, seed):
    rng = random.Random(seed)
    parts = ["Ann met Tom", "they", "the red cup", "the blue one", "and", "we", "both"]
    parts += ["Mr. Voss", "the two", "ones", "e\u0301", "👩‍🔬", "x" * 300, "\xad", "İ"]
    gaps = [" "] * 8 + ["", "\n", "\r\n\r\n", "  ", "\xa0", ". ", "-\n", "\0", "” "]
    text = "".join(rng.choice(parts) + rng.choice(gaps) for _ in range(40))
    monkeypatch.setattr(fast_nlp, "max_length", rng.choice([60, 150, 10_000]))
    done = 0
    for offset, doc in resolve_long(fast_nlp, text):
        assert offset == done
        assert doc.text == text[offset : offset + len(doc.text)]
        done += len(doc.text)
        data = to_json(doc)
        assert to_json(from_json(fast_nlp.make_doc(doc.text), data)) == data
        assert all(
            m.head.doc is m.span.doc for a in doc._.plural_anaphors for m in a.members
        )
    assert done == len(text)
