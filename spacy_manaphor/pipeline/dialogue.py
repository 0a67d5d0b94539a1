"""Process a conversation as one Doc."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..text.conversation import Conversation, Turn


def from_turns(
    nlp: Language, turns: Iterable[tuple[str, str] | Mapping[str, Any]]
) -> Doc:
    """A processed Doc from a conversation, with a sentence break at each turn.

    >>> doc = from_turns(nlp, [("Ann", "i met Ravi"), ("Ben", "how is he")])
    >>> [(turn.label_, turn.text) for turn in doc.spans["turns"]]
    [('Ann', 'i met Ravi'), ('Ben', 'how is he')]

    A turn is a (speaker, text) pair, or a message with "role" or "speaker" and with
    "content" or "text". The Doc's text is the turns' texts, joined by line breaks.
    `doc.spans["turns"]` has a Span for each turn, even an empty one. Use "" for an
    unknown speaker.
    """
    if not isinstance(nlp, Language):
        raise TypeError(
            f"from_turns takes a pipeline first, not {type(nlp).__name__}: "
            "from_turns(nlp, turns)."
        )
    conversation = Conversation.read(turns)
    return process_turns(nlp, nlp.make_doc(conversation.text), conversation.turns)


def process_turns(nlp: Language, doc: Doc, turns: Sequence[Turn]) -> Doc:
    """Run the components on a tokenized Doc, with its turns marked."""
    mark_turns(doc, turns)
    spoken = [turn for turn in doc.spans["turns"] if len(turn)]
    for turn in spoken[1:]:
        turn[0].is_sent_start = True
        if doc[turn.start - 1].is_space and turn.start > 1:
            doc[turn.start - 1].is_sent_start = False
    for _, component in nlp.pipeline:
        length = len(doc)
        doc = component(doc)
        # Span groups count tokens, so merging tokens leaves them pointing elsewhere.
        if len(doc) != length:
            mark_turns(doc, turns)
    return doc


def mark_turns(doc: Doc, turns: Iterable[Turn]) -> None:
    spans, at = [], 0
    for start, end, speaker in turns:
        span = doc.char_span(start, end, speaker, alignment_mode="expand")
        if span is None or start == end:
            span = Span(doc, at, at, speaker)
        spans.append(span)
        at = span.end
    doc.spans["turns"] = spans
