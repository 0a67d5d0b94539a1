"""Phrase trees derived from the dependency parse, with entity placeholders."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from .text import Text

_PHRASES = {"NN": "NP", "PR": "NP", "CD": "NP", "WP": "NP", "VB": "VP", "MD": "VP"}
_PHRASES |= {"IN": "PP", "JJ": "ADJP", "RB": "ADVP"}
_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "expl"}
_INSIDE_PHRASE = {"compound", "nummod", "poss"}


@dataclass
class Tree:
    """Nodes as parallel lists, children before their parent. Leaves are no nodes."""

    leaves: list[str] = field(default_factory=list)
    productions: list[str] = field(default_factory=list)
    children: list[list[int]] = field(default_factory=list)

    def add_word(self, tag: str, word: str) -> int:
        self.leaves.append(word)
        return self._add(f"{tag} '{word}'", [])

    def add_phrase(self, label: str, children: Sequence[int]) -> int:
        labels = (self.productions[child].partition(" ")[0] for child in children)
        return self._add(" ".join((label, *labels)), list(children))

    def _add(self, production: str, children: list[int]) -> int:
        self.productions.append(production)
        self.children.append(children)
        return len(self.children) - 1


def phrase_tree(text: Text, sentence: range) -> Tree:
    """Each head projects a phrase over its dependents; a subject makes it a clause."""
    words, tree = text.words, Tree()
    stand_in = _collapse_entities(text, sentence)
    node = {
        i: tree.add_word("NNP", text.entity[i])
        if i in text.entity
        else tree.add_word(words.tag[i], words.lower[i])
        for i in sentence
        if stand_in[i] == i
    }
    dependents: dict[int | None, list[int]] = defaultdict(list)
    for i in node:
        head = words.head[i]
        dependents[stand_in.get(head) if head != i else None].append(i)
    top_down = list(dependents[None])
    for i in top_down:
        top_down += dependents[i]
    for i in reversed(top_down):
        label = "NP" if i in text.entity else _PHRASES.get(words.tag[i][:2], "X")
        if not dependents[i] and (label != "NP" or words.dep[i] in _INSIDE_PHRASE):
            continue
        parts = sorted([i, *dependents[i]])
        subjects = [j for j in parts if j < i and words.dep[j] in _SUBJECTS]
        verb_from = parts.index(subjects[-1]) + 1 if subjects else 0
        phrase = tree.add_phrase(label, [node[j] for j in parts[verb_from:]])
        if subjects:
            opening = [node[j] for j in parts[:verb_from]]
            phrase = tree.add_phrase("S", [*opening, phrase])
        node[i] = phrase
    return tree


def _collapse_entities(text: Text, sentence: range) -> dict[int, int]:
    """For each word, the one that stands for it: a name's head stands for the name."""
    stand_in = {}
    for i in sentence:
        j, kind = i, text.entity.get(i)
        while (
            kind
            and (head := text.words.head[j]) != j
            and head in sentence
            and all(
                text.entity.get(k) == kind
                for k in range(min(j, head), max(j, head) + 1)
            )
        ):
            j = head
        stand_in[i] = j
    return stand_in
