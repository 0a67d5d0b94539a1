"""Carry entities and their names from window to window through a Doc."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, count
from typing import NamedTuple

from ...results.schema import Record
from ...text import forms
from ...text.names import Name, name_of
from ...text.phrases import mention_extent
from ...text.traits import NAMES, PRONOUNS, name_end, name_start, sort_of
from ...text.words import Offsets, Words
from .clusters import Clusters
from .question import PluralQuestion


class Naming(NamedTuple):
    text: str
    offsets: Offsets | None  # None for a speaker's label, which is not in the text.
    is_proper: bool


class Entities:
    """The Doc's entities so far. `finish` renumbers them in order of appearance."""

    def __init__(self, words: Words, chained: Sequence[tuple[int, int]]) -> None:
        self.words = words
        self._numbers = count()
        self._of_word: dict[int, int] = {}
        self._of_chain: dict[int, int] = {}
        self._of_name: dict[Name, int] = {}
        self._sharing: dict[str, list[Name]] = defaultdict(list)
        self._naming: dict[int, Naming] = {}
        self._merged: dict[int, int] = {}
        self._apart: dict[int, set[int]] = defaultdict(set)
        self._final: dict[int, int] = {}
        for last_char, chain in chained:
            entity = self._of_chain.setdefault(chain, next(self._numbers))
            for word in words.within((last_char, last_char + 1)):
                self._offer(entity, word)

    def add_window(
        self, question: PluralQuestion, clusters: Clusters
    ) -> dict[int, int]:
        """The entity of each of the window's clusters. No two get the same."""
        nodes_of: dict[int, list[int]] = defaultdict(list)
        for node in question.mentions.tolist():
            nodes_of[int(clusters.labels[node])].append(node)
        at = question.table.at.tolist()
        found: dict[int, int] = {}

        def certainty(label: int) -> tuple[bool, int]:
            return any(question.names[n] for n in nodes_of[label]), len(nodes_of[label])

        taken: set[int] = set()
        for label in sorted(nodes_of, key=certainty, reverse=True):
            nodes = nodes_of[label]
            seen = Counter(
                self._of_word[at[n]] for n in nodes if at[n] in self._of_word
            )
            names = [name for n in nodes if (name := question.parsed_names[n])]
            if (chain := question.chains[nodes[0]]) >= 0:
                entity = self._of_chain[chain]
            else:
                entity = self._identify(
                    names, [e for e, _ in seen.most_common()], taken
                )
                for node in nodes:
                    self._offer(entity, at[node])
            found[label] = entity
            taken.add(entity)
            self._of_word.update((at[node], entity) for node in nodes)
        return found

    def speaker(self, label: str) -> int:
        entity = self._identify([Name.parse(label)], [], set())
        self._naming.setdefault(entity, Naming(label, None, True))
        return entity

    def of_word(self, word: int) -> int | None:
        return self._of_word.get(word)

    def keep_apart(self, entities: Sequence[int]) -> None:
        for a, b in combinations(entities, 2):
            self._apart[a].add(b)
            self._apart[b].add(a)

    def member(self, entity: int, head: int, anaphor: int) -> Record:
        """A member's record, still without its name, which may yet turn up."""
        first, last = mention_extent(self.words, head, without=anaphor)
        return {
            "span": self.words.offsets(first, last),
            "head": self.words.offsets(head),
            "name": self._naming_of(head, anaphor),
            "entity": entity,
        }

    def finish(self, member: Record) -> Record:
        entity: int = member["entity"]
        entity = self._merged.get(entity, entity)
        own, known = member["name"], self._naming.get(entity)
        naming = (
            known if known and not (own and own.is_proper >= known.is_proper) else own
        )
        return {
            **member,
            "name": naming.text if naming else None,
            "name_span": naming.offsets if naming else None,
            "entity": self._final.setdefault(entity, len(self._final)),
        }

    def _identify(self, names: list[Name], seen: list[int], taken: set[int]) -> int:
        seen = [self._merged.get(entity, entity) for entity in seen]
        if not names:
            free = [entity for entity in seen if entity not in taken]
            return free[0] if free else next(self._numbers)
        known = (
            self._find(name) for name in sorted(names, key=lambda n: -len(n.parts))
        )
        entity = next((e for e in known if e is not None and e not in taken), None)
        if entity is None:
            entity = next(self._numbers)
        for name in names:
            if name not in self._of_name:
                self._of_name[name] = entity
                for part in name.parts:
                    self._sharing[part].append(name)
        # Someone who was only "she" in the last window may have a name in this one.
        for earlier in seen[:1]:
            naming = self._naming.get(earlier)
            rivals = {self._merged.get(e, e) for e in self._apart.get(earlier, ())}
            is_named = naming is not None and naming.is_proper
            if not (is_named or earlier in taken or entity in rivals | {earlier}):
                self._merged[earlier] = entity
        return entity

    def _find(self, name: Name) -> int | None:
        """The entity with this name, else the only one whose names all fit it."""
        if name in self._of_name:
            return self._of_name[name]
        similar = {other for part in name.parts for other in self._sharing[part][-20:]}
        fitting = {
            self._of_name[o] for o in similar if name.may_be(o) and _is_alias(name, o)
        }
        fitting -= {self._of_name[other] for other in similar if not name.may_be(other)}
        return fitting.pop() if len(fitting) == 1 else None

    def _offer(self, entity: int, word: int) -> None:
        """Name the entity after this mention, unless it has as good a name already."""
        known = self._naming.get(entity)
        if known and known.is_proper:
            return
        naming = self._naming_of(word, None)
        if naming and (known is None or naming.is_proper):
            self._naming[entity] = naming

    def _naming_of(self, word: int, without: int | None) -> Naming | None:
        words, sort = self.words, sort_of(self.words, word)
        if name := name_of(words, word, sort):
            if sort not in NAMES:
                return Naming(name, None, True)
            extent = name_start(words, word), name_end(words, word)
            return Naming(name, words.offsets(*extent), True)
        if sort in PRONOUNS or words.lower[word] in forms.PLURALS:
            return None
        first, last = mention_extent(words, word, without)
        return Naming(words.quoted(first, last), words.offsets(first, last), False)


def _is_alias(a: Name, b: Name) -> bool:
    """A bare surname is seldom a titled woman's: "Darcy" is not "Miss Darcy"."""
    bare, other = (a, b) if not a.title else (b, a)
    is_surname = bare.parts == other.parts[-1:]
    return bool(bare.title) or not (
        is_surname and other.title in ("mrs", "miss", "lady")
    )
