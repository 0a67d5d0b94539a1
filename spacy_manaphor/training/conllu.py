"""Gold records from CoNLL-U: our own export, GUM, or another CorefUD corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..results.schema import FORMAT_VERSION, SET_KINDS, Record
from ..text import forms
from ..text.files import LineReader, read_lines
from .corefud import Document, Mention, read_documents

_NOUNS = ("NOUN", "PROPN")
_NOMINALS = (*_NOUNS, "PRON", "NUM")
_OWN_KINDS = ("person", "organization", "place")


def read_conllu(path: str | Path, read: LineReader = read_lines) -> Iterator[Record]:
    """A record for each document, in the format of `to_json` and with its `id`.

    A word whose answer the file does not settle gets no label. Raises a ValueError
    that names the sentence if the file is malformed.
    """
    for document in read_documents(Path(path), read(Path(path))):
        labels = _ExportLabels(document) if document.is_ours else _ChainLabels(document)
        yield {
            "version": FORMAT_VERSION,
            "id": document.name,
            "text": document.text,
            **labels.read(),
        }


class _Labels:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.words = document.words
        self.chains: dict[str, list[Mention]] = defaultdict(list)
        #: The shortest mention that each word heads.
        self.headed: dict[int, Mention] = {}
        for mention in sorted(
            document.mentions, key=lambda m: (m.head, m.last - m.first)
        ):
            self.chains[mention.entity].append(mention)
            self.headed.setdefault(mention.head, mention)

    def offsets(self, first: int, last: int | None = None) -> list[int]:
        return [self.words[first].start, self.words[last or first].end]

    def bridged(self, anaphor: Mention) -> list[Mention]:
        targets = self.document.bridges.get((anaphor.first, anaphor.entity), ())
        return [mention for entity in targets for mention in self.chains[entity]]


class _ExportLabels(_Labels):
    """Our export names each word's class, but marks only the mentions that are linked.

    So it gives no `chains` or `mentions`, which training takes to be complete.
    """

    def read(self) -> Record:
        uses, ones, plurals = [], [], []
        for i, word in enumerate(self.words):
            mention = self.headed.get(i)
            targets = self.bridged(mention) if mention else []
            is_linked = bool(targets) and word.lower in forms.ONES
            if use := "anaphoric" if is_linked else word.misc.get("OneUse"):
                uses.append({"word": self.offsets(i), "use": use})
                if use == "generic" and "OneSubtype" in word.misc:
                    uses[-1]["subtype"] = word.misc["OneSubtype"]
            form = word.misc.get("OneForm")
            if is_linked or (targets and form):
                antecedent = self._linked(targets, i)
                ones.append(
                    {
                        "word": self.offsets(i),
                        "antecedent": self.offsets(antecedent.first, antecedent.last),
                        "antecedent_head": self.offsets(antecedent.head),
                    }
                    | ({"form": form} if form else {})
                )
            if "PluralKind" in word.misc:
                plurals.append({"word": self.offsets(i), **self._plural(i, mention)})
                if "PluralForm" in word.misc:
                    plurals[-1]["form"] = word.misc["PluralForm"]
                if plurals[-1]["kind"] == "unresolved" and (known := self._known(i)):
                    plurals[-1]["known"] = known
        return {"one_uses": uses, "one_anaphors": ones, "plural_anaphors": plurals}

    def _plural(self, i: int, mention: Mention | None) -> Record:
        # Where someone has corrected the links, they overrule the kind.
        kind = self.words[i].misc["PluralKind"]
        members = []
        chain = self.chains[mention.entity] if mention else []
        parts = self.document.parts[mention.entity] if mention else []
        # "Ann and Tom" has Ann's head, and is no noun for a group.
        nouns = [
            m
            for m in chain
            if "PluralKind" not in self.words[m.head].misc and self.headed[m.head] is m
        ]
        # A group, such as "the twins", may have its parts marked too.
        steps = self.words[i].misc.get("Heads")
        if len(parts) > 1 and not any(str(m.head - i) == steps for m in nouns):
            kind = kind if kind in SET_KINDS else "split"
            members = [self.chains[part] for part in parts]
        elif nouns:
            kind, members = "group", [nouns]
        if not (members and all(members)):
            return {"kind": kind}
        return {
            "kind": kind,
            "members": [
                {"head": self.offsets(m.head), "span": self.offsets(m.first, m.last)}
                for m in (self._linked(chain, i) for chain in members)
            ],
        }

    def _known(self, i: int) -> list[Record]:
        steps = re.findall(r"-?\d+", self.words[i].misc.get("Known", ""))
        heads = (i + int(step) for step in steps)
        return [{"head": self.offsets(h)} for h in heads if 0 <= h < len(self.words)]

    def _linked(self, chain: Sequence[Mention], i: int) -> Mention:
        steps = self.words[i].misc.get("Heads", "").split(",")
        return _nearest([m for m in chain if str(m.head - i) in steps] or chain, i)


class _ChainLabels(_Labels):
    """Reads the answers off complete chains and a Universal Dependencies parse."""

    def read(self) -> Record:
        uses, ones, plurals = [], [], []
        for i, mention in self.headed.items():
            word = {"word": self.offsets(i)}
            if self._conjuncts(mention):
                continue
            if self._is_plural_anaphor(mention):
                if answer := self._plural(mention):
                    plurals.append(word | answer)
            elif self._is_bare_one(i) and (targets := self.bridged(mention)):
                uses.append(word | {"use": "anaphoric"})
                if answer := self._antecedent(targets, i):
                    ones.append(word | answer)
        chains = map(self._heads, self.chains.values())
        return {
            "one_uses": uses,
            "one_anaphors": ones,
            "plural_anaphors": plurals,
            "chains": [chain for chain in chains if chain],
            **self._entities(),
            **({"turns": self.document.turns} if self.document.turns else {}),
        }

    def _entities(self) -> Record:
        found: dict[str, list[Mention]] = defaultdict(list)
        for mention in filter(self._refers, self.headed.values()):
            found[mention.entity].append(mention)
        if not found:
            return {}
        ids = {entity: n for n, entity in enumerate(found)}
        entities = []
        for entity, mentions in found.items():
            parts = self._parts(entity)
            record = {"id": ids[entity], **self._kind(entity, mentions)}
            if len(parts) > 1 and parts <= ids.keys() - {entity}:
                record |= {"kind": "group", "members": sorted(ids[p] for p in parts)}
            record["mentions"] = [
                {"head": self._own_head(m), "span": self.offsets(m.first, m.last)}
                for m in mentions
            ]
            entities.append(record)
        # A corpus that marks no singletons does not say what is no mention.
        is_whole = any(len(chain) == 1 for chain in self.chains.values())
        coverage = {"entities": "all" if is_whole else "some", "quotations": False}
        return {"entities": entities, "coverage": coverage}

    def _refers(self, mention: Mention) -> bool:
        """False for a predicate, a clause, and a list, which has no head of its own."""
        head = self.words[mention.head]
        is_clause = head.upos in ("VERB", "AUX") or any(
            self.words[child].deprel == "cop" and mention.first <= child <= mention.last
            for child in head.children
        )
        return not (mention.is_predicate or is_clause or self._conjuncts(mention))

    def _parts(self, entity: str) -> set[str]:
        """The members that a split antecedent or a list gives the entity."""
        lists = [mention for mention in self.chains[entity] if self._conjuncts(mention)]
        if not lists:
            return set(self.document.parts[entity])
        items = self._listed(lists[0])
        return {item[0].entity for item in items} if all(items) else set()

    def _kind(self, entity: str, mentions: Sequence[Mention]) -> Record:
        ((etype, _),) = Counter(m.type for m in mentions).most_common(1)
        heads = [self.words[mention.head] for mention in mentions]
        is_several = any(word.is_plural for word in heads) or self._parts(entity)
        is_one = any(w.lower in forms.SPEAKER | forms.HE | forms.SHE for w in heads)
        is_named = any(w.upos == "PROPN" and not w.is_plural for w in heads)
        if etype == "person" and is_several and not (is_one or is_named):
            return {"kind": "group"}
        return {"kind": etype if etype in _OWN_KINDS else "thing"} if etype else {}

    def _is_plural_anaphor(self, mention: Mention) -> bool:
        head = self.words[mention.head]
        if head.lower in forms.PLURALS:
            return head.upos != "PROPN"
        phrase = [w.lower for w in self.words[mention.first : mention.last + 1]]
        is_pair = phrase == ["the", head.lower] and head.lower in forms.PAIR_WORDS
        return is_pair or phrase == ["both"]

    def _is_bare_one(self, i: int) -> bool:
        """False for "one day" and "one of the cats", which GUM also bridges."""
        word = self.words[i]
        if word.lower not in forms.ONES or word.deprel == "nummod":
            return False
        following = [after.lower for after in self.words[i + 1 : i + 2]]
        return following not in (["of"], ["among"])

    def _antecedent(self, targets: Sequence[Mention], i: int) -> Record | None:
        nouns = [
            mention
            for mention in targets
            if mention.head < i
            and self.words[mention.head].upos in _NOUNS
            and self.words[mention.head].lower not in forms.ONES
            and not self._conjuncts(mention)
        ]
        if not nouns:
            return None
        noun = _nearest(nouns, i)
        last = noun.last if noun.last < i else noun.head
        return {
            "antecedent": self.offsets(noun.first, last),
            "antecedent_head": self.offsets(noun.head),
        }

    def _plural(self, anaphor: Mention) -> Record | None:
        i, chain = anaphor.head, self.chains[anaphor.entity]
        lists = [mention for mention in chain if self._conjuncts(mention)]
        earlier_lists = [mention for mention in lists if mention.head < i]
        parts = self.document.parts[anaphor.entity]
        if earlier_lists:
            kind, members = "coordinated", self._listed(earlier_lists[-1])
        elif parts:
            kind, members = "split", [m for part in parts for m in self._members(part)]
        elif lists:
            return None
        else:
            nouns = [m for m in chain if self.words[m.head].upos in _NOUNS]
            if not any(m.head < i and not m.is_predicate for m in nouns):
                return None
            kind, members = "group", [nouns]
        members = [m for n, m in enumerate(members) if m not in members[:n]]
        sentence = self.words[i].sentence
        in_view = all(
            mentions and self.words[mentions[0].head].sentence <= sentence
            for mentions in members
        )
        if not in_view or (kind != "group" and len(members) < 2):
            return None
        return {
            "kind": kind,
            "members": [
                {"head": self._head(_nearest(each, i)), "mentions": self._heads(each)}
                for each in members
            ],
        }

    def _members(self, entity: str) -> list[list[Mention]]:
        """The mentions of the entity, or those of each member if it is a set itself."""
        members, pending, seen = [], [entity], {entity}
        while pending:
            chain = self.chains[(entity := pending.pop(0))]
            lists = [mention for mention in chain if self._conjuncts(mention)]
            if lists:
                members += self._listed(lists[0])
            elif parts := [p for p in self.document.parts[entity] if p not in seen]:
                pending += parts
                seen.update(parts)
            else:
                members.append(chain)
        return members

    def _listed(self, mention: Mention) -> list[list[Mention]]:
        """The mentions of each item. One is empty if the list names no set."""
        heads = self._conjuncts(mention)
        joiners = {self.words[c].lower for h in heads for c in self.words[h].children}
        if joiners & {"or", "nor"} or any(
            self.words[h].upos not in _NOMINALS or self.words[h].lower.startswith("etc")
            for h in heads
        ):
            return [[]]
        items = []
        for head in heads:
            item = self.headed.get(head)
            if item is None or self._conjuncts(item):
                items.append([Mention(mention.entity, head, head, head, False)])
            else:
                chain = self.chains[item.entity]
                items.append([m for m in chain if not self._conjuncts(m)])
        return items

    def _conjuncts(self, mention: Mention) -> list[int]:
        """The head of each item if the mention is a list, else nothing."""
        others = self._dependents(mention, "conj")
        return [mention.head, *others] if others else []

    def _heads(self, chain: Sequence[Mention]) -> list[list[int]]:
        # "Ann and Tom" has Ann's head, but is not Ann.
        return [self._head(m) for m in chain if not self._conjuncts(m)]

    def _head(self, mention: Mention) -> list[int]:
        """A name counts whole: its head is the first word here, the last in spaCy."""
        rest = self._dependents(mention, "flat")
        return self.offsets(mention.head, max(rest, default=mention.head))

    def _own_head(self, mention: Mention) -> list[int]:
        """A name ends before any other mention in it: "Amsterdam" in a university's."""
        last = max(self._dependents(mention, "flat"), default=mention.head)
        inner = (i for i in range(mention.head + 1, last + 1) if i in self.headed)
        return self.offsets(mention.head, next(inner, last + 1) - 1)

    def _dependents(self, mention: Mention, deprel: str) -> list[int]:
        return [
            child
            for child in self.words[mention.head].children
            if mention.head < child <= mention.last
            and self.words[child].deprel == deprel
        ]


def _nearest(mentions: Sequence[Mention], i: int) -> Mention:
    """The last one before word `i`, or else the first after it."""
    return min(mentions, key=lambda mention: (mention.head >= i, abs(mention.head - i)))
