"""Score the cast, the speakers and the plurals of whole novels.

Entities are paired one to one with characters, by the labelled mentions that they hold.
Every plural with two or more characters counts, however far away they are.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_manaphor import resolve_long
from spacy_manaphor.output.json import join_json
from spacy_manaphor.pipeline.entity_scorer import pair_up
from spacy_manaphor.pipeline.scorers import Counts, Scores, prf
from spacy_manaphor.results.schema import SET_KINDS, Record
from spacy_manaphor.text.words import Offsets
from spacy_manaphor.training.corpus import cache_encodings

from .books import Book

_SURE = 0.7
_QUOTE_TYPES = ("explicit", "anaphoric", "implicit")
_FORMS = ("they", "we", "you", "noun")


def resolve_books(books: Sequence[Book], nlp: Language) -> list[tuple[Book, Record]]:
    """Each book with what `manaphor resolve -f jsonl` writes for it."""
    return [(book, join_json(resolve_long(nlp, book.text))) for book in books]


def load_for_books(preset: str, cache: Path | None) -> Language:
    """The components that these scores need."""
    nlp = spacy.load("en_core_web_md", exclude=["ner"])
    for name in ("entity_tracker", "plural_clusterer"):
        nlp.add_pipe(name, config={"preset": preset})
    return cache_encodings(nlp, cache)


def judge_sets(book: Book, data: Record) -> list[tuple[Record, bool]]:
    """Each set that was given to a labelled word, and whether it is exactly right."""
    comparison = _Comparison(book, data)
    at = {
        i: anaphor for anaphor in comparison.anaphors for i in range(*anaphor["word"])
    }
    return [
        (
            anaphor,
            len(said) == len(true)
            and {comparison.character.get(m["entity"]) for m in said} == true,
        )
        for span, true in book.plural.items()
        if (said := _members(anaphor := at.get(span[1] - 1, {})))
    ]


def score_books(pairs: Iterable[tuple[Book, Record]]) -> Scores:
    """The pooled figures of these books, each with the `to_json` data of its text."""
    counts = sum((_Comparison(*pair).count() for pair in pairs), Counter())

    def share(name: str) -> float | None:
        return counts[f"{name} right"] / counts[name] if counts[name] else None

    def f1(name: str) -> float | None:
        return prf(counts, name, name)[f"{name}_f"] if counts[f"{name} gold"] else None

    plurals = prf(counts, "plural", "plural")
    return {
        "cast": share("cast"),
        "speaker": share("speaker"),
        **{f"speaker, {kind}": share(kind) for kind in _QUOTE_TYPES},
        "plural F1": f1("plural"),
        "plural precision": plurals["plural_p"],
        "plural recall": plurals["plural_r"],
        "plural F1, loose": f1("loose"),
        **{f"plural F1, {form}": f1(form) for form in _FORMS},
        "exact": share("sets"),
        "exact when sure": share("sure"),
    }


class _Comparison:
    def __init__(self, book: Book, data: Record) -> None:
        self.book, self.data = book, data
        self.labelled = {i: span for span in book.single for i in range(*span)}
        self.anaphors = data.get("plural_anaphors") or ()
        members = [member for a in self.anaphors for member in _members(a)]
        heads = [(member["head"], member["entity"]) for member in members]
        for entity in data.get("entities") or ():
            heads += [(mention["head"], entity["id"]) for mention in entity["mentions"]]
        self.entity_of = {span: n for head, n in heads if (span := self._gold(head))}
        votes = Counter((n, book.single[span]) for span, n in self.entity_of.items())
        named = {(m["entity"], who) for m in members if (who := self._by_name(m))}
        self.character = pair_up(votes + Counter(sorted(named)))

    def count(self) -> Counts:
        return self._count_cast() + self._count_speakers() + self._count_plurals()

    def _gold(self, span: Sequence[int] | None) -> Offsets | None:
        if not span:
            return None
        return self.labelled.get(span[1] - 1) or self.labelled.get(span[0])

    def _character_at(self, span: Sequence[int] | None) -> str | None:
        return self.book.single[gold] if (gold := self._gold(span)) else None

    def _by_name(self, member: Record) -> str | None:
        alias = self.book.aliases.get(member.get("name") or "")
        return self._character_at(member.get("name_span")) or alias

    def _count_cast(self) -> Counts:
        """A labelled mention that is in no entity stands alone."""
        single = self.book.single
        if not single:
            return Counter()
        pairs = [(self.entity_of.get(span, span), who) for span, who in single.items()]
        return Counter({"cast": len(pairs), "cast right": _b_cubed(pairs) * len(pairs)})

    def _count_speakers(self) -> Counts:
        counts: Counts = Counter()
        for (start, end), speaker, kind in self.book.quotes:
            guesses = (
                quotation["speaker"]
                for quotation in self.data.get("quotations") or ()
                if quotation["span"][0] < end and start < quotation["span"][1]
            )
            is_right = self.character.get(next(guesses, None)) == speaker
            for name in ("speaker", kind):
                counts.update({name: 1, f"{name} right": is_right})
        return counts

    def _count_plurals(self) -> Counts:
        counts: Counts = Counter()
        at = {i: anaphor for anaphor in self.anaphors for i in range(*anaphor["word"])}
        for span, true in self.book.plural.items():
            anaphor, form = at.get(span[1] - 1, {}), self.book.form(span)
            said = _members(anaphor)
            right = len({self.character.get(m["entity"]) for m in said} & true)
            hits = {form: right}
            if form != "noun":
                loose = len(set(map(self._loosely, said)) & true)
                hits |= {"plural": right, "loose": max(right, loose)}
                is_exact = right == len(true) == len(said)
                if true:
                    counts.update({"sets": 1, "sets right": is_exact})
                if said and anaphor["score"] >= _SURE:
                    counts.update({"sure": 1, "sure right": is_exact})
            for name, count in hits.items():
                counts[f"{name} hits"] += count
                counts[f"{name} found"] += len(said)
                counts[f"{name} gold"] += len(true)
        return counts

    def _loosely(self, member: Record) -> str | None:
        own = self._character_at(member["head"]) or self._by_name(member)
        return own or self.character.get(member["entity"])


def _members(anaphor: Record) -> list[Record]:
    return anaphor["members"] if anaphor.get("kind") in SET_KINDS else []


def _b_cubed(pairs: Sequence[tuple[Hashable, str]]) -> float:
    """F1 over a fixed list of mentions, each with its entity and its character."""
    cells = Counter(pairs)
    said, true = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    precision = sum(n * n / said[a] for (a, _), n in cells.items()) / len(pairs)
    recall = sum(n * n / true[b] for (_, b), n in cells.items()) / len(pairs)
    return 2 * precision * recall / (precision + recall)
