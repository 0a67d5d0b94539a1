"""Turn the network's scores into records, following chains of pronouns."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ...models.losses import softmax
from ...results.schema import Record, as_score
from ...text import forms
from ...text.anaphors import stated_count
from .entities import Entities
from .network import AnaphorScores, PluralScores
from .options import COORDINATED
from .question import PluralQuestion
from .settings import Settings


class Answer(NamedTuple):
    kind: str  # "set" stands for both split and coordinated.
    entities: frozenset[int] = frozenset()


_NONE, _UNRESOLVED = Answer("none"), Answer("unresolved")
Beliefs = dict[Answer, float]


@dataclass
class _Resolved:
    beliefs: Beliefs
    answer: Answer
    record: Record


class Decoder:
    """Reads one Doc's windows in order."""

    def __init__(self, entities: Entities, settings: Settings) -> None:
        self.entities = entities
        self.settings = settings
        self.words = entities.words
        self._resolved: dict[int, _Resolved] = {}
        # For each entity that an answer may hold, the mention to link.
        self._mention: dict[int, int] = {}

    def add_window(self, question: PluralQuestion, scores: PluralScores) -> None:
        entity_of = self.entities.add_window(question, scores.clusters)
        at, pairs = question.table.at, question.coreference
        links = range(question.ranked, len(pairs.left))
        for anaphor in scores.anaphors:
            node = anaphor.options.anaphor
            earlier = [
                (self._resolved[word], float(expit(scores.coreference[n, 1])))
                for n in links
                if pairs.left[n] == node
                and (word := int(at[pairs.right[n]])) in self._resolved
            ]
            entities = [
                -1,
                *(entity_of[c] for c in anaphor.options.labels[1:].tolist()),
            ]
            self._resolve(int(at[node]), anaphor, entities, earlier)

    def records(self) -> list[Record]:
        return [
            {
                **r.record,
                "members": [self.entities.finish(m) for m in r.record["members"]],
            }
            for r in self._resolved.values()
        ]

    def _resolve(
        self,
        word: int,
        scores: AnaphorScores,
        entities: list[int],
        earlier: list[tuple[_Resolved, float]],
    ) -> None:
        continued = next(
            (r.answer for r, p in earlier if p > self.settings.continues_above), _NONE
        )
        beliefs = _follow(
            _own_beliefs(scores, entities, self.settings),
            [(r.beliefs, p) for r, p in earlier],
            bool(continued.entities) and continued.entities.isdisjoint(entities),
            self.settings,
        )
        self._note_mentions(scores, entities, beliefs)
        beliefs = self._settle_speakers(word, beliefs)
        beliefs = self._settle_layout(word, beliefs)
        beliefs = _at_most(beliefs, stated_count(self.words, word))
        answer = _choose(beliefs, self.settings)
        has_article = self.words.lower_at(word - 1) == "the"
        first = word - (has_article and self.words.lower[word] in forms.PAIR_WORDS)
        record = {
            "word": self.words.offsets(word),
            "score": as_score(beliefs.get(answer, 0.0)),
            "span": self.words.offsets(first, word),
            "kind": answer.kind,
            "members": [],
            "previous": None,
        }
        previous = next((r.record for r, _ in earlier if r.answer == answer), None)
        if previous and answer.entities:
            record.update(
                kind=previous["kind"],
                members=previous["members"],
                previous=previous["word"],
            )
        elif answer.entities:
            heads = sorted((self._mention.get(e, word), e) for e in answer.entities)
            record["members"] = [
                self.entities.member(e, head, word) for head, e in heads
            ]
            self.entities.keep_apart(list(answer.entities))
            if answer.kind == "set":
                record["kind"] = _kind_of_set(scores, entities, answer)
        self._resolved[word] = _Resolved(beliefs, answer, record)

    def _note_mentions(
        self, scores: AnaphorScores, entities: list[int], beliefs: Beliefs
    ) -> None:
        """Link each entity's nearest mention, unless another is clearly the one."""
        options = scores.options
        needed = {entity for answer in beliefs for entity in answer.entities}
        chances = expit(scores.mentions)
        for n, entity in enumerate(entities):
            if entity in needed:
                rows = options.order[options.entity_of[options.order] == n]
                row = rows[
                    np.argmax(
                        chances[rows]
                        >= self.settings.mention_share * chances[rows].max()
                    )
                ]
                self._mention[entity] = int(
                    options.question.table.at[options.nodes[row]]
                )

    def _settle_layout(self, word: int, beliefs: Beliefs) -> Beliefs:
        """Right after a list, several items mean all. An address is never a member."""
        words, items = self.words, frozenset[int]()
        at = bisect_left(words.lists, word, key=lambda heads: heads[-1])
        heads = words.lists[at - 1] if at else []
        if heads and words.paragraph[heads[-1]] + 1 == words.paragraph[word]:
            found = {self.entities.of_word(head): head for head in heads}
            sentence = {words.lower[i] for i in words.sentence_of(word)}
            is_whole = stated_count(words, word) in (None, len(heads)) and (
                sentence.isdisjoint(words.lower[head] for head in heads)
            )
            if is_whole and None not in found:
                listed = {e: head for e, head in found.items() if e is not None}
                items, self._mention = frozenset(listed), listed | self._mention
        settled: Beliefs = defaultdict(float)
        for answer, chance in beliefs.items():
            if len(answer.entities) > 1 and answer.entities < items:
                answer = Answer("set", items)
            mentions = (self._mention.get(entity, -1) for entity in answer.entities)
            if "address" in map(words.opaque.get, mentions):
                answer = _UNRESOLVED
            settled[answer] += chance
        return settled

    def _settle_speakers(self, word: int, beliefs: Beliefs) -> Beliefs:
        """With turns, *we* has the speaker in it, and *they* has not."""
        words = self.words
        label, hearer = words.speaker[word], words.hearer[word]
        if label is None or words.quote[word] or words.lower[word] not in forms.PLURALS:
            return beliefs
        speaker = self.entities.speaker(label)
        settled: Beliefs = defaultdict(float)
        for answer, chance in beliefs.items():
            if words.lower[word] in forms.THEY:
                others = answer.entities - {speaker}
                if others != answer.entities:
                    answer = Answer("set", others) if len(others) > 1 else _UNRESOLVED
            elif answer.kind == "set":
                answer = Answer("set", answer.entities | {speaker})
            elif answer == _UNRESOLVED and hearer is not None:
                # With nobody else in view, it is most often the two who are talking.
                both = frozenset({speaker, self.entities.speaker(hearer)})
                if len(both) == 2:
                    settled[Answer("set", both)] += self.settings.hearer_share * chance
                    chance *= 1 - self.settings.hearer_share
            settled[answer] += chance
        return settled


