"""Turn a reader's links into the stored records of entities and quotations."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from ...results.schema import Record, as_score
from ...text.honorifics import TITLES
from ...text.phrases import mention_extent
from ...text.traits import Sort, name_end
from ...text.words import Words
from .frames import Frame
from .memory import CLASSES, Entity
from .nodes import VOICE, Nodes, shelf_of
from .reader import Link, Reader

_KINDS = ("person", "person", *CLASSES[3:])
_MAX_ALIASES = 12


class Collector:
    """Gathers one Doc's mentions and quotations."""

    def __init__(self) -> None:
        self._mentions: dict[Entity, list[Record]] = defaultdict(list)
        self._quotations: list[Record] = []

    def add(self, reader: Reader, links: Mapping[int, Link]) -> None:
        nodes = reader.nodes
        for n, (entity, score) in sorted(links.items()):
            if entity is None:
                continue
            if nodes.sort[n] < VOICE:
                self._mentions[entity].append(_mention(nodes, n, score))
            elif nodes.sort[n] == VOICE:
                self._add_quotation(nodes, n, links[n], links[n + 1].entity)

    def add_letter(self, words: Words, letter: Frame) -> None:
        self._quotations.append(
            {
                "span": words.offsets(letter.words[0], letter.words[-1]),
                "speaker": letter.speaker,
                "addressees": [letter.hearer] if letter.hearer else [],
                "score": 1.0,
            }
        )
        if letter.speaker:
            letter.speaker.turns += 1

    def include(self, entity: Entity) -> None:
        self._mentions.setdefault(entity, [])

    def finish(self, ids: dict[int, int]) -> tuple[list[Record], list[Record]]:
        """ids: The id of each entity's serial, which this adds to."""
        mentions: dict[Entity, list[Record]] = defaultdict(list)
        absorbed: dict[Entity, list[int]] = defaultdict(list)
        for entity, found in self._mentions.items():
            mentions[entity.current()] += found
        for quotation in self._quotations:
            for entity in (quotation["speaker"], *quotation["addressees"]):
                mentions.setdefault(entity.current(), [])
        for found in mentions.values():
            found.sort(key=lambda mention: mention["head"])
        listed = sorted(
            filter(_is_listed, mentions),
            key=lambda e: (
                mentions[e][0]["head"][0] if mentions[e] else 1e99,
                e.serial,
            ),
        )
        for entity in listed:
            ids.setdefault(entity.serial, len(ids))
            absorbed[entity] = [ids[s] for s in entity.absorbed if s in ids]

        def id_of(entity: Entity) -> int | None:
            return ids.get(entity.current().serial)

        entities = [
            {"id": id_of(entity), **_describe(entity), "mentions": mentions[entity]}
            | ({"absorbed": absorbed[entity]} if absorbed[entity] else {})
            for entity in listed
        ]
        quotations = []
        for quotation in sorted(self._quotations, key=lambda q: q["span"][0]):
            speaker = id_of(quotation["speaker"])
            hearers = (id_of(entity) for entity in quotation["addressees"])
            addressees = [at for at in hearers if at not in (None, speaker)]
            quotations.append(
                quotation | {"speaker": speaker, "addressees": addressees}
            )
        return entities, quotations

    def _add_quotation(
        self, nodes: Nodes, n: int, link: Link, hearer: Entity | None
    ) -> None:
        start, end = nodes.words.offsets(nodes.word[n], nodes.last[n])
        last = self._quotations[-1] if self._quotations else None
        continues = nodes.window.quotes[nodes.quote[n]].continues
        if continues and last and last["speaker"].current() is link.entity:
            last["span"] = last["span"][0], end
            return
        self._quotations.append(
            {
                "span": (start, end),
                "speaker": link.entity,
                "addressees": [hearer] if hearer else [],
                "score": as_score(link.score),
            }
        )


def _mention(nodes: Nodes, n: int, score: float) -> Record:
    words, head = nodes.words, nodes.word[n]
    first, last = (
        (head, head) if nodes.sort[n] <= Sort.WE else mention_extent(words, head)
    )
    if nodes.name[n]:
        first, last = min(first, nodes.name_start[n]), name_end(words, head)
    return {
        "head": words.offsets(head),
        "span": words.offsets(first, last),
        "score": as_score(score),
    }


def _is_listed(entity: Entity) -> bool:
    is_person = bool(entity.spellings) and _kind(entity) == "person"
    is_given = bool(entity.name) or entity.has_given("record")
    speaks = entity.turns > 0 or entity.is_narrator
    return entity.count > 1 or speaks or is_person or is_given


def _kind(entity: Entity) -> str:
    if entity.kind is not None:
        return entity.kind
    scores = entity.classes[1:].copy()
    scores[0] += scores[1]
    if shelf_of(entity.sort) == "groups" and entity.sort >= 0:
        scores[:2] = 0
    elif entity.is_narrator or not scores.any():
        return "person"
    return _KINDS[int(scores.argmax())]


def _describe(entity: Entity) -> Record:
    counts = Counter(entity.spellings)
    spellings = [name for name, _ in counts.most_common(_MAX_ALIASES)]

    def fullness(spelling: str) -> tuple[bool, bool, int, int]:
        # A form that a long text uses just once may be a slip, or someone else's.
        is_usual = counts[spelling] * 200 > counts.total()
        words = spelling.lower().replace(".", "").split()
        parts = sum(word not in TITLES for word in words)
        # With a full name, a title adds nothing.
        return (
            not spelling.isupper(),
            is_usual,
            min(parts, 2),
            len(words) * (parts < 2) - (len(words) > parts > 1),
        )

    name = entity.name or max(spellings, key=fullness, default=entity.description)
    return {
        "name": name,
        "aliases": [spelling for spelling in spellings if spelling != name],
        "is_named": bool(spellings or entity.name),
        "kind": _kind(entity),
        "is_narrator": entity.is_narrator,
        "members": [],
    }
