"""Turn links and entities into CorefUD's attributes for each word."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, count

from spacy.tokens import Doc

from ..results import storage
from ..results.entity_schema import ENTITY_ATTRIBUTES
from ..results.offsets import shift
from ..results.schema import SET_KINDS, Record
from ..text.cast import ENTITY_KINDS
from .links import Link, Place, Target
from .printable import printable
from .sentences import Backlog, Sentence

Attributes = dict[str, str]

_TYPES = {kind: kind for kind in ENTITY_KINDS} | {"thing": "object", "group": "person"}


@dataclass
class _Bracket:
    """A mention, as the `Entity` attribute opens and closes it."""

    entity: str
    # Indices into the words of its piece.
    first: int
    last: int
    head: int
    parts: list[str] = field(default_factory=list)
    bridge: str | None = None
    #: The stored entity, if the mention is one of `doc._.entities`.
    stored: Record | None = None

    def clashes_with(self, first: int, last: int, head: int) -> bool:
        """Whether a mention of these words would cross this one, or repeat it."""
        return (
            (self.first, self.last, self.head) == (first, last, head)
            or self.first < first <= self.last < last
            or first < self.first <= last < self.last
        )


class Entities:
    """The entities of one text."""

    def __init__(self, backlog: Backlog, suffix: str) -> None:
        self._backlog = backlog
        self._ids = (f"e{n}.{suffix}" for n in count(1))
        # The entities that have a mention, by id, by target or by their set of parts.
        self._known: dict[Hashable, str] = {}
        # For the id of each stored entity. A speaker may have no mention.
        self._stored: dict[int, str] = {}
        self._types: dict[str, str] = {}
        self._has_parts: set[str] = set()
        self._sets: dict[int, set[int]] = {}
        # Both by the start of the sentence.
        self._mentions: dict[int, list[_Bracket]] = defaultdict(list)
        self._speakers: dict[int, dict[int, Attributes]] = defaultdict(dict)

    def add(self, links: Sequence[Link], offset: int, doc: Doc) -> None:
        """Take in a piece that the backlog has just taken in."""
        entities, quotations = (
            shift(storage.records(doc, key), offset) for key in ENTITY_ATTRIBUTES
        )
        by_id = {entity["id"]: entity for entity in entities}
        self._add_ids(by_id)
        plurals = {link.word.end: link for link in links if link.kind != "one"}
        groups = self._add_mentions([self._agreeing(e, plurals) for e in entities])
        self._add_links(links)
        for mention, parts in groups:
            self._add_parts(mention, parts)
        for quotation in quotations:
            if (speaker := quotation.get("speaker")) is not None:
                self._add_speaker(_place(quotation["span"]), by_id[speaker])

    def _add_ids(self, by_id: Mapping[int, Record]) -> None:
        for number, entity in by_id.items():
            # What is written can't change: it keeps an earlier ID, and its first type.
            numbers = number, *entity.get("absorbed", ())
            earlier = (self._stored[n] for n in numbers if n in self._stored)
            own = self._stored[number] = next(earlier, None) or next(self._ids)
            self._types.setdefault(own, _type_of(entity, by_id))
            if any(n in self._known for n in numbers):
                self._known[number] = own

    def _agreeing(self, entity: Record, plurals: Mapping[int, Link]) -> Record:
        """The entity without the anaphors that have other members than it has.

        An entity has one SplitAnte, which would stand for all of them.
        """
        number, members = entity["id"], set(entity.get("members", ()))
        links = [plurals.get(mention["head"][1]) for mention in entity["mentions"]]

        def agrees(link: Link | None) -> bool:
            # Entities may have been set by hand since the members got their numbers.
            if link is None or any(t.entity not in self._stored for t in link.targets):
                return True
            found = {t.entity for t in link.targets if t.entity is not None}
            if link.kind in SET_KINDS:
                return self._sets.setdefault(number, members or found) == found
            if found:
                return number in found
            return not members and all(x and not x.targets for x in links)

        kept = compress(entity["mentions"], map(agrees, links))
        return {**entity, "mentions": list(kept)}

    def _add_mentions(
        self, entities: Sequence[Record]
    ) -> list[tuple[_Bracket, list[str]]]:
        """Returns each group's first mention, and its parts if all have a mention."""
        listed = [
            (mention.get("span") or mention["head"], mention["head"], entity)
            for entity in entities
            for mention in entity["mentions"]
        ]
        first: dict[int, tuple[list[int], _Bracket]] = {}
        # The shortest first: that is the one that a link to its head means.
        for span, head, entity in sorted(listed, key=lambda m: m[0][1] - m[0][0]):
            number = entity["id"]
            own = self._stored[number]
            if mention := self._new_mention(_place(span), _place(head), own):
                mention.stored, self._known[number] = entity, mention.entity
                if number not in first or head < first[number][0]:
                    first[number] = head, mention
        groups = []
        for _, mention in first.values():
            assert mention.stored is not None
            if len(members := mention.stored.get("members", ())) > 1:
                has_all = all(member in self._known for member in members)
                parts = [self._known[member] for member in members if has_all]
                self._known.setdefault(frozenset(parts or members), mention.entity)
                groups.append((mention, parts))
        return groups

    def _add_speaker(self, place: Place, speaker: Record) -> None:
        attributes = {"Speaker": self._stored[speaker["id"]]}
        if name := printable(speaker.get("name") or "").strip():
            attributes["SpeakerName"] = name.replace("|", "/")
        at = place.start
        while at < place.end and (sentence := self._backlog.at(at)):
            words = sentence.words_of(place)
            self._speakers[sentence.start] |= dict.fromkeys(words, attributes)
            at = sentence.end

    def _add_links(self, links: Iterable[Link]) -> None:
        # Members come first, since they know their entities and antecedents don't.
        for link in sorted(links, key=lambda link: link.kind == "one"):
            antecedents = [
                self._entity_of(t, link.kind in SET_KINDS) for t in link.targets
            ]
            found = list(dict.fromkeys(filter(None, antecedents)))
            if link.kind == "one":
                anaphor = self._mention(link.phrase, link.word)
                if anaphor and found and found[0] != anaphor.entity:
                    anaphor.bridge = found[0]
            elif link.kind in SET_KINDS:
                self._add_set(link, found if found == antecedents else [])
            elif link.kind != "none":
                self._mention(link.phrase, link.word, found[0] if found else None)

    def take(self, sentence: Sentence) -> dict[int, Attributes]:
        """The attributes of the sentence's words. No more can be added to it."""
        mentions = self._mentions.pop(sentence.start, [])
        mentions.sort(key=lambda mention: (mention.first, -mention.last))
        attributes: dict[int, Attributes] = defaultdict(dict)
        for i, speaker in self._speakers.pop(sentence.start, {}).items():
            attributes[i] |= speaker

        def append(i: int, name: str, value: str, separator: str = "") -> None:
            old = attributes[i].get(name)
            attributes[i][name] = f"{old}{separator}{value}" if old else value

        for mention in reversed(mentions):
            if mention.first < mention.last:
                append(mention.last, "Entity", f"{mention.entity})")
        for mention in mentions:
            entity, first = mention.entity, mention.first
            opening = (
                f"({entity}-{self._types.get(entity, '')}-{mention.head - first + 1}"
            )
            brackets = attributes[first].get("Entity", "")
            if first < mention.last:
                append(first, "Entity", opening)
            elif brackets.endswith(")"):
                # A one-word mention goes before the brackets that close around it.
                attributes[first]["Entity"] = f"{opening}){brackets}"
            else:
                append(first, "Entity", f"{opening})")
            for part in mention.parts:
                append(first, "SplitAnte", f"{part}<{entity}", ",")
            if mention.bridge:
                append(first, "Bridge", f"{mention.bridge}<{entity}:sense", ",")
        return attributes

    def _add_set(self, link: Link, parts: list[str]) -> None:
        """With a member that has no mention, the set is written without its parts."""
        members = [target.key for target in link.targets]
        key = frozenset[Hashable](parts or members)
        known = self._known.get(key) if key else None
        anaphor = self._mention(link.phrase, link.word, known)
        if anaphor and anaphor.entity not in parts:
            self._known.setdefault(key, anaphor.entity)
            self._add_parts(anaphor, parts)

    def _add_parts(self, mention: _Bracket, parts: list[str]) -> None:
        """CorefUD takes one SplitAnte for each entity."""
        distinct = [part for part in dict.fromkeys(parts) if part != mention.entity]
        if len(distinct) > 1 and mention.entity not in self._has_parts:
            self._has_parts.add(mention.entity)
            mention.parts = distinct

    def _entity_of(self, target: Target, is_part: bool) -> str | None:
        key, known = target.key, self._known.get(target.key)
        if not (target.mention and target.head):
            return known
        mention = self._mention(target.mention, target.head, known)
        if mention and mention.stored:
            # Entities may have been set by hand since the members got their numbers.
            if not (is_part and _is_group(mention.stored)) or mention.entity == known:
                return mention.entity
            # "Ann and Tom" has Ann's head, but is not Ann.
            mention = self._new_mention(target.mention, target.head, known) or mention
        return self._known.setdefault(key, mention.entity) if mention else known

    def _mention(
        self, place: Place, head: Place, entity: str | None = None
    ) -> _Bracket | None:
        """The mention with this head, made if it is new; None if it is too late."""
        if sentence := self._backlog.at(head.end - 1):
            at = sentence.words_of(head)[-1:]
            for mention in self._mentions[sentence.start]:
                if mention.head in at:
                    return mention
        return self._new_mention(place, head, entity)

    def _new_mention(
        self, place: Place, head: Place, entity: str | None
    ) -> _Bracket | None:
        sentence = self._backlog.at(head.end - 1)
        if sentence is None or not (inside := sentence.words_of(head)):
            return None
        mentions, at = self._mentions[sentence.start], inside[-1]
        extent = [at, *sentence.words_of(place)]
        # One that brackets can't show beside the others keeps only its head.
        for first, last in (min(extent), max(extent)), (at, at):
            if not any(mention.clashes_with(first, last, at) for mention in mentions):
                mentions.append(_Bracket(entity or next(self._ids), first, last, at))
                return mentions[-1]
        return None


def _place(offsets: Sequence[int]) -> Place:
    return Place(offsets[0], offsets[1], "")


def _is_group(entity: Record) -> bool:
    return entity.get("kind") == "group" or bool(entity.get("members"))


def _type_of(entity: Record, by_id: Mapping[int, Record]) -> str:
    """CorefUD has no type for a group, which takes that of its members."""
    kinds = {by_id[member].get("kind") for member in entity.get("members", ())}
    types = {_TYPES[kind] for kind in kinds or {entity.get("kind")} if kind}
    return "other" if len(types) > 1 else "".join(types)
