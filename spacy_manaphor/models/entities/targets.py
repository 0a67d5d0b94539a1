"""The choices that a reader of a gold text faces, and the right answers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...text.traits import Sort
from ..layers import Ints
from .candidates import find_candidates
from .clues import N_FEATURES
from .gold import ALONE, UNKNOWN, UNLISTED, Gold, Label
from .inputs import Inputs
from .memory import CLASSES, Entity
from .nodes import EAR, VOICE, Nodes
from .outlook import Outlook
from .reader import Link, Reader
from .slips import Slips


class Targets(NamedTuple):
    classes: NDArray[np.bool_]  # (n_nodes, n_classes): all False where unknown
    #: 1 for a right pair, 0 for a wrong one, and -1 for one that takes no part.
    pairs: NDArray[np.int8]  # (n_pairs,)
    candidate_of_pair: Ints  # (n_pairs,), or -1
    node_of_candidate: Ints  # (n_candidates,)
    candidate_ids: Ints  # (n_candidates, n_features)
    right: NDArray[np.bool_]  # (n_candidates,)


class Teacher:
    """Reads a gold Doc, and takes the right entity but for its slips."""

    def __init__(self, gold: Gold, slips: Slips) -> None:
        self.gold, self._slips = gold, slips
        self._entity_of: dict[int, Entity] = {}
        self._labels_of: dict[Entity, set[int]] = defaultdict(set)

    def read(
        self, reader: Reader, outlook: Outlook, labels: Sequence[Label], inputs: Inputs
    ) -> Targets:
        nodes = reader.nodes
        starts = inputs.left.searchsorted(np.arange(len(nodes) + 1)).tolist()
        of_pair = np.full(len(inputs.left), -1)
        owners: list[int] = []
        ids = [np.zeros((0, N_FEATURES), dtype="int64")]
        right: list[bool] = []

        def decide(n: int, settled: Link | None) -> Link:
            label, pairs = labels[n], slice(starts[n], starts[n + 1])
            rivals: list[Entity] = []
            is_open = settled is None and pairs.start < pairs.stop and label != UNKNOWN
            if is_open and not self._slips.spoils(reader, n):
                paired = inputs.right[pairs].tolist()
                found = find_candidates(reader, outlook, n, paired)
                fits = [self._fits(label, e, nodes.sort[n]) for e in found.entities]
                if any(fits) and not all(fits):
                    places = np.array(found.of_pair)
                    of_pair[pairs] = np.where(places < 0, -1, places + len(right))
                    owners.extend([n] * len(fits))
                    ids.append(found.ids)
                    right.extend(fits)
                    judged = zip(found.entities, fits, strict=True)
                    rivals = [entity for entity, fit in judged if entity and not fit]
            true = self._follow(reader, n, label, settled)
            return Link(true and self._slips.taken_for(reader, n, true, rivals), 1.0)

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
            np.concatenate(ids).astype("int16"),
            np.array(right, dtype=bool),
        )

    def _fits(self, label: Label, entity: Entity | None, sort: int) -> bool:
        if isinstance(label, str):
            if label == ALONE and sort == VOICE:
                return False
            return entity is None or (label == UNLISTED and not self._is_people(entity))
        if entity is None:
            return label.isdisjoint(self._entity_of)
        return not label.isdisjoint(self._labels_of.get(entity, ()))

    def _is_people(self, entity: Entity) -> bool:
        listed = (self.gold.entities[at] for at in self._labels_of.get(entity, ()))
        return any(one.get("kind") in ("person", "group") for one in listed)

    def _follow(
        self, reader: Reader, n: int, label: Label, settled: Link | None
    ) -> Entity | None:
        sort, memory = reader.nodes.sort[n], reader.memory
        ruled = settled and settled.entity
        if isinstance(label, str):
            if ruled or (sort == VOICE and label == ALONE) or sort <= Sort.ONES:
                return ruled
            if sort == EAR and len(memory.turns) > 1:
                return memory.turns[-2].speaker
            return memory.new()
        known = [self._entity_of[at] for at in sorted(label) if at in self._entity_of]
        if known:
            return max((entity.current() for entity in known), key=lambda e: e.seen)
        entity = ruled if ruled and ruled not in self._labels_of else memory.new()
        self._entity_of[min(label)] = entity
        self._labels_of[entity].add(min(label))
        return entity

    def _pairs(
        self,
        nodes: Nodes,
        labels: Sequence[Label],
        inputs: Inputs,
        starts: list[int],
    ) -> NDArray[np.int8]:
        """Each node must prefer its antecedents, or itself if it has none here."""
        if self.gold.scope == "some":
            # Only a name's other mentions are known besides the listed ones.
            named = {
                name.parts[at]: label
                for name, label in zip(nodes.name, labels, strict=True)
                if name and label != UNKNOWN
                for at in (0, -1)
            }
            labels = [
                named.get(name.parts[-1], ALONE) if name and label == UNKNOWN else label
                for name, label in zip(nodes.name, labels, strict=True)
            ]
        truth = np.full(len(inputs.left), -1, dtype="int8")
        for n, label in enumerate(labels):
            others = [
                labels[other] for other in inputs.right[starts[n] : starts[n + 1]]
            ]
            if label == UNKNOWN or not others:
                continue
            if isinstance(label, str):
                own = [-1 if other in (UNKNOWN, UNLISTED) else 0 for other in others]
            else:
                own = [
                    -1
                    if other == UNKNOWN
                    else not (isinstance(other, str) or label.isdisjoint(other))
                    for other in others
                ]
            own[0] = 1 not in own[1:]
            truth[starts[n] : starts[n + 1]] = own
        return truth
