"""The network's input for a window. None of it depends on earlier answers."""

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...text.plural_forms import Form, is_always_anaphor
from ..encoders.base import Encoding
from ..entities.windows import EntityWindow
from ..features import Featurizer
from ..layers import Ints
from .anaphor import FORMS, N_ACTOR_FEATURES, N_LINK_FEATURES, Anaphor, Plural, is_thing
from .cast import Actor
from .reader import Reader

#: For each anaphor: its candidates, their mentions each, and the earlier plurals.
ACTORS, MENTIONS, LINKS = 30, 3, 18
MAX_PLURALS = 300
_BACK, _AHEAD = 260, 30
_MAX_THINGS, _MAX_OTHERS, _MAX_FOR_YOU, _MAX_LISTS = 9, 36, 12, 12


class Inputs(NamedTuple):
    """A pair's number counts from 1, and 0 pads."""

    states: NDArray[np.float16]  # (n_nodes, width)
    node_ids: Ints  # (n_nodes, n_features)
    left: Ints  # (n_pairs,): the node of an anaphor
    right: Ints  # (n_pairs,): the node of a mention or of an earlier plural
    links: NDArray[np.uint8]  # (n_pairs, n_channels)
    pair_ids: Ints  # (n_pairs, n_features)
    anaphors: Ints  # (n_anaphors,): their nodes
    anaphor_ids: Ints  # (n_anaphors, n_features)
    actor_ids: Ints  # (n_anaphors, ACTORS, n_features)
    actor_pairs: Ints  # (n_anaphors, ACTORS, MENTIONS)
    actor_mask: NDArray[np.bool_]  # (n_anaphors, ACTORS)
    #: The first link of each anaphor is to nothing: it starts a new group.
    link_ids: Ints  # (n_anaphors, LINKS, n_features)
    link_pairs: Ints  # (n_anaphors, LINKS)
    link_mask: NDArray[np.bool_]  # (n_anaphors, LINKS)


class Item(NamedTuple):
    """One anaphor. Actors are known by their serials."""

    word: int
    plural: Plural
    is_always_anaphor: bool
    #: Whether its words are surely the speaker's own, and not ones that they quote.
    is_direct: bool
    actors: list[int]
    #: For each of those: whether it is animate, plural and named, its sex, whether it
    #: takes part in the talk, and a number that it shares with its surname's bearers.
    traits: NDArray[np.int8]
    #: The words of each one's mentions, as in `Inputs.actor_pairs`.
    mentions: list[list[int]]
    #: The numbers of the earlier plurals.
    earlier: list[int]
    #: The latest lists of mentions, each with its age in words.
    lists: dict[frozenset[int], int]


class Question(NamedTuple):
    inputs: Inputs
    items: list[Item]


