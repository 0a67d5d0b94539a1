"""Candidate antecedents, and the thesis's ways to score them (section 4.2)."""

from bisect import bisect_left
from collections.abc import Callable

from ...text.candidates import find_nouns
from ...text.phrases import first_conjunct, one_phrase
from ...text.words import Words
from .counts import PhraseIndex
from .properties import property_heads
from .roles import (
    ADVERBIAL,
    COMPLEMENT,
    OBJECT,
    SUBJECT,
    ancestors,
    dependents,
    modifies_next_noun,
    role,
)

#: Scores a candidate, given the words, the anaphor and its head. None rules it out.
Score = Callable[[Words, int, int], float | None]

# No antecedent in table 4.1 is further back. Words bound text without full stops.
_SENTENCES_BACK = 3
_WORDS_BACK = 400


def candidates(words: Words, one: int, pronouns: bool = False) -> list[int]:
    """The heads of the noun phrases before the anaphor's own, nearest first."""
    first = bisect_left(words.sentence, words.sentence[one] - _SENTENCES_BACK)
    stretch = range(max(first, one - _WORDS_BACK), one_phrase(words, one).first)
    heads = {i for i in find_nouns(words, stretch) if not modifies_next_noun(words, i)}
    if pronouns:
        heads |= {i for i in stretch if words.tag[i] in ("PRP", "EX")}
    return sorted(heads, reverse=True)


def rank(words: Words, one: int, heads: list[int], score: Score) -> list[int]:
    """The heads from best to worst. Those that tie keep their order."""
    scores = {i: value for i in heads if (value := score(words, one, i)) is not None}
    return sorted(scores, key=scores.__getitem__, reverse=True)


def previous_phrase(words: Words, one: int, noun: int) -> float:
    return noun - one


def previous_subject(words: Words, one: int, noun: int) -> float | None:
    return noun - one if role(words, noun) == SUBJECT else None


def heuristic(words: Words, one: int, noun: int) -> float:
    own, other = role(words, one), role(words, noun)
    coordinated = first_conjunct(words, one) == first_conjunct(words, noun)
    return (
        100 * (words.head[one] == noun and not coordinated)
        + 100 * (other == SUBJECT)
        + 50 * (own == COMPLEMENT and other == SUBJECT)
        + 100 * coordinated
        + 100 * (words.sentence[one] == words.sentence[noun])
        + 100 * (own == other)
    )


def salience(words: Words, one: int, noun: int) -> float:
    """Lappin and Leass's seven factors, halved for each sentence back."""
    first = first_conjunct(words, noun)
    dep, head, function = words.dep[first], words.head[first], role(words, noun)
    above = list(ancestors(words, first))
    existential = function == COMPLEMENT and bool(dependents(words, head, "expl"))
    oblique = dep == "pobj" and words.tag[words.head[head]].startswith("VB")
    adverbial = function == ADVERBIAL or any(_is_set_off(words, i) for i in above)
    embedded = any(words.tag[i].startswith("NN") for i in above)
    weight = (
        100
        + 80 * (function == SUBJECT)
        + 70 * existential
        + 50 * (function == OBJECT and dep != "dative")
        + 40 * (dep == "dative" or (oblique and not adverbial))
        + 80 * (not embedded)
        + 50 * (not adverbial)
    )
    return weight / 2 ** (words.sentence[one] - words.sentence[noun])


def by_counts(index: PhraseIndex, grammar: bool) -> Score:
    """How often the noun stands with the anaphor's properties, out of all its uses."""

    def score(words: Words, one: int, noun: int) -> float:
        head = words.lower[noun]
        together = index.phrases([head, *property_heads(words, one)])
        share = together / index.phrases([head]) if together else 0.0
        if not grammar:
            return share
        same_sentence = words.sentence[one] == words.sentence[noun]
        return share + same_sentence + (role(words, noun) == SUBJECT)

    return score


SCORES: dict[str, Score] = {
    "previous_phrase": previous_phrase,
    "previous_subject": previous_subject,
    "heuristic": heuristic,
    "salience": salience,
}


def _is_set_off(words: Words, i: int) -> bool:
    """Whether the word opens an adverbial phrase, before its verb or after a comma."""
    verb = words.head[i]
    if words.dep[i] != "prep" or not words.tag[verb].startswith("VB"):
        return False
    return i < verb or words.lower_at(i - 1) == ","
