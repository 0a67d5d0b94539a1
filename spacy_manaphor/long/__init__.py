"""Texts of any length, as people type them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..text.conversation import Conversation, Turn
from .chains import Chains
from .cutting import cut
from .processing import Stages
from .stitching import Stitcher

Piece = tuple[int, Doc]

#: About fifteen times War and Peace.
MAX_CHARACTERS = 50_000_000
TOO_LONG = (
    f"is longer than the limit of {MAX_CHARACTERS:,} characters for one document. "
    "Split it into several."
)
_PIECE_SIZE = 40_000
_SURROGATE = re.compile("[\ud800-\udfff]")


def resolve_long(
    nlp: Language, text: str, *, chains: Iterable[Iterable[Sequence[int]]] | None = None
) -> Iterator[Piece]:
    """Resolve a text of any length, and yield it as (offset, Doc) pieces.

    >>> for offset, doc in resolve_long(nlp, novel):
    ...     for anaphor in doc._.plural_anaphors:
    ...         print(offset + anaphor.start_char, [m.name for m in anaphor.members])

    The pieces tile the text, and are cut at paragraphs where there are any. Entity
    numbers hold for the whole text. A link to an earlier piece is a Span of a small Doc
    with the sentences around it. The parser reads the text without its markup, hard
    wraps and curly quotes, but the pieces keep every character.

    chains: Another resolver's, each a list of (start, end) characters of the text. Each
        stays together and apart from the others. They may be incomplete.
    """
    if not isinstance(text, str):
        raise TypeError(
            f"resolve_long takes the text as a str, not a {type(text).__name__}. "
            "Read a file first, or use `manaphor resolve FILE`."
        )
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"The text {TOO_LONG}")
    given = None if chains is None else Chains(chains, text)
    return resolve_pieces(nlp, text, chains=given)


def resolve_conversation(
    nlp: Language, conversation: Conversation, chains: Chains | None = None
) -> Iterator[Piece]:
    """As `resolve_long`, with each piece's turns in its `doc.spans["turns"]`."""
    if len(conversation) > MAX_CHARACTERS:
        raise ValueError(f"The conversation {TOO_LONG}")
    return resolve_pieces(nlp, conversation.text, conversation.turns, chains)


def is_short(nlp: Language, text: str) -> bool:
    return len(text) <= _piece_size(nlp)


def resolve_short(nlp: Language, texts: Sequence[str]) -> list[Doc]:
    """For each short text the one piece that `resolve_long` gives, in one batch."""
    stages = Stages(nlp)
    docs = (
        parsed.doc if parsed.cleaned.text == parsed.text else parsed.as_typed()
        for parsed in stages.parse([(storable(text), ()) for text in texts])
    )
    return list(stages.finish(stages.resolve(docs)))


def resolve_pieces(
    nlp: Language, text: str, turns: Sequence[Turn] = (), chains: Chains | None = None
) -> Iterator[Piece]:
    text = storable(text)
    stretches = stretches_of(nlp, text)
    if len(stretches) == 1 and not (turns or chains):
        yield 0, resolve_short(nlp, [text])[0]
        return
    stitcher = Stitcher(Stages(nlp), text, turns, stretches, chains)
    for stretch in stretches:
        yield stretch.start, stitcher.resolve(stretch)


def stretches_of(nlp: Language, text: str) -> list[range]:
    return list(cut(text, _piece_size(nlp), nlp.max_length))


def _piece_size(nlp: Language) -> int:
    return min(_PIECE_SIZE, nlp.max_length)


def storable(text: str) -> str:
    """A Doc can't hold half an emoji, as truncated messages have."""
    return _SURROGATE.sub("\ufffd", text)
