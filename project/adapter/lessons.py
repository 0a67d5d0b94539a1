"""What the adapter learns from: to which words each anaphor should attend."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from spacy_manaphor.models.encoders.spelling import spell
from spacy_manaphor.models.entities.windows import EntityWindow, Reach, find_windows
from spacy_manaphor.models.one.ranker import is_right_head
from spacy_manaphor.results import storage
from spacy_manaphor.results.entity_schema import coverage_of
from spacy_manaphor.results.schema import USES, Record, Results
from spacy_manaphor.text import forms
from spacy_manaphor.text.candidates import find_mentions, find_nouns
from spacy_manaphor.text.kin import find_kin
from spacy_manaphor.text.words import Words, read_words

ENTITY, MEMBERS, SPEAKER, HEARER, NOUN, REFERENT = TASKS = range(6)
KINDS = (*USES, "none", "unresolved", "group", "two", "more", "kin", "no kin")
# With little overlap, since each word should be learned from once.
_REACH = Reach(400, 25, 0)
#: Against 1 for the rest. Most mentions are an easy "I" or "she".
_WEIGHTS = {ENTITY: 0.4, HEARER: 0.4, NOUN: 2.0, REFERENT: 2.0}


class Question(NamedTuple):
    task: int
    word: int
    #: The mentions of each thing that the word stands for. No other point is one.
    answers: list[list[int]]
    #: The points that may be right or wrong.
    unknown: list[int]

    @property
    def weight(self) -> float:
        return _WEIGHTS.get(self.task, 1.0)


class Lesson(NamedTuple):
    """A window. Its words count from its start."""

    text: list[str]
    points: list[int]
    questions: list[Question]
    #: Words, each with its place in KINDS.
    kinds: list[tuple[int, int]]


def read_lessons(docs: Iterable[Doc]) -> Iterator[Lesson]:
    for doc in docs:
        words = read_words(doc)
        labels = _Labels(words, storage.read(doc))
        for window in find_windows(words, find_mentions, _REACH):
            if (lesson := labels.lesson(window)).questions:
                yield lesson


def richest(lessons: list[Lesson], words: int) -> list[Lesson]:
    """Up to so many words, from the windows with the most to say on our anaphors."""

    def worth(lesson: Lesson) -> float:
        asked = (q for q in lesson.questions if q.task != ENTITY and q.answers)
        # The pronouns of one set teach much the same.
        distinct = {(q.task, repr(q.answers)): q.weight for q in asked}
        links = sum(q.task == ENTITY and bool(q.answers) for q in lesson.questions)
        return (sum(distinct.values()) + links / 20) / (len(lesson.text) + 100)

    ranked = sorted(lessons, key=worth, reverse=True)
    totals = np.cumsum([len(lesson.text) for lesson in ranked])
    return ranked[: np.searchsorted(totals, words, side="right")]


class _Labels:
    def __init__(self, words: Words, gold: Results) -> None:
        self.words, self.gold = words, gold
        self.heads = {
            entity["id"]: self._last_words(m["head"] for m in entity["mentions"])
            for entity in gold.get("entities") or ()
        }
        coverage = coverage_of(gold)
        self.has_chains = bool(self.heads) and coverage["entities"] != "some"
        self.unknown = self._last_words(coverage["unknown"])
        self.entity_at = {i: n for n, heads in self.heads.items() for i in heads}
        self.records: dict[str, dict[int, Record]] = defaultdict(dict)
        for key in ("plural_anaphors", "one_uses", "one_anaphors"):
            for record in gold.get(key) or ():
                for i in self._last_words([record["word"]]):
                    self.records[key][i] = record

    def lesson(self, window: EntityWindow) -> Lesson:
        stretch = window.stretch
        points = {*window.points, *find_nouns(self.words, stretch)}
        points.update(i for i in stretch if i in self.entity_at)
        asked = [
            *self._entities(window),
            *self._plurals(window, points),
            *self._speeches(window),
            *self._ones(window, points),
        ]

        def shown(some: Iterable[int]) -> list[int]:
            return sorted(i - stretch.start for i in some if i in points)

        questions = [
            Question(
                task,
                i - stretch.start,
                list(filter(None, map(shown, answers))),
                shown([i, *unknown]),
            )
            for task, i, answers, unknown in asked
            if i in points
        ]
        kinds = [
            (i - stretch.start, KINDS.index(kind))
            for i, kind in self._kinds(window.own)
            if i in points
        ]
        return Lesson(spell(self.words, stretch), shown(points), questions, kinds)

    def _last_words(self, places: Iterable[list[int]]) -> list[int]:
        return [inside[-1] for at in places if (inside := self.words.within(at))]

    def _entities(self, window: EntityWindow) -> Iterator[Question]:
        stretch, lower = window.stretch, self.words.lower
        unknown = [i for i in self.unknown if i in stretch]
        for i in window.own if self.has_chains else ():
            if (entity := self.entity_at.get(i)) is None:
                continue
            same = [j for j in self.heads[entity] if j in stretch and j != i]
            earlier = [j for j in same if j < i]
            # The name counts apart, or a chain of pronouns would do for an answer.
            named = [j for j in earlier if lower[j] not in forms.PRONOUNS]
            answers = [earlier, named] if 0 < len(named) < len(earlier) else [earlier]
            yield Question(ENTITY, i, answers, [*unknown, *(j for j in same if j > i)])

    def _plurals(self, window: EntityWindow, points: set[int]) -> Iterator[Question]:
        plurals = self.records["plural_anaphors"]
        for i in filter(plurals.__contains__, window.own):
            if members := plurals[i].get("members"):
                answers = [
                    self._last_words(m.get("mentions") or ())
                    or self.heads.get(m.get("entity"))
                    or self._last_words([m["head"]])
                    for m in members
                ]
                others = [j for j in points if self.words.lower[j] in forms.PLURALS]
                others += (j for j in window.stretch if j in plurals)
                answers = [[j for j in some if j not in others] for some in answers]
                yield Question(MEMBERS, i, answers, others)

    def _speeches(self, window: EntityWindow) -> Iterator[Question]:
        starts = {quote.start: quote for quote in window.quotes}
        for quotation in self.gold.get("quotations") or ():
            said = self.words.within(quotation["span"])
            if not said or said.start not in window.own or said.start not in starts:
                continue
            if (speaker := quotation.get("speaker")) is not None:
                yield Question(SPEAKER, said.start, [self.heads[speaker]], [])
            end = starts[said.start].end - 1
            if hearers := [self.heads[n] for n in quotation.get("addressees") or ()]:
                yield Question(HEARER, end, hearers, [])

    def _ones(self, window: EntityWindow, points: set[int]) -> Iterator[Question]:
        words, anaphors = self.words, self.records["one_anaphors"]
        for i in filter(anaphors.__contains__, window.own):
            if head := anaphors[i].get("antecedent_head"):
                right = [j for j in points if is_right_head(words, j, i, head)]
                yield Question(NOUN, i, [right], [])
            if place := anaphors[i].get("referent"):
                yield Question(REFERENT, i, [list(words.within(place))], [])

    def _kinds(self, own: range) -> Iterator[tuple[int, str]]:
        for i in own:
            if use := self.records["one_uses"].get(i):
                yield i, use["use"]
            elif plural := self.records["plural_anaphors"].get(i):
                size = len(plural.get("members") or ())
                if plural["kind"] in KINDS or size > 1:
                    yield i, {0: plural["kind"], 1: "group", 2: "two"}.get(size, "more")
        for i in find_kin(self.words, own) if self.gold.get("has_all_kin") else ():
            yield i, "kin" if i in self.records["one_anaphors"] else "no kin"
