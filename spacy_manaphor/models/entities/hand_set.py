"""Entities and quotations that the user has set. They win, and may be incomplete."""

from collections.abc import Mapping, Sequence
from itertools import count

from ...results.schema import Record
from ...text.words import Words
from .frames import Frame
from .memory import Entity, Given, Memory

#: A text's entities and quotations.
Tracked = tuple[list[Record], list[Record]]


class HandSet:
    def __init__(
        self, entities: Sequence[Record] = (), quotations: Sequence[Record] = ()
    ) -> None:
        self.entities, self.quotations = entities, quotations
        self._known: dict[int, Entity] = {}

    def enter(
        self, words: Words, memory: Memory
    ) -> tuple[dict[int, Given], list[Frame]]:
        """Add the entities to the memory. Returns their words, and who says what."""
        aliases = {}
        for record in self.entities:
            key, name = Given("record", record["id"]), record.get("name")
            is_named = bool(name) and record.get("is_named", True)
            listed = memory.by_key.get(memory.cast.get(name.lower())) if name else None
            is_free = listed is not None and not listed.has_given("record")
            entity = listed if listed and is_free else memory.new()
            memory.add_key(entity, key)
            entity.kind = record.get("kind") or entity.kind
            if record.get("is_narrator"):
                memory.set_narrator(entity)
            if name and is_named:
                aliases[key] = name, *record.get("aliases", ())
            self._known[record["id"]] = entity
        memory.claim_names(aliases)
        # Of two mentions with one head, as "Ann and Tom" and "Ann", the shorter has it.
        mentions = sorted(
            (start - end, inside[-1], record["id"])
            for record in self.entities
            for mention in record["mentions"]
            for start, end in [mention.get("span") or mention["head"]]
            if (inside := words.within(mention["head"]))
        )
        frames = [
            Frame(
                words.within(quotation["span"]),
                self._known.get(quotation.get("speaker", -1)),
                self._known.get(next(iter(quotation.get("addressees", ())), -1)),
                is_speech=True,
            )
            for quotation in self.quotations
        ]
        return {i: Given("record", number) for _, i, number in mentions}, frames

    def complete(self, found: Tracked, ids: Mapping[int, int]) -> Tracked:
        """The user's records under their own ids, with what the tracker has added.

        ids: The tracker's id for each entity's serial.
        """
        if not self.entities and not self.quotations:
            return found
        entities, quotations = found
        serials = {entity.current().serial: n for n, entity in self._known.items()}
        number = {ids[serial]: n for serial, n in serials.items() if serial in ids}
        free = (n for n in count() if n not in self._known)
        number |= {e["id"]: next(free) for e in entities if e["id"] not in number}
        taken = {
            i for e in self.entities for m in e["mentions"] for i in range(*m["head"])
        }
        by_id = {
            number[e["id"]]: {
                **e,
                "id": number[e["id"]],
                "mentions": [m for m in e["mentions"] if m["head"][0] not in taken],
            }
            for e in entities
        }
        for record in self.entities:
            by_id[record["id"]] = _with(record, by_id.get(record["id"], {}))
        quotations = [
            {
                **q,
                "speaker": number.get(q["speaker"]),
                "addressees": [number[n] for n in q["addressees"]],
            }
            for q in quotations
        ]
        return list(by_id.values()), self._quotations(quotations)

    def _quotations(self, found: Sequence[Record]) -> list[Record]:
        kept, replaced = [], set()
        for own in self.quotations:
            start, end = own["span"]
            same = [
                n
                for n, other in enumerate(found)
                if start <= sum(other["span"]) // 2 < end
            ]
            replaced.update(same)
            guess = found[same[0]] if same else {"speaker": None, "addressees": []}
            if own.get("speaker") is not None:
                guess = {
                    **guess,
                    "speaker": own["speaker"],
                    "score": own.get("score", 1.0),
                }
            guessed = [n for n in guess["addressees"] if n != guess["speaker"]]
            addressees = list(own.get("addressees") or guessed)
            kept.append(
                {"score": 1.0, **guess, "span": (start, end), "addressees": addressees}
            )
        kept += (other for n, other in enumerate(found) if n not in replaced)
        return sorted(kept, key=lambda q: (q["span"][0], -q["span"][1]))


def _with(record: Record, found: Record) -> Record:
    """The user's entity, with the tracker's answers where it has none."""
    name = record.get("name") or found.get("name")
    names = [*record.get("aliases", ()), *found.get("aliases", ())]
    names += [found["name"]] if found.get("is_named") else []
    mentions = [{"score": 1.0, **mention} for mention in record["mentions"]]
    mentions += found.get("mentions", ())
    return {
        **record,
        "name": name,
        "aliases": [alias for alias in dict.fromkeys(names) if alias != name],
        "is_named": (record if record.get("name") else found).get("is_named", False),
        "kind": record.get("kind") or found.get("kind"),
        "is_narrator": record.get("is_narrator") or found.get("is_narrator", False),
        "mentions": sorted(mentions, key=lambda mention: tuple(mention["head"])),
    }
