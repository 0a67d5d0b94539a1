"""What gold data says about each anaphor, in terms of the tracker's own entities."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...results.entity_schema import coverage_of
from ...results.schema import Record, Results
from ...text.plural_forms import Form
from .groups import Answer
from .network import GROUP, NONE, SET, UNLISTED, UNRESOLVED
from .question import ACTORS, LINKS, MENTIONS, Item
from .reader import Reader

#: An actor stands for a member who has this share of its mentions.
_LEAST_SHARE = 0.34


class Member(NamedTuple):
    words: frozenset[int]
    #: The id among the gold entities, if there are any.
    entity: int | None


class Label(NamedTuple):
    #: For UNRESOLVED, the members are those that are known.
    type: int
    members: tuple[Member, ...] = ()

    def is_same(self, other: "Label") -> bool:
        return (self.type, len(self.members)) == (
            other.type,
            len(other.members),
        ) and all(
            any(a == b or not a.words.isdisjoint(b.words) for b in other.members)
            for a in self.members
        )


class Target(NamedTuple):
    """In the arrays 1 is right, 0 is wrong, and -1 takes no part."""

    types: NDArray[np.bool_]  # (n_types,)
    mentions: NDArray[np.int8]  # (ACTORS, MENTIONS)
    members: NDArray[np.int8]  # (ACTORS,)
    groups: NDArray[np.bool_]  # (ACTORS,)
    links: NDArray[np.int8]  # (LINKS,)
    #: The right answers, and the type that is right when none of them is an option.
    answers: frozenset[Answer]
    fallback: int


class Gold:
    """One Doc's labels. `note` is told of each mention and anaphor as it is read."""

    def __init__(self, reader: Reader, results: Results) -> None:
        self.reader, words = reader, reader.words
        self._results = results
        self._entities = {e["id"]: e for e in results.get("entities") or ()}
        self._heads = {
            n: self._words_of(m["head"] for m in entity["mentions"])
            for n, entity in self._entities.items()
        }
        self._entity_at = {i: n for n, heads in self._heads.items() for i in heads}
        coverage = coverage_of(results)
        self._is_complete = coverage["entities"] != "some"
        self._unknown = self._words_of(coverage["unknown"])
        self.records = {
            inside[-1]: record
            for record in results["plural_anaphors"]
            if (inside := words.within(record["word"]))
        }
        self._actor_at: dict[int, int] = {}
        self._labels: dict[int, Label | None] = {}
        self._forms: dict[int, Form] = {}
        self._nouns: dict[int, int] = {}

    def note(self, mentions: Sequence[int]) -> None:
        known, reader = self.reader.cast.mentions, self.reader
        for i in mentions:
            if found := known.get(reader.offset + reader.words.end[i]):
                self._actor_at[i] = found[0].serial

    def targets(self, items: Sequence[Item]) -> list[Target | None]:
        """For all the Doc's anaphors, once it has been read."""
        self._sizes = Counter(self._actor_at.values())
        self._spoken = self._votes_of_speakers()
        self._votes: dict[Member, Counter[int]] = {}
        return [self._target(item) for item in items]

    def _words_of(self, places: Iterable[Sequence[int]]) -> frozenset[int]:
        return frozenset(i for at in places for i in self.reader.words.within(at))

    def _member(self, member: Record) -> Member:
        if (entity := member.get("entity")) in self._heads and not member.get(
            "mentions"
        ):
            return Member(self._heads[entity], entity)
        return Member(self._words_of(member.get("mentions") or [member["head"]]), None)

    def _label(self, item: Item) -> Label | None:
        if (record := self.records.get(item.word)) is None:
            is_unlisted = self._is_complete and item.word not in self._unknown
            return Label(NONE) if is_unlisted and not item.is_always_anaphor else None
        kind = record["kind"]
        if kind == "none" or (
            item.plural.form == Form.NOUN and kind in ("group", "unresolved")
        ):
            return Label(NONE)
        if kind != "unresolved" and not record.get("members"):
            return None
        members = tuple(
            map(self._member, record.get("members") or record.get("known") or ())
        )
        return Label({"unresolved": UNRESOLVED, "group": GROUP}.get(kind, SET), members)

    def _votes_of_speakers(self) -> dict[int, Counter[int]]:
        """Gold entities and actors also meet as speakers, who may have no mention."""
        cast, reader = self.reader.cast, self.reader
        votes: dict[int, Counter[int]] = defaultdict(Counter)
        for n, entity in self._entities.items():
            if entity.get("is_narrator") and cast.narrator:
                votes[n][cast.narrator.serial] += 1
            if entity.get("name") in reader.words.speaker and (
                actor := cast.party(entity.get("name"))
            ):
                votes[n][actor.serial] += 1
        for quotation in self._results.get("quotations") or ():
            said = reader.words.within(quotation["span"])
            speech = reader.speeches.at(said[len(said) // 2]) if said else None
            if (
                speech
                and quotation.get("speaker") is not None
                and (actor := cast.party(speech.speaker))
            ):
                votes[quotation["speaker"]][actor.serial] += 1
        for own in votes.values():
            self._sizes.update(own)
        return votes

    def _actors(self, member: Member, least_share: float) -> list[int]:
        """Those that stand for the member, the one with most of its mentions first."""
        if member not in self._votes:
            votes = Counter(
                self._actor_at[i] for i in sorted(member.words) if i in self._actor_at
            )
            self._votes[member] = votes + self._spoken.get(member.entity, Counter())  # type: ignore[arg-type]
        ranked = self._votes[member].most_common()
        return [actor for actor, n in ranked if n >= least_share * self._sizes[actor]]

    def _target(self, item: Item) -> Target | None:
        plural, label = item.plural, self._label(item)
        self._forms[plural.number] = plural.form
        self._labels[plural.number] = label
        if plural.form == Form.NOUN and (label is None or label.type == NONE):
            self._nouns[plural.number] = item.word
        if label is None:
            return None
        fitting = [
            self._actors(m, _LEAST_SHARE * (label.type != GROUP)) for m in label.members
        ]
        near = [[actor for actor in some if actor in item.actors] for some in fitting]
        best = {some[0] for some in near if some}
        is_in = np.isin(item.actors, [actor for some in near for actor in some])
        members = np.full(ACTORS, -1, "int8")
        mentions = np.full((ACTORS, MENTIONS), -1, "int8")
        groups = np.zeros(ACTORS, bool)
        answers: set[Answer] = {label.type}
        fallback = UNRESOLVED if label.type == GROUP else UNLISTED
        if label.type == GROUP:
            groups[: len(is_in)] = is_in
            answers = {frozenset([actor]) for actor in fitting[0]}
        elif label.members:
            others = np.where(is_in | (label.type != SET), -1, 0)
            members[: len(is_in)] = np.where(
                np.isin(item.actors, list(best)), 1, others
            )
        if label.type == SET:
            sets = (
                frozenset(some[0] for some in found if some)
                for found in (near, fitting)
            )
            answers = {some for some in sets if len(some) == len(label.members)}
        if label.type in (SET, GROUP):
            right = frozenset().union(*(member.words for member in label.members))
            for k, words in enumerate(item.mentions):
                mentions[k, : len(words)] = [i in right for i in words]
        return Target(
            np.arange(SET + 1) == (label.type if answers else fallback),
            mentions,
            members,
            groups,
            self._links(item, label),
            frozenset(answers),
            fallback,
        )

    def _links(self, item: Item, label: Label) -> NDArray[np.int8]:
        if item.plural.number in self._nouns:
            label = self._as_group(item.word) or label
        found = [self._continues(item, label, number) for number in item.earlier]
        links = np.full(LINKS, -1, "int8")
        # With a plural close by that has no label, nothing says that this one is new.
        unsure = (
            self._forms[n] == item.plural.form
            for n, right in zip(item.earlier[:4], found, strict=False)
            if right < 0
        )
        if 1 in found or not any(unsure):
            links[: len(found) + 1] = [1 not in found, *found]
        return links

    def _as_group(self, word: int) -> Label | None:
        if (entity := self._entity_at.get(word)) is None:
            return None
        return Label(GROUP, (Member(self._heads[entity], entity),))

    def _continues(self, item: Item, label: Label, number: int) -> int:
        other = self._labels[number]
        if number in self._nouns:
            if label.type == GROUP and self._nouns[number] in label.members[0].words:
                return 1
            return -1 if other is None and label.type in (SET, UNRESOLVED) else 0
        if other is None:
            return -1
        if label.type == NONE:
            # Only a run of generic pronouns, or of one hearer's "you", is a chain.
            is_run = self._forms[number] == item.plural.form <= Form.YOU
            return is_run and other.type == NONE and number in item.earlier[:4]
        return label.is_same(other)