def decode(
    answers: Iterable[tuple[PluralQuestion, PluralScores]],
    chained: Sequence[tuple[int, int]],
    settings: Settings,
) -> list[Record]:
    decoder = None
    for question, scores in answers:
        decoder = decoder or Decoder(Entities(question.words, chained), settings)
        decoder.add_window(question, scores)
    return decoder.records() if decoder else []


def _own_beliefs(
    scores: AnaphorScores, entities: list[int], settings: Settings
) -> Beliefs:
    options = scores.options
    chances = softmax(
        options.logits(scores.entities, scores.siblings) / settings.temperature
    )
    beliefs = {_NONE: float(chances[0]), _UNRESOLVED: float(chances[1])}
    for n in (
        2 + np.argsort(-chances[2:], kind="stable")[: settings.kept_answers]
    ).tolist():
        if n < options.first_set:
            answer = Answer("group", frozenset({entities[n - 1]}))
        else:
            chosen = options.short[options.subsets.entities[n - options.first_set] > 0]
            answer = Answer("set", frozenset(entities[e] for e in chosen))
        beliefs[answer] = float(chances[n])
    return beliefs


def _follow(
    own: Beliefs,
    earlier: list[tuple[Beliefs, float]],
    is_out_of_reach: bool,
    settings: Settings,
) -> Beliefs:
    """Mix in what is believed of earlier anaphors, nearest first.

    If their members are out of reach, this anaphor could not have chosen those itself.
    """
    handed: Beliefs = defaultdict(float)
    unlinked = 1.0
    for beliefs, continues in earlier:
        for answer, chance in beliefs.items():
            # That an earlier anaphor found nobody does not make this one's find wrong.
            if answer != _UNRESOLVED:
                handed[answer] += unlinked * continues * chance
        unlinked *= 1 - continues
    total = sum(handed.values())
    lost, if_lost = own[_UNRESOLVED], (1 - unlinked) ** settings.doubt
    deference = max(settings.deference, if_lost * is_out_of_reach)
    mixed: Beliefs = defaultdict(
        float, {a: p * (1 - deference * total) for a, p in own.items()}
    )
    mixed[_UNRESOLVED] = lost * (1 - if_lost * total)
    freed = deference * (1 - lost) + if_lost * lost
    for answer, chance in handed.items():
        mixed[answer] += freed * chance
    return {
        a: mixed[a]
        for a in sorted(mixed, key=lambda a: -mixed[a])[: settings.kept_answers]
    }


def _at_most(beliefs: Beliefs, count: int | None) -> Beliefs:
    """Move belief from sets that are too large to their likeliest parts that fit."""
    if count is None:
        return beliefs
    kept = {a: p for a, p in beliefs.items() if len(a.entities) <= count}
    fitting = dict(kept)
    for answer, chance in beliefs.items():
        if answer not in kept:
            parts = [
                a for a in kept if a.kind == "set" and a.entities < answer.entities
            ]
            total = sum(kept[part] for part in parts) + 1e-12
            for part in parts:
                fitting[part] += chance * kept[part] / total
    return fitting


def _choose(beliefs: Beliefs, settings: Settings) -> Answer:
    """The set that should overlap most with the truth, if that is enough.

    Otherwise the likeliest answer of the likeliest other kind.
    """
    ranked = sorted(beliefs, key=lambda answer: -beliefs[answer])
    sets = [answer for answer in ranked if answer.kind == "set"]

    def expected_f1(answer: Answer) -> float:
        own = answer.entities
        return sum(
            2
            * beliefs[other]
            * len(own & other.entities)
            / (len(own) + len(other.entities))
            for other in sets
        )

    any_set = sum(beliefs[answer] for answer in sets)
    if any_set > settings.set_above:
        best = max(sets[: settings.compared_sets], key=expected_f1)
        if expected_f1(best) > settings.set_above:
            return best
    mass: dict[str, float] = defaultdict(float)
    for answer in ranked:
        mass[answer.kind] += beliefs[answer] * (answer.kind != "set")
    # Someone is meant even if the sets are too uncertain to choose from.
    mass["unresolved"] += settings.unsure_sets * any_set
    kind = max(mass, key=mass.__getitem__)
    return next((answer for answer in ranked if answer.kind == kind), _UNRESOLVED)


def _kind_of_set(scores: AnaphorScores, entities: list[int], answer: Answer) -> str:
    options = scores.options
    chosen = np.array(
        [entities[n] in answer.entities for n in options.short], dtype=bool
    )
    if chosen.sum() < len(answer.entities):
        return "split"
    both = chosen[options.subsets.first] & chosen[options.subsets.second]
    logits = scores.siblings[both, COORDINATED]
    return "coordinated" if logits.min() + logits.mean() > 0 else "split"
