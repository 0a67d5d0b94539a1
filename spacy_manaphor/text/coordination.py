"""Find the lists of mentions in a text: "Ann, Tom and the dog"."""

from collections import defaultdict
from collections.abc import Sequence

from .forms import NUMBER_VALUES
from .phrases import first_conjunct, mention_extent
from .traits import is_name
from .words import Words

_CONJUNCTIONS = (["and"], ["&"], ["or"], [",", "and"], [",", "or"], ["nor"])


def find_lists(words: Words, mentions: Sequence[int]) -> list[tuple[int, ...]]:
    """The heads of each. Parsers often break a list, so the bare words count too."""
    parsed = defaultdict(list)
    for i in mentions:
        parsed[first_conjunct(words, i)].append(i)
    known = set(mentions)
    found = [*parsed.values(), *(own for own in words.lists if known.issuperset(own))]
    for at, i in enumerate(mentions):
        listed, earlier = [i], mentions[max(0, at - 8) : at]
        while before := _item_before(
            words, earlier, listed[0], _CONJUNCTIONS if listed == [i] else ([","],)
        ):
            listed[:0] = before
        found.append(listed)
    found = [own[sums_up(words, own) :] for own in found]
    return sorted(
        {tuple(own) for own in found if len(own) > 1}, key=lambda own: own[::-1]
    )


def sums_up(words: Words, heads: Sequence[int]) -> bool:
    """True if the first is no item, as in "two hotels, the Ritz and the Savoy"."""
    first, *others = heads
    if words.tag[first] != "NNS" or len(others) < 2:
        return False
    is_counted = any(
        word == str(len(others)) or NUMBER_VALUES.get(word) == len(others)
        for word in words.lower[max(0, first - 4) : first]
    )
    alike = words.lemma[first], "one"
    return is_counted and all(
        is_name(words, i) or words.lemma[i] in alike for i in others
    )


def _item_before(
    words: Words, earlier: Sequence[int], head: int, joiners: Sequence[list[str]]
) -> list[int]:
    if not {joiner[-1] for joiner in joiners} & set(
        words.lower[max(0, head - 6) : head]
    ):
        return []
    if words.dep[head] == "poss":
        return []
    first = mention_extent(words, head)[0]
    i = next((i for i in reversed(earlier) if i < first), None)
    if i is None or words.lower[i + 1 : first] not in joiners:
        return []
    # "Ann met Tom and Mia left" has two clauses.
    opens_clause = words.dep[head].startswith("nsubj") and words.dep[i].endswith("obj")
    return [] if opens_clause or words.dep[i] in ("npadvmod", "intj") else [i]
