"""The stretches of text around anaphors that an encoder reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..text.anaphors import find_ones, find_plurals
from ..text.candidates import is_nominal
from ..text.words import Words

ONE_LOOK_BACK = 120
PLURAL_LOOK_BACK = 170
MAX_WORDS = 450
_MIN_AHEAD, _MAX_AHEAD, _SENTENCE_SLACK = 12, 40, 30
_MODIFIER_DEPS = {"amod", "compound", "nmod", "poss", "relcl", "acl", "nummod"}


class _Blank(str):
    pass


#: Stands among a text's words for one that the encoder is to guess.
BLANK = _Blank("\0")


@dataclass(eq=False)
class Window:
    """Words that are encoded together, and the anaphors answered from them.

    Windows may overlap, but each anaphor belongs to just one.
    """

    words: Words
    stretch: range
    ones: list[int] = field(default_factory=list)
    plurals: list[int] = field(default_factory=list)

    @cached_property
    def points(self) -> list[int]:
        """The words that a model may ask the encoder about."""
        words, stretch = self.words, self.stretch
        points = {i for i in stretch if is_nominal(words, i)}
        points.update(self.ones, self.plurals)
        points.update(find_plurals(words, stretch))
        if self.ones:
            points.update(
                i
                for i in stretch
                if words.tag[i].startswith("JJ") or words.dep[i] in _MODIFIER_DEPS
            )
        return sorted(points)


def find_windows(words: Words, plurals: Sequence[int] | None = None) -> list[Window]:
    """Merge the contexts of neighbouring anaphors, as far as an encoder can read.

    The windows are the same for all three components, so that they can share them.
    """
    everything = range(len(words))
    ones = set(find_ones(words, everything))
    plural_set = set(find_plurals(words, everything) if plurals is None else plurals)
    windows: list[Window] = []
    for i in sorted(ones | plural_set):
        wanted = context(words, i, ONE_LOOK_BACK if i in ones else PLURAL_LOOK_BACK)
        if windows and wanted.start < (last := windows[-1].stretch).stop:
            merged = range(min(last.start, wanted.start), max(last.stop, wanted.stop))
        else:
            merged = None
        if merged and len(merged) <= MAX_WORDS:
            windows[-1].stretch = merged
        else:
            windows.append(Window(words, wanted))
        (windows[-1].ones if i in ones else windows[-1].plurals).append(i)
    return windows


def context(words: Words, i: int, look_back: int) -> range:
    """The words around this one, in whole sentences where those are not too long."""
    start = max(0, i - look_back)
    sentence_start = words.sentence_of(start).start
    if start - sentence_start <= _SENTENCE_SLACK:
        start = sentence_start
    ahead = min(len(words) - 1, i + _MIN_AHEAD)
    return range(start, min(words.sentence_of(ahead).stop, i + _MAX_AHEAD))
