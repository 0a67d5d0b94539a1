"""The stretches of text around anaphors that an encoder reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral

from spacy.util import registry

from ..errors import Errors, check_at_least
from ..text.anaphors import find_ones, find_plurals
from ..text.candidates import Suggester, is_nominal
from ..text.words import Words

_MODIFIER_DEPS = {"amod", "compound", "nmod", "poss", "relcl", "acl", "nummod"}


@dataclass(eq=False)
class Window:
    """Words that are encoded together, and the anaphors resolved from them.

    Windows may overlap, but each anaphor belongs to just one.
    """

    words: Words
    stretch: range
    ones: list[int] = field(default_factory=list)
    #: Only PluralResolver.v1 selects by these.
    plurals: list[int] = field(default_factory=list)
    #: A model's own finder and suggester, whose words must be encoded too.
    suggesters: Sequence[Suggester] = ()
    #: Other words that a model needs. `select` adds them, before anything is encoded.
    extra: set[int] = field(default_factory=set)

    @cached_property
    def points(self) -> list[int]:
        """The words that get an encoding."""
        words, stretch = self.words, self.stretch
        points = {i for i in stretch if is_nominal(words, i)}
        points.update(self.ones, self.plurals, find_plurals(words, stretch))
        points.update(i for i in self.extra if i in stretch)
        for suggester in self.suggesters:
            points.update(suggest(suggester, words, stretch))
        if self.ones:
            points.update(
                i
                for i in stretch
                if words.tag[i].startswith("JJ") or words.dep[i] in _MODIFIER_DEPS
            )
        return sorted(points)


def suggest(suggester: Suggester, words: Words, stretch: range) -> list[int]:
    """What a finder or a suggester gives, checked and in order."""
    name = getattr(suggester, "__name__", type(suggester).__name__)
    found = suggester(words, stretch)
    if not isinstance(found, Iterable):
        raise ValueError(Errors.NO_WORDS.format(name=name, found=found))
    indices = set()
    for i in found:
        # A list of flags would pass for the words 0 and 1.
        is_index = type(i) is int or (isinstance(i, Integral) and type(i) is not bool)
        if not (is_index and int(i) in stretch):
            raise ValueError(Errors.BAD_WORD.format(name=name, i=i, stretch=stretch))
        indices.add(int(i))
    return sorted(indices)


@dataclass(frozen=True)
class Windowing:
    one_look_back: int
    plural_look_back: int
    max_words: int
    min_ahead: int
    max_ahead: int
    sentence_slack: int

    def find(
        self,
        words: Words,
        plurals: Iterable[int] | None = None,
        suggesters: Sequence[Suggester] = (),
        start: int = 0,
    ) -> list[Window]:
        """Merge the contexts of neighbouring anaphors, as far as an encoder can read.

        All components get the same windows, so that they can share the encodings.

        start: The words before it need no windows.
        """
        everything = range(len(words))
        ones = set(find_ones(words, everything))
        plurals = set(find_plurals(words, everything) if plurals is None else plurals)
        windows: list[Window] = []
        for i in sorted(ones | plurals):
            look_back = self.one_look_back if i in ones else self.plural_look_back
            wanted, merged = self.context(words, i, look_back), None
            if windows and wanted.start < (last := windows[-1].stretch).stop:
                merged = range(
                    min(last.start, wanted.start), max(last.stop, wanted.stop)
                )
            if merged and len(merged) <= self.max_words:
                windows[-1].stretch = merged
            else:
                windows.append(Window(words, wanted, suggesters=suggesters))
            if i in ones:
                windows[-1].ones.append(i)
            if i in plurals:
                windows[-1].plurals.append(i)
        return [window for window in windows if window.stretch.stop > start]

    def context(self, words: Words, i: int, look_back: int) -> range:
        """The words around this one, in whole sentences where those are short."""
        start = max(0, i - look_back)
        sentence_start = words.sentence_of(start).start
        if start - sentence_start <= self.sentence_slack:
            start = sentence_start
        ahead = min(len(words) - 1, i + self.min_ahead)
        return range(start, min(words.sentence_of(ahead).stop, i + self.max_ahead))


@registry.misc("spacy_manaphor.Windows.v1")
def make_windowing(
    one_look_back: int = 120,
    plural_look_back: int = 170,
    max_words: int = 450,
    min_ahead: int = 12,
    max_ahead: int = 40,
    sentence_slack: int = 30,
) -> Windowing:
    """All in words.

    one_look_back, plural_look_back: How far a window reaches back from an anaphor.
    max_words: Neighbouring anaphors share a window of up to this size.
    min_ahead, max_ahead: The window ends with a sentence between these, if one does.
    sentence_slack: How much further it may reach back to start with a sentence.
    """
    check_at_least(1, max_ahead=max_ahead)
    check_at_least(
        0,
        one_look_back=one_look_back,
        plural_look_back=plural_look_back,
        min_ahead=min_ahead,
    )
    return Windowing(
        one_look_back, plural_look_back, max_words, min_ahead, max_ahead, sentence_slack
    )
