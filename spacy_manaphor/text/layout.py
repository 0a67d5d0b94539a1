"""How a text is laid out: its markup, paragraphs, lists and turns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from .chat import find_typed_turns
from .conversation import Turn
from .lines import NEWLINE, UNREAD, find_breaks
from .markdown import Items, read_blocks, read_html_lists, read_inline
from .markup import (
    Markup,
    find_boilerplate,
    find_elements,
    find_technical_words,
    mask,
    without_overlaps,
)
from .quotes import straighten


@dataclass
class Layout:
    """All in text order, and in characters of the text as typed."""

    markup: list[Markup] = field(default_factory=list)
    #: Where a paragraph, an item or a turn starts.
    breaks: list[int] = field(default_factory=list)
    line_starts: list[int] = field(default_factory=list)
    lists: list[Items] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)


def read_layout(text: str, turns: Sequence[Turn] = ()) -> Layout:
    """Each given turn is read apart, so that its markup can't swallow the next."""
    line_starts = [match.end() for match in NEWLINE.finditer(text)]
    layout = Layout(line_starts=line_starts, turns=list(turns))
    for at, end in pairwise(sorted({0, len(text), *(turn.start for turn in turns)})):
        part = _read(straighten(text[at:end]), find_turns=not turns)
        layout.markup += (Markup(at + a, at + b, kind) for a, b, kind in part.markup)
        layout.breaks += (at + start for start in part.breaks)
        layout.lists += ([(at + a, at + b) for a, b in items] for items in part.lists)
        layout.turns += part.turns
    return layout


def _read(text: str, find_turns: bool) -> Layout:
    # Each step sees the text without what the earlier ones have found.
    found = list(find_boilerplate(text))
    marks, lists = read_blocks(mask(text, found, " ", "x"))
    found += marks
    found += find_elements(mask(text, found, " ", "x"))
    rest = mask(text, found, UNREAD, "x")
    labelled = list(find_typed_turns(rest)) if find_turns else []
    found += (Markup(start, turn.start, "block") for start, turn in labelled)

    rest = mask(text, found, " ", "x")
    lists += read_html_lists(rest)
    words = list(find_technical_words(rest))
    blocks = [start for start, _, kind in found if kind == "block"]
    found += [*words, *read_inline(mask(rest, words, ".", "x"), blocks)]
    markup = without_overlaps(found)

    breaks = {start for start, _, kind in markup if kind == "block"}
    breaks.update(find_breaks(mask(text, markup, UNREAD, "x")))
    turns = [turn for _, turn in labelled]
    return Layout(markup, sorted(breaks), lists=lists, turns=turns)
