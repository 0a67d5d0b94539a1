"""How well antecedents are found (tables 4.5 and 4.6)."""

from spacy_manaphor.models.one.ranker import is_right_head
from spacy_manaphor.papers.gardiner.counts import PhraseIndex
from spacy_manaphor.papers.gardiner.properties import property_heads
from spacy_manaphor.papers.gardiner.ranking import (
    SCORES,
    Score,
    by_counts,
    candidates,
    rank,
)

from . import published
from .answers import Answers
from .labelled import Item, Labelled
from .markdown import MISSING, paragraph, percent, share, slashed, table

_SMALL_TEST = 50


def rankers(
    corpus: Labelled, dev: Labelled, presets: list[Answers], index: PhraseIndex
) -> list[str]:
    scores = {name.replace("_", " "): score for name, score in SCORES.items()}
    scores["counts"] = by_counts(index, grammar=False)
    scores["counts + grammar"] = by_counts(index, grammar=True)
    sample = corpus.sampled_anaphors
    nouns = {item: candidates(item.words, item.one) for item in corpus.anaphors}
    phrases = {item: candidates(item.words, item.one, pronouns=True) for item in sample}
    rows = []
    for name, score in scores.items():
        right = {item: _finds(item, heads, score) for item, heads in nouns.items()}
        rows.append(
            [
                name,
                slashed(figure or MISSING for figure in published.RANKERS[name]),
                slashed(
                    share(right[item] for item in items)
                    for items in (sample, sample[:_SMALL_TEST])
                ),
                share(_finds(item, heads, score) for item, heads in phrases.items()),
                share(right.values()),
                share(right[item] for item in dev.anaphors),
            ]
        )
    for answers in presets:
        found = percent(answers.antecedents["one_antecedent_acc"] or 0)
        rows.append([f"`{answers.preset}`", *[MISSING] * 4, found])
    reachable = share(
        any(_is_right(item, head) for head in heads) for item, heads in nouns.items()
    )
    attested = share(_is_attested(item, nouns[item], index) for item in dev.anaphors)
    header = [
        "System",
        f"Published, {published.ANAPHORS} / {_SMALL_TEST}",
        f"Sample, {len(sample)} / {len(sample[:_SMALL_TEST])}",
        "Sample, with pronouns",
        f"All labels, {len(nouns):,}",
        f"Dev, {len(dev.anaphors)}",
    ]
    return [
        paragraph(
            f"""**Tables 4.5 and 4.6.** % of antecedents found, given the anaphors that
            have one. The labelled head is right, and so is an earlier word with its
            lemma. The thesis fixes neither a window nor a tie-break: we take the noun
            phrases before the anaphor in its sentence and the three before, which hold
            {reachable}% of the antecedents, and the nearest wins a tie. Our labels
            never make a pronoun the antecedent, so pronouns compete in one column only.
            *Salience* is Lappin and Leass's seven weights, halved for each sentence
            back, without their filters or chains. For {attested}% of the dev anaphors
            the index has a hit for some candidate with the anaphor's properties; for
            the others, ties and the grammar bonus decide."""
        ),
        table(header, rows),
        paragraph(
            """As in the thesis, the previous phrase and the previous subject are close,
            counts alone do about as badly, and the grammar bonus helps them when only
            nouns compete."""
        ),
    ]


def _finds(item: Item, heads: list[int], score: Score) -> bool:
    order = rank(item.words, item.one, heads, score)
    return bool(order) and _is_right(item, order[0])


def _is_right(item: Item, head: int) -> bool:
    return is_right_head(item.words, head, item.one, item.link["antecedent_head"])


def _is_attested(item: Item, heads: list[int], index: PhraseIndex) -> bool:
    properties = property_heads(item.words, item.one)
    return bool(properties) and any(
        index.phrases([item.words.lower[head], *properties]) for head in heads
    )
