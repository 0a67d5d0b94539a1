"""What the paper's systems share: each picks mentions for every *they* and *them*."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ...results.schema import Record, as_score
from ...text.phrases import mention_extent
from ...text.traits import name_start
from ...text.words import Words
from .text import Text, list_of, type_of


class Choice(NamedTuple):
    heads: Sequence[int]
    score: float = 1.0


class Resolver(ABC):
    """A `System` for `plural_clusterer`.

    The paper is told which pronouns have several antecedents, so a resolver takes
    that for granted. It knows mentions, not entities.
    """

    def __init__(self, spans_key: str | None = None) -> None:
        self.spans_key = spans_key

    @abstractmethod
    def choose(self, text: Text, anaphors: Iterable[int]) -> Iterator[Choice]:
        """The antecedents of each anaphor."""

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        texts = (Text.read(doc, self.spans_key) for doc in docs)
        return [self.resolve(text, text.anaphors) for text in texts]

    def resolve(self, text: Text, anaphors: Sequence[int]) -> list[Record]:
        choices = zip(anaphors, self.choose(text, anaphors), strict=True)
        return [as_record(text.words, anaphor, choice) for anaphor, choice in choices]


def as_record(words: Words, anaphor: int, choice: Choice) -> Record:
    return {
        "word": words.offsets(anaphor),
        "span": words.offsets(anaphor),
        "score": as_score(choice.score),
        "kind": _kind(words, choice.heads),
        "members": [_member(words, head, anaphor) for head in sorted(choice.heads)],
        "previous": None,
    }


def _kind(words: Words, heads: Sequence[int]) -> str:
    if len(heads) < 2:
        return "group" if heads else "unresolved"
    lists = {list_of(words, head) for head in heads}
    return "coordinated" if len(lists) == 1 and None not in lists else "split"


def _member(words: Words, head: int, anaphor: int) -> Record:
    first, last = mention_extent(words, head, without=anaphor)
    kind = type_of(words, head)
    name = (name_start(words, head), head) if kind == "proper" else (first, last)
    return {
        "span": words.offsets(first, last),
        "head": words.offsets(head),
        "name": None if kind == "pronoun" else words.quoted(*name),
        "name_span": None if kind == "pronoun" else words.offsets(*name),
        "entity": None,
    }
