"""What gold data says about a window's nodes, and the choices that a reader faces."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...results.entity_schema import coverage_of
from ...results.schema import Record, Results
from ...text.traits import Sort
from ...text.words import Words
from ..layers import Ints
from .candidates import N_FEATURES, find_candidates
from .inputs import Inputs
from .memory import CLASSES, Entity
from .nodes import EAR, VOICE, Nodes
from .reader import Link, Reader

_BY_KIND: dict[str | None, tuple[str, ...]] = {
    "person": ("male", "female"),
    None: CLASSES[1:],
    **{kind: (kind,) for kind in CLASSES[3:]},
}
_NO_PERSON = ("none", "organization", "place", "thing")
_ALONE, _UNLISTED, _UNKNOWN = "alone", "unlisted", "unknown"


class Targets(NamedTuple):
    classes: NDArray[np.bool_]  # (n_nodes, n_classes): all False where unknown
    #: 1 for a right pair, 0 for a wrong one, and -1 for one that takes no part.
    pairs: NDArray[np.int8]  # (n_pairs,)
    candidate_of_pair: Ints  # (n_pairs,), or -1
    node_of_candidate: Ints  # (n_candidates,)
    candidate_ids: Ints  # (n_candidates, n_features)
    right: NDArray[np.bool_]  # (n_candidates,)


class Gold:
    """A Doc's labels by word. A node's label is a set of entity ids, or a string."""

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

    def labels(self, nodes: Nodes) -> list[frozenset[int] | str]:
        words, mentions = nodes.words, nodes.window.mentions
        other = {"all": _ALONE, "people": _UNLISTED}.get(self.scope, _UNKNOWN)
        labels: list[frozenset[int] | str] = [
            _UNKNOWN if i in self.unknown else other for i in mentions
        ]
        stretch = nodes.window.stretch
        first, last = (
            bisect_left(self.heads, (at,)) for at in (stretch.start, stretch.stop)
        )
        for start, stop, entity in self.heads[first:last]:
            inside = range(bisect_left(mentions, start), bisect_left(mentions, stop))
            tops = [n for n in inside if not start <= words.head[mentions[n]] < stop]
            for n in inside:
                labels[n] = _UNKNOWN
            if inside:
                labels[(tops or inside)[-1]] = frozenset([entity])
        for q, quote in enumerate(nodes.window.quotes):
            quotation = self.quotation_at.get((quote.start + quote.end) // 2)
            if quotation is None:
                labels += [_ALONE if self.has_all_quotations else _UNKNOWN, _UNKNOWN]
                continue
            speaker = quotation.get("speaker")
            called = (
                label
                for n, label in enumerate(labels[: len(mentions)])
                if nodes.quote[n] == q and nodes.sort[n] == Sort.HEARER
            )
            you = next((label for label in called if not isinstance(label, str)), None)
            labels.append(_UNKNOWN if speaker is None else frozenset([speaker]))
            labels.append(
                frozenset(quotation.get("addressees") or ()) or you or _UNKNOWN
            )
        return labels

    def teaches(self, nodes: Nodes) -> NDArray[np.bool_]:
        return np.array([label != _UNKNOWN for label in self.labels(nodes)], dtype=bool)

    def classes(self, label: frozenset[int] | str, sort: int) -> tuple[str, ...]:
        if sort == EAR or label == _UNKNOWN:
            return ()
        if isinstance(label, str):
            return ("none",) if label == _ALONE else _NO_PERSON
        entity = self.entities[min(label)]
        return (
            (entity["gender"],) if "gender" in entity else _BY_KIND[entity.get("kind")]
        )


class Teacher:
    """Reads a gold Doc window by window, and always takes the right entity."""

    def __init__(self, gold: Gold) -> None:
        self.gold = gold
        self._entity_of: dict[int, Entity] = {}
        self._labels_of: dict[Entity, Counter[Hashable]] = defaultdict(Counter)

    def read(self, reader: Reader, inputs: Inputs) -> Targets:
        nodes, labels = reader.nodes, self.gold.labels(reader.nodes)
        starts = inputs.left.searchsorted(np.arange(len(nodes) + 1)).tolist()
        of_pair = np.full(len(inputs.left), -1)
        owners: list[int] = []
        ids: list[list[int]] = []
        right: list[bool] = []

        def decide(n: int, settled: Link | None) -> Link:
            label, pairs = labels[n], slice(starts[n], starts[n + 1])
            if settled is None and pairs.start < pairs.stop and label != _UNKNOWN:
                found = find_candidates(reader, n, inputs.right[pairs].tolist())
                fits = [
                    self._fits(label, entity, nodes.sort[n])
                    for entity in found.entities
                ]
                if any(fits) and not all(fits):
                    places = np.array(found.of_pair)
                    of_pair[pairs] = np.where(places < 0, -1, places + len(ids))
                    owners.extend([n] * len(fits))
                    ids.extend(found.ids)
                    right.extend(fits)
            return Link(self._follow(reader, n, label, settled), 1.0)

        if self.gold.scope != "some":
            reader.read(decide)
        classes = [
            [is_own and name in allowed for name in CLASSES]
            for label, sort, is_own in zip(
                labels, nodes.sort, nodes.is_own, strict=True
            )
            for allowed in [self.gold.classes(label, sort)]
        ]
        return Targets(
            np.array(classes, dtype=bool).reshape(len(nodes), len(CLASSES)),
            self._pairs(nodes, labels, inputs, starts),
            of_pair,
            np.array(owners, dtype="int64"),
            np.array(ids, dtype="int32").reshape(len(ids), N_FEATURES),
            np.array(right, dtype=bool),
        )

    def _fits(
        self, label: frozenset[int] | str, entity: Entity | None, sort: int
    ) -> bool:
        if isinstance(label, str):
            if label == _ALONE and sort == VOICE:
                return False
            return entity is None or (
                label == _UNLISTED and not self._is_people(entity)
            )
        if entity is None:
            return label.isdisjoint(self._entity_of)
        return not label.isdisjoint(self._labels_of.get(entity, ()))

    def _is_people(self, entity: Entity) -> bool:
        listed = (self.gold.entities[at] for at in self._labels_of.get(entity, ()))
        return any(one.get("kind") in ("person", "group") for one in listed)

    def _follow(
        self, reader: Reader, n: int, label: frozenset[int] | str, settled: Link | None
    ) -> Entity | None:
        sort, memory = reader.nodes.sort[n], reader.memory
        ruled = settled and settled.entity
        if isinstance(label, str):
            if ruled or (sort == VOICE and label == _ALONE) or sort <= Sort.ONES:
                return ruled
            if sort == EAR and len(memory.turns) > 1:
                return memory.turns[-2][1]
            return memory.new()
        known = [self._entity_of[at] for at in sorted(label) if at in self._entity_of]
        if known:
            return max((entity.current() for entity in known), key=lambda e: e.seen)
        entity = ruled if ruled and ruled not in self._labels_of else memory.new()
        self._entity_of[min(label)] = entity
        self._labels_of[entity][min(label)] += 1
        return entity

    def _pairs(
        self,
        nodes: Nodes,
        labels: list[frozenset[int] | str],
        inputs: Inputs,
        starts: list[int],
    ) -> NDArray[np.int8]:
        """Each node must prefer its antecedents, or itself if it has none here."""
        if self.gold.scope == "some":
            # Only a name's other mentions are known besides the listed ones.
            named = {
                name.parts[at]: label
                for name, label in zip(nodes.name, labels, strict=True)
                if name and label != _UNKNOWN
                for at in (0, -1)
            }
            labels = [
                named.get(name.parts[-1], _ALONE)
                if name and label == _UNKNOWN
                else label
                for name, label in zip(nodes.name, labels, strict=True)
            ]
        truth = np.full(len(inputs.left), -1, dtype="int8")
        for n, label in enumerate(labels):
            others = [
                labels[other] for other in inputs.right[starts[n] : starts[n + 1]]
            ]
            if label == _UNKNOWN or not others:
                continue
            if isinstance(label, str):
                own = [-1 if other in (_UNKNOWN, _UNLISTED) else 0 for other in others]
            else:
                own = [
                    -1
                    if other == _UNKNOWN
                    else not (isinstance(other, str) or label.isdisjoint(other))
                    for other in others
                ]
            own[0] = 1 not in own[1:]
            truth[starts[n] : starts[n + 1]] = own
        return truth
