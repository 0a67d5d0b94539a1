"""Turn links into CorefUD's entities, and the attributes that each word gets."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import count

from ..results.schema import SET_KINDS
from .links import Link, Place, Target
from .sentences import Backlog, Sentence

Attributes = dict[str, str]


@dataclass
class _Bracket:
    """A mention, as the `Entity` attribute opens and closes it."""

    entity: str
    # Indices into the words of its piece.
    first: int
    last: int
    head: int
    parts: list[str] = field(default_factory=list)
    bridge: str | None = None


class Entities:
    """The entities of one text. A word heads one mention at most."""

    def __init__(self, backlog: Backlog, suffix: str) -> None:
        self._backlog = backlog
        self._ids = (f"e{n}.{suffix}" for n in count(1))
        self._known: dict[Hashable, str] = {}
        # By the start of the sentence, and then by the head.
        self._mentions: dict[int, dict[int, _Bracket]] = defaultdict(dict)

    def add(self, links: Iterable[Link]) -> None:
        # Members come first, since they know their entities and antecedents don't.
        for link in sorted(links, key=lambda link: link.kind == "one"):
            antecedents = [self._entity_of(target) for target in link.targets]
            found = list(dict.fromkeys(filter(None, antecedents)))
            if link.kind == "one":
                anaphor = self._mention(link.phrase, link.word)
                if anaphor and found and found[0] != anaphor.entity:
                    anaphor.bridge = found[0]
            elif link.kind in SET_KINDS:
                self._add_set(link, found if found == antecedents else [])
            elif link.kind != "none":
                self._mention(link.phrase, link.word, found[0] if found else None)

    def take(self, sentence: Sentence) -> dict[int, Attributes]:
        """The attributes of the sentence's words. No more can be added to it."""
        mentions = list(self._mentions.pop(sentence.start, {}).values())
        mentions.sort(key=lambda mention: (mention.first, -mention.last))
        attributes: dict[int, Attributes] = defaultdict(dict)

        def append(i: int, name: str, value: str, separator: str = "") -> None:
            old = attributes[i].get(name)
            attributes[i][name] = f"{old}{separator}{value}" if old else value

        for mention in reversed(mentions):
            if mention.first < mention.last:
                append(mention.last, "Entity", f"{mention.entity})")
        for mention in mentions:
            entity, first = mention.entity, mention.first
            opening = f"({entity}--{mention.head - first + 1}"
            brackets = attributes[first].get("Entity", "")
            if first < mention.last:
                append(first, "Entity", opening)
            elif brackets.endswith(")"):
                # A one-word mention goes before the brackets that close around it.
                attributes[first]["Entity"] = f"{opening}){brackets}"
            else:
                append(first, "Entity", f"{opening})")
            for part in mention.parts:
                append(first, "SplitAnte", f"{part}<{entity}", ",")
            if mention.bridge:
                append(first, "Bridge", f"{mention.bridge}<{entity}:sense", ",")
        return attributes

    def _add_set(self, link: Link, parts: list[str]) -> None:
        """With a member that has no mention, the set is written without its parts."""
        members = [target.key for target in link.targets]
        key = frozenset[Hashable](parts or members)
        known = self._known.get(key) if key else None
        anaphor = self._mention(link.phrase, link.word, known)
        if anaphor and not known and anaphor.entity not in parts:
            self._known[key] = anaphor.entity
            anaphor.parts = parts

    def _entity_of(self, target: Target) -> str | None:
        key = target.key
        if target.mention and target.head:
            mention = self._mention(target.mention, target.head, self._known.get(key))
            if mention:
                self._known.setdefault(key, mention.entity)
        return self._known.get(key)

    def _mention(
        self, place: Place, head: Place, entity: str | None = None
    ) -> _Bracket | None:
        """The mention with this head, made if it is new; None if it is too late."""
        sentence = self._backlog.at(head.end - 1)
        if sentence is None:
            return None
        inside = sentence.words_of(head)
        if not inside:
            return None
        mentions, at = self._mentions[sentence.start], inside[-1]
        if at not in mentions:
            extent = [at, *sentence.words_of(place)]
            first, last = min(extent), max(extent)
            # Brackets can't show a mention that crosses another, so it keeps its head.
            if any(
                m.first < first <= m.last < last or first < m.first <= last < m.last
                for m in mentions.values()
            ):
                first = last = at
            mentions[at] = _Bracket(entity or next(self._ids), first, last, at)
        return mentions[at]
