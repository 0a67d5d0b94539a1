"""What gold data says about a window's nodes."""

from bisect import bisect_left

from ...results.entity_schema import coverage_of
from ...results.schema import Record, Results
from ...text.traits import Sort
from ...text.words import Words
from .memory import CLASSES
from .nodes import EAR, Nodes

#: The ids of a node's entities, or one of the three strings.
Label = frozenset[int] | str
ALONE, UNLISTED, UNKNOWN = "alone", "unlisted", "unknown"
_BY_KIND: dict[str | None, tuple[str, ...]] = {
    "person": ("male", "female"),
    None: CLASSES[1:],
    **{kind: (kind,) for kind in CLASSES[3:]},
}
_NO_PERSON = ("none", "organization", "place", "thing")


class Gold:
    """A Doc's labels by word."""

    def __init__(self, words: Words, results: Results) -> None:
        coverage = coverage_of(results)
        self.scope = coverage["entities"]
        self.has_all_quotations = coverage["quotations"]
        self.entities = {entity["id"]: entity for entity in results["entities"]}
        self.heads = sorted(
            (inside.start, inside.stop, entity["id"])
            for entity in results["entities"]
            for mention in entity["mentions"]
            if (inside := words.within(mention["head"]))
        )
        self.unknown = {i for at in coverage["unknown"] for i in words.within(at)}
        self.quotation_at: dict[int, Record] = {
            i: quotation
            for quotation in results.get("quotations") or ()
            for i in words.within(quotation["span"])
        }

    def labels(self, nodes: Nodes) -> list[Label]:
        words, mentions = nodes.words, nodes.window.mentions
        other = {"all": ALONE, "people": UNLISTED}.get(self.scope, UNKNOWN)
        labels: list[Label] = [
            UNKNOWN if i in self.unknown else other for i in mentions
        ]
        stretch = nodes.window.stretch
        first, last = (
            bisect_left(self.heads, (at,)) for at in (stretch.start, stretch.stop)
        )
        for start, stop, entity in self.heads[first:last]:
            inside = range(bisect_left(mentions, start), bisect_left(mentions, stop))
            tops = [n for n in inside if not start <= words.head[mentions[n]] < stop]
            for n in inside:
                labels[n] = UNKNOWN
            if inside:
                labels[(tops or inside)[-1]] = frozenset([entity])
        for q, quote in enumerate(nodes.window.quotes):
            quotation = self.quotation_at.get((quote.start + quote.end) // 2)
            if quotation is None:
                labels += [ALONE if self.has_all_quotations else UNKNOWN, UNKNOWN]
                continue
            speaker = quotation.get("speaker")
            called = (
                label
                for n, label in enumerate(labels[: len(mentions)])
                if nodes.quote[n] == q and nodes.sort[n] == Sort.HEARER
            )
            you = next((label for label in called if not isinstance(label, str)), None)
            labels.append(UNKNOWN if speaker is None else frozenset([speaker]))
            labels.append(
                frozenset(quotation.get("addressees") or ()) or you or UNKNOWN
            )
        return labels

    def classes(self, label: Label, sort: int) -> tuple[str, ...]:
        if sort == EAR or label == UNKNOWN:
            return ()
        if isinstance(label, str):
            return ("none",) if label == ALONE else _NO_PERSON
        entity = self.entities[min(label)]
        return (
            (entity["gender"],) if "gender" in entity else _BY_KIND[entity.get("kind")]
        )
