import random

import pytest

from spacy_manaphor import Member, OneAnaphor, OneUse, PluralAnaphor, resolve_long

STORY = (
    "Ann met Mrs. Reed at the shop. They like big oak tables and bought\na small one."
    "\n\nThe dogs barked at their owner. They say one never knows, and the two left."
)


@pytest.fixture
def story(base):
    """A parsed Doc with an anaphor of most kinds, set by hand."""
    doc = base(STORY)

    def span(words, after=""):
        start = STORY.index(after + words) + len(after)
        return doc.char_span(start, start + len(words))

    pair = [
        Member(span("Ann"), name="Ann", entity=0),
        Member(span("Mrs. Reed"), name="Mrs. Reed", entity=1),
    ]
    dogs = Member(span("The dogs"), name="The dogs", entity=2)
    doc._.plural_anaphors = [
        PluralAnaphor(span("They")[0], "split", pair, score=0.9),
        PluralAnaphor(span("their")[0], "group", [dogs], score=0.4),
        PluralAnaphor(span("They", "owner. ")[0], "none"),
        PluralAnaphor(span("two")[0], "split", pair, span=span("the two")),
    ]
    doc._.one_uses = [
        OneUse(span("one")[0], "anaphoric"),
        OneUse(span("one", "say ")[0], "generic", "impersonal"),
    ]
    doc._.one_anaphors = [
        OneAnaphor(
            span("one")[0],
            span("big oak tables"),
            span("tables")[0],
            span=span("a small one"),
            score=0.75,
            antecedent_type="kind",
            relation="contrasting",
            inherited=[span("oak")],
            contrasting=[span("big")],
            fill="oak table",
        )
    ]
    return doc


@pytest.fixture(scope="package")
def random_docs(base):
    """Untidy texts with arbitrary links: nested, crossing, and across sentences."""
    chooser = random.Random(0)
    words = [
        *["Ann", "Tom", "the", "red", "cat", "saw", "they", "them", "one", "and", "."],
        *["<b>", "&amp;", "_", "#", "=1+1", "a|b", "😀", '"', ",", "\\n", "\x1b[2J"],
    ]
    gaps = [" "] * 12 + ["\n", "\n\n", "\r\n", "\t", "  ", "\xa0", "\u2028"]
    texts = [
        "".join(chooser.choice(gaps) + chooser.choice(words) for _ in range(50))
        + chooser.choice(["", " ", "\n"])
        for _ in range(25)
    ]
    docs = list(base.pipe(texts))
    for doc in docs:
        heads = [token for token in doc if token.text in ("Ann", "Tom", "cat", "red")]

        def member(head, doc=doc):
            start = max(0, head.i - chooser.randrange(4))
            span = doc[start : head.i + 1 + chooser.randrange(3)]
            return Member(span, head, name=head.text, entity=head.i)

        doc._.plural_anaphors = [
            PluralAnaphor(token, "split", list(map(member, chooser.sample(heads, 2))))
            for token in doc
            if token.text in ("they", "them")
        ]
        doc._.one_anaphors = [
            OneAnaphor(token, (noun := member(chooser.choice(heads))).span, noun.head)
            for token in doc
            if token.text == "one"
        ]
    return docs


@pytest.fixture(scope="package")
def pieces(nlp):
    """A text whose second piece points back into the first."""
    text = (
        "The day was cold. " * 8
        + "Ann met Tom at the shelter and saw a black dog.\n\n"
        + "They chose the brown one."
        + " The day was warm." * 8
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_manaphor.long._PIECE_SIZE", 220)
        pieces = list(resolve_long(nlp, text))
    (_, _), (_, second) = pieces
    assert second._.plural_anaphors[0].members[0].span.doc is not second
    return pieces
