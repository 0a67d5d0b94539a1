"""The tags and words around *one* (appendix B)."""

from collections import Counter

from spacy_manaphor.papers.gardiner.tags import (
    ANAPHORIC_BIGRAMS,
    Bigram,
    bigram,
    one_class,
)

from . import published
from .labelled import Item
from .markdown import MISSING, paragraph, percent, share, table


def frequent_contexts(items: list[Item], source: str) -> list[str]:
    ones = [item for item in items if item.words.lower[item.one] == "one"]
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
    return [
        paragraph(
            f"""**Tables B.1 to B.3.** Tags and tag pairs, as % of the {len(ones):,}
            occurrences of *one* in {source}: the thesis's most frequent pairs, and our
            top five on each side. CLAWS gives a further 8.6% an ambiguous or reflexive
            tag, which Penn lacks."""
        ),
        table(["Tags", "Published", "Ours", "Our commonest words"], rows),
    ]


def likely_sources(uses: list[Item]) -> list[str]:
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
    return [
        paragraph(
            """**Tables B.4 to B.7.** The contexts that the thesis expects to be rich in
            anaphors, with their sizes and commonest words. † marks the eight of the
            part-of-speech method. The thesis labels only the one with an adjective."""
        ),
        table(["Context", "Published", "Our labels", "% anaphoric"], rows),
    ]


def _commonest(items: list[Item], context: Bigram, length: int) -> str:
    def ngram(item: Item) -> str:
        places = sorted(item.one + context.side * step for step in range(length))
        inside = item.words.sentence_of(item.one)
        return " ".join(item.words.lower[i] for i in places if i in inside)

    found = Counter(map(ngram, items)).most_common(2)
    return ", ".join(f"*{words}*" for words, _ in found) or MISSING
