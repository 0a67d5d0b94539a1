"""Whatever the records say, `rewrite` damages no markup and splits no word."""

import random
import re

import pytest

from spacy_manaphor import Member, OneAnaphor, PluralAnaphor, resolve_long, rewrite

NOUNS = [
    "Ann",
    "Tom",
    "Felix M.",
    "the red cup",
    "a bronze bell",
    "Ravi_Nair",
    "plan B",
]
FRAMES = [
    "{} met {} and «they» left.",
    "{} bought {} and a blue «one».",
    "«They»'re with {}, and {} saw «them».",
    "{} likes «their» house, and {} wants «one».",
]
WRAPS = ["*{}*", "**{}**", "_{}_", "<b>{}</b>", "({})", "“{}”", '"{}"', "{}[12]"]
WRAPS += ["[{}](https://x.org/they/one)", *["{}"] * 8]
# No edit may touch these.
FIXED = [
    "`they want one`",
    "https://x.org/a-red-one?they=1",
    "one@they.org",
    "src/they/one.py",
    "self.one",
    "one-way",
    "twenty-one",
    "<!-- they want one -->",
    '<img alt="a red one">',
    "\n\n```\nthey want one\n```\n\n",
]
GAPS = [" ", " ", "\n", "\r\n", "\n\n", "\n\n- ", "\n\n## ", "\n\n> "]
ANAPHOR = re.compile(r"\b(?:they|them|their|one)\b", re.IGNORECASE)


def marked_up(rng):
    def wrap(text):
        return rng.choice(WRAPS).format(text)

    def sentence():
        frame = re.sub("«(.*?)»", lambda m: wrap(m[1]), rng.choice(FRAMES))
        return frame.format(*map(wrap, rng.sample(NOUNS, 2)))

    parts = [sentence() for _ in range(5)] + rng.sample(FIXED, 3)
    rng.shuffle(parts)
    return "".join(part + rng.choice(GAPS) for part in parts)


def check(text, result):
    fixed = [m.span() for part in FIXED for m in re.finditer(re.escape(part), text)]
    for edit in result.edits:
        assert not any(a < edit.end and edit.start < b for a, b in fixed)
        assert not text[edit.start - 1 : edit.start].isalnum()
        assert not text[edit.end : edit.end + 1].isalnum()
        for words in (text[edit.start : edit.end], edit.replacement):
            words = re.sub("`they want one`|Ravi_Nair", "", words)
            assert not re.search(r"[*_<>\[\]`#/@]", words)
            assert words.count("(") == words.count(")")
            assert words.count("“") == words.count("”")
            assert words.count('"') % 2 == 0
    return len(result.edits)


def test_the_models_edits(fast_nlp):
    rng, count = random.Random(0), 0
    for text in (marked_up(rng) for _ in range(20)):
        for doc in (fast_nlp(text), next(resolve_long(fast_nlp, text))[1]):
            count += check(text, rewrite(doc, min_score=0))
    assert count > 40


def test_links_from_anywhere_to_anywhere(base):
    rng, count = random.Random(1), 0
    for doc in base.pipe(marked_up(rng) for _ in range(60)):
        heads = [
            t for t in doc if re.search("Ann|Tom|Felix|cup|bell|Ravi|plan", t.text)
        ]
        words = [token for token in doc if ANAPHOR.search(token.text)]
        doc._.one_anaphors = [
            OneAnaphor(token, None, rng.choice(heads))
            for token in words
            if "one" in token.text
        ]
        doc._.plural_anaphors = [
            PluralAnaphor(
                token,
                "split",
                [
                    Member(doc[max(0, h.i - 1) : h.i + 1], h)
                    for h in rng.sample(heads, 2)
                ],
            )
            for token in words
            if "one" not in token.text
        ]
        count += check(doc.text, rewrite(doc))
    assert count > 60


@pytest.mark.parametrize(
    "bad",
    [
        *["bell[12", "bell[12]", "bell)", "red_", "_red", "**bell", "`bell", "“bell"],
        *['bell"', "<b>bell", "a | b", "bell. Then", "https://x.org", "`" * 5000],
    ],
    ids=lambda bad: bad[:15],
)
def test_a_garbled_fill_or_name_is_not_applied(base, bad):
    doc = base("Ann met Tom by a bell. They cast a larger one.")

    def rewritten(text):
        doc._.one_anaphors = [OneAnaphor(doc[-2], None, doc[5], fill=text)]
        members = [Member(doc[0:1], name="Ann"), Member(doc[2:3], name=text)]
        doc._.plural_anaphors = [PluralAnaphor(doc[7], "split", members)]
        return rewrite(doc).text

    assert rewritten("Bo").endswith("Ann and Bo cast a larger Bo.")
    assert rewritten(bad) == doc.text


def test_a_stray_letter_is_no_noun(link):
    doc = link("He scored two touchdown [s] and set up <one>.")
    assert rewrite(doc).edits == []


def test_a_capitalized_noun_keeps_its_article(base):
    doc = base("Ann liked the handsome young Englishman. They married.")
    members = [Member(doc[0:1], name="Ann"), Member(doc[2:6], name="Englishman")]
    doc._.plural_anaphors = [PluralAnaphor(doc[7], "split", members)]
    assert rewrite(doc).text.endswith("Ann and the handsome young Englishman married.")


def test_an_indefinite_fill_inherits_no_ordinal(base):
    doc = base("Take the first ticket, if there is one.")
    doc._.one_anaphors = [OneAnaphor(doc[-2], doc[1:4], doc[3], inherited=[doc[2:3]])]
    assert rewrite(doc).text == "Take the first ticket, if there is a ticket."
