"""The tags and words around *one* (appendix B)."""

from collections import Counter

from ...markdown import MISSING, percent, share, table
from ..tags import (
    ANAPHORIC_BIGRAMS,
    Bigram,
    bigram,
    one_class,
)
from . import published
from .labelled import Item


def singulars(items: list[Item]) -> list[Item]:
    return [item for item in items if item.words.lower[item.one] == "one"]


def frequent_contexts(ones: list[Item]) -> str:
    tags = Counter(one_class(item.words, item.one) for item in ones)
    rows = [
        [
            f"{tag} *one*",
            percent(count, published.ONES),
            percent(tags[tag], len(ones)),
            "",
        ]
        for tag, count in published.TAGS.items()
    ]
    for side in (-1, 1):
        found = Counter(bigram(item.words, item.one, side) for item in ones)
        theirs = [c for c in published.FREQUENT_BIGRAMS if c.side == side]
        for context in dict.fromkeys([*theirs, *dict(found.most_common(5))]):
            count = published.FREQUENT_BIGRAMS.get(context)
            rows.append(
                [
                    str(context),
                    percent(count, published.ONES) if count else MISSING,
                    percent(found[context], len(ones)),
                    _commonest([i for i in ones if i.is_in(context)], context, 2),
                ]
            )
    return table(["Tags", "Published", "Ours", "Our commonest words"], rows)


def likely_sources(uses: list[Item]) -> str:
    rows = []
    for context, (size, ngram) in published.LIKELY_SOURCES.items():
        found = [item for item in uses if item.is_in(context)]
        rows.append(
            [
                f"{context}{' †' * (context in ANAPHORIC_BIGRAMS)}",
                f"{size:,}: *{ngram}*",
                f"{len(found):,}: {_commonest(found, context, len(ngram.split()))}",
                share(item.use == "anaphoric" for item in found),
            ]
        )
    return table(["Context", "Published", "Our labels", "% anaphoric"], rows)


def _commonest(items: list[Item], context: Bigram, length: int) -> str:
    def ngram(item: Item) -> str:
        places = sorted(item.one + context.side * step for step in range(length))
        inside = item.words.sentence_of(item.one)
        return " ".join(item.words.lower[i] for i in places if i in inside)

    found = Counter(map(ngram, items)).most_common(2)
    return ", ".join(f"*{words}*" for words, _ in found) or MISSING
