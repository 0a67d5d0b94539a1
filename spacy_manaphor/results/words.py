"""Match stored records to the words of a parse."""

from collections.abc import Iterable, Sequence

from ..text.words import Words
from .schema import Record
from .views import first_from


def by_word(
    words: Words, anaphors: Iterable[int], records: Sequence[Record] | None
) -> dict[int, Record]:
    """The record of each of these words that has one."""
    found = {}
    for i in anaphors if records else ():
        assert records is not None
        at = first_from(records, words.end[i]) - 1
        # "the two" may be labelled whole, and "they" within "they'd" in part.
        if at >= 0 and words.start[i] < records[at]["word"][1] <= words.end[i]:
            found[i] = records[at]
    return found
