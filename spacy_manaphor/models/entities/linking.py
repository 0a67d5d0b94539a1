"""Link a window's nodes by the network's scores."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ...text.traits import Sort
from ..arrays import Params
from ..layers import Floats, table_rows
from .candidates import Candidates, find_candidates
from .clues import ALIKE, BEARER, SAME, UNLIKE
from .inputs import Inputs
from .memory import CLASSES, NEVER, Entity
from .network import MAX_LOGIT, Scores, score_entities
from .nodes import EAR, VOICE, Place
from .outlook import Outlook
from .reader import Link, Reader

_TALKERS = [CLASSES.index(name) for name in ("male", "female", "group", "organization")]


class Decision(NamedTuple):
    """`build_entity_tracker` says what each of these means."""

    temperature: float
    join_names_above: float
    relative_bonus: float


class Linker:
    def __init__(
        self,
        params: Params,
        reader: Reader,
        outlook: Outlook,
        inputs: Inputs,
        scores: Scores,
        decision: Decision,
    ) -> None:
        self.params, self.reader, self.scores = params, reader, scores
        self.outlook, self.decision = outlook, decision
        self.classes = softmax(scores.classes, axis=1)
        self._right = inputs.right.tolist()
        self._starts = inputs.left.searchsorted(np.arange(len(reader.nodes) + 1))
        self._odds = np.exp(scores.pairs.clip(-MAX_LOGIT, MAX_LOGIT))

    def decide(self, n: int, settled: Link | None) -> Link:
        link = settled or self.choose(n, self.candidates(n))
        if link.entity is not None and n < self.reader.nodes.n_mentions:
            link.entity.classes += self.classes[n]
        return link

    def candidates(self, n: int) -> Candidates:
        paired = self._right[self._starts[n] : self._starts[n + 1]]
        return find_candidates(self.reader, self.outlook, n, paired or [n])

    def choose(self, n: int, candidates: Candidates) -> Link:
        nodes, nothing = self.reader.nodes, float(self.classes[n, 0])
        sort = nodes.sort[n]
        if sort == VOICE and nothing > 0.5:
            return Link(None, nothing)
        probs = self._probabilities(n, candidates)
        if sort >= VOICE:
            probs = (probs + 1e-9) * list(map(_may_talk, candidates.entities))
            probs /= probs.sum()
        fits = np.array(candidates.fits)
        if fits.max() == SAME or (fits == BEARER).sum() > 1:
            # To her face, a younger sister is "Miss Vane" too.
            is_called = nodes.place[n] == Place.VOCATIVE
            hearer = self.reader.party(n, EAR).entity if is_called else None
            is_hearer = np.array([e is hearer for e in candidates.entities])
            probs = (probs + 1e-9) * ((fits >= BEARER) | (is_hearer & (fits == ALIKE)))
            probs /= probs.sum()
        best = int(probs.argmax())
        entity, identity = candidates.entities[best], self.reader.identities[n]
        # Two characters who are joined by mistake stay so for the whole book.
        has_keys = bool(identity and identity.key and entity and entity.keys)
        is_unsettled = fits[best] == UNLIKE or (fits[best] == ALIKE and has_keys)
        if is_unsettled and probs[best] < self.decision.join_names_above:
            entity, best = None, 0
        is_predicate = sort < VOICE and nodes.words.dep[nodes.word[n]] == "attr"
        may_be_empty = (sort <= Sort.ONES or is_predicate) and not self.reader.key(n)
        if entity is None and nothing > 0.5 and may_be_empty:
            return Link(None, nothing)
        if entity is None and sort == Sort.HEARER and nodes.quote[n] < 0:
            entity = self.reader.party(n, EAR).entity
        return Link(entity or self.reader.memory.new(), float(probs[best]))

    def _probabilities(self, n: int, candidates: Candidates) -> Floats:
        count = len(candidates.entities)
        odds = self._odds[self._starts[n] : self._starts[n + 1]]
        if count == 1 or not len(odds):
            return np.eye(1, count, dtype="float32")[0]
        sums = np.bincount(np.add(candidates.of_pair, 1), odds, count + 1)[1:]
        ids = table_rows(candidates.ids, len(self.params["entity_table"]))
        evidence = np.log(sums + (sums == 0))
        logits = score_entities(self.params, self.scores.anaphors[n], ids, evidence)
        if candidates.implied:
            logits += [
                self.decision.relative_bonus * (e in candidates.implied)
                for e in candidates.entities
            ]
        exps = np.exp((logits - logits.max()) / self.decision.temperature)
        return exps / exps.sum()


def _may_talk(entity: Entity | None) -> float:
    """Less than 1 if its mentions look like a place's or a thing's."""
    if entity is None or entity.tagged != NEVER or not entity.classes.any():
        return 1.0
    share = entity.classes[_TALKERS].sum() / entity.classes.sum()
    return min(1.0, 2 * float(share) + 0.01)
