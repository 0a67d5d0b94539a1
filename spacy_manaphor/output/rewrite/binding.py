"""Pronouns that the sentence itself binds, where English allows no names."""

from collections.abc import Iterator, Sequence

from ...text import forms
from ...text.inflection import is_plural
from ...text.phrases import governor
from ...text.traits import Sort, sort_of
from ...text.words import Words
from .members import MemberWords
from .slots import SUBJECTS, Slot

_MAX_DEPTH = 20
_REACH = 60
_QUANTIFIERS = {"both", "each", "neither", "either", "all", "one", "none"}
# Unlike "behind them" or "with them", these need a reflexive to mean the subject.
_VERB_PREPOSITIONS = {"at", "to", "for", "from", "about", "by"}
_TAKE_THEY = {Sort.THEY, Sort.BOTH, Sort.COLLECTIVE, Sort.INDEFINITE}


def is_bound(
    words: Words, slot: Slot, mentions: Sequence[MemberWords], shown: range
) -> bool:
    """True for "Ann and Tom took their coats" and "the twins said they would come"."""
    i = slot.head
    sentence = words.sentence_of(i)
    near = range(
        max(sentence.start, shown.start, i - _REACH),
        min(sentence.stop, shown.stop, i + _REACH),
    )
    subjects = [s for s in _subjects_above(words, i) if s in near]
    for listed in _lists(words, near, mentions):
        in_clause = not any(
            words.dep[j] == "cc" or words.lower[j] in (";", ":")
            for j in range(listed[-1], i)
        )
        if slot.case == "possessive" or listed[0] > i or in_clause:
            return True
        if not set(listed).isdisjoint(subjects):
            return True
    # A verb's own object is never its subject, or it would be a reflexive.
    is_object = words.dep[i] in ("dobj", "dative") or (
        words.lower_at(i - 1) in _VERB_PREPOSITIONS
    )
    verb = governor(words, i) if is_object and slot.case != "possessive" else None
    return any(
        _may_be_same(words, subject, slot.word, mentions)
        for subject in subjects
        if words.head[subject] != verb
    )


def _subjects_above(words: Words, i: int) -> Iterator[int]:
    """The subjects of the clauses that hold this word, within its quotation."""
    node, has_subject = i, False
    for _ in range(_MAX_DEPTH):
        head = words.head[node]
        if head == node:
            return
        subjects = [c for c in words.children[head] if words.dep[c] in SUBJECTS]
        # A clause joined by "and" that has its own subject is out of the first's reach.
        for subject in () if words.dep[node] == "conj" and has_subject else subjects:
            if (
                subject < i
                and subject != node
                and words.quote[subject] == words.quote[i]
            ):
                yield subject
        node, has_subject = head, bool(subjects)


def _may_be_same(
    words: Words, subject: int, anaphor: int, mentions: Sequence[MemberWords]
) -> bool:
    """Whether the subject may stand for the same members as the anaphor."""
    lower = words.lower[subject]
    if words.lower[anaphor] in forms.WE:
        of_us = (
            words.lower_at(subject + 1) == "of" and words.lower_at(subject + 2) == "us"
        )
        return lower == "we" or of_us
    if any(m.words is words and m.head == subject for m in mentions):
        return False
    if lower in _QUANTIFIERS or sort_of(words, subject) in _TAKE_THEY:
        return True
    return is_plural(words, subject)


def _lists(
    words: Words, near: range, mentions: Sequence[MemberWords]
) -> Iterator[list[int]]:
    """The heads of each phrase that lists all the members: "Ann and her son"."""
    keys = [mention.keys for mention in mentions]
    run: list[int] = []
    for i in near:
        if not any(words.lower[i] in key for key in keys):
            continue
        run = [*run, i] if run and _are_joined(words, run[-1], i) else [i]
        found = {words.lower[j] for j in run}
        if len(run) >= len(keys) and all(found & key for key in keys):
            yield run


def _are_joined(words: Words, left: int, right: int) -> bool:
    if words.dep[right] == "conj" and words.head[right] == left:
        return True
    between = range(left + 1, right)
    # In "Bob met Ann and Tom left", the second name starts a clause.
    earlier = words.tag[max(words.sentence_of(left).start, left - _REACH) : left]
    starts_clause = (
        words.dep[right] in SUBJECTS
        and words.dep[left] not in SUBJECTS
        and any(tag.startswith("VB") for tag in earlier)
    )
    return (
        0 < len(between) <= 4
        and words.lower[left + 1] in (",", "and", "&", "or", "nor")
        and not any(words.tag[i].startswith(("VB", "IN", "MD")) for i in between)
        and not starts_clause
    )
