"""Find gold that training would drop, or that no candidate reaches.

The checks ask models like those that training uses, so they follow them.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from spacy.tokens import Doc

from ..models.encoders.vectors import build_vector_encoder
from ..models.entities.windows import find_windows
from ..models.features import make_parse_features
from ..models.one.ranker import AntecedentRanker, build_antecedent_ranker, is_right_head
from ..models.plural.model import PluralModel, build_plural_model
from ..models.windows import Window
from ..results import storage
from ..results.schema import SENSE_FIELDS, Record, Results, all_members
from ..results.words import by_word
from ..text.anaphors import find_plurals
from ..text.cache import cache_of
from ..text.candidates import Suggester, find_mentions, find_nouns
from ..text.kin import find_kin
from ..text.plural_forms import Form, find_sets, form_of
from ..text.words import Words, read_words
from .labels import count_labels


class Finding(NamedTuple):
    kind: Literal["unlabelled", "dropped", "unreachable"]
    message: str


@dataclass
class Report:
    """What a corpus holds, and how much of it a model can learn."""

    records: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)
    findings: list[str] = field(default_factory=list)

    def add(self, where: str, doc: Doc) -> None:
        self.records += 1
        self.labels += count_labels(storage.read(doc))
        for kind, message in inspect(doc):
            self.kinds[kind] += 1
            self.findings.append(f"{where}: {kind}: {message}")


class _Models(NamedTuple):
    ranker: AntecedentRanker
    plurals: PluralModel


def _build_models() -> _Models:
    """Candidates depend on neither encoder nor weights, so this needs no download."""
    encoder, features = build_vector_encoder(), make_parse_features()
    return _Models(
        build_antecedent_ranker(encoder, find_nouns, features, 1, 4),
        build_plural_model(encoder, find_sets, find_mentions, features, 1, 1, 4),
    )


def inspect(doc: Doc) -> Iterator[Finding]:
    """What is lost of the gold on this parsed Doc."""
    gold, words = storage.read(doc), read_words(doc)
    if not count_labels(gold) and not gold.get("one_anaphors"):
        yield Finding(
            "unlabelled",
            "the record teaches nothing. Labels go under 'ones', 'plurals', "
            "'entities' and 'quotations'.",
        )
    ranker, plurals = cache_of(doc.vocab).shared("validation", _build_models)
    windows = ranker.windows(words)
    ones = [i for window in windows for i in window.ones]
    scenes = list(find_windows(words, plurals.suggester, plurals.reach))
    # Each anaphor, with the end of the words that are read with it.
    sets = {
        i: window.stretch.stop
        for window in scenes
        for i in sorted(set(plurals.finder(words, window.own)) & set(window.points))
    }
    yield from _missed_words(words, ones, list(sets), gold)
    for anaphor in gold.get("one_anaphors") or ():
        yield from _unused_fields(words, anaphor)
    for window in windows:
        yield from _unreachable_heads(ranker, window, gold)
    mentions = {i for window in scenes for i in window.mentions}
    yield from _unreachable_members(words, sets, mentions, gold)


def _missed_words(
    words: Words, ones: Sequence[int], plurals: Sequence[int], gold: Results
) -> Iterator[Finding]:
    missed: dict[tuple[int, ...], str] = {}
    kin = find_kin(words, range(len(words)))
    for attribute, anaphors, what in (
        ("one_uses", ones, "the word 'one'"),
        ("one_anaphors", sorted([*ones, *kin]), "the word 'one', or one of its kin"),
        ("plural_anaphors", plurals, "a plural anaphor"),
    ):
        records = gold.get(attribute) or ()
        found = {r["word"][0] for r in by_word(words, anaphors, records).values()}
        lost = {tuple(r["word"]): what for r in records if r["word"][0] not in found}
        missed = lost | missed
    for word, what in missed.items():
        yield Finding(
            "dropped",
            f"{_quote(words, word)} is not found as {what}. Check its offsets.",
        )


def _unused_fields(words: Words, anaphor: Record) -> Iterator[Finding]:
    fields = ("antecedent", *SENSE_FIELDS)
    word = _quote(words, anaphor["word"])
    if "antecedent_head" not in anaphor:
        unused = [name for name in fields if name in anaphor]
    else:
        unused = [name for name in fields if anaphor.get(name)]
    if unused and not anaphor.get("antecedent_head"):
        yield Finding(
            "dropped",
            f"{word} has {', '.join(unused)}, but no head to learn from. Give the "
            "offsets of the antecedent's head noun, or a head of null if it has none.",
        )


def _unreachable_heads(
    model: AntecedentRanker, window: Window, gold: Results
) -> Iterator[Finding]:
    words = window.words
    labelled = by_word(words, window.ones, gold.get("one_anaphors"))
    for one, *nouns in model.options(window, list(labelled)):
        head = labelled[one].get("antecedent_head")
        if head and not any(is_right_head(words, i, one, head) for i in nouns):
            yield _unreachable(words, "head", [head], one, model.suggester)


def _unreachable_members(
    words: Words, anaphors: Mapping[int, int], mentions: Set[int], gold: Results
) -> Iterator[Finding]:
    """However far back, any mention but a plural pronoun can lead to a member."""
    candidates = mentions - set(find_plurals(words, range(len(words))))
    for anaphor, record in by_word(
        words, anaphors, gold.get("plural_anaphors")
    ).items():
        for member in all_members(record):
            spans = member.get("mentions") or [member["head"]]
            heads = {i for span in spans for i in words.within(span)}
            # A speaker or hearer with no mention is linked to a "we" or a "you".
            is_party = any(form_of(words, i) in (Form.WE, Form.YOU) for i in heads)
            is_given = anaphor in heads or (
                is_party and member.get("entity") is not None
            )
            if not (is_given or any(i < anaphors[anaphor] for i in heads & candidates)):
                yield _unreachable(words, "member", spans, anaphor, find_mentions)


def _unreachable(
    words: Words,
    role: str,
    spans: Sequence[Sequence[int]],
    anaphor: int,
    suggester: Suggester,
) -> Finding:
    stretches = [words.within(span) for span in spans]
    if any(find_plurals(words, stretch) for stretch in stretches):
        cause = "it is an anaphor itself, so label what it stands for"
    elif any(suggester(words, stretch) for stretch in stretches):
        cause = "it is too far back or ahead"
    else:
        cause = "as parsed, it heads no phrase that can be an antecedent"
    return Finding(
        "unreachable",
        f"the {role} {_quote(words, spans[0])} of "
        f"{_quote(words, words.offsets(anaphor))} is no candidate: {cause}.",
    )


def _quote(words: Words, offsets: Sequence[int]) -> str:
    start, end = offsets
    return f"{words.source[start:end][:40]!r} [{start}, {end}]"
