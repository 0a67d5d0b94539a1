"""LitBank's entities and quotations, as offsets into the novels' own text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_manaphor.results.schema import Record
from spacy_manaphor.text import forms

from .heads import find_head

_STRAIGHT = str.maketrans("“”‘’", "\"\"''")
_KINDS = {"PER": "person", "ORG": "organization", "VEH": "thing"}
_SINGULARS = forms.SPEAKER | forms.HE | forms.SHE


@dataclass
class _Mention:
    tokens: range
    type: str
    is_name: bool
    head: range | None = None
    is_plural: bool = False


def read_entities(
    litbank: Path, novels: set[str], tagger: Language
) -> Iterator[Record]:
    """A record for the annotated excerpt of each novel, named without its suffix."""
    for novel in sorted(novels):
        excerpt = _Excerpt(litbank, novel)
        excerpt.find_heads(tagger)
        yield {"id": novel, **excerpt.record()}


class _Excerpt:
    def __init__(self, litbank: Path, novel: str) -> None:
        labels = litbank / "coref" / "tsv" / f"{novel}_brat.ann"
        lines = labels.with_suffix(".txt").read_text(encoding="utf-8").splitlines()
        sentences = [line.split(" ") for line in lines]
        self.words = [word for sentence in sentences for word in sentence]
        self.starts = [0, *accumulate(map(len, sentences))]
        self.text, self.offsets = _align(
            self.words, litbank / "original" / f"{novel}.txt"
        )
        self.chains = self._read_chains(_read_rows(labels))
        self.speech = _read_rows(litbank / "quotations" / "tsv" / labels.name)

    def _read_chains(
        self, rows: dict[str, list[list[str]]]
    ) -> dict[str, list[_Mention]]:
        """A predicate is in no chain, and an apposition only through its anchor."""
        entities = {row[0]: row[1] for row in rows["COREF"]}
        anchors = {row[0]: row[1] for row in rows["APPOS"]}
        chains = defaultdict(list)
        for name, *place, _, etype, form in rows["MENTION"]:
            while name not in entities and name in anchors:
                name = anchors[name]
            if name in entities:
                mention = _Mention(self._tokens(place), etype, form == "PROP")
                chains[entities[name]].append(mention)
        return dict(chains)

    def _tokens(self, place: list[str]) -> range:
        first_line, first, last_line, last = map(int, place)
        return range(self.starts[first_line] + first, self.starts[last_line] + last + 1)

    def find_heads(self, tagger: Language) -> None:
        mentions = [m for chain in self.chains.values() for m in chain]
        mentions.sort(key=lambda mention: len(mention.tokens))
        phrases = [tuple(self.words[i] for i in m.tokens) for m in mentions]
        distinct = list(dict.fromkeys(phrases))
        docs = (Doc(tagger.vocab, [w or "_" for w in phrase]) for phrase in distinct)
        tagged = zip(distinct, tagger.pipe(docs), strict=True)
        tags = {phrase: [token.tag_ for token in doc] for phrase, doc in tagged}
        taken: set[int] = set()
        for mention, phrase in zip(mentions, phrases, strict=True):
            head = find_head(phrase, tags[phrase], mention.is_name)
            mention.is_plural = head is None or (
                phrase[head[-1]].lower() in forms.PLURALS
                or tags[phrase][head[-1]] in ("NNS", "NNPS")
            )
            if head and mention.tokens[head[-1]] not in taken:
                # A name may hold a shorter one: "Patesville" in "Patesville Hotel".
                tokens = mention.tokens[head.start : head.stop]
                first = max((i + 1 for i in tokens if i in taken), default=tokens[0])
                mention.head = range(first, tokens.stop)
                taken.update(mention.head)

    def record(self) -> Record:
        speakers = {row[0]: row[1] for row in self.speech["ATTRIB"]}
        names = [n for n, chain in self.chains.items() if any(m.head for m in chain)]
        names += sorted(set(speakers.values()) - set(names))
        ids = {name: n for n, name in enumerate(names)}
        quotations = [
            {
                "span": self._span(self._tokens(row[1:5])),
                "speaker": ids.get(speakers.get(row[0], "")),
            }
            for row in self.speech["QUOTE"]
        ]
        return {
            "text": self.text,
            "entities": [self._entity(name) for name in names],
            "quotations": sorted(quotations, key=lambda quotation: quotation["span"]),
            "coverage": {
                "entities": "people",
                "quotations": True,
                "unknown": self._unknown(),
            },
        }

    def _entity(self, name: str) -> Record:
        chain = self.chains.get(name)
        if not chain:
            return {"mentions": []}
        ((etype, _),) = Counter(mention.type for mention in chain).most_common(1)
        entity: Record = {"kind": _KINDS.get(etype, "place")}
        heads = [self.words[m.head[-1]].lower() for m in chain if m.head]
        plurals = sum(mention.is_plural for mention in chain)
        singulars = sum(head in _SINGULARS for head in heads)
        if etype == "PER" and plurals > singulars and 3 * plurals >= len(chain):
            entity["kind"] = "group"
        elif etype == "PER":
            he, she = (sum(h in form for h in heads) for form in (forms.HE, forms.SHE))
            if he != she:
                entity["gender"] = "male" if he > she else "female"
        return entity | {
            "mentions": sorted(self._span(m.head) for m in chain if m.head)
        }

    def _unknown(self) -> list[list[int]]:
        """The words of mentions without a head, unless they are in other mentions."""
        mentions = [m for chain in self.chains.values() for m in chain]
        known = {i for m in mentions if m.head for i in m.tokens}
        words = {i for m in mentions if not m.head for i in m.tokens} - known
        return [
            list(self.offsets[i]) for i in sorted(words) if self.words[i][:1].isalpha()
        ]

    def _span(self, tokens: range) -> list[int]:
        return [self.offsets[tokens[0]][0], self.offsets[tokens[-1]][1]]


def _read_rows(path: Path) -> dict[str, list[list[str]]]:
    rows = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        kind, *fields = line.split("\t")
        rows[kind].append(fields)
    return rows


def _align(words: list[str], novel: Path) -> tuple[str, list[tuple[int, int]]]:
    """The stretch of the novel that the tokens spell, and the offsets of each in it."""
    text = novel.read_text(encoding="utf-8")
    lengths = [len("".join(word.split())) for word in words]
    spelled = "".join("".join(words).split()).translate(_STRAIGHT)
    at = "".join(text.split()).translate(_STRAIGHT).find(spelled)
    if at < 0:
        raise ValueError(
            f"{novel} is not the version that was labelled. "
            "Fetch the pinned one with `spacy project run fetch`."
        )
    visible = islice(re.finditer(r"\S", text), at, at + len(spelled))
    places = [match.start() for match in visible]
    start, ends = places[0], accumulate(lengths)
    return text[start : places[-1] + 1], [
        (
            places[min(end - length, len(places) - 1)] - start,
            places[end - 1] + 1 - start,
        )
        for end, length in zip(ends, lengths, strict=True)
    ]
