"""The groups that have formed: what was believed of earlier plurals."""

from collections import OrderedDict, defaultdict, deque
from collections.abc import Sequence
from itertools import chain, combinations, repeat
from math import exp

import numpy as np

from ...text.plural_forms import Form
from ..layers import Floats
from .anaphor import Plural
from .cast import remember
from .network import NONE, UNLISTED
from .question import MAX_PLURALS, Item

#: The serials of a set's members or of one antecedent, or else a type of answer.
Answer = frozenset[int] | int
Beliefs = dict[Answer, float]
#: In words. What is remembered fades to a third in each of these.
SPANS = np.array([150, 1500, 15000], dtype="float32")
_KEPT, _LEAST, _MAX_SETS, _MAX_PAIRS = 5, 0.03, 200, 1500


class _Fading:
    """Weights that fade, for the keys that were added to last."""

    def __init__(self, most: int) -> None:
        self.latest: OrderedDict = OrderedDict()
        self._most = most

    def add(self, key: object, weight: float, now: int) -> None:
        *weights, time = self.latest.get(key, (0.0, 0.0, 0.0, now))
        faded = (
            w * exp((time - now) / s) + weight
            for w, s in zip(weights, SPANS.tolist(), strict=True)
        )
        remember(self.latest, key, (*faded, now), self._most)

    def weights(self, keys: Sequence[object], now: int) -> Floats:
        """(n_keys, n_spans), on a log scale."""
        known = map(self.latest.get, keys, repeat((0.0, 0.0, 0.0, now)))
        found = np.fromiter(chain.from_iterable(known), float).reshape(
            -1, len(SPANS) + 1
        )
        faded = found[:, :-1] * np.exp((found[:, -1:] - now) / SPANS)
        return np.log1p(2 * faded).astype("float32")


class Groups:
    def __init__(self) -> None:
        #: For the resolver's questions. The other fields hold its answers.
        self.plurals: deque[Plural] = deque(maxlen=MAX_PLURALS)
        self.beliefs: OrderedDict[int, Beliefs] = OrderedDict()
        #: By set, by pair of members, by member, and by set and noun or speaker.
        self.sets = _Fading(_MAX_SETS)
        self.pairs = _Fading(_MAX_PAIRS)
        self.members = _Fading(_MAX_SETS)
        self.named = _Fading(_MAX_SETS)
        #: The latest beliefs that favoured a set, for each form.
        self.last: dict[Form, Beliefs] = {}
        self._nouns: OrderedDict[Answer, int] = OrderedDict()

    def of_noun(self, answer: Answer) -> Beliefs:
        """If the answer is a noun like "the two ladies", what was believed of that."""
        return self.beliefs.get(self._nouns.get(answer, -1), {})

    def carried(self, item: Item, links: Sequence[float]) -> Beliefs:
        """What the anaphor takes over from the plurals that it may continue."""
        carried: Beliefs = defaultdict(float)
        for number, link in zip(item.earlier, links, strict=False):
            if link > 0.003:
                for answer, chance in self.beliefs.get(number, {}).items():
                    carried[answer] += link * chance
        return carried

    def add(self, plural: Plural, beliefs: Beliefs) -> None:
        likeliest = sorted(beliefs, key=beliefs.__getitem__, reverse=True)[:_KEPT]
        # A noun without members is a group of its own.
        alone = NONE if plural.actor is None else frozenset([plural.actor])
        kept = {alone if a == NONE else a: beliefs[a] for a in likeliest}
        remember(self.beliefs, plural.number, kept, MAX_PLURALS)
        if plural.actor is not None:
            remember(self._nouns, alone, plural.number, MAX_PLURALS)
        sets = {a: p for a, p in kept.items() if is_set(a) and p > _LEAST}
        if sum(sets.values()) + kept.get(UNLISTED, 0.0) > 0.4:
            self.last[plural.form] = sets
        for answer, chance in reversed(sets.items()):
            assert isinstance(answer, frozenset)
            self.sets.add(answer, chance, plural.now)
            self.named.add((answer, wording(plural)), chance, plural.now)
            for member in answer:
                self.members.add(member, chance, plural.now)
            for pair in combinations(sorted(answer), 2):
                self.pairs.add(pair, chance, plural.now)

    def usual(self, members: Sequence[int], most: int) -> list[frozenset[int]]:
        """The sets in which these have most often been together, however long ago."""
        latest, wanted = self.sets.latest, frozenset(members)
        theirs = filter(wanted.issubset, latest)
        return sorted(theirs, key=lambda some: -latest[some][len(SPANS) - 1])[:most]

    def actors(self) -> set[int]:
        """Everyone who could yet be in an answer."""
        answers = [*self.sets.latest, *(a for b in self.beliefs.values() for a in b)]
        answers += (answer for answer, _ in self.named.latest)
        return set().union(*(a for a in answers if isinstance(a, frozenset)))


def is_set(answer: Answer) -> bool:
    return isinstance(answer, frozenset) and len(answer) > 1


def wording(plural: Plural) -> tuple[object, ...]:
    """The same for two uses of "her sisters", or for one speaker's "we"."""
    return (
        (plural.lemma, plural.owner) if plural.lemma else (plural.form, plural.speaker)
    )
