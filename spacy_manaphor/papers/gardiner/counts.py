"""An index of running text that answers the thesis's web searches."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np

from ...errors import check_version
from ...models.layers import Ints

FORMAT_VERSION = 1
PAGE_WORDS = 500

# Like a search engine, the index ignores case and punctuation.
_WORD = re.compile(r"[^\W_]+")
_BOUNDARY = ""
_HOW_TO_BUILD = (
    "Build it with `python -m project.papers.gardiner` in a checkout of spacy-manaphor."
)


class PhraseIndex:
    """The words of some texts as one array of numbers, and where each word occurs."""

    def __init__(
        self, tokens: Ints, vocabulary: Sequence[str], sources: Sequence[str]
    ) -> None:
        self.sources = list(sources)
        self._tokens = tokens
        self._numbers = {word: number for number, word in enumerate(vocabulary)}
        self._frequency = np.bincount(tokens)
        self._ends = np.cumsum(self._frequency)

    @classmethod
    def from_texts(cls, texts: Iterable[tuple[str, str]]) -> Self:
        """texts: (name, text) pairs. No phrase runs from one text into the next."""
        numbers: dict[str, int] = defaultdict(count(1).__next__, {_BOUNDARY: 0})
        parts, sources = [np.zeros(1, dtype="int32")], []
        for name, text in texts:
            words = [*_WORD.findall(text.lower()), _BOUNDARY]
            parts.append(np.fromiter(map(numbers.__getitem__, words), dtype="int32"))
            sources.append(name)
        return cls(np.concatenate(parts), list(numbers), sources)

    @classmethod
    def from_disk(cls, path: Path) -> Self:
        if not path.is_file():
            raise OSError(f"Can't find the phrase index {path}. {_HOW_TO_BUILD}")
        no_index = f"{path} is not a phrase index. {_HOW_TO_BUILD}"
        try:
            with np.load(path) as file:
                saved = dict(file)
            version = int(saved["version"])
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
            raise ValueError(no_index) from error
        check_version(str(path), version, FORMAT_VERSION)
        try:
            vocabulary = saved["vocabulary"].tobytes().decode().split(" ")
            return cls(saved["tokens"], vocabulary, saved["sources"].tolist())
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(no_index) from error

    def to_disk(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"{path.name}.part")
        with unfinished.open("wb") as file:
            np.savez(
                file,
                version=FORMAT_VERSION,
                tokens=self._tokens,
                vocabulary=np.frombuffer(" ".join(self._numbers).encode(), "uint8"),
                sources=np.array(self.sources, dtype=str),
            )
        unfinished.replace(path)

    def __len__(self) -> int:
        return len(self._tokens) - int(self._frequency[0])

    def phrases(self, words: Sequence[str]) -> int:
        """How often the words stand side by side: the sum over all their orders."""
        query = self._query(words)
        if len(query) < 2:
            return int(self._frequency[query].sum())
        # Looking around the rarest word spares one search for each order.
        at = self._places(query[0])
        around = self._stretches(at - len(query) + 1, 2 * len(query) - 1)
        at = at[(around == query[1]).any(axis=1)]
        starts = np.unique(at[:, None] - np.arange(len(query)))
        found = np.sort(self._stretches(starts, len(query)), axis=1)
        return int((found == sorted(query)).all(axis=1).sum())

    def pages(self, words: Sequence[str]) -> int:
        """How many pages of running text hold all the words, anywhere."""
        query = self._query(words)
        if not query:
            return 0
        pages = np.unique(self._places(query[0]) // PAGE_WORDS)
        for number in query[1:]:
            pages = pages[np.isin(pages, self._places(number) // PAGE_WORDS)]
        return len(pages)

    def _query(self, words: Sequence[str]) -> list[int]:
        """The words' numbers, rarest first, or none if any word never occurs."""
        pieces = _WORD.findall(" ".join(words).lower())
        if not all(piece in self._numbers for piece in pieces):
            return []
        numbers = (self._numbers[piece] for piece in pieces)
        return sorted(numbers, key=self._frequency.__getitem__)

    def _places(self, number: int) -> Ints:
        return self._by_word[self._ends[number - 1] : self._ends[number]]

    def _stretches(self, starts: Ints, length: int) -> Ints:
        return self._tokens.take(starts[:, None] + np.arange(length), mode="clip")

    @cached_property
    def _by_word(self) -> Ints:
        return np.argsort(self._tokens).astype("int32")
