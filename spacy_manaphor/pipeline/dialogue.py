"""Process a conversation as one Doc."""

from collections.abc import Iterable, Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span

_SEPARATOR = "\n"


def from_turns(nlp: Language, turns: Iterable[tuple[str, str]]) -> Doc:
    """A processed Doc from (speaker, text) pairs, with a sentence break at each turn.

    >>> doc = from_turns(nlp, [("Ann", "i met Ravi"), ("Ben", "how is he")])
    >>> [(turn.label_, turn.text) for turn in doc.spans["turns"]]
    [('Ann', 'i met Ravi'), ('Ben', 'how is he')]

    The Doc's text is the turns' texts, joined by line breaks. `doc.spans["turns"]`
    has a Span for each turn, even an empty one. Use "" for an unknown speaker.
    """
    if not isinstance(nlp, Language):
        raise TypeError(
            f"from_turns takes a pipeline first, not {type(nlp).__name__}: "
            "from_turns(nlp, turns)."
        )
    places, texts, start = [], [], 0
    for speaker, text in _checked(turns):
        first = start + len(text) - len(text.lstrip())
        places.append((first, first + len(text.strip()), speaker))
        texts.append(text)
        start += len(text) + len(_SEPARATOR)
    doc = nlp.make_doc(_SEPARATOR.join(texts))
    _mark(doc, places)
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
            _mark(doc, places)
    return doc


def _mark(doc: Doc, places: Sequence[tuple[int, int, str]]) -> None:
    spans, at = [], 0
    for start, end, speaker in places:
        span = doc.char_span(start, end, speaker, alignment_mode="expand")
        if span is None or start == end:
            span = Span(doc, at, at, speaker)
        spans.append(span)
        at = span.end
    doc.spans["turns"] = spans


def _checked(turns: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    fix = "Give a list of pairs of strings, such as [('Ann', 'Hi'), ('Ben', 'Hello')]."
    if isinstance(turns, str) or not isinstance(turns, Iterable):
        raise TypeError(f"turns is {turns!r:.60}, not a list of turns. {fix}")
    listed = list(turns)
    for n, turn in enumerate(listed):
        is_pair = isinstance(turn, tuple | list) and len(turn) == 2
        if not is_pair or not all(isinstance(part, str) for part in turn):
            raise TypeError(f"turns[{n}] is {turn!r:.60}, not (speaker, text). {fix}")
    return listed
