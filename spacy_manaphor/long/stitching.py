"""Resolve a text piece by piece, so that links carry across the cuts."""

import re
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from ..results import storage
from ..results.excerpts import Placed, excerpts_of, to_excerpt
from ..results.offsets import all_offsets, map_offsets, shift
from ..results.schema import ATTRIBUTES, Record, Results
from ..results.views import span_at
from ..text.cleaning import CleanText
from ..text.conversation import Turn
from .entities import Cast
from .processing import Stages, turns_within
from .tracking import Tracking

# In clean characters. The least covers what the models look back at; more is taken
# when the anaphors in that stretch have their members further back.
_MIN_CONTEXT, _MAX_CONTEXT = 2000, 8000
# With its markup and whitespace.
_MAX_TYPED_CONTEXT = 200_000
_SENTENCE_SLACK = 300
_SENTENCE_START = re.compile(r"(?:\n|[a-z]{3}[.!?][\"')]? )(?=\S)")
_EXCERPT_MARGIN = 40  # Tokens, should a sentence have no end.


class Stitcher:
    """Takes the stretches of one text in order. Offsets count from the text's start."""

    def __init__(
        self,
        stages: Stages,
        text: str,
        turns: Sequence[Turn],
        stretches: Sequence[range],
    ) -> None:
        self.stages = stages
        self.text = text
        self.turns = turns
        # Where the text starts that is read again with the next stretch.
        self._context = 0
        self._cast = Cast(Doc(stages.nlp.vocab))
        self._tracking: Tracking | None = None
        if stages.tracker is not None:
            self._tracking = Tracking(stages.tracker, text, turns, stretches)
        # The pieces that the context overlaps.
        self._pieces: list[Placed] = []

    def resolve(self, stretch: range) -> Doc:
        at, start, end = self._context, stretch.start, stretch.stop
        (parsed,) = self.stages.parse(
            [(self.text[at:end], turns_within(self.turns, at, end))]
        )
        resolved = self.stages.resolve_anaphors(parsed.as_typed())
        stored = storage.read(resolved)
        results = {key: shift(stored[key], at) for key in ATTRIBUTES if key in stored}
        plurals = results.get("plural_anaphors", [])
        if self._tracking:
            plurals = self._tracking.read(resolved, at, start, plurals)
        if plurals:
            is_local = self._tracking is None
            results["plural_anaphors"] = self._cast.add(
                resolved, plurals, start, is_local
            )
        doc = parsed.as_typed(start - at)
        self._pieces.append(Placed(start, doc))
        self._store(doc, start, results)
        if self._tracking:
            self._tracking.store(doc, start)
        self._keep_context(parsed.cleaned, end)
        return next(self.stages.finish([doc]))

    def _store(self, doc: Doc, start: int, results: Results) -> None:
        sources = [*self._pieces]
        for at, piece in self._pieces[:-1]:
            sources += [Placed(at + by, excerpt) for by, excerpt in excerpts_of(piece)]
        own = {
            attribute: [_fit(r, sources) for r in records if r["word"][0] >= start]
            for attribute, records in results.items()
        }
        continued = {
            record["previous"][0]
            for record in own.get("plural_anaphors", ())
            if record.get("previous") and record["previous"][0] < start
        }
        earlier = [
            _fit({**self._cast.recent[at], "previous": None}, sources)
            for at in sorted(continued)
        ]
        storage.write(doc, **shift(own, -start))
        if links := [o for o in all_offsets([own, earlier]) if o[0] < start]:
            preceding = {
                "excerpts": list(_excerpts(links, sources, start)),
                "plural_anaphors": shift(earlier, -start),
            }
            storage.write(doc, preceding=preceding)

    def _keep_context(self, cleaned: CleanText, stop: int) -> None:
        at, end = self._context, len(cleaned.text)
        first = end - _MIN_CONTEXT
        for record in self._cast.recent.values():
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
        self._cast.forget_before(kept)
        while len(self._pieces) > 1 and self._pieces[1].offset <= kept:
            del self._pieces[0]


def _sentence_start(text: str, at: int) -> int:
    """The start of a sentence, or else of a word, shortly before this character."""
    earliest = at - _SENTENCE_SLACK
    if earliest <= 0:
        return 0
    starts = [match.end() for match in _SENTENCE_START.finditer(text, earliest, at + 1)]
    return starts[-1] if starts else max(earliest, text.rfind(" ", earliest, at) + 1)


def _fit(record: Record, sources: Sequence[Placed]) -> Record:
    """The record with each phrase inside one Doc, since a Span can't cross a cut."""

    def clip(phrase: Sequence[int], anchor: Sequence[int]) -> Sequence[int]:
        if any(source.covers(phrase) for source in sources):
            return phrase
        at, doc = next(s for s in sources if s.covers((anchor[1] - 1, anchor[1])))
        return max(phrase[0], at), min(phrase[1], at + len(doc.text))

    def around(fields: Record, phrase: str, anchor: str) -> Record:
        if not (fields.get(phrase) and fields.get(anchor)):
            return fields
        return {**fields, phrase: clip(fields[phrase], fields[anchor])}

    def reachable(member: Record) -> Record:
        # A name is remembered for longer than the place where it stood.
        place = member.get("name_span")
        if place and not any(source.covers(place) for source in sources):
            member = {**member, "name_span": None}
        return around(member, "span", "head")

    record = around(around(record, "span", "word"), "antecedent", "antecedent_head")
    if record.get("members"):
        record = {**record, "members": [reachable(m) for m in record["members"]]}
    if record.get("modifiers"):
        piece = next(source for source in sources if source.covers(record["word"]))
        record = {
            **record,
            "modifiers": list(filter(piece.covers, record["modifiers"])),
        }
    fitted: Record = map_offsets(record, lambda *phrase: clip(phrase, phrase))
    return fitted


def _excerpts(
    links: Sequence[Sequence[int]], sources: Sequence[Placed], start: int
) -> Iterator[Record]:
    """The sentences that hold these links, with neighbours joined."""
    wanted: dict[Placed, set[int]] = {}
    for link in {tuple(link) for link in links}:
        source = next(source for source in sources if source.covers(link))
        span = span_at(source.doc, shift(link, -source.offset))
        first = max(span[0].sent.start, span.start - _EXCERPT_MARGIN)
        last = min(span[-1].sent.end, span.end + _EXCERPT_MARGIN)
        wanted.setdefault(source, set()).update(range(first, last))
    spans = [
        (at + doc[first].idx - start, doc[first:stop])
        for (at, doc), tokens in wanted.items()
        for first, stop in zip(
            sorted(i for i in tokens if i - 1 not in tokens),
            sorted(i + 1 for i in tokens if i + 1 not in tokens),
            strict=True,
        )
    ]
    for at, span in sorted(spans, key=lambda item: (item[0], -len(item[1]))):
        yield to_excerpt(span, at)
