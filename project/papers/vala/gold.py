"""Our labelled passages, counted in words of the parse."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_manaphor.papers.vala.text import ANAPHORS
from spacy_manaphor.results import storage
from spacy_manaphor.results.schema import SET_KINDS, Record
from spacy_manaphor.results.words import by_word
from spacy_manaphor.text.words import Words, read_words


class LabelledPassage(NamedTuple):
    doc: Doc
    words: Words
    #: The gold record of each labelled *they* and *them*.
    anaphors: dict[int, Record]

    @property
    def sets(self) -> dict[int, Record]:
        return {
            i: record
            for i, record in self.anaphors.items()
            if record["kind"] in SET_KINDS and record.get("members")
        }


def read_labelled(docs: Iterable[Doc]) -> Iterator[LabelledPassage]:
    for doc in docs:
        if records := storage.records(doc, "plural_anaphors"):
            words = read_words(doc)
            found = [i for i, lower in enumerate(words.lower) if lower in ANAPHORS]
            if anaphors := by_word(words, found, records):
                yield LabelledPassage(doc, words, anaphors)


def read_chains(docs: Iterable[Doc]) -> Iterator[tuple[Words, dict[int, int]]]:
    """The words of each Doc that has chains, and the chain of each mention's head."""
    for doc in docs:
        if chains := storage.read(doc).get("chains"):
            words = read_words(doc)
            yield (
                words,
                {
                    i: number
                    for number, chain in enumerate(chains)
                    for offsets in chain
                    for i in words.within(offsets)[-1:]
                },
            )


def nearest_mentions(
    words: Words, record: Record, candidates: Sequence[int]
) -> list[int]:
    """Of each member that is among the candidates, the last mention."""
    found = []
    for member in record["members"]:
        mentions = member.get("mentions") or [member["head"]]
        own = {i for offsets in mentions for i in words.within(offsets)}
        found += [i for i in candidates if i in own][-1:]
    return found
