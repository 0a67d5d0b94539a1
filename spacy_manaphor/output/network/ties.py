"""The places in a text that tie people to each other."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import combinations, pairwise
from typing import NamedTuple

from ...results.schema import Record, all_members
from ...text import forms
from ...text.outline import Outline

_JOINER = re.compile(r"[_*]*(,?)\s*(and\s|&|(?<=,))[\s_*]*", re.IGNORECASE)
_COUPLE = re.compile(r"\b([A-Z]\w+\.?)\s+and\s+(Mrs\.?|Lady)\s+([A-Z]\w+)")
_GENITIVE = re.compile(r"['’]s\b")
_NEXT_WORD = re.compile(r"\s+\w")
_OBJECTS = {"me", "him", "her", "us", "them"}
_SUBJECTS = {"i", "he", "she", "we", "they"}


class Kind(StrEnum):
    TOGETHER = "together"
    SPEAKING = "speaking"


class Tie(NamedTuple):
    """One count of an edge. For speech, `first` speaks to `second`."""

    first: str
    second: str
    kind: Kind
    score: float
    start: int
    end: int


class _Event(NamedTuple):
    start: int
    end: int
    kind: Kind
    score: float
    #: Ids. For speech, the speaker and then one addressee.
    entities: list[int]


class _Item(NamedTuple):
    start: int
    end: int
    score: float
    entity: int


def find_ties(
    results: Record, outline: Outline, people: Mapping[int, str], min_score: float = 0
) -> Iterator[Tie]:
    """In text order. One group, or one speaker and addressee, counts once a paragraph.

    people: The name of each entity that may be tied.
    """
    events = [
        *_plurals(results),
        *_lists(results, people),
        *_couples(results),
        *_quotations(results),
        *_turns(results, outline),
    ]
    seen = set()
    for start, end, kind, score, entities in sorted(events):
        names = list(dict.fromkeys(people[n] for n in entities if n in people))
        if kind is Kind.TOGETHER:
            names.sort()
        key = outline.paragraph(start), kind, *names
        if score >= min_score and key not in seen:
            seen.add(key)
            for first, second in combinations(names, 2):
                yield Tie(first, second, kind, score, start, end)


def _plurals(results: Record) -> Iterator[_Event]:
    entities = results["entities"]
    by_head = {m["head"][1]: e["id"] for e in entities for m in e["mentions"]}
    groups = {e["id"]: e["members"] for e in entities if e.get("members")}
    for plural in results.get("plural_anaphors") or ():
        # A member that was added by hand may have only its head.
        ids = (
            by_head.get(member["head"][1], -1)
            if member.get("entity") is None
            else member["entity"]
            for member in all_members(plural)
        )
        members = [part for n in ids for part in groups.get(n, [n])]
        start, end = plural["word"]
        yield _Event(start, end, Kind.TOGETHER, plural.get("score", 1.0), members)


def _lists(results: Record, people: Container[int]) -> Iterator[_Event]:
    """Mentions that are joined as in "Ann, Tom and Nora"."""
    text = results["text"]
    persons = (
        e for e in results["entities"] if e.get("kind") == "person" or e["id"] in people
    )
    listed: list[_Item] = []
    for item in _outermost(persons):
        joiner = listed and _JOINER.fullmatch(text, listed[-1].end, item.start)
        if not joiner:
            listed = []
        listed.append(item)
        if joiner and joiner[2]:
            # After a comma, a second name mostly opens a clause of its own.
            if len(listed) > 1 + len(joiner[1]) and _closes_list(text, *listed[-2:]):
                score = min(item.score for item in listed)
                entities = [item.entity for item in listed]
                yield _Event(listed[0].start, item.end, Kind.TOGETHER, score, entities)
            listed = [item]


def _outermost(entities: Iterable[Record]) -> Iterator[_Item]:
    """In "her sister" only the sister counts."""
    items = (
        _Item(start, end, mention.get("score", 1.0), entity["id"])
        for entity in entities
        for mention in entity["mentions"]
        for start, end in [mention.get("span") or mention["head"]]
    )
    done = 0
    for item in sorted(items, key=lambda item: (item.start, -item.end)):
        if item.start >= done:
            done = item.end
            yield item


def _closes_list(text: str, before: _Item, last: _Item) -> bool:
    """False for "Ann and Tom's dog", "Ann and her dog" and "saw him and she left"."""
    first, second = (text[item.start : item.end].lower() for item in (before, last))
    owns = second in forms.POSSESSIVES and _NEXT_WORD.match(text, last.end)
    is_clause = first in _OBJECTS and second in _SUBJECTS
    return not (owns or is_clause or _GENITIVE.match(text, last.end))


def _couples(results: Record) -> Iterator[_Event]:
    """In "Mr. and Mrs. Reed" the first title is no mention."""
    ids = _ids_by_name(results)
    for match in _COUPLE.finditer(results["text"]):
        *titles, surname = match.groups()
        pair = [ids.get(f"{title} {surname}", -1) for title in titles]
        yield _Event(match.start(), match.end(), Kind.TOGETHER, 1.0, pair)


def _quotations(results: Record) -> Iterator[_Event]:
    for quotation in results.get("quotations") or ():
        (start, end), score = quotation["span"], quotation.get("score", 1.0)
        if (speaker := quotation.get("speaker")) is not None:
            for hearer in quotation.get("addressees", ()):
                yield _Event(start, end, Kind.SPEAKING, score, [speaker, hearer])


def _turns(results: Record, outline: Outline) -> Iterator[_Event]:
    """A turn of a conversation or a play is said to the speaker before it."""
    ids = _ids_by_name(results)
    for before, turn in pairwise(outline.turns):
        pair = [ids.get(turn.speaker, -1), ids.get(before.speaker, -1)]
        yield _Event(turn.start, turn.end, Kind.SPEAKING, 1.0, pair)


def _ids_by_name(results: Record) -> dict[str, int]:
    entities = results["entities"]
    ids = {alias: e["id"] for e in entities for alias in e.get("aliases", ())}
    return ids | {e["name"]: e["id"] for e in entities if e.get("name")}
