"""The full method of section 5: M-LCS and M-TREE."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from .coreference import Markable, PairModel
from .index import Entry, Index
from .siblings import Cluster, PairFeatures, SiblingModel
from .system import Choice, Resolver
from .text import Text
from .trees import Tree, phrase_tree


class Clusterer(Resolver):
    """Clusters the candidates, and picks the cluster that best precedes the anaphor."""

    def __init__(
        self,
        siblings: SiblingModel,
        coreference: PairModel,
        indexes: Mapping[str, Index],
        spans_key: str | None = None,
    ) -> None:
        super().__init__(spans_key)
        self.siblings = siblings
        self.coreference = coreference
        self.indexes = indexes

    def choose(self, text: Text, anaphors: Iterable[int]) -> Iterator[Choice]:
        features = PairFeatures(text)
        retriever = _Retriever(text, self.indexes)
        for anaphor in anaphors:
            clusters = self.siblings.clusters(features, text.candidates(anaphor))
            scored = [
                # Clusters over the same sentences often tie.
                (self._score(retriever, c, anaphor), c.cohesion, c.heads)
                for c in clusters
            ]
            score, _, heads = max(scored, default=(0.0, 0.0, []))
            yield Choice(heads, score)

    def _score(self, retriever: "_Retriever", cluster: Cluster, anaphor: int) -> float:
        """How likely the anaphor is to continue the pronoun of a similar sentence."""
        words = retriever.text.words
        first, last = cluster.heads[0], cluster.heads[-1]
        entry = retriever.nearest(
            words.lower[anaphor],
            words.sentence_of(first).start,
            words.sentence_of(last).stop,
        )
        # The entry takes the place of the cluster's sentences. Of the anaphor's own
        # sentence it replaces only the words up to the last mention.
        stop = words.sentence_of(last).stop
        end = stop - 1 if stop <= anaphor else last
        place = Markable.at(words, last).place._replace(
            word=end - entry.words_after, governor=-1
        )
        return self.coreference.probability(
            Markable(entry.pronoun, place), Markable.at(words, anaphor)
        )


class _Retriever:
    """Remembers one text's recent trees and searches, since windows overlap."""

    def __init__(self, text: Text, indexes: Mapping[str, Index]) -> None:
        self.text = text
        self._indexes = indexes
        self._tree = lru_cache(64)(self._make_tree)
        self.nearest = lru_cache(256)(self._search)

    def _make_tree(self, sentence: range) -> Tree:
        return phrase_tree(self.text, sentence)

    def _search(self, pronoun: str, start: int, stop: int) -> Entry:
        forest = []
        while start < stop:
            sentence = self.text.words.sentence_of(start)
            forest.append(self._tree(sentence))
            start = sentence.stop
        return self._indexes[pronoun].nearest(forest)
