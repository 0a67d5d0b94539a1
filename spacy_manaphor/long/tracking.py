"""Carry who is who, and who is with whom, through the pieces of a long text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext

from spacy.tokens import Doc

from ..models.entities.model import Discourse
from ..models.plural.scene import Scene
from ..pipeline.entity_tracker import EntityTracker
from ..pipeline.members import MemberLinker
from ..pipeline.plural_clusterer import PluralClusterer
from ..results import storage
from ..results.offsets import shift
from ..results.schema import Record, all_members
from ..text.cleaning import clean
from ..text.conversation import Turn
from ..text.layout import read_layout
from ..text.words import read_words
from .chains import Chains
from .processing import turns_within


class Tracking:
    """Offsets count from the start of the whole text."""

    def __init__(
        self,
        tracker: EntityTracker,
        clusterer: PluralClusterer | None,
        text: str,
        turns: Sequence[Turn],
        stretches: Sequence[range],
        chains: Chains | None,
    ) -> None:
        """clusterer: One that chooses among the tracker's entities."""
        self._tracker, self._clusterer = tracker, clusterer
        self._chains = chains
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
        self._scene = Scene()
        # Every entity so far, with the mentions that the next piece may link to.
        self._known: dict[int, Record] = {}
        #: Those of the latest piece.
        self.entities: list[Record] = []
        self._quotations: list[Record] = []

    def read(
        self, doc: Doc, at: int, start: int, plurals: Iterable[Record]
    ) -> list[Record]:
        """The plurals from `start` on, in a Doc that stands at `at`.

        plurals: Those that a model has found without the entities, if one has.
        """
        tracker, clusterer, new_id = (
            self._tracker,
            self._clusterer,
            self._discourse.new_id,
        )
        prefix = clusterer.chains_prefix if clusterer else None
        heads = self._chains.heads(read_words(doc), at) if self._chains else ()
        with tracker.holding() if clusterer else nullcontext():
            tracked = tracker.track(doc, self._discourse, at, start - at, prefix, heads)
        tracked = tracker.sure(tracked)
        self.entities, self._quotations = (shift(records, at) for records in tracked)
        self._known = {
            key: {**e, "mentions": [m for m in e["mentions"] if m["head"][0] >= at]}
            for key, e in self._known.items()
        }
        if clusterer:
            try:
                found = clusterer.resolve(
                    doc, tracked, self._scene, at, start - at, new_id
                )
            finally:
                clusterer.release()
            linked = clusterer.sure(shift(found.plurals, at))
            self.entities = shift(found.entities, at)
        else:
            entities = [*self._known.values(), *self.entities]
            linker = MemberLinker(entities, new_id, read_words(doc), at)
            linked = linker.link(p for p in plurals if p["word"][0] >= start)
            self.entities += linker.added
        for entity in self.entities:
            before = self._known.get(entity["id"], {"mentions": [], "members": []})
            self._known[entity["id"]] = {
                **entity,
                "members": entity["members"] or before["members"],
                "mentions": before["mentions"] + entity["mentions"],
            }
        return linked

    def store(self, doc: Doc, start: int) -> None:
        """Write the entities that the piece needs, each with its mentions there."""
        if self._clusterer and self._tracker is self._clusterer.tracker:
            # Its entities are not shown, but the pieces must be joined all the same.
            joined = [e for e in self.entities if e.get("absorbed")]
            notes = [{key: e[key] for key in ("id", "absorbed")} for e in joined]
            storage.write(doc, absorbed=notes or None)
            return
        anaphors = [
            *storage.records(doc, "plural_anaphors"),
            *storage.read(doc).get("preceding", {}).get("plural_anaphors", ()),
        ]
        ids = {entity["id"] for entity in self.entities}
        ids.update(m["entity"] for anaphor in anaphors for m in all_members(anaphor))
        while parts := {n for e in ids for n in self._known[e]["members"]} - ids:
            ids |= parts
        entities = [
            {**e, "mentions": [m for m in e["mentions"] if m["span"][0] >= start]}
            for e in map(self._known.__getitem__, sorted(ids))
        ]
        self._tracker.store(
            doc, (shift(entities, -start), shift(self._quotations, -start))
        )
