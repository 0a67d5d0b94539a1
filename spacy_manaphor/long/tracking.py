"""Carry the tracker's discourse model through the pieces of a long text."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from ..models.entities.model import Discourse
from ..pipeline.entity_tracker import EntityTracker
from ..pipeline.members import MemberLinker
from ..results import storage
from ..results.offsets import shift
from ..results.schema import Record
from ..text.cleaning import clean
from ..text.conversation import Turn
from ..text.layout import read_layout
from ..text.words import read_words
from .processing import turns_within


class Tracking:
    """Offsets count from the start of the whole text."""

    def __init__(
        self,
        tracker: EntityTracker,
        text: str,
        turns: Sequence[Turn],
        stretches: Sequence[range],
    ) -> None:
        self._tracker = tracker
        speakers: set[str] = set()

        def read_ahead() -> Iterator[str]:
            for stretch in stretches:
                part = text[stretch.start : stretch.stop]
                layout = read_layout(
                    part, turns_within(turns, stretch.start, stretch.stop)
                )
                speakers.update(turn.speaker for turn in layout.turns if turn.speaker)
                yield clean(part, layout).text

        self._discourse = Discourse.of(read_ahead(), speakers, tracker.cast)
        # Every entity so far, with the mentions that the next piece may link to.
        self._known: dict[int, Record] = {}
        self._own: list[Record] = []
        self._quotations: list[Record] = []

    def read(
        self, doc: Doc, at: int, start: int, plurals: list[Record]
    ) -> list[Record]:
        """Read on from `start` in a Doc that stands at `at`, and link its plurals."""
        tracked = self._tracker.track(doc, self._discourse, at, start - at)
        self._own, self._quotations = (shift(records, at) for records in tracked)
        earlier = {
            key: {**e, "mentions": [m for m in e["mentions"] if m["head"][0] >= at]}
            for key, e in self._known.items()
        }
        new_id, words = self._discourse.new_id, read_words(doc)
        linker = MemberLinker([*earlier.values(), *self._own], new_id, words, at)
        linked = linker.link(p for p in plurals if p["word"][0] >= start)
        self._known = earlier
        for entity in (*self._own, *linker.added):
            before = earlier.get(entity["id"], {"mentions": []})["mentions"]
            self._known[entity["id"]] = {
                **entity,
                "mentions": before + entity["mentions"],
            }
        return [*plurals[: len(plurals) - len(linked)], *linked]

    def store(self, doc: Doc, start: int) -> None:
        """Write the entities that the piece needs, each with its mentions there."""
        anaphors = [
            *storage.records(doc, "plural_anaphors"),
            *storage.read(doc).get("preceding", {}).get("plural_anaphors", ()),
        ]
        ids = {entity["id"] for entity in self._own}
        ids.update(m["entity"] for anaphor in anaphors for m in anaphor["members"])
        entities = [
            {**e, "mentions": [m for m in e["mentions"] if m["span"][0] >= start]}
            for e in map(self._known.__getitem__, sorted(ids))
        ]
        self._tracker.store(
            doc, (shift(entities, -start), shift(self._quotations, -start))
        )