class Asker:
    def __init__(
        self, reader: Reader, plurals: deque[Plural], features: Featurizer
    ) -> None:
        """plurals: The latest ones of the text, which this adds to."""
        self.reader, self.plurals, self.features = reader, plurals, features

    def ask(
        self, window: EntityWindow, anaphors: Sequence[int], encoding: Encoding
    ) -> Question | None:
        reader, points = self.reader, window.points
        table = self.features(reader.words, points)
        row = {i: n for n, i in enumerate(points)}
        heads = {*window.mentions, *(i for i in points if i in reader.tracked)}
        mentions = reader.open(sorted(heads), window.own)
        is_minor = {i: is_thing(table.sort[row[i]]) for i in mentions}
        arrays = _Arrays(len(anaphors))
        items = []
        for n, i in enumerate(anaphors):
            reader.read_to(i)
            number = self.plurals[-1].number + 1 if self.plurals else 0
            anaphor = Anaphor(reader, i, number, i in is_minor)
            near = self._near(anaphor, is_minor)
            actors = anaphor.candidates(near, ACTORS)
            earlier = self._earlier(anaphor.plural)
            paired = [near.get(actor, []) for actor in actors]
            arrays.add_actors(n, anaphor, actors, paired)
            arrays.add_links(
                n, anaphor, earlier, [p.now - reader.clock for p in earlier], row
            )
            items.append(self._item(anaphor, actors, paired, earlier))
            self.plurals.append(anaphor.plural)
        reader.read_to(window.own.stop)
        if not items:
            return None
        left, right = (np.searchsorted(points, side) for side in arrays.pairs)
        own = np.searchsorted(points, anaphors)
        used = np.unique(np.r_[own, right])
        inputs = Inputs(
            encoding.states[used],
            table.ids[used],
            used.searchsorted(left),
            used.searchsorted(right),
            np.hstack([encoding.links[left, right], encoding.links[right, left]]),
            np.column_stack(
                [table.pair_ids(left, right), np.array(arrays.pair_ids, dtype="int64")]
            ),
            used.searchsorted(own),
            np.array(arrays.anaphor_ids),
            *arrays.padded,
        )
        return Question(inputs, items)

    def _near(
        self, anaphor: Anaphor, is_minor: dict[int, bool]
    ) -> dict[Actor, list[int]]:
        """The actors that are mentioned close by, each with its nearest mentions."""
        i, sentence = anaphor.i, self.reader.words.sentence
        close = (
            j
            for j in is_minor
            if 0 < i - j <= _BACK
            or (0 < j - i <= _AHEAD and sentence[j] == sentence[i])
        )
        is_you = anaphor.form == Form.YOU
        room = {
            True: _MAX_THINGS * (not is_you),
            False: _MAX_FOR_YOU if is_you else _MAX_OTHERS,
        }
        near: dict[Actor, list[int]] = defaultdict(list)
        for j in sorted(close, key=lambda j: i - j if j < i else 4 * (j - i)):
            actor = self.reader.mention(j)[0]
            minor = is_minor[j] and actor.entity is None
            if room[minor] and len(near.get(actor, ())) < MENTIONS:
                room[minor] -= 1
                near[actor].append(j)
        return near

    def _earlier(self, own: Plural) -> list[Plural]:
        """The latest plurals, and older ones with its noun, or its form and speaker."""
        past, you = self.plurals, Form.YOU
        yous = (p for p in islice(reversed(past), 30) if p.form is you)
        others = list(islice((p for p in reversed(past) if p.form is not you), LINKS))
        alike = (
            p
            for p in (() if own.form is you else reversed(past))
            if p.form == own.form
            and (p.lemma == own.lemma if own.lemma else p.speaker == own.speaker)
        )
        found = [*islice(yous, 3 if own.form == Form.YOU else 1), *others[:9]]
        found += islice((p for p in alike if p not in found), 4)
        found += others[9:]
        return sorted(list(dict.fromkeys(found))[: LINKS - 1], reverse=True)

    def _item(
        self,
        anaphor: Anaphor,
        actors: list[Actor],
        paired: list[list[int]],
        earlier: list[Plural],
    ) -> Item:
        words, i, speech = self.reader.words, anaphor.i, anaphor.speech
        first = max(i - 80, speech.start + 1 if speech else 0)
        marks = [j for j in range(first, i) if words.text[j] in ("'", '"')]
        is_nested = bool(speech and marks) and not words.touches(marks[-1])
        surnames = [actor.surname or n for n, actor in enumerate(actors)]
        traits = [
            (a.is_animate, a.is_plural, a.is_named, a.sex, a in anaphor.present, family)
            for a, family in zip(actors, map(surnames.index, surnames), strict=True)
        ]
        lists = islice(reversed(self.reader.cast.lists.items()), _MAX_LISTS)
        return Item(
            i,
            anaphor.plural,
            is_always_anaphor(words, i),
            not is_nested,
            [actor.serial for actor in actors],
            np.array(traits, dtype="int8").reshape(len(actors), 6),
            paired,
            [plural.number for plural in earlier],
            {listed: anaphor.now - time for listed, time in lists},
        )


class _Arrays:
    def __init__(self, count: int) -> None:
        self.pairs: tuple[list[int], list[int]] = [], []
        self.pair_ids: list[int] = []
        self.anaphor_ids: list[list[int]] = []
        self.padded = (
            np.zeros((count, ACTORS, N_ACTOR_FEATURES), "int32"),
            np.zeros((count, ACTORS, MENTIONS), "int32"),
            np.zeros((count, ACTORS), bool),
            np.zeros((count, LINKS, N_LINK_FEATURES), "int32"),
            np.zeros((count, LINKS), "int32"),
            np.zeros((count, LINKS), bool),
        )

    def add_actors(
        self, n: int, anaphor: Anaphor, actors: list[Actor], paired: list[list[int]]
    ) -> None:
        ids, pairs, mask = (array[n] for array in self.padded[:3])
        self.anaphor_ids.append(anaphor.ids())
        latest = sorted(actors, key=lambda actor: -actor.seen)
        ranks = {actor: rank for rank, actor in enumerate(latest)}
        mask[: len(actors)] = True
        values: list[int] = []
        for k, (actor, mentions) in enumerate(zip(actors, paired, strict=True)):
            values += anaphor.describe(actor, ranks[actor], bool(mentions))
            party = (actor is anaphor.speaker) + 2 * (actor in anaphor.hearers)
            for m, j in enumerate(mentions):
                pairs[k, m] = self._pair(anaphor, j, party * MENTIONS + m)
        ids.ravel()[: len(values)] = values
        ids[: len(actors)] = ids[: len(actors)] * FORMS + anaphor.form

    def add_links(
        self,
        n: int,
        anaphor: Anaphor,
        earlier: list[Plural],
        words: list[int],
        points: dict[int, int],
    ) -> None:
        ids, pairs, mask = (array[n] for array in self.padded[3:])
        ids[0] = -1 - anaphor.form
        mask[: len(earlier) + 1] = True
        for k, (other, j) in enumerate(zip(earlier, words, strict=True), 1):
            ids[k] = anaphor.compare(other, k, j in points)
            if j in points:
                pairs[k] = self._pair(anaphor, j, -1 - other.form)

    def _pair(self, anaphor: Anaphor, j: int, feature: int) -> int:
        self.pairs[0].append(anaphor.i)
        self.pairs[1].append(j)
        self.pair_ids.append(feature * 8 + anaphor.form)
        return len(self.pair_ids)
