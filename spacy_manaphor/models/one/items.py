"""The network that finds the kin of *one*, and the item that a phrase picks.

It reads the tracker's windows, so it costs the encoder nothing more.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit
from spacy.util import registry
from thinc.api import Model, use_ops

from ...errors import check_version
from ...results.schema import Record, Results, as_score
from ...results.words import by_word
from ...text import forms
from ...text.anaphors import Finder, find_ones, find_plurals
from ...text.candidates import Suggester
from ...text.kin import kin_form, kin_phrase, place_picked
from ...text.series import Series, extent_among, find_series, item_extent
from ...text.traits import is_name
from ...text.words import Words
from ..base import AnaphorModel
from ..encoders.base import Encoder, Encoding
from ..entities.windows import EntityWindow, Reach, find_windows
from ..features import Featurizer
from ..layers import Floats, Ints, split_rows
from ..losses import binary_loss, choice_loss, softmax
from ..pairs import Nodes, Pairs, PairScorer, View
from ..windows import suggest
from .clues import N_CLUES, clue_ids
from .kin_sense import describe_kin
from .picking import N_PICKING, picking_ids, picks_several, placed_item
from .ranker import anaphor_record, is_right_head, ranking_of
from .uses import with_context

#: Of the features in picking.py, and of the rules for the sense of the kin.
_VERSION = 1
# The columns of the scores. The last counts only for a word without mentions.
_NOUN, _REFERENT, _IS_ANAPHOR = range(3)
_MAX_BEFORE, _MAX_AFTER = 64, 5
_NO_NOUNS = forms.PRONOUNS | forms.PLURALS | forms.ONES | forms.INDEFINITES
NO_REFERENT: Record = {"referent": None, "referent_score": 0.0}


class ItemInputs(NamedTuple):
    words: Words
    #: For each word: itself, which stands for "none", then the mentions near it. A
    #: word alone asks whether it is an anaphor.
    options: list[list[int]]
    nodes: Nodes
    pairs: Pairs
    runs: Ints
    series: list[Series]


class Decision(NamedTuple):
    """`build_item_model` says what each of these means."""

    temperature: float
    kin_above: float
    referent_above: float
    share: float
    place_bonus: float


class ItemModel(AnaphorModel):
    def __init__(
        self,
        encoder: Encoder,
        network: Model,
        finder: Finder,
        suggester: Suggester,
        features: Featurizer,
        reach: Reach,
        decision: Decision,
    ) -> None:
        super().__init__(encoder, network)
        self.finder, self.suggester, self.features = finder, suggester, features
        self.reach, self.decision = reach, decision

    def resolve(
        self, words: Words, ones: Sequence[Record], uses: Sequence[Record], start: int
    ) -> list[Record]:
        """The ranker's records with referents, and the kin, from word `start` on."""
        records = {tuple(record["word"]): record for record in ones}
        for window, encoding, kin, ranked in self._windows(words, ones, start):
            sure = {
                i: use.get("score", 1.0)
                for i, use in by_word(words, ranked, uses).items()
            }
            if doubted := [i for i in kin if i not in ranked]:
                (scores,) = self.predict(
                    [self._preprocess(window, encoding, doubted, [])]
                )
                logits = scores[:, _IS_ANAPHOR] / self.decision.temperature
                labels = np.array([_labels_item(window, i) for i in doubted])
                chances = expit(logits + self.decision.place_bonus * labels)
                found = zip(doubted, chances.tolist(), strict=True)
                sure |= {i: p for i, p in found if p > self.decision.kin_above}
            if selected := sorted({*ranked, *sure}):
                inputs = self._preprocess(window, encoding, [], selected)
                for record in self._records(inputs, ranked, sure):
                    records[tuple(record["word"])] = record
        return [records[word] for word in sorted(records)]

    def examples(self, words: Words, gold: Results) -> list[tuple[Any, Any]]:
        found, anaphors = [], gold.get("one_anaphors") or ()
        for window, encoding, kin, labelled in self._windows(words, anaphors, 0):
            doubted = kin * gold.get("has_all_kin", False)
            if doubted or labelled:
                inputs = self._preprocess(window, encoding, doubted, list(labelled))
                found.append((inputs, self.targets(inputs, gold)))
        return found

    def targets(self, inputs: ItemInputs, gold: Results) -> Any:
        words, rows = inputs.words, []
        for i, *mentions in inputs.options:
            label = by_word(words, [i], gold.get("one_anaphors")).get(i, {})
            own = np.zeros((1 + len(mentions), 3), dtype="int8")
            if "antecedent_head" in label:
                head = label["antecedent_head"]
                fits = (
                    bool(head) and is_right_head(words, j, i, head) for j in mentions
                )
                own[:, _NOUN] = [head is None, *fits]
            if "referent" in label:
                fits = (_is_item(words, j, i, label["referent"]) for j in mentions)
                own[:, _REFERENT] = [label["referent"] is None, *fits]
            own[:, _IS_ANAPHOR] = -1 if mentions else bool(label)
            rows.append(own)
        return np.concatenate(rows)

    def loss(
        self, inputs: ItemInputs, scores: Floats, targets: Any
    ) -> tuple[float, Floats]:
        runs, gradient = [len(some) for some in inputs.options], np.zeros_like(scores)
        total, gradient[:, _IS_ANAPHOR] = binary_loss(
            scores[:, _IS_ANAPHOR], targets[:, _IS_ANAPHOR]
        )
        for column in (_NOUN, _REFERENT):
            right = targets[:, column] > 0
            loss, gradient[:, column] = choice_loss(scores[:, column], right, runs)
            total += loss
        return total, gradient

    def _windows(
        self, words: Words, records: Sequence[Record], start: int
    ) -> Iterator[tuple[EntityWindow, Encoding, list[int], dict[int, Record]]]:
        """Each with its possible kin, and with the records that it has."""
        rest = range(start, len(words))
        kin = set(suggest(self.finder, words, rest))
        # "The two" is a plural.
        kin.difference_update(find_plurals(words, rest) if kin else ())
        known = by_word(words, sorted({*find_ones(words, rest), *kin}), records)
        if not (kin or known):
            return
        wanted = {
            window: own
            for window in find_windows(words, self.suggester, self.reach, start)
            if (own := [i for i in window.own if i in kin or i in known])
        }
        for window, own in wanted.items():
            # A user's own finder may give words that are not encoded otherwise.
            window.points = sorted({*window.points, *own})
        encodings = self.encoder.encode(list(wanted))
        for (window, own), encoding in zip(wanted.items(), encodings, strict=True):
            ranked = {i: known[i] for i in own if i in known}
            yield window, encoding, [i for i in own if i in kin], ranked

    def _preprocess(
        self,
        window: EntityWindow,
        encoding: Encoding,
        doubted: list[int],
        selected: list[int],
    ) -> ItemInputs:
        """Most of the words in doubt are no anaphors, so they get no mentions."""
        words = window.words
        options = [[i] for i in doubted]
        ids = [np.zeros((len(doubted), N_CLUES + N_PICKING), dtype="int64")]
        mentions = _items(window) if selected else []
        series = find_series(words, mentions, window.stretch) if selected else []
        for i in selected:
            at = bisect_left(mentions, i)
            near = mentions[max(0, at - _MAX_BEFORE) : at + _MAX_AFTER]
            near = [j for j in near if j != i]
            options.append([i, *near])
            clues = clue_ids(words, i, near), picking_ids(words, i, near, series)
            ids.append(np.hstack(clues))
        nodes = sorted({i for some in options for i in some})
        view = View(window, encoding, self.features(words, nodes))
        left = np.repeat([*doubted, *selected], [len(some) for some in options])
        pairs = view.pairs(*np.searchsorted(nodes, [left, np.concatenate(options)]))
        pairs = pairs._replace(ids=np.hstack([pairs.ids, np.concatenate(ids)]))
        described = with_context(view.nodes, words, nodes, [*doubted, *selected])
        return ItemInputs(words, options, described, pairs, np.ones_like(left), series)

    def _records(
        self, inputs: ItemInputs, ranked: dict[int, Record], chances: dict[int, float]
    ) -> Iterator[Record]:
        """chances: That each word is an anaphor."""
        (scores,), words = self.predict([inputs]), inputs.words
        runs = split_rows(scores, [len(some) for some in inputs.options])
        for (i, *mentions), rows in zip(inputs.options, runs, strict=True):
            rows, sure = rows / self.decision.temperature, chances.get(i, 1.0)
            if i in ranked:
                record = self._one(words, i, mentions, rows, sure, ranked[i])
            else:
                record = self._kin(words, i, mentions, rows, sure)
            yield record | self._referent(inputs, i, mentions, rows[:, _REFERENT], sure)

    def _one(
        self,
        words: Words,
        i: int,
        mentions: list[int],
        rows: Floats,
        sure: float,
        ranked: Record,
    ) -> Record:
        """The ranker's view and this network's, mixed."""
        share, asked = self.decision.share, []
        if words.dep[i] == "attr":
            # "That's a good one" does not answer "Which city?".
            asked = [j for j in mentions if words.lower_at(j - 1) in ("which", "what")]
        if not (share or asked):
            return dict(ranked)
        nothing, *probs = (softmax(rows[:, _NOUN]) * sure * share).tolist()
        own = zip(mentions, probs, strict=True)
        ranking = defaultdict(float, own if share else ())
        for noun, prob in ranking_of(words, i, ranked).items():
            ranking[noun] += prob * (1 - share)
        if ranked["antecedent_head"] is None:
            nothing += ranked["score"] * (1 - share)
        nothing += sum(ranking.pop(j, 0.0) for j in asked)
        return anaphor_record(words, i, ranking, nothing)

    def _kin(
        self, words: Words, i: int, mentions: list[int], rows: Floats, sure: float
    ) -> Record:
        nothing, *probs = (softmax(rows[:, _NOUN]) * sure).tolist()
        ranking, own = dict(zip(mentions, probs, strict=True)), kin_phrase(words, i)
        record = anaphor_record(words, i, ranking, nothing, own=own)
        record["form"] = kin_form(words, i) or "adjective"
        if head := record["antecedent_head"]:
            record |= describe_kin(words, own, words.within(head)[-1])
        return record

    def _referent(
        self,
        inputs: ItemInputs,
        i: int,
        mentions: list[int],
        logits: Floats,
        sure: float,
    ) -> Record:
        """The mentions of one name add up."""
        words, series = inputs.words, inputs.series
        if picks_several(words, i):
            return dict(NO_REFERENT)
        if (placed := placed_item(words, i, series)) is not None:
            if placed not in mentions:
                # It is out of sight, or the parser found no noun in it.
                mentions, logits = [*mentions, placed], np.r_[logits, logits.max() - 1]
            logits[1 + mentions.index(placed)] += self.decision.place_bonus
        _, *probs = (softmax(logits) * sure).tolist()
        totals: dict[object, float] = defaultdict(float)
        places: dict[object, tuple[int, int]] = {}
        for prob, j in sorted(zip(probs, mentions, strict=True))[-5:]:
            extent = extent_among(words, j, i, series)
            key = words.lower[extent[1]] if is_name(words, j) else extent
            if j < i:
                totals[key] += prob
                places[key] = extent
        best = max(totals, key=totals.__getitem__, default=None)
        if best is None or totals[best] <= self.decision.referent_above:
            return dict(NO_REFERENT)
        span = words.offsets(*places[best])
        return {"referent": span, "referent_score": as_score(totals[best])}


