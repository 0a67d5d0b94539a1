"""Link a window's nodes by the network's scores."""

from collections import defaultdict
from math import log
from typing import NamedTuple

import numpy as np

from ...text.traits import Sort
from ..arrays import Params, log_softmax
from ..layers import Floats, table_rows
from .candidates import Candidates, find_candidates
from .clues import ALIKE, BEARER, SAME, UNLIKE
from .inputs import Inputs
from .memory import CLASSES, NEVER, Entity
from .network import MAX_LOGIT, Scores, score_entities
from .nodes import EAR, VOICE, Place, sex_of
from .outlook import Outlook
from .reader import Link, Reader
from .relatives import IMPLYING

_PRONOUNS = frozenset({Sort.HEARER, Sort.HE, Sort.SHE, Sort.THEY})
_TALKERS = [CLASSES.index(name) for name in ("male", "female", "group", "organization")]


class Decision(NamedTuple):
    """`build_entity_tracker` says what each of these means."""

    temperature: float
    join_names_above: float
    relative_bonus: float
    sure_above: float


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
        self.classes = np.exp(log_softmax(scores.classes))
        self._right = inputs.right.tolist()
        self._starts = inputs.left.searchsorted(range(len(reader.nodes) + 1)).tolist()
        self._odds = np.exp(scores.pairs.clip(-MAX_LOGIT, MAX_LOGIT)).tolist()

    def decide(self, n: int, settled: Link | None) -> Link:
        link = settled or self._obvious(n) or self._choose(n)
        if link.entity is not None and n < self.reader.nodes.n_mentions:
            link.entity.classes += self.classes[n]
        return link

    def _obvious(self, n: int) -> Link | None:
        """The link, if the pairs leave no doubt and the memory can add nothing."""
        reader, own = self.reader, slice(self._starts[n], self._starts[n + 1])
        sort, noun = reader.nodes.sort[n], reader.nodes.noun[n]
        odds, least = self._odds[own], self.decision.sure_above
        if not odds or n in reader.given or not (noun or sort in _PRONOUNS):
            return None
        total = sum(odds)
        if noun:
            is_known = noun in IMPLYING or reader.memory.called(noun)
            if is_known or odds[0] <= least * total:
                return None
            return self._new(n, odds[0] / total)
        sums: dict[Entity | None, float] = defaultdict(float)
        for other, value in zip(self._right[own][1:], odds[1:], strict=True):
            sums[reader.entity(other)] += value
        best = max(sums, key=sums.__getitem__, default=None)
        # An entity that has no pair counts as odds of 1.
        if best is None or (share := sums[best] / (total + 1)) <= least:
            return None
        return Link(best, share) if best.may_be(sex_of(sort)) else None

    def _choose(self, n: int) -> Link:
        nodes, nothing = self.reader.nodes, float(self.classes[n, 0])
        sort = nodes.sort[n]
        if sort == VOICE and nothing > 0.5:
            return Link(None, nothing)
        paired = self._right[self._starts[n] : self._starts[n + 1]]
        candidates = find_candidates(self.reader, self.outlook, n, paired or [n])
        probs = self._probabilities(n, candidates)
        if sort >= VOICE:
            probs = (probs + 1e-9) * list(map(_may_talk, candidates.entities))
            probs /= probs.sum()
        fits = candidates.fits
        if SAME in fits or fits.count(BEARER) > 1:
            # To her face, a younger sister is "Miss Vane" too.
            is_called = nodes.place[n] == Place.VOCATIVE
            hearer = self.reader.party(n, EAR).entity if is_called else None
            probs = (probs + 1e-9) * [
                fit >= BEARER or (fit == ALIKE and entity is hearer)
                for fit, entity in zip(fits, candidates.entities, strict=True)
            ]
            probs /= probs.sum()
        best = int(probs.argmax())
        entity, identity = candidates.entities[best], self.reader.identities[n]
        # Two characters who are joined by mistake stay so for the whole book.
        has_keys = bool(identity and identity.key and entity and entity.keys)
        is_unsettled = fits[best] == UNLIKE or (fits[best] == ALIKE and has_keys)
        if is_unsettled and probs[best] < self.decision.join_names_above:
            entity, best = None, 0
        score = float(probs[best])
        return self._new(n, score) if entity is None else Link(entity, score)

    def _new(self, n: int, score: float) -> Link:
        """For a node that is no earlier entity."""
        nodes, nothing = self.reader.nodes, float(self.classes[n, 0])
        sort, entity = nodes.sort[n], None
        is_predicate = sort < VOICE and nodes.words.dep[nodes.word[n]] == "attr"
        may_be_empty = (sort <= Sort.ONES or is_predicate) and not self.reader.key(n)
        if nothing > 0.5 and may_be_empty:
            return Link(None, nothing)
        if sort == Sort.HEARER and nodes.quote[n] < 0:
            entity = self.reader.party(n, EAR).entity
        return Link(entity or self.reader.memory.new(), score)

    def _probabilities(self, n: int, candidates: Candidates) -> Floats:
        count = len(candidates.entities)
        odds = self._odds[self._starts[n] : self._starts[n + 1]]
        if count == 1 or not odds:
            return np.eye(1, count, dtype="float32")[0]
        # The last place takes the pairs that are with no candidate.
        sums = [0.0] * (count + 1)
        for at, value in zip(candidates.of_pair, odds, strict=True):
            sums[at] += value
        ids = table_rows(candidates.ids, len(self.params["entity_table"]))
        evidence = np.array([log(total or 1) for total in sums[:-1]], "float32")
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
    if entity is None or entity.tagged != NEVER:
        return 1.0
    votes = entity.classes.tolist()
    share = sum(votes[n] for n in _TALKERS) / sum(votes) if any(votes) else 1.0
    return min(1.0, 2 * share + 0.01)
