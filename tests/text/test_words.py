"""What the table of words makes of markup and of line breaks."""

import textwrap
from itertools import groupby

import pytest
from spacy.tokens import Doc

from spacy_manaphor.text.words import read_words

# Each has "one" only where it is no word of the prose.
NOT_PROSE = [
    "See https://x.org/a?one=1#one, (http://x.org/one_(two)) or HTTP://X.ORG/ONE.",
    "See <ftp://x.org/one>, bit.ly/one, localhost:80/one or 10.0.0.1/one.",
    "Write to one@x.org, mailto:one@x.io, git@x.org:a/one.git, @one or #one.",
    "Look in ~/one, ../one.txt, $HOME/one, docs/one/, \\\\srv\\one or one.tar.gz.",
    "Call get_one(), one(), x.one(), Foo::one, ${one}, {{ one }} or --add-one.",
    "Use ``a `one` b``, `x\none`, <code>one</code> or <kbd>one</kbd>.",
    "Try this: ```sh\nls one\n``` and tell me.",
    "1. Step\n\n   ```\n   one\n   ```\n\n> ```\n> one\n> ```\n\n```\nopen one",
    "Run this:\n\n    make one\n\nor\n\n\tx = one",
    "The sum is $$\n\\text{one}\n$$ here.{{cite web|title=one}}",
    '<a href="/one" title="a\none">Go</a> <!-- one --> <style>.one {}</style>',
    '![a red one](x.png) and [this][one].[^one]\n\n[one]: https://x.org "one"',
    "---\ntitle: one\n---\nText.",
    "WEBVTT\n\none\n00:01.000 --> 00:02.000\n<v one>Hello",
    "\ufeffThe Project Gutenberg eBook of X\none\n\n"
    "***START OF THIS PROJECT GUTENBERG EBOOK X,\nY***\n\nProduced by one\n\nText.\n\n"
    "End of Project Gutenberg's X\n\none",
    "one\n *** START OF THE PROJECT GUTENBERG EBOOK 1 ***\nText.\n"
    "      *** END OF THE PROJECT GUTENBERG EBOOK 1 ***\none",
]
# Each loses nothing, and has no word of code.
PROSE = [
    "He and/or she paid 1/2 of it on 1/2/2020, at 5 km/h.",
    "If a < b and 2 * 3 > c, pay $5 or $6 for 20 m².",
    "``Come,'' said he. `Why?' said she, `and where?'",
    "She wrote:\n\n    Dear Tom, I (sadly) have no\n    news of the one you want.",
    "The woods shewn\n\n     by the blunted light",
    "It ended.\n\n~~~\n\nThey met again.\n\n~~~\n\nIt began.",
    "Price: it is low.\nColour: they are red.",
    "Dear Judy:\n\nWe are well.\n\nDear Judy:\n\nWe are ill.",
    "Project Gutenberg is a library.\n\nEnd of Project Gutenberg funding came later.",
    "It was the first time that anyone in the village had seen a bicycle\n"
    "- or so he said.",
    "They could not content themselves with the view that had charmed Mrs.\n"
    "Foster: they wanted more. For the suitor it was quite a different\n"
    "matter: she refused to see him.",
]
# "¶" stands for a line break that starts a paragraph.
LINES = [
    "# Ann¶Tom came",
    "Needed:¶- Docker¶- Git¶1. Make¶• Rust",
    "tom met ravi¶they talked¶ok",
    "I went to the station yesterday and there I happened to meet Tom¶they talked¶ok",
    "Ann met Tom at the\nRitz, and after a while\nthey left.",
    '"My dear child, what is this that I hear about your sister today?"\nsaid Ann.',
    "Ann: it`s late¶Ben: they said it`s early",
]
LOGS = [
    "Ann: I came.\n\nBen:\nWe saw.",
    "**Ann:** I came.\n\n**Ben**: We saw.",
    "Monday\n[10:31] Ann: I came\n[10:32] Ben 🙂: we saw",
    "1/3/2021, 10:31 - Ann: I came\r\n1/3/2021, 10:32 - Ben: we saw",
    "10:31 <Ann> I came\n10:32 <@Ben> we saw",
    "Ann (00:12): I came\n[Ben]: we saw",
]


