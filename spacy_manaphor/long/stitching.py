"""Resolve a text piece by piece, so that links carry across the cuts."""

import re
from collections.abc import Callable, Sequence

from spacy.tokens import Doc

from ..errors import Errors
from ..results import storage
from ..results.excerpts import Placed, excerpts_of
from ..results.offsets import all_offsets, shift
from ..results.schema import ATTRIBUTES, Record, Results
from ..text.cleaning import CleanText
from ..text.conversation import Turn
from ..text.names import Name
from .chains import Chains
from .numbering import Numbering
from .processing import Stages, turns_within
from .reaching import LatestMentions, excerpts, fit
from .tracking import Tracking

# In clean characters. The least covers what the models look back at; more is taken
# when the anaphors in that stretch have their members further back.
_MIN_CONTEXT, _MAX_CONTEXT = 2000, 8000
# With its markup and whitespace.
_MAX_TYPED_CONTEXT = 200_000
_SENTENCE_SLACK = 300
_SENTENCE_START = re.compile(r"(?:\n|[a-z]{3}[.!?][\"')]? )(?=\S)")


class Stitcher:
    """Takes the stretches of one text in order. Offsets count from the text's start."""

    def __init__(
        self,
        stages: Stages,
        text: str,
        turns: Sequence[Turn],
        stretches: Sequence[range],
        chains: Chains | None = None,
    ) -> None:
        self.stages = stages
        self.text = text
        self.turns = turns
        # Where the text starts that is read again with the next stretch.
        self._context = 0
        tracker, clusterer = stages.tracker, stages.clusterer
        model = clusterer.parts["model"] if clusterer else None
        if clusterer and clusterer.reads_entities:
            tracker = tracker or clusterer.tracker
        else:
            clusterer = None
        # Such a model remembers the earlier pieces. Others see only the context.
        self._has_scene = clusterer is not None
        self._tracking: Tracking | None = None
        if tracker is not None:
            self._tracking = Tracking(
                tracker, clusterer, text, turns, stretches, chains
            )
        elif chains:
            raise ValueError(Errors.NO_TRACKER_FOR_CHAINS)
        # PluralResolver.v1 has its own way to tell that two names are one person's.
        matcher = getattr(model, "name_matcher", lambda empty: Name.parse)
        self._numbering = Numbering(matcher(Doc(stages.nlp.vocab)))
        self._latest = LatestMentions()
        # The plural anaphors of the latest pieces, by their first character.
        self._recent: dict[int, Record] = {}
        # The pieces that the context overlaps.
        self._pieces: list[Placed] = []

    def resolve(self, stretch: range) -> Doc:
        at, start, end = self._context, stretch.start, stretch.stop
        (parsed,) = self.stages.parse(
            [(self.text[at:end], turns_within(self.turns, at, end))]
        )
        resolved = self.stages.resolve_anaphors(parsed.as_typed(), start - at)
        stored = storage.read(resolved)
        results = {key: shift(stored[key], at) for key in ATTRIBUTES if key in stored}
        plurals = results.get("plural_anaphors", [])
        renumber: Callable[[list[Record]], list[Record]] = list
        if self._tracking:
            plurals = self._tracking.read(resolved, at, start, plurals)
        else:
            recent = self._recent.values()
            renumber = self._numbering.for_piece(resolved, plurals, recent)
        if self._has_scene or plurals:
            own = (record for record in plurals if record["word"][0] >= start)
            results["plural_anaphors"] = [self._continue(r, renumber) for r in own]
        doc = parsed.as_typed(start - at)
        self._pieces.append(Placed(start, doc))
        self._store(doc, start, results)
        if self._tracking:
            self._tracking.store(doc, start)
            self._latest.note(self._pieces[-1], self._tracking.entities)
        self._keep_context(parsed.cleaned, end)
        return next(self.stages.finish([doc]))

    def _continue(
        self, record: Record, renumber: Callable[[list[Record]], list[Record]]
    ) -> Record:
        """The plural anaphor, in agreement with the one that it continues."""
        previous = record.get("previous") and self._recent.get(record["previous"][0])
        if previous and previous["members"]:
            record.update(kind=previous["kind"], members=previous["members"], known=[])
        else:
            record.update(members=renumber(record["members"]), previous=None)
        self._recent[record["word"][0]] = record
        return record

    def _store(self, doc: Doc, start: int, results: Results) -> None:
        sources = [*self._pieces]
        for at, piece in self._pieces[:-1]:
            sources += [Placed(at + by, excerpt) for by, excerpt in excerpts_of(piece)]

        def reachable(record: Record) -> Record:
            return fit(self._latest.reach(record, sources), sources)

        own = {
            attribute: [reachable(r) for r in records if r["word"][0] >= start]
            for attribute, records in results.items()
        }
        continued = {
            record["previous"][0]
            for record in own.get("plural_anaphors", ())
            if record.get("previous") and record["previous"][0] < start
        }
        earlier = [
            reachable({**self._recent[at], "previous": None})
            for at in sorted(continued)
        ]
        storage.write(doc, **shift(own, -start))
        if links := [o for o in all_offsets([own, earlier]) if o[0] < start]:
            preceding = {
                "excerpts": list(excerpts(links, sources, start)),
                "plural_anaphors": shift(earlier, -start),
            }
            storage.write(doc, preceding=preceding)

    def _keep_context(self, cleaned: CleanText, stop: int) -> None:
        at, end = self._context, len(cleaned.text)
        first = end - _MIN_CONTEXT
        for record in () if self._has_scene else self._recent.values():
            if cleaned.position(record["word"][0] - at) >= end - _MIN_CONTEXT // 2:
                heads = [cleaned.position(m["head"][0] - at) for m in record["members"]]
                first = min([first, *heads])
        first = _sentence_start(cleaned.text, max(first, end - _MAX_CONTEXT))
        # From the end of the word before, so that a speaker's label comes along.
        if before := len(cleaned.text[:first].rstrip()):
            self._context += cleaned.original(0, before)[1]
        if stop - self._context > _MAX_TYPED_CONTEXT:
            self._context = stop
        kept = self._context
        self._recent = {at: r for at, r in self._recent.items() if at >= kept}
        while len(self._pieces) > 1 and self._pieces[1].offset <= kept:
            del self._pieces[0]


def _sentence_start(text: str, at: int) -> int:
    """The start of a sentence, or else of a word, shortly before this character."""
    earliest = at - _SENTENCE_SLACK
    if earliest <= 0:
        return 0
    starts = [match.end() for match in _SENTENCE_START.finditer(text, earliest, at + 1)]
    return starts[-1] if starts else max(earliest, text.rfind(" ", earliest, at) + 1)
