"""Anaphors and mentions as phrases that don't overlap, each with a label."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from ...text import forms
from ..links import Link, Target
from ..printable import printable
from .annotated import Annotated, Mention

# In characters. Of a longer mention only the head is marked.
_MAX_MENTION = 40
_MAX_NAME = 32
_MAX_MEMBERS = 4
_WORD = re.compile(r"\w+")
_PRONOUNS = (
    *(forms.SPEAKER, forms.HEARER, forms.HE, forms.SHE, forms.IT),
    *(forms.WE, forms.THEY),
)


@dataclass
class Phrase:
    """All the anaphors and mentions that have one head."""

    start: int
    end: int
    links: list[Link] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)  # The shortest first.

    @property
    def entities(self) -> list[int]:
        """The ids of those whom the phrase stands for."""
        members = (t.entity for x in self.links for t in (*x.targets, *x.known))
        ids = [*(mention.entity.id for mention in self.mentions), *members]
        return [number for number in dict.fromkeys(ids) if number is not None]


def find_phrases(annotated: Annotated) -> list[Phrase]:
    """In text order. Where one would hold another, it stops at its own head."""
    heads = [
        *(Phrase(x.word.start, x.word.end, links=[x]) for x in annotated.links),
        *(Phrase(*mention.head, mentions=[mention]) for mention in annotated.mentions),
    ]
    phrases: list[Phrase] = []
    for head in sorted(heads, key=lambda head: head.start):
        if phrases and head.start < (last := phrases[-1]).end:
            last.end = max(last.end, head.end)
            last.links += head.links
            last.mentions += head.mentions
        else:
            phrases.append(head)
    for n, phrase in enumerate(phrases):
        phrase.links.sort(key=lambda link: not link.targets)
        phrase.mentions.sort(key=lambda mention: mention.span[1] - mention.span[0])
        start, end = _extent(phrase)
        if n == 0 or phrases[n - 1].end <= start:
            phrase.start = min(phrase.start, start)
        if n + 1 == len(phrases) or end <= phrases[n + 1].start:
            phrase.end = max(phrase.end, end)
    return phrases


def _extent(phrase: Phrase) -> tuple[int, int]:
    if phrase.links:
        return phrase.links[0].shown[:2]
    head, (start, end), _ = phrase.mentions[0]
    return (start, end) if end - start <= _MAX_MENTION else head


def is_unresolved(link: Link) -> bool:
    """Whether it needs an antecedent, and has none."""
    return link.kind != "none" and not link.targets


class Labeller:
    """Labels the phrases of one paragraph, in order, without repeating itself."""

    def __init__(self) -> None:
        self._last: dict[Hashable, str] = {}

    def label(self, phrase: Phrase, text: str) -> str | None:
        meaning = printable(_meaning(phrase))
        word = text.lower()
        # "she" and "her" count as one word.
        pronoun = next((group for group in _PRONOUNS if word in group), None)
        is_repeated = self._last.get(pronoun or word) == meaning
        self._last[pronoun or word] = meaning
        if phrase.links and is_unresolved(phrase.links[0]):
            return meaning
        if is_repeated or (not pronoun and _is_evident(phrase, text, meaning)):
            return None
        return meaning or None


def _is_evident(phrase: Phrase, text: str, meaning: str) -> bool:
    """Whether the words say it themselves, as "Tom" does for "Tom Hale"."""
    if phrase.links:
        return _words(text) == _words(meaning)
    entity = phrase.mentions[0].entity
    return not entity.is_namesake and _words(text) <= _words(entity.name)


def _meaning(phrase: Phrase) -> str:
    if not phrase.links:
        return shorten_name(phrase.mentions[0].entity.name)
    link = phrase.links[0]
    if link.fill:
        return shorten_name(link.fill)
    if is_unresolved(link):
        return " + ".join([*_names(link.known), "?"])
    return " + ".join(_names(link.targets))


def _names(targets: Sequence[Target]) -> Iterator[str]:
    for target in targets[:_MAX_MEMBERS]:
        yield shorten_name(target.name or target.label)
    if rest := len(targets[_MAX_MEMBERS:]):
        yield f"{rest} more"


def shorten_name(name: str) -> str:
    """It keeps its end, which may be all that tells two apart."""
    if len(name) <= _MAX_NAME:
        return name
    return f"{name[: _MAX_NAME // 2]}…{name[1 - _MAX_NAME // 2 :]}"


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower())) - forms.DETERMINERS
