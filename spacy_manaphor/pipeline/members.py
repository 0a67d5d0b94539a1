"""Make members the tracker's entities, where they were chosen without those."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

from spacy.tokens import Doc

from ..results import storage
from ..results.additions import given_entities, write_extended
from ..results.schema import MEMBER_FIELDS, Record
from ..text import forms
from ..text.phrases import head_of
from ..text.traits import FEMALE, MALE, NAMES, Sort, sort_of
from ..text.words import Words, read_words

_PERSONS = {*MALE, *FEMALE, Sort.PERSON, Sort.SPEAKER, Sort.HEARER, Sort.INDEFINITE}
_GROUPS = {Sort.PEOPLE, Sort.PLURAL_NAME, Sort.COLLECTIVE}


def chain_heads(doc: Doc, words: Words, prefix: str) -> Iterator[tuple[int, int]]:
    """For each mention in another resolver's span groups, its head and its chain."""
    groups = (group for key, group in doc.spans.items() if key.startswith(prefix))
    for chain, group in enumerate(groups):
        for span in group:
            if (head := head_of(words, (span.start_char, span.end_char))) is not None:
                yield head, chain


def link_stored_members(doc: Doc) -> None:
    """Do so on a Doc that has both."""
    entities, plurals = given_entities(doc), storage.records(doc, "plural_anaphors")
    if entities is None or not plurals:
        return
    ids = count(max((entity["id"] for entity in entities), default=-1) + 1)
    linker = MemberLinker(entities, ids.__next__, read_words(doc))
    storage.write(doc, plural_anaphors=linker.link(plurals))
    write_extended(doc, [*entities, *linker.added])


class MemberLinker:
    """A member that is mentioned only once has no entity yet, so it is `added`."""

    def __init__(
        self,
        entities: Sequence[Record],
        new_id: Callable[[], int],
        words: Words,
        offset: int = 0,
    ) -> None:
        self.added: list[Record] = []
        self._new_id, self._words, self._offset = new_id, words, offset
        self._by_head = {m["head"][1]: e for e in entities for m in e["mentions"]}
        self._by_name = {
            name: entity
            for entity in entities
            for name in (*entity.get("aliases", ()), entity.get("name"))
            if name
        }
        self._by_number: dict[int | None, Record] = {}

    def link(self, anaphors: Iterable[Record]) -> list[Record]:
        return [
            anaphor
            | {
                key: list(self._members(anaphor[key], anaphor["word"]))
                for key in MEMBER_FIELDS
                if anaphor.get(key)
            }
            for anaphor in anaphors
        ]

    def _members(
        self, members: Sequence[Record], word: Sequence[int]
    ) -> Iterator[Record]:
        entities = [self._find(member, word) for member in members]
        distinct = len({entity["id"] for entity in entities})
        taken = set()
        for member, entity in zip(members, entities, strict=True):
            if entity["id"] in taken:
                if distinct > 1:
                    continue
                # A set has two members, even if the tracker takes them for one.
                entity = self._add(member, is_mention=False)
            taken.add(entity["id"])
            name = member.get("name")
            if name is None and entity.get("is_named"):
                name = entity["name"]
            yield {**member, "name": name, "entity": entity["id"]}

    def _find(self, member: Record, word: Sequence[int]) -> Record:
        end, number = member["head"][1], member.get("entity")
        head = self._head(member)
        # A turn's speaker who has no mention is linked to the "we" itself.
        if head is None or end == word[1] or self._words.lower[head] in forms.PLURALS:
            entity = self._by_name.get(member.get("name")) or self._by_number.get(
                number
            )
            entity = entity or self._add(member, is_mention=False)
        elif (entity := self._by_head.get(end)) is None:
            entity = self._by_head[end] = self._add(member, is_mention=True)
        self._by_number[number] = entity
        return entity

    def _head(self, member: Record) -> int | None:
        inside = self._words.within([at - self._offset for at in member["head"]])
        return inside[-1] if inside else None

    def _add(self, member: Record, is_mention: bool) -> Record:
        head = self._head(member)
        sort = None if head is None else sort_of(self._words, head)
        place = {"head": member["head"], "span": member.get("span") or member["head"]}
        entity = {
            "id": self._new_id(),
            "name": member.get("name"),
            "aliases": [],
            "is_named": sort in NAMES,
            "kind": "person"
            if sort in _PERSONS
            else "group"
            if sort in _GROUPS
            else "thing",
            "is_narrator": False,
            "members": [],
            "mentions": [{**place, "score": 1.0}] * is_mention,
        }
        self.added.append(entity)
        return entity
