"""Keep the members of plurals the same from one piece of a text to the next."""

from collections.abc import Iterable
from itertools import count

from spacy.tokens import Doc

from ..legacy.plural.entities import Entities
from ..results import storage
from ..results.schema import Record
from ..text.traits import NAMES, name_start, sort_of
from ..text.words import read_words


class Cast:
    """The entities of the whole text. Offsets count from its start.

    Each piece is resolved together with the end of the text before it. An entity is
    recognised by a mention in that overlap, or else by its name.
    """

    def __init__(self, empty: Doc) -> None:
        self._numbers = count()
        # Only for its knowledge of which names are the same person's.
        self._aliases = Entities(read_words(empty), ())
        self._of_alias: dict[int, int] = {}
        self._names: dict[int, Record] = {}
        #: The plural anaphors of the latest pieces, by their first character.
        self.recent: dict[int, Record] = {}

    def forget_before(self, offset: int) -> None:
        self.recent = {at: r for at, r in self.recent.items() if at >= offset}

    def add(
        self, parsed: Doc, anaphors: list[Record], start: int, is_local: bool
    ) -> list[Record]:
        """Of these shifted records of `parsed`, those from `start` on, joined up.

        is_local: Their members' numbers hold only within `parsed`.
        """
        named = _proper_names(parsed, anaphors) if is_local else {}
        known = self._recognise(anaphors)
        numbers: dict[int, int] = {}

        def renumber(member: Record, taken: set[int]) -> Record:
            if (own := member.get("entity")) is None or not is_local:
                return member
            if own not in numbers:
                numbers[own] = self._identify(named.get(own), known.get(own))
            if numbers[own] in taken:
                numbers[own] = next(self._numbers)
            taken.add(numbers[own])
            name = {} if own in named else self._names.get(numbers[own], {})
            return {**member, **name, "entity": numbers[own]}

        kept = [record for record in anaphors if record["word"][0] >= start]
        for record in kept:
            previous = record.get("previous") and self.recent.get(record["previous"][0])
            if previous and previous["members"]:
                record.update(kind=previous["kind"], members=previous["members"])
            else:
                taken: set[int] = set()
                members = [renumber(member, taken) for member in record["members"]]
                record.update(members=members, previous=None)
            self.recent[record["word"][0]] = record
        return kept

    def _recognise(self, anaphors: Iterable[Record]) -> dict[int, int]:
        """The number of each of the piece's entities that has a mention we know."""
        of_mention = {
            end: member["entity"]
            for record in self.recent.values()
            for member in record["members"]
            for end in _mention_ends(member)
        }
        return {
            member["entity"]: of_mention[end]
            for record in anaphors
            for member in record["members"]
            if member.get("entity") is not None
            for end in _mention_ends(member)
            if of_mention.get(end) is not None
        }

    def _identify(self, named: Record | None, known: int | None) -> int:
        if named is None:
            return next(self._numbers) if known is None else known
        alias = self._aliases.speaker(named["name"])
        if alias not in self._of_alias:
            if known is None or known in self._names:
                known = next(self._numbers)
            self._of_alias[alias] = known
            self._names[known] = named
        return self._of_alias[alias]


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
