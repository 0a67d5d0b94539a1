"""Decide each anaphor's answer, and write it as a stored record."""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...results.offsets import shift
from ...results.schema import SET_KINDS, Record, as_score
from ...text.plural_forms import Form, extent_of
from ...text.traits import NAMES
from ..arrays import sigmoid
from .calibration import evidence
from .cast import Actor, Place, remember
from .groups import Answer, is_set
from .network import NONE, UNLISTED, UNRESOLVED, Scores
from .options import Choice
from .question import LINKS, Item
from .reader import Reader

#: In words: how far back a continued anaphor, or a list of the members, may stand.
_NEAR = 250
_MENTION_SHARE = 0.6
#: The latest anaphors by number, each with its time, answer and record.
Written = OrderedDict[int, tuple[int, Answer, Record]]


@dataclass(frozen=True)
class Decision:
    """`build_plural_model` says what each of these means."""

    set_above: float
    noun_above: float
    exactness: float
    known_above: float
    none_above: float
    calibration: tuple[float, ...]


class Writer:
    """Gathers one Doc's records. Until `finish`, offsets count in the whole text."""

    def __init__(
        self,
        reader: Reader,
        written: Written,
        decision: Decision,
        new_id: Callable[[], int],
    ) -> None:
        self.reader, self.written = reader, written
        self.decision, self.new_id = decision, new_id
        self.records: list[Record] = []
        self._used: dict[Actor, None] = {}
        self._sets: dict[Actor, Counter[tuple[int, ...]]] = defaultdict(Counter)

    def add(self, item: Item, scores: Scores, choice: Choice) -> None:
        answer, reader, i = self._decide(item, choice), self.reader, item.word
        is_you = item.plural.form == Form.YOU and answer != NONE
        if not (item.is_always_anaphor or is_set(answer) or is_you):
            return
        record: Record = {
            "word": reader.offsets(i, i),
            "score": 0.0,
            "span": reader.offsets(*extent_of(reader.words, i)),
            "kind": "none" if answer == NONE else "unresolved",
            "form": item.plural.form.name.lower(),
            "members": [],
            "known": [],
            "previous": None,
        }
        if isinstance(answer, frozenset):
            new = self._new(item, scores, answer)
            continued = self._continued(item, answer)
            is_better = continued and _unlinked(new, record["word"]) < _unlinked(
                continued, continued["previous"]
            )
            record |= continued if continued and not is_better else new
        elif answer != NONE:
            record["known"] = self._members(item, scores, self._known(item, choice))
        record["score"] = as_score(self._score(item, choice, answer))
        if group := reader.tracked.get(i):
            ids = sorted(member["entity"] for member in record["members"])
            self._sets[group[0]][tuple(ids * (record["kind"] in SET_KINDS))] += 1
        self.records.append(record)
        remember(
            self.written,
            item.plural.number,
            (item.plural.now, answer, record),
            2 * LINKS,
        )

    def finish(self, entities: Sequence[Record]) -> tuple[list[Record], list[Record]]:
        """The records, and these entities with those that the records need besides."""
        offset = self.reader.offset
        by_id = {entity["id"]: entity for entity in entities}
        for actor in self._used:
            assert actor.entity is not None
            # A lone mention that became a member just now.
            own = shift(actor.entity.pop("mentions", []), -offset)
            own = [mention for mention in own if mention["span"][0] >= 0]
            by_id.setdefault(actor.entity["id"], {**actor.entity, "mentions": own})
        for actor, votes in self._sets.items():
            (members, count), entity = votes.most_common(1)[0], actor.entity
            entity = entity and by_id.get(entity["id"])
            if entity and actor.is_plural and not entity.get("members"):
                is_agreed = count * 2 > votes.total() and entity["id"] not in members
                by_id[entity["id"]] = {**entity, "members": list(members) * is_agreed}
        return shift(self.records, -offset), list(by_id.values())

    def _decide(self, item: Item, choice: Choice) -> Answer:
        """The set that should overlap most with the truth, if that is enough."""
        beliefs, options = choice.beliefs, choice.options
        chances = np.array(list(beliefs.values()))
        sets = [n for n, a in enumerate(choice.answers) if is_set(a) and beliefs[a]]
        if sets:
            inside, unlisted = options.actors[sets], beliefs[UNLISTED]
            size = np.array([len(choice.answers[n]) for n in sets])  # type: ignore[arg-type]
            shared = inside @ inside.T
            np.fill_diagonal(shared, size)
            f1 = (2 * shared / (size[:, None] + size)) @ chances[sets]
            f1 += (
                unlisted
                * 2
                * (inside @ choice.members)
                / (size + choice.members.sum() + 1)
            )
            worth = f1 + self.decision.exactness * chances[sets]
            best = choice.answers[sets[int(worth.argmax())]]
            least = self.decision.set_above
            if not item.is_always_anaphor or self._was_last(item, best):
                least = self.decision.noun_above
            if f1.max() > least:
                return best
        groups = {
            a: p for a, p in beliefs.items() if isinstance(a, frozenset) and len(a) == 1
        }
        mass: dict[Answer, float] = {NONE: beliefs[NONE]}
        if groups:
            mass[max(groups, key=groups.__getitem__)] = sum(groups.values())
        mass[UNRESOLVED] = 1 - sum(mass.values()) - chances[sets].sum() / 2
        return max(mass, key=mass.__getitem__)

    def _was_last(self, item: Item, answer: Answer) -> bool:
        """Whether the same word had this answer just before."""
        earlier = (self.written[n] for n in item.earlier if n in self.written)
        time, last, record = next(earlier, (0, NONE, {}))
        is_alike = last == answer and record["form"] == "they" == item.plural.lower
        return is_alike and item.plural.now - time < _NEAR

    def _score(self, item: Item, choice: Choice, answer: Answer) -> float:
        if answer == UNRESOLVED:
            return choice.beliefs.get(UNRESOLVED, 0.0) + choice.beliefs[UNLISTED]
        chance = choice.beliefs[answer]
        if not is_set(answer):
            return chance
        assert isinstance(answer, frozenset)
        entities = [self._entity(self.reader.cast.actors[n]) for n in sorted(answer)]
        clues = evidence(chance, item.plural.now, entities)
        return float(sigmoid(np.dot(self.decision.calibration, clues)))

    def _known(self, item: Item, choice: Choice) -> frozenset[int]:
        plural, sure = item.plural, choice.members > self.decision.known_above
        known = {
            actor for actor, is_in in zip(item.actors, sure, strict=False) if is_in
        }
        if plural.speaker is not None and item.is_direct and plural.form <= Form.YOU:
            known.discard(plural.speaker)
            known.update([plural.speaker] * (plural.form == Form.WE))
        return frozenset(known)

    def _continued(self, item: Item, answer: frozenset[int]) -> Record | None:
        for number in item.earlier:
            time, same, record = self.written.get(number, (0, NONE, {}))
            if (
                same == answer
                and item.plural.now - time < _NEAR
                and record["form"] != "noun"
            ):
                actors = self.reader.cast.actors
                self._used.update((actors[n], None) for n in sorted(answer))
                return {key: record[key] for key in ("kind", "members")} | {
                    "previous": record["word"]
                }
        return None

    def _new(self, item: Item, scores: Scores, answer: frozenset[int]) -> Record:
        members = self._members(item, scores, answer)
        is_listed = item.lists.get(answer, _NEAR) < _NEAR
        kind = "group" if len(members) == 1 else "coordinated" if is_listed else "split"
        return {"kind": kind, "members": members}

    def _members(
        self, item: Item, scores: Scores, serials: frozenset[int]
    ) -> list[Record]:
        members = {}
        for serial in sorted(serials):
            actor = self.reader.cast.actors[serial]
            place = self._place(item, scores, actor)
            entity, naming = self._entity(actor), actor.naming or {}
            name = naming.get("name")
            # The tracker has no surname for the first of "Mr. and Mrs. Voss".
            if actor.is_named and not (name or "").startswith(f"{entity['name']} "):
                name, naming = entity["name"], naming if actor.sort in NAMES else {}
            members[entity["id"]] = {
                **place,
                "name": name,
                "name_span": naming.get("name_span"),
                "entity": entity["id"],
            }
        return sorted(members.values(), key=lambda member: member["head"])

    def _place(self, item: Item, scores: Scores, actor: Actor) -> Record:
        """The nearest likely mention. One who has none is linked to the anaphor."""
        if actor.serial in item.actors:
            k = item.actors.index(actor.serial)
            if words := item.mentions[k]:
                chances = sigmoid(scores.mentions[k, : len(words)])
                best = int(np.argmax(chances >= _MENTION_SHARE * chances.max()))
                return _as_record(self.reader.place(words[best], without=item.word))
        start, end = self.reader.offsets(item.word, item.word)
        earlier = (place for place in reversed(actor.places) if place[0] < start)
        return _as_record(next(earlier, (start, end, start, end)))

    def _entity(self, actor: Actor) -> Record:
        if actor.entity is None:
            is_narrator = actor is self.reader.cast.narrator
            entity = {
                "id": self.new_id(),
                "name": (actor.naming or {}).get("name"),
                "aliases": [],
                "is_named": actor.is_named or bool(actor.naming and not actor.places),
                "kind": actor.kind,
                "is_narrator": is_narrator,
                "members": [],
                "mentions": [_as_record(at) | {"score": 1.0} for at in actor.places],
            }
            actor.become(entity)
        assert actor.entity is not None
        self._used[actor] = None
        return actor.entity


def _as_record(place: Place) -> Record:
    return {"head": list(place[:2]), "span": list(place[2:])}


def _unlinked(record: Record, anaphor: Sequence[int]) -> int:
    """How many members are linked to this anaphor, for want of a mention."""
    return sum(tuple(m["head"]) == tuple(anaphor) for m in record["members"])
