"""The baselines of section 6.2."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ...text.phrases import governor
from ...text.traits import PLURAL, sort_of
from ...text.words import Words
from .system import Choice, Resolver
from .text import Text, list_of, role_of

# How far back the sieve of Lee et al. looks for a pronoun's antecedent.
_SIEVE_SENTENCES = 3


def most_recent(count: int, text: Text, anaphor: int) -> list[int]:
    candidates = text.candidates(anaphor)
    return candidates[-count:] if len(candidates) > 1 else []


def at_random(text: Text, anaphor: int) -> list[int]:
    """Each candidate by the toss of a coin, until two or more are chosen."""
    candidates = text.candidates(anaphor)
    if len(candidates) < 2:
        return []
    # Seeded by the passage, so that the answer does not depend on the batch.
    coin = random.Random(" ".join(text.words.lower[candidates[0] : anaphor + 1]))
    while True:
        chosen = [i for i in candidates if coin.random() < 0.5]
        if len(chosen) > 1:
            return chosen


def by_rule(text: Text, anaphor: int) -> list[int]:
    words, candidates = text.words, text.candidates(anaphor)
    role = role_of(words, anaphor)
    if role == "other":
        return most_recent(2, text, anaphor)
    wanted = ("object", "preposition") if role == "object" else ("subject",)
    parallel = [i for i in candidates if role_of(words, i) in wanted]
    return (
        (parallel and _conjuncts(words, parallel[-1], candidates))
        or _from_two_sentences(words, parallel)
        or _subject_and_object(words, candidates)
        or most_recent(2, text, anaphor)
    )


def by_conjunction(text: Text, anaphor: int) -> list[int]:
    """The nearest phrase that agrees in number: a list, or else one plural noun."""
    candidates = text.candidates(anaphor, _SIEVE_SENTENCES)
    for i in reversed(candidates):
        if conjuncts := _conjuncts(text.words, i, candidates):
            return conjuncts
        if sort_of(text.words, i) in PLURAL:
            return [i]
    return []


def _conjuncts(words: Words, i: int, candidates: list[int]) -> list[int]:
    if (first := list_of(words, i)) is None:
        return []
    found = [j for j in candidates if list_of(words, j) == first]
    return found if len(found) > 1 else []


def _from_two_sentences(words: Words, mentions: list[int]) -> list[int]:
    last_of_each = list({words.sentence[i]: i for i in mentions}.values())
    return last_of_each[-2:] if len(last_of_each) > 1 else []


def _subject_and_object(words: Words, candidates: list[int]) -> list[int]:
    subjects = {
        governor(words, i): i for i in candidates if role_of(words, i) == "subject"
    }
    for i in reversed(candidates):
        if role_of(words, i) == "object" and governor(words, i) in subjects:
            return [subjects[governor(words, i)], i]
    return []


METHODS: dict[str, Callable[[Text, int], list[int]]] = {
    **{f"recent-{count}": partial(most_recent, count) for count in (2, 3, 4)},
    "random": at_random,
    "rule": by_rule,
    "lee": by_conjunction,
}


class Baseline(Resolver):
    def __init__(self, method: str, spans_key: str | None = None) -> None:
        if method not in METHODS:
            known = ", ".join(map(repr, METHODS))
            raise ValueError(f"Unknown method {method!r}. Choose one of: {known}.")
        super().__init__(spans_key)
        self.method = METHODS[method]

    def choose(self, text: Text, anaphors: Iterable[int]) -> Iterator[Choice]:
        return (Choice(self.method(text, anaphor)) for anaphor in anaphors)
