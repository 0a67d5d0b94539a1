"""Give a piece the words before it that its links point to.

Offsets count from the start of the whole text.
"""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence

from spacy.tokens import Span

from ..results.excerpts import Placed, build_excerpt, to_excerpt
from ..results.offsets import map_offsets, shift
from ..results.schema import MEMBER_FIELDS, Record
from ..results.views import span_at

_EXCERPT_MARGIN = 40  # Tokens, should a sentence have no end.
_MAX_ENTITIES = 2000


class LatestMentions:
    """Each entity's latest mention and its sentence, which outlive their piece."""

    def __init__(self) -> None:
        self._kept: OrderedDict[int, tuple[Record, Record]] = OrderedDict()

    def note(self, piece: Placed, entities: Iterable[Record]) -> None:
        for entity in entities:
            inside = [m for m in entity["mentions"] if piece.covers(m["span"])]
            if not inside:
                continue
            place = {key: inside[-1][key] for key in ("head", "span")}
            sentence = _around(piece, place["span"])
            excerpt = to_excerpt(sentence, piece.offset + sentence.start_char)
            self._kept[entity["id"]] = place, excerpt
            self._kept.move_to_end(entity["id"])
        while len(self._kept) > _MAX_ENTITIES:
            self._kept.popitem(last=False)

    def reach(self, anaphor: Record, sources: list[Placed]) -> Record:
        """The anaphor with members that lie in the sources, which this may add to.

        A member whose words are gone, and has no others, is linked to the anaphor.
        """

        def has(offsets: Sequence[int]) -> bool:
            return any(source.covers(offsets) for source in sources)

        def relink(member: Record) -> Record:
            # A word may be cut in two where a text has no spaces.
            if has((member["head"][1] - 1, member["head"][1])):
                return member
            if (entity := member.get("entity", -1)) not in self._kept:
                return {**member, "head": anaphor["word"], "span": anaphor["word"]}
            place, excerpt = self._kept[entity]
            if not has(place["span"]):
                sources.append(build_excerpt(sources[0].doc, excerpt))
            return {**member, **place}

        return anaphor | {
            key: sorted(map(relink, anaphor[key]), key=lambda m: tuple(m["head"]))
            for key in MEMBER_FIELDS
            if anaphor.get(key)
        }


def fit(record: Record, sources: Sequence[Placed]) -> Record:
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
    for key in MEMBER_FIELDS:
        if record.get(key):
            record = {**record, key: [reachable(member) for member in record[key]]}
    if record.get("modifiers"):
        piece = next(source for source in sources if source.covers(record["word"]))
        record = {
            **record,
            "modifiers": list(filter(piece.covers, record["modifiers"])),
        }
    fitted: Record = map_offsets(record, lambda *phrase: clip(phrase, phrase))
    return fitted


def excerpts(
    links: Sequence[Sequence[int]], sources: Sequence[Placed], start: int
) -> Iterator[Record]:
    """The sentences that hold these links, with neighbours joined."""
    wanted: dict[Placed, set[int]] = {}
    for link in {tuple(link) for link in links}:
        source = next(source for source in sources if source.covers(link))
        around = _around(source, link)
        wanted.setdefault(source, set()).update(range(around.start, around.end))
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


def _around(source: Placed, link: Sequence[int]) -> Span:
    span = span_at(source.doc, shift(link, -source.offset))
    first = max(span[0].sent.start, span.start - _EXCERPT_MARGIN)
    return source.doc[first : min(span[-1].sent.end, span.end + _EXCERPT_MARGIN)]
