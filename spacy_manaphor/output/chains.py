"""Add plural anaphors to another resolver's chains (Vala et al. 2016, section 6.3)."""

import operator
import re
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from ..results.span_group import SPANS_KEY
from ..results.views import span_at
from ..text.phrases import head_of
from ..text.words import Offsets, Words, read_words
from .links import Place, Target, read_links

# spaCy's experimental resolver finds chains of heads, and may then add their phrases.
_PREFIXES = ("coref_clusters", "coref_head_clusters")
_NO_CHAINS = ("turns", SPANS_KEY)
_SHAPE = (
    "Give doc.spans, a list of span groups, or a list of lists of (start, end) "
    "characters, such as fastcoref's get_clusters(as_strings=False)."
)


def merge_chains(
    doc: Doc,
    clusters: Iterable[Iterable[Span | Sequence[int]]] | Mapping[str, Iterable[Span]],
) -> list[list[Any]]:
    """Another resolver's chains, with each plural anaphor added to its members'.

    >>> merge_chains(nlp("Ann said she met Tom and they left."), [[(0, 3), (9, 12)]])
    [[(0, 3), (9, 12), (25, 29)], [(17, 20), (25, 29)]]

    clusters: Lists of Spans or of (start, end) characters; the result has the same
        form. Or `doc.spans`, of which the "coref_clusters_*" groups are taken, or
        else the "coref_head_clusters_*" groups. A mention of None is left out.

    The chains keep their order, and a member that has none gets a new one at the end.
    Neither the Doc nor the clusters are changed.
    """
    if doc._.plural_anaphors is None:
        raise ValueError(
            "merge_chains needs doc._.plural_anaphors, which is not set. Process the "
            "text with a pipeline that has plural_clusterer: spacy_manaphor.load()."
        )
    # Another resolver may find mentions in what we skip as markup.
    words = read_words(doc, verbatim=True)
    given = _listed(clusters)
    chains = [{_offsets(m, doc, words.source): m for m in chain} for chain in given]
    finder = _ChainFinder(words, chains)
    links = [link for link in read_links(doc) if link.kind != "one"]
    finder.learn(target for link in links for target in link.targets)
    for link in links:
        for target in link.targets:
            chain = finder.find_or_start(target)
            if chain is not None and not finder.holds(chain, link.word):
                chain[link.phrase[:2]] = None
    as_spans = isinstance(clusters, Mapping) or any(
        isinstance(mention, Span) for chain in given for mention in chain
    )
    if not as_spans:
        return [sorted(chain) for chain in chains]
    return [
        [
            mention if isinstance(mention := chain[at], Span) else span_at(doc, at)
            for at in sorted(chain)
        ]
        for chain in chains
    ]


def read_chains(clusters: Any, text: str) -> list[list[Offsets]]:
    """The checked offsets of clusters in any form that `merge_chains` takes."""
    return [[_offsets(m, None, text) for m in chain] for chain in _listed(clusters)]


# The mentions by their offsets: each as it was given, or None if it is ours.
_Chain = dict[Offsets, Any]


class _ChainFinder:
    def __init__(self, words: Words, chains: list[_Chain]) -> None:
        self._words = words
        self._chains = chains
        self._of_offsets: dict[Offsets, _Chain] = {}
        self._of_head: dict[int, _Chain] = {}
        self._of_entity: dict[Hashable, _Chain] = {}
        mentions = [(offsets, chain) for chain in chains for offsets in chain]
        for offsets, chain in sorted(mentions, key=lambda m: m[0][1] - m[0][0]):
            self._of_offsets.setdefault(offsets, chain)
            if (head := head_of(words, offsets)) is not None:
                self._of_head.setdefault(head, chain)

    def learn(self, targets: Iterable[Target]) -> None:
        """Note each entity's chain, for its mentions that the other resolver missed."""
        for target in targets:
            if (chain := self._find(target)) is not None:
                self._of_entity.setdefault(target.key, chain)

    def find_or_start(self, target: Target) -> _Chain | None:
        if (chain := self._find(target)) is not None:
            return chain
        key, mention = target.key, target.mention
        if key not in self._of_entity and mention and mention.start >= 0:
            self._chains.append({mention[:2]: None})
            self._of_entity[key] = self._chains[-1]
        return self._of_entity.get(key)

    def holds(self, chain: _Chain, word: Place) -> bool:
        return word[:2] in chain or self._at_head(word) is chain

    def _find(self, target: Target) -> _Chain | None:
        if target.mention is None or target.head is None:
            return None
        return self._of_offsets.get(target.mention[:2]) or self._at_head(target.head)

    def _at_head(self, head: Place) -> _Chain | None:
        inside = self._words.within(head[:2])
        return self._of_head.get(inside[-1]) if inside else None


def _listed(clusters: Any) -> list[list[Any]]:
    if isinstance(clusters, Mapping):
        clusters = [clusters[name] for name in _chain_names(clusters)]
    if _is_collection(clusters):
        clusters = list(clusters)
        if all(map(_is_collection, clusters)):
            return [
                [mention for mention in chain if not _is_missing(mention)]
                for chain in clusters
                if not (isinstance(chain, SpanGroup) and chain.name in _NO_CHAINS)
            ]
    raise TypeError(f"{clusters!r:.60} is not a list of chains. {_SHAPE}")


def _chain_names(groups: Mapping[Any, Any]) -> list[Any]:
    for prefix in _PREFIXES:
        if names := [name for name in groups if str(name).startswith(prefix)]:
            return names
    others = [str(name) for name in groups if name not in _NO_CHAINS]
    message = f"No name of these clusters starts with {_PREFIXES[0]!r}. {_SHAPE}"
    if others and isinstance(groups, dict):
        raise ValueError(message)
    # `doc.spans` has no chains if the resolver found none, and may serve other ends.
    if any(re.search(r"coref|cluster|chain|\d$", name) for name in others):
        warnings.warn(message, stacklevel=4)
    return []


def _is_missing(mention: object) -> bool:
    """fastcoref gives None for a mention that it can't map back to characters."""
    if isinstance(mention, list | tuple):
        return len(mention) == 2 and all(offset is None for offset in mention)
    return mention is None


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Span)


def _offsets(mention: Any, doc: Doc | None, text: str) -> Offsets:
    if isinstance(mention, Span):
        start, end = mention.start_char, mention.end_char
        if mention.doc is not doc and text[start:end] != mention.text:
            raise ValueError(
                f"The mention {mention.text!r} belongs to another text. "
                "Run both resolvers on the same text."
            )
    else:
        try:
            start, end = map(operator.index, mention)
        except (TypeError, ValueError):
            raise TypeError(f"{mention!r:.60} is not a mention. {_SHAPE}") from None
    if not 0 <= start < end <= len(text):
        raise ValueError(
            f"The mention {(start, end)} is not a stretch of this text, which has "
            f"{len(text)} characters. Run both resolvers on the same text."
        )
    return start, end
