"""How well the uses of *one* are told apart (tables 3.4 to 3.6)."""

from collections import Counter
from collections.abc import Mapping, Sequence

from spacy_manaphor.papers.gardiner.rules import Rule, first_rule, use_by_rules
from spacy_manaphor.papers.gardiner.statistics.labelled import Item, Labelled
from spacy_manaphor.papers.gardiner.tags import NUMERAL, one_class, use_by_tags
from spacy_manaphor.papers.markdown import MISSING, percent, share, slashed, table

from . import published
from .answers import Answers


def classifiers(corpus: Labelled, dev: Labelled, presets: list[Answers]) -> str:
    theirs = map(slashed, published.CLASSIFIER.values())
    rows = [["rules", "published", *theirs, MISSING]]
    sets = {"samples": corpus.sampled_uses, "all labels": corpus.uses, "dev": dev.uses}
    for data, items in sets.items():
        for name, classify in (("rules", use_by_rules), ("tags", use_by_tags)):
            guesses = [classify(item.words, item.one) for item in items]
            rows.append([name, data, *_scores(items, guesses)])
    rows += [[f"`{p.preset}`", "dev", *_scores(dev.uses, p.uses)] for p in presets]
    return table(
        ["System", "Data", *map(str.title, published.CLASSIFIER), "Accuracy"], rows
    )


def rule_errors(corpus: Labelled) -> str:
    ours = [
        [(first_rule(item.words, item.one), item.use) for item in items]
        for items in (corpus.sampled_uses, corpus.uses)
    ]
    rows = [
        [rule.name, rule.use, _errors(*theirs), *(_count(rule, some) for some in ours)]
        for rule, theirs in published.RULE_ERRORS.items()
    ]
    return table(["Rule", "Answer", "Published", "Samples", "All labels"], rows)


def tagged_as_numerals(corpus: Labelled) -> str:
    return share(
        one_class(item.words, item.one) == NUMERAL
        for item in corpus.uses
        if item.use == "anaphoric"
    )


def _scores(items: list[Item], guesses: Sequence[str | None]) -> list[str]:
    pairs = [(item.use, guess) for item, guess in zip(items, guesses, strict=True)]
    cells = []
    for use in published.CLASSIFIER:
        precision = share(gold == use for gold, guess in pairs if guess == use)
        recall = share(guess == use for gold, guess in pairs if gold == use)
        cells.append(slashed([precision, recall]))
    return [*cells, share(gold == guess for gold, guess in pairs)]


def _count(rule: Rule, outcomes: list[tuple[Rule, str | None]]) -> str:
    uses = [use for fired, use in outcomes if fired == rule and use]
    wrong = Counter(use for use in uses if use != rule.use)
    return _errors(len(uses), dict(wrong.most_common()))


def _errors(fired: int, wrong: Mapping[str, int]) -> str:
    if not fired:
        return MISSING
    rate = f"{percent(sum(wrong.values()), fired)}% of {fired:,}"
    uses = ", ".join(f"{use[0].upper()} {count}" for use, count in wrong.items())
    return f"{rate} ({uses})" if uses else rate
