"""Another resolver's chains for a whole text, as character offsets."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..output.chains import read_chains
from ..text.phrases import head_of
from ..text.words import Offsets, Words


class Chains:
    """Raises a TypeError or a ValueError for chains that don't fit the text."""

    def __init__(self, clusters: Any, text: str) -> None:
        chains = read_chains(clusters, text)
        counts = Counter(mention for chain in chains for mention in set(chain))
        _check_aligned(list(counts), text)
        # A plural may be in the chain of each of its members, and is none of them.
        self._mentions = sorted(
            (*mention, number)
            for number, chain in enumerate(chains)
            for mention in chain
            if counts[mention] == 1
        )

    def __len__(self) -> int:
        return len(self._mentions)

    def heads(self, words: Words, at: int) -> Iterator[tuple[int, int]]:
        """Each mention's head and chain, among words whose Doc stands at `at`."""
        stop = at + len(words.source)
        first, last = (bisect_left(self._mentions, (edge,)) for edge in (at, stop))
        for start, end, chain in self._mentions[first:last]:
            head = head_of(words, (start - at, end - at)) if end <= stop else None
            if head is not None:
                yield head, chain


def _check_aligned(mentions: list[Offsets], text: str) -> None:
    """Offsets that count something else would mostly still lie within the text."""

    def splits_word(at: int) -> bool:
        return 0 < at < len(text) and text[at - 1 : at + 1].isalnum()

    astray = [m for m in mentions if splits_word(m[0]) or splits_word(m[1])]
    if len(astray) > max(1, len(mentions) / 5):
        start, end = min(astray)
        raise ValueError(
            f"{len(astray)} of the {len(mentions)} mentions cut a word, such as "
            f"{[start, end]}: {text[start:end]!r:.40}. Count the characters of this "
            "very text, not tokens or bytes. A CRLF counts as two."
        )
