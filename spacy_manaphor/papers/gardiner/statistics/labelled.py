"""Labelled uses of *one*, and samples of them drawn as the thesis's were."""

import random
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ....results import storage
from ....results.schema import Record
from ....results.words import by_word
from ....text.anaphors import find_ones
from ....text.words import Words, read_words
from ....training.corpus import read_docs
from ..tags import Bigram
from . import published


@dataclass(eq=False)
class Item:
    """A *one* or *ones*, with whatever labels it has."""

    doc: Doc
    words: Words
    one: int
    use: str | None
    link: Record

    @cached_property
    def head(self) -> int | None:
        """The head of the labelled antecedent."""
        heads = self.words.within(self.link.get("antecedent_head") or (0, 0))
        return heads[-1] if heads else None

    def is_in(self, context: Bigram) -> bool:
        """The thesis draws on the singular alone."""
        singular = self.words.lower[self.one] == "one"
        return singular and context.matches(self.words, self.one)


class Labelled:
    def __init__(self, items: list[Item]) -> None:
        self.items = items
        self.uses = [item for item in items if item.use]
        self.anaphors = _linked(items)
        #: The three test sets of section 3.4.1.
        self.samples = {
            context: _draw([item for item in self.uses if item.is_in(context)], size)
            for context, (size, _) in published.TEST_SETS.items()
        }
        self.sampled_uses = [item for some in self.samples.values() for item in some]
        #: Chapter 4 studies the anaphors of the first set that have an antecedent.
        self.sampled_anaphors = _linked(next(iter(self.samples.values())))


def read_items(path: Path, nlp: Language) -> list[Item]:
    items = []
    for doc in read_docs(path, nlp):
        words = read_words(doc)
        ones = find_ones(words, range(len(words)))
        uses = by_word(words, ones, storage.records(doc, "one_uses"))
        links = by_word(words, ones, storage.records(doc, "one_anaphors"))
        items += [
            Item(doc, words, one, uses.get(one, {}).get("use"), links.get(one, {}))
            for one in ones
        ]
    return items


def _linked(items: list[Item]) -> list[Item]:
    return [item for item in items if item.head is not None]


def _draw(items: list[Item], size: int) -> list[Item]:
    return random.Random(0).sample(items, min(size, len(items)))
