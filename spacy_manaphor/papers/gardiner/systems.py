"""The thesis's methods as models for the components.

They give no probabilities, so an answer has the score 1 and its rivals have 0.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc

from ...models.one.ranker import anaphor_record
from ...results import storage
from ...results.schema import Record
from ...results.words import by_word
from ...text.anaphors import find_ones
from ...text.fill import make_fill
from ...text.phrases import one_phrase
from ...text.words import Words, read_words
from .properties import Search, count_properties, property_heads
from .ranking import Score, candidates, rank


@dataclass
class Classifier:
    classify: Callable[[Words, int], str]

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        return [
            [self._record(words, one) for one in find_ones(words, range(len(words)))]
            for words in map(read_words, docs)
        ]

    def _record(self, words: Words, one: int) -> Record:
        use = self.classify(words, one)
        return {"word": words.offsets(one), "use": use, "subtype": None, "score": 1.0}


@dataclass
class Ranker:
    score: Score
    pronouns: bool

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        return [self._records(doc) for doc in docs]

    def _records(self, doc: Doc) -> list[Record]:
        words, records = read_words(doc), []
        ones = find_ones(words, range(len(words)))
        for one, use in by_word(words, ones, storage.records(doc, "one_uses")).items():
            if use["use"] == "anaphoric":
                heads = candidates(words, one, self.pronouns)
                order = rank(words, one, heads, self.score)
                ranking = {head: float(head == order[0]) for head in order}
                records.append(anaphor_record(words, one, ranking, float(not order)))
        return records


@dataclass
class CountSense:
    """The thesis stops at the counts, so the decision is ours.

    A property is inherited if it keeps more than `min_share` of the baseline's hits.
    Otherwise it contrasts, if the anaphor has properties and the baseline has hits.
    """

    search: Search
    min_share: float

    def describe(self, doc: Doc, record: Record) -> Record:
        words = read_words(doc)
        one = words.within(record["word"])[0]
        head = words.within(record["antecedent_head"])[-1]
        own = one_phrase(words, one)
        baseline, counts = count_properties(words, one, head, self.search)
        unlikely = [m for m in counts if counts[m] <= self.min_share * baseline]
        contrasting = unlikely if baseline and property_heads(words, one) else []
        inherited = [
            m
            for m in counts
            if m not in unlikely and words.dep[m.root] not in ("poss", "nummod")
        ]
        relation = "additional" if own.modifiers else "identical"
        return {
            "antecedent_type": None,
            "relation": "contrasting" if contrasting else relation,
            "inherited": [words.offsets(m.first, m.last) for m in inherited],
            "contrasting": [words.offsets(m.first, m.last) for m in contrasting],
            "fill": make_fill(words, own, head, inherited),
        }
