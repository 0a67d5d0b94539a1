"""What the parse says for or against a noun as the antecedent of a *one*."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

from ...text.lexicon import attribute, noun_class
from ...text.phrases import determiner, first_conjunct, governor, one_phrase
from ...text.words import Words, per_word
from ..features import Ints, as_ids

_DESCRIBING = ("amod", "compound", "nmod")
_RIVALRY = frozenset("other another same such different similar first last".split())
_MAX_CLIMB = 6
N_CLUES = 18


def clue_ids(words: Words, one: int, nouns: Sequence[int]) -> Ints:
    """A row of features for having no antecedent, then one for each noun."""
    anaphor = _Anaphor(words, one)
    counts = Counter(words.lemma[noun] for noun in nouns)
    # A noun that modifies another is seldom meant, and so takes no place in the queue.
    heads = [noun for noun in nouns if words.dep[noun] != "compound"]
    rows = []
    for noun in nouns:
        low, high = sorted((noun, one))
        between = heads[bisect_right(heads, low) : bisect_left(heads, high)]
        rows.append(anaphor.compare(noun, between, counts[words.lemma[noun]]))
    return as_ids([anaphor.compare(one, list(nouns), 0), *rows])


class _Anaphor:
    def __init__(self, words: Words, one: int) -> None:
        self.words, self.one = words, one
        phrase = one_phrase(words, one)
        self.modifiers = [words.lemma[m.root] for m in phrase.modifiers if m.root < one]
        self.attributes = set(map(attribute, self.modifiers)) - {""}
        self.after = next(
            (words.lower[m.first] for m in phrase.modifiers if m.root > one), ""
        )
        self.shape = _shape(words, one, phrase.first, bool(self.modifiers))
        self.slot = _slot(words, one)
        self.ancestors = _ancestors(words, one)

    def compare(self, noun: int, between: list[int], count: int) -> list[str]:
        words, one, shape = self.words, self.one, self.shape
        lemma, tag, det = words.lemma[noun], words.tag[noun], determiner(words, noun)
        below = words.children[noun]
        modifiers = [words.lemma[c] for c in below if words.dep[c] in _DESCRIBING]
        attributes = set(map(attribute, modifiers))
        preposition = next(
            (words.lower[c] for c in below if words.dep[c] == "prep"), ""
        )
        slot, kind = _slot(words, noun), noun_class(lemma)
        sentences = max(-1, min(3, words.sentence[one] - words.sentence[noun]))
        side = noun < one
        alike = [words.tag[other] for other in between].count(tag)
        parallel = [a == b for a, b in zip(slot, self.slot, strict=True)]
        described = (
            bool(self.modifiers),
            bool(modifiers),
            not self.attributes.isdisjoint(attributes),
            not set(self.modifiers).isdisjoint(modifiers),
        )
        adjective = self.modifiers[-1] if self.modifiers else ""
        path = self._path(noun)
        return [
            f"{side} {min(8, len(between))} {sentences}",
            f"{shape} {side} {min(4, len(between))}",
            f"{shape} {side} {tag} {min(2, alike)}",
            f"{shape} {tag} {det}",
            f"{shape} {slot[0]} {sentences}",
            f"{self.slot[0]} {slot[0]} {slot[1]}",
            f"{parallel} {slot[0]} {sentences == 0}",
            f"{described} {sentences == 0}",
            f"{not _RIVALRY.isdisjoint([det, *modifiers])} {shape}",
            f"{bool(self.after)} {self.after == preposition} {preposition == 'of'}",
            f"{min(4, count)} {words.quote[one] == words.quote[noun]} {sentences}",
            f"{path}",
            f"{[len(part) for part in path]} {self.slot[0]} {slot[0]}",
            f"{lemma}",
            f"{kind} {shape}",
            f"{kind} {adjective}",
            f"{kind} {self.slot[1:]}",
            f"{words.lower_at(noun - 1) if not modifiers else ''} {tag}",
        ]

    def _path(self, noun: int) -> tuple[list[str], ...]:
        """The relations up from the *one* and from the noun to where they meet."""
        above = _ancestors(self.words, noun)
        shared = next((i for i in self.ancestors if i in above), None)
        if shared is None:
            return ([self.words.dep[i] for i in above[:4]],)
        return tuple(
            [self.words.dep[i] for i in chain[: chain.index(shared)]]
            for chain in (self.ancestors, above)
        )


def _shape(words: Words, one: int, first: int, is_described: bool) -> str:
    """The construction: "a ADJ one", "this one", "one by", "one ... other"."""
    word = words.lower_at
    if first < one:
        opening = word(first) if words.tag[first] != "PRP$" else "my"
        opening = opening if words.tag[first].endswith(("DT", "$")) else ""
        return f"{opening} {is_described} {word(one)}"
    if {word(one - 1), word(one + 1)} & {"by", "after"} and "one" in (
        word(one - 2),
        word(one + 2),
    ):
        return "one by one"
    if not {"other", "another"}.isdisjoint(words.lower[one + 1 : one + 20]):
        return "one other"
    return f"{word(one)} {words.dep[one]} {words.tag_at(one + 1)[:1] in 'IW'}"


@per_word
def _slot(words: Words, i: int) -> tuple[str, str, str]:
    """The word's relation, its preposition if it has one, and what governs it."""
    first = first_conjunct(words, i)
    role = words.dep[first]
    preposition = words.lower[words.head[first]] if role == "pobj" else ""
    return role, preposition, words.lemma[governor(words, i)]


def _ancestors(words: Words, i: int) -> list[int]:
    chain = [i]
    while len(chain) <= _MAX_CLIMB and words.head[chain[-1]] != chain[-1]:
        chain.append(words.head[chain[-1]])
    return chain
