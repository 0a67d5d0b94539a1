"""Add up ties into a graph, and write it for Gephi, networkx or a spreadsheet."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import networkx as nx

from ...results.schema import Record
from ...text.cast import CastRow
from ..csv import inert
from ..json import outline_of
from ..printable import printable
from .people import name_people
from .ties import Kind, Tie, find_ties

_HEADER = (
    "source target kind weight score document start_char end_char sentence".split()
)
# XML has no way to write these, which `printable` lets through.
_NOT_XML = dict.fromkeys((0xFFFE, 0xFFFF), 0xFFFD)


class _Evidence(NamedTuple):
    tie: Tie
    document: str
    sentence: str


class Network:
    """The people of one work, which may come in several documents."""

    def __init__(
        self,
        cast: Sequence[CastRow] = (),
        kinds: Collection[Kind] = tuple(Kind),
        min_score: float = 0,
    ) -> None:
        self._cast, self._kinds, self._min_score = cast, kinds, min_score
        self._evidence: list[_Evidence] = []
        self._mentions: Counter[str] = Counter()
        self._narrators: set[str] = set()

    def add(self, results: Record, document: str) -> None:
        outline = outline_of(results)
        named = name_people(results["entities"], self._cast)
        people = {number: _as_label(name) for number, name in named.items()}
        for entity in results["entities"]:
            if name := people.get(entity["id"]):
                self._mentions[name] += len(entity["mentions"])
                if entity.get("is_narrator"):
                    self._narrators.add(name)
        self._evidence += (
            _Evidence(tie, document, _as_label(outline.sentence((tie.start, tie.end))))
            for tie in find_ties(results, outline, people, self._min_score)
            if tie.kind in self._kinds
        )

    def graph(self, max_nodes: int | None = None, min_weight: int = 1) -> nx.Graph:
        """The people who have an edge, those with the most weight first."""
        whole = nx.Graph()
        # An edge's sentence is that of its surest tie.
        for tie, _, sentence in sorted(self._evidence, key=lambda e: -e.tie.score):
            if not whole.has_edge(tie.first, tie.second):
                counts = dict.fromkeys(("weight", *map(str, Kind)), 0)
                whole.add_edge(tie.first, tie.second, **counts, sentence=sentence)
            for key in ("weight", tie.kind):
                whole[tie.first][tie.second][key] += 1
        whole.remove_edges_from(
            [
                (a, b)
                for a, b, weight in whole.edges(data="weight")
                if weight < min_weight
            ]
        )
        weights = dict(whole.degree(weight="weight"))
        kept = sorted(whole, key=lambda name: (-weights[name], name))[:max_nodes]
        graph = nx.Graph()
        for name in kept:
            is_narrator = name in self._narrators
            mentions = self._mentions[name]
            graph.add_node(name, label=name, mentions=mentions, narrator=is_narrator)
        graph.add_edges_from(
            (a, b, data) for a, b, data in whole.edges(kept, data=True) if b in graph
        )
        graph.remove_nodes_from(list(nx.isolates(graph)))
        return graph

    def to_csv(self, graph: nx.Graph) -> bytes:
        """A row for each tie behind the graph's edges. Gephi adds up their weights."""
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(_HEADER)
        for (a, b, kind, score, start, end), document, sentence in self._evidence:
            if graph.has_edge(a, b):
                cells: list[Any] = [
                    a,
                    b,
                    kind,
                    1,
                    score,
                    document,
                    start,
                    end,
                    sentence,
                ]
                writer.writerow(map(inert, cells))
        return out.getvalue().encode()


def to_gexf(graph: nx.Graph) -> bytes:
    nx.write_gexf(graph, out := io.BytesIO())
    return out.getvalue()


def to_graphml(graph: nx.Graph) -> bytes:
    nx.write_graphml(graph, out := io.BytesIO(), named_key_ids=True)
    return out.getvalue()


def _as_label(text: str) -> str:
    return printable(text).translate(_NOT_XML).strip()
