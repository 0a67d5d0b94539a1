"""The tracker's windows for the models of *one*, so that a text is encoded once."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from spacy.util import registry

from ...text.candidates import Suggester, find_mentions
from ...text.words import Words
from ..entities.windows import Reach, find_windows
from ..windows import Window, Windowing, make_windowing


@dataclass(frozen=True)
class SharedWindowing(Windowing):
    reach: Reach

    def find(
        self,
        words: Words,
        plurals: Iterable[int] | None = None,
        suggesters: Sequence[Suggester] = (),
        start: int = 0,
    ) -> list[Window]:
        if plurals is not None:
            raise ValueError(
                "TrackerWindows.v1 is for the models of *one*. Give PluralResolver.v1 "
                "the windows spacy_manaphor.Windows.v1."
            )
        return [
            Window(words, w.stretch, w.ones, suggesters=suggesters, extra={*w.points})
            for w in find_windows(words, find_mentions, self.reach, start)
            if w.ones
        ]


@registry.misc("spacy_manaphor.TrackerWindows.v1")
def make_shared_windowing(
    max_words: int = 420, look_back: int = 100, look_ahead: int = 30
) -> Windowing:
    """For one_classifier and one_antecedent. The settings must be the tracker's."""
    reach = Reach(max_words, look_back, look_ahead)
    return SharedWindowing(*astuple(make_windowing()), reach)  # type: ignore[call-arg]