def grouped(words, numbers):
    runs = groupby(range(len(words)), numbers.__getitem__)
    return [" ".join(words.text[i] for i in run) for _, run in runs]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("text", NOT_PROSE)
def test_markup_holds_no_words(base, text, newline):
    words = read_words(base(text.replace("\n", newline)))
    assert len(words) > 0
    assert "one" not in words.lower


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_not_taken_for_markup(base, text):
    words = read_words(base(text))
    assert "".join(words.text) == "".join(text.split())
    assert not words.opaque
    assert not any(words.speaker)


@pytest.mark.parametrize(
    "mark",
    "[12] [a] [iv] [1,2] [^x] [dubious] ¹² † 【3】 <sup>[4]</sup> [5](#n)".split(),
)
def test_citation_marks_are_skipped(base, mark):
    words = read_words(base(f"He cast a bell{mark} here.{mark} It rang."))
    assert grouped(words, words.sentence) == ["He cast a bell here .", "It rang ."]


@pytest.mark.parametrize("text", LINES)
def test_which_line_breaks_start_a_paragraph(base, text):
    words = read_words(base(text.replace("¶", "\n")))
    assert [text.count("¶", 0, start) for start in words.start] == words.paragraph
    assert not words.opaque


@pytest.mark.parametrize("text", LOGS)
def test_typed_turns_have_speakers(base, text):
    words = read_words(base(text))
    said = [word for word in zip(words.lower, words.speaker, strict=True) if word[1]]
    assert [word for word in said if word[0] != "."] == [
        *[("i", "Ann"), ("came", "Ann")],
        *[("we", "Ben"), ("saw", "Ben")],
    ]


def test_wrapping_keeps_the_paragraphs_at_any_width(base):
    paragraphs = [
        "The rain had been falling on the roof of the old mill since the early morning "
        "and nobody in the village could remember a wetter spring than this one. " * 3,
        '"Will you go to the market with me, or shall I ask the miller?" said Ann. '
        '"He has a cart."',
        "Tom looked out at the yard and did not answer her for a long time. They "
        "waited.",
    ]
    for width in range(50, 80):
        text = "\n\n".join(textwrap.fill(p, width) for p in paragraphs)
        assert read_words(base.make_doc(text)).paragraph[-1] == 2, text


def test_a_wrap_ends_no_sentence_even_if_the_parser_ends_one(base):
    doc = Doc(
        base.vocab,
        words=["Ann", "met", "the", "porter", "\n", "and", "they", "left", "."],
        spaces=[True, True, True, False, False, True, True, False, False],
        tags=["NNP", "VBD", "DT", "NN", "_SP", "CC", "PRP", "VBD", "."],
        heads=[1, 1, 3, 1, 3, 7, 7, 7, 7],
        deps="nsubj ROOT det dobj dep cc nsubj ROOT punct".split(),
    )
    assert len(list(doc.sents)) == 2
    words = read_words(doc)
    assert grouped(words, words.sentence) == ["Ann met the porter and they left ."]
    assert (words.head[6], words.dep[6]) == (1, "conj")


def test_curly_contractions_are_read_as_straight_ones(base):
    text = (
        "I'm sure he's late, but I'd wait. We didn't go, and they've said we'll stay."
    )
    straight, curly = (read_words(base(t)) for t in (text, text.replace("'", "’")))
    for i in (i for i, word in enumerate(straight.text) if "'" in word):
        assert (curly.tag[i], curly.lemma[i]) == (straight.tag[i], straight.lemma[i])
    assert curly.dep[curly.text.index("n't")] == "neg"
