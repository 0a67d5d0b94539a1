"""Table 8: a coreference system, alone and with plurals added to its chains."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from spacy_manaphor.output.chains import merge_chains
from spacy_manaphor.papers.markdown import slashed, table
from spacy_manaphor.papers.vala.coreference import PairModel
from spacy_manaphor.papers.vala.system import Choice, Resolver, as_record
from spacy_manaphor.pipeline.chain_scores import ChainScores, score_chains
from spacy_manaphor.results import storage
from spacy_manaphor.results.schema import SET_KINDS, Record
from spacy_manaphor.text.candidates import find_mentions

from . import published
from .linking import as_chains, find_links
from .novel import Novel, inside

_LINK_THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
Chains = Sequence[Sequence[int]]


class Portion:
    """A stretch of the novel, with its gold chains."""

    def __init__(self, novel: Novel, stretch: range) -> None:
        self.novel = novel
        self.anaphors = inside(novel.text.anaphors, stretch)
        self.multiple = [
            i for i in self.anaphors if len(novel.characters.get(i, ())) > 1
        ]
        key: dict[str, list[int]] = defaultdict(list)
        for name, chain in novel.chains.items():
            key[name] += inside(chain, stretch)
        for i in self.multiple:
            for name in novel.characters[i]:
                key[name].append(i)
        self._key = list(key.values())
        self._stretch = stretch

    def score(self, chains: Chains, records: Iterable[Record] = ()) -> ChainScores:
        """The scores when each *they* and *them* joins its members' chains."""
        doc, words = self.novel.doc, self.novel.words
        wanted = {words.start[i] for i in self.anaphors}
        plurals = [
            {**record, "previous": None}
            for record in records
            if record["word"][0] in wanted and record["kind"] in SET_KINDS
        ]
        # The novel's annotation has hardly any possessives.
        chains = [
            [i for i in inside(c, self._stretch) if words.dep[i] != "poss"]
            for c in chains
        ]
        chains = list(filter(None, chains))
        if plurals:
            storage.write(doc, plural_anaphors=plurals)
            merged = merge_chains(doc, [list(map(words.offsets, c)) for c in chains])
            chains = [
                inside((words.within(m)[-1] for m in chain), self._stretch)
                for chain in merged
            ]
        return score_chains(self._key, chains)

    def oracle(self) -> list[Record]:
        novel = self.novel
        return [
            as_record(novel.words, i, Choice(novel.antecedents(i)))
            for i in self.multiple
        ]


def chain_tables(
    novel: Novel,
    model: PairModel,
    m_tree: Resolver,
    presets: Mapping[str, Sequence[Record]],
) -> dict[str, str]:
    validation = Portion(novel, novel.validation)
    tried = _pair_chains(novel, novel.validation, model)
    linking = max(tried, key=lambda t: validation.score(tried[t]).mean)
    answers = m_tree.resolve(novel.text, validation.anaphors)
    scores_seen = [record["score"] for record in answers if record["members"]]
    threshold = max(
        np.percentile(scores_seen, range(0, 100, 20)),
        key=lambda t: validation.score(tried[linking], _above(answers, t)).mean,
    )
    precision = _precision(novel, _above(answers, threshold))
    kept = np.mean(np.array(scores_seen) >= threshold)
    test = Portion(novel, novel.test)
    chains = _pair_chains(novel, novel.test, model)[linking]
    added = {
        "alone": [],
        "with M-TREE": _above(m_tree.resolve(novel.text, test.anaphors), threshold),
        **{f"with {name}": records for name, records in presets.items()},
        "with an oracle": test.oracle(),
    }
    rows = []
    for name, records in added.items():
        scores = test.score(chains, records)
        theirs = slashed(published.COREFERENCE.get(name, ()))
        rows.append([name, theirs, slashed(100 * x for x in (*scores, scores.mean))])
    header = ["Coreference system", "Published MUC / B³ / CEAF-e / mean", "Ours"]
    settings: list[list[object]] = [
        ["Threshold", f"{published.THRESHOLD:.2f}", f"{threshold:.2f}"],
        ["Precision on the validation portion", published.PRECISION, precision],
        ["Answers kept, %", None, f"{100 * kept:.0f}"],
    ]
    return {
        "chains": table(header, rows),
        "threshold": table(["M-TREE", "Published", "Ours"], settings),
    }


def tracker_table(novel: Novel, results: Mapping[str, Record]) -> str:
    """The same with each preset's own chains. results: Its data for the novel."""
    test, columns = Portion(novel, novel.test), []
    for data in results.values():
        chains = [
            [novel.words.within(mention["head"])[-1] for mention in entity["mentions"]]
            for entity in data["entities"]
            if entity["kind"] == "person"
        ]
        found = (
            test.score(chains, r) for r in ([], data["plural_anaphors"], test.oracle())
        )
        columns.append([slashed(100 * x for x in (*s, s.mean)) for s in found])
    labels = ("alone", "with the preset's plurals", "with an oracle")
    header = ["The tracker's chains", *(f"`{preset}`" for preset in results)]
    return table(header, [list(row) for row in zip(labels, *columns, strict=True)])


def _pair_chains(novel: Novel, stretch: range, model: PairModel) -> dict[float, Chains]:
    """By threshold, the chains of characters: most of their mentions are animate."""
    words, text = novel.words, novel.text
    links = list(find_links(model, words, find_mentions(words, stretch)))
    return {
        threshold: [
            chain
            for chain in as_chains(links, threshold)
            if 2 * sum(text.is_animate(i) is True for i in chain) > len(chain)
        ]
        for threshold in _LINK_THRESHOLDS
    }


def _above(records: Iterable[Record], threshold: float) -> list[Record]:
    return [record for record in records if record["score"] >= threshold]


def _precision(novel: Novel, records: Iterable[Record]) -> float:
    """Of the members, over every answered pronoun, in the benchmark or not."""
    counts: Counter[str] = Counter()
    for record in records:
        gold = novel.pride.characters.get(tuple(record["word"]), set())
        found = [novel.pride.character_at(m["head"]) for m in record["members"]]
        counts["found"] += len(found)
        counts["hits"] += len(gold.intersection(found)) if len(gold) > 1 else 0
    return 100 * counts["hits"] / max(1, counts["found"])