def _items(window: EntityWindow) -> list[int]:
    words = window.words
    return [
        i
        for i in window.mentions
        if words.lower[i] not in _NO_NOUNS
        and words.opaque.get(i) != "address"
        and (words.tag[i].startswith("NN") or not kin_form(words, i))
    ]


def _labels_item(window: EntityWindow, i: int) -> bool:
    """True for "option two" after a list."""
    words = window.words
    if kin_form(words, i) != "numeral" or place_picked(words, i) is None:
        return False
    series = find_series(words, _items(window), window.stretch)
    return placed_item(words, i, series) is not None


def _is_item(words: Words, j: int, anaphor: int, place: Sequence[int] | None) -> bool:
    """The labelled mention is right, and so is any other of its name."""
    if j > anaphor or not place or not (inside := words.within(place)):
        return False
    if not is_name(words, j):
        return j in inside and (words.head[j] == j or words.head[j] not in inside)
    first, last = item_extent(words, j, anaphor)
    is_same = words.lower[j] == words.lower[inside[-1]] and is_name(words, inside[-1])
    return is_same or (first <= inside[-1] <= last and first - 1 <= inside[0])


@registry.architectures("spacy_manaphor.ItemModel.v1")
def build_item_model(
    encoder: Any,
    finder: Finder,
    suggester: Suggester,
    features: Featurizer,
    width: int,
    rows: int,
    temperature: float = 1.0,
    kin_above: float = 0.25,
    referent_above: float = 0.4,
    share: float = 0.5,
    place_bonus: float = 4.0,
    max_words: int = 420,
    look_back: int = 100,
    look_ahead: int = 30,
    version: int = 1,
) -> ItemModel:
    """width: Of the hidden layers.
    rows: Of each table of hashed features.
    temperature: Divides the logits.
    kin_above: The probability at which a word other than *one* is an anaphor.
    referent_above: The probability that a referent needs.
    share: This network's part in choosing the noun of a *one*, beside the ranker.
    place_bonus: A logit for the item at the place that the phrase names. The labels
        have few lists from real text, so the network doubts them.
    max_words, look_back, look_ahead: As the tracker's, so that both read one window.
    version: Of the features.
    """
    check_version("The item model's set of features", version, _VERSION)
    with use_ops("numpy"):
        network = PairScorer("item_model", _IS_ANAPHOR + 1, width, rows)
    reach = Reach(max_words, look_back, look_ahead)
    decision = Decision(temperature, kin_above, referent_above, share, place_bonus)
    return ItemModel(encoder, network, finder, suggester, features, reach, decision)
