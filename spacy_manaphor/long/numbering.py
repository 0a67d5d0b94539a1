"""Join the entity numbers of a model that knows only one piece of a text at a time."""

from collections.abc import Callable, Hashable, Iterable
from itertools import count

from spacy.tokens import Doc

from ..results import storage
from ..results.schema import Record
from ..text.traits import NAMES, name_start, sort_of
from ..text.words import read_words


class Numbering:
    """The numbers of the whole text. Offsets count from its start.

    Each piece is resolved together with the end of the text before it. An entity is
    recognised by a mention in that overlap, or else by its name.
    """

    def __init__(self, match_name: Callable[[str], Hashable]) -> None:
        """match_name: Gives the same for all names of one entity."""
        self._numbers = count()
        self._match_name = match_name
        self._of_alias: dict[Hashable, int] = {}
        self._names: dict[int, Record] = {}

    def for_piece(
        self, parsed: Doc, anaphors: list[Record], recent: Iterable[Record]
    ) -> Callable[[list[Record]], list[Record]]:
        """What renumbers the members of one of these shifted records of `parsed`."""
        named, known = _proper_names(parsed, anaphors), _recognise(anaphors, recent)
        numbers: dict[int, int] = {}

        def renumber(member: Record, taken: set[int]) -> Record:
            if (own := member.get("entity")) is None:
                return member
            if own not in numbers:
                numbers[own] = self._identify(named.get(own), known.get(own))
            if numbers[own] in taken:
                numbers[own] = next(self._numbers)
            taken.add(numbers[own])
            name = {} if own in named else self._names.get(numbers[own], {})
            return {**member, **name, "entity": numbers[own]}

        def renumber_all(members: list[Record]) -> list[Record]:
            taken: set[int] = set()
            return [renumber(member, taken) for member in members]

        return renumber_all

    def _identify(self, named: Record | None, known: int | None) -> int:
        if named is None:
            return next(self._numbers) if known is None else known
        alias = self._match_name(named["name"])
        if alias not in self._of_alias:
            if known is None or known in self._names:
                known = next(self._numbers)
            self._of_alias[alias] = known
            self._names[known] = named
        return self._of_alias[alias]


def _recognise(anaphors: Iterable[Record], recent: Iterable[Record]) -> dict[int, int]:
    """The number of each of the piece's entities that has a mention we know."""
    of_mention = {
        end: member.get("entity")
        for record in recent
        for member in record["members"]
        for end in _mention_ends(member)
    }
    return {
        member["entity"]: number
        for record in anaphors
        for member in record["members"]
        if member.get("entity") is not None
        for end in _mention_ends(member)
        if (number := of_mention.get(end)) is not None
    }


def _mention_ends(member: Record) -> list[int]:
    return [member[key][1] for key in ("head", "name_span") if member.get(key)]


def _proper_names(parsed: Doc, shifted: Iterable[Record]) -> dict[int, Record]:
    """The name of each entity that has a real one, unlike "the nurse"."""
    words = read_words(parsed)
    names: dict[int, Record] = {}
    stored = storage.records(parsed, "plural_anaphors")
    for record, final in zip(stored, shifted, strict=True):
        for member, typed in zip(record["members"], final["members"], strict=True):
            if member.get("entity") is None or not member.get("name_span"):
                continue
            inside = words.within(member["name_span"])
            head = inside[-1]
            if sort_of(words, head) in NAMES and name_start(words, head) == inside[0]:
                name = {key: typed[key] for key in ("name", "name_span")}
                names.setdefault(member["entity"], name)
    return names
