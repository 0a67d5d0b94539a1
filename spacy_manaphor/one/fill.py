"""Spell out what an anaphoric *one* stands for."""

from collections.abc import Sequence

from ..mentions import forms
from ..mentions.inflection import in_number, with_article
from ..mentions.lexicon import attribute
from ..mentions.phrases import Modifier, Phrase
from ..mentions.traits import is_name
from ..mentions.words import Words

# After these, "one" is a count that stays: "only one", "not one", "at least one".
_COUNTING = {"only", "just", "least", "exactly", "even", "than", "single"}


def make_fill(
    words: Words, own: Phrase, head: int, inherited: Sequence[Modifier]
) -> str:
    """The words that replace *one*: the head noun, and what it inherits that fits."""
    one = own.head
    said = set(words.lower[own.first : own.last + 1])
    kept = [m for m in inherited if words.lower[m.root] not in said]
    before = [i for m in kept if m.last < head for i in range(m.first, m.last + 1)]
    text = _spell(words, [*_bound_to(words, head, before), head], one)
    # "the one in blue" has no room for a second phrase after its noun, except "of".
    after = [m for m in kept if m.first > head]
    if own.last > one:
        after = [
            m for m in after if words.lower[m.first] == "of" != words.lower[one + 1]
        ]
    text = " ".join([text, *(words.quoted(m.first, m.last) for m in after)])
    if words.lower[one] == "ones" or _has_determiner(words, own):
        return text
    if words.lower_at(one - 1) in _COUNTING or _is_counted(words, one):
        return f"one {text}"
    return with_article(text)


def _bound_to(words: Words, head: int, before: list[int]) -> list[int]:
    """The words before the head, with any that a hyphen binds to it: "sea-chest"."""
    first = head
    while first > 1 and words.text[first - 1] == "-":
        if words.end[first - 2] != words.start[first] - 1:
            break
        first -= 2
    kept = [i for i in before if i < first]
    return [*kept, *range(first, head)]


def _spell(words: Words, phrase: list[int], one: int) -> str:
    text = ""
    for n, i in enumerate(phrase):
        word = words.quoted(i, i)
        if i == phrase[-1]:
            word = in_number(words, i, plural=words.lower[one] == "ones")
        if _has_incidental_capital(words, i):
            word = word.lower()
        touches = n and words.end[phrase[n - 1]] == words.start[i]
        text += word if touches or not n else f" {word}"
    return text


def _has_incidental_capital(words: Words, i: int) -> bool:
    opens = i == words.sentence_of(i).start or words.lower_at(i - 1) in ('"', "'")
    if not opens or not words.text[i].istitle():
        return False
    if words.tag[i].startswith("JJ"):
        return attribute(words.lower[i]) != "place"
    return not is_name(words, i)


def _has_determiner(words: Words, own: Phrase) -> bool:
    before = words.lower_at(own.head - 1)
    if before in forms.DETERMINERS | forms.POSSESSIVES or before == "'s":
        return True
    return any(
        words.dep[i] not in ("advmod", "quantmod") for i in range(own.first, own.head)
    )


def _is_counted(words: Words, one: int) -> bool:
    """Whether the word contrasts with another: "one ... the other", "one or two"."""
    ahead = words.lower[one + 1 : min(one + 20, words.sentence_of(one).stop)]
    return (
        ahead[:1] == ["more"]
        or ahead[:2] == ["or", "two"]
        or (not {"other", "another", "others"}.isdisjoint(ahead))
    )
