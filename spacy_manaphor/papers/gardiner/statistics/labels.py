"""What the labels say about *one*, with no system involved (tables 3.1 to 4.9)."""

from collections import Counter
from collections.abc import Mapping

from ....results.schema import ANTECEDENT_TYPES, RELATIONS
from ...markdown import MISSING, percent, share, slashed, table
from ..roles import role
from . import published
from .labelled import Item, Labelled
from .published import ANY


def label_tables(corpus: Labelled) -> dict[str, str]:
    sets = (corpus.sampled_anaphors, corpus.anaphors)
    return {
        "samples": _test_sets(corpus),
        "uses": _uses_by_role(corpus),
        "distances": _distances(*sets),
        "roles": _role_pairs(*sets),
        "types": _types_by_relation(*sets),
    }


def _test_sets(corpus: Labelled) -> str:
    rows = []
    for context, (size, counts) in published.TEST_SETS.items():
        sample = corpus.samples[context]
        cells = [
            slashed([percent(count, size), share(item.use == use for item in sample)])
            for use, count in zip(published.USES, counts, strict=True)
        ]
        rows.append([context, slashed([size, len(sample)]), *cells])
    return table(["Set", "Size", *map(str.title, published.USES)], rows)


def _uses_by_role(corpus: Labelled) -> str:
    ours = [
        Counter((role(item.words, item.one), item.use) for item in items)
        for items in (corpus.sampled_uses, corpus.uses)
    ]
    rows = [
        [
            function,
            *(
                slashed([count, *(found[function, use] for found in ours)])
                for use, count in zip(published.USES, counts, strict=True)
            ),
        ]
        for function, counts in published.USES_BY_ROLE.items()
    ]
    return table(["Role", *map(str.title, published.USES)], rows)


def _distances(sample: list[Item], everything: list[Item]) -> str:
    furthest = max(published.DISTANCES)
    theirs = [percent(n, published.ANAPHORS) for n in published.DISTANCES.values()]
    rows = [["Published", published.ANAPHORS, *theirs, "0.0", MISSING]]
    for name, items in (("Sample", sample), ("All labels", everything)):
        found = Counter(min(_distance(item), furthest + 1) for item in items)
        steps = [*published.DISTANCES, furthest + 1, -1]
        rows.append(
            [name, f"{len(items):,}", *(percent(found[n], len(items)) for n in steps)]
        )
    return table(
        ["", "Anaphors", *map(str, published.DISTANCES), "More", "Follows"], rows
    )


def _role_pairs(sample: list[Item], everything: list[Item]) -> str:
    def shares(counts: list[Counter[tuple[str, str]]], pair: tuple[str, str]) -> str:
        return slashed(percent(_margin(found, pair), found.total()) for found in counts)

    totals = (published.ANAPHORS, published.DISTANCES[0], published.DISTANCES[1])
    ours = [
        [
            Counter(_roles(i) for i in items if distance in (None, _distance(i)))
            for distance in (None, 0, 1)
        ]
        for items in (sample, everything)
    ]
    rows = [
        [*pair, slashed(map(percent, counts, totals)), *(shares(c, pair) for c in ours)]
        for pair, counts in published.ROLE_PAIRS.items()
    ]
    return table(["Antecedent", "Anaphor", "Published", "Sample", "All labels"], rows)


def _types_by_relation(sample: list[Item], everything: list[Item]) -> str:
    counts = [Counter(published.TYPE_BY_RELATION)]
    for items in (sample, everything):
        pairs = ((i.link.get("antecedent_type"), i.link.get("relation")) for i in items)
        counts.append(Counter((a, b) for a, b in pairs if a and b))
    relations = (*RELATIONS, ANY)
    rows = [
        [
            kind,
            *(
                slashed(
                    percent(_margin(c, (kind, relation)), c.total()) for c in counts
                )
                for relation in relations
            ),
        ]
        for kind in (*ANTECEDENT_TYPES, ANY)
    ]
    return table(["Type", *map(str.title, relations)], rows)


def _distance(item: Item) -> int:
    """In sentences, or -1 if the antecedent follows."""
    assert item.head is not None
    if item.head > item.one:
        return -1
    return item.words.sentence[item.one] - item.words.sentence[item.head]


def _roles(item: Item) -> tuple[str, str]:
    assert item.head is not None
    return role(item.words, item.head), role(item.words, item.one)


def _margin(counts: Mapping[tuple[str, str], int], pair: tuple[str, str]) -> int:
    """The count of the pair, in which ANY matches every value."""
    return sum(
        count
        for (first, second), count in counts.items()
        if pair[0] in (ANY, first) and pair[1] in (ANY, second)
    )
