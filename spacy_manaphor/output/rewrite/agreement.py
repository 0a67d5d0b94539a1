"""Make a clause's verbs agree with the name that replaces its pronoun."""

from collections.abc import Iterator

from ...text.inflection import third_person
from ...text.words import Words

_AUXILIARIES = ("aux", "auxpass")


def singular_verbs(words: Words, subject: int) -> Iterator[tuple[int, int, str]]:
    """The first word, last word and new text of each verb that must change."""
    top = words.head[subject]
    joined = (
        verb
        for verb in words.children[top]
        if words.dep[verb] == "conj" and not _has_subject(words, verb)
    )
    has_auxiliary = _finite(words, top) != top
    for verb in (top, *joined):
        i = _finite(words, verb)
        # In "do they deliver and take cards", the second verb stays an infinitive.
        is_infinitive = i == verb != top and has_auxiliary
        is_present = words.tag[i] in ("VBP", "VB") or words.lower[i] == "were"
        if is_present and not is_infinitive and not words.touches(i):
            last = i + (words.lower_at(i + 1) in ("n't", "nt"))
            text = third_person(words.lower[i])
            yield i, last, text + words.source[words.end[i] : words.end[last]]


def is_or_has(words: Words, i: int) -> str:
    """What this "'s" is short for."""
    verb = words.head[i]
    is_perfect = words.dep[i] == "aux" and words.tag[verb] in ("VBN", "VBD")
    following = {words.lower_at(i + 1), words.lower_at(i + 2)}
    return "has" if is_perfect or following & {"been", "got"} else "is"


def _finite(words: Words, verb: int) -> int:
    return next((i for i in words.children[verb] if words.dep[i] in _AUXILIARIES), verb)


def _has_subject(words: Words, verb: int) -> bool:
    return any(words.dep[i].startswith("nsubj") for i in words.children[verb])
