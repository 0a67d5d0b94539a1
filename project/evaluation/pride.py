"""Score plurals against the characters of Pride and Prejudice (Vala, Piper & Ruths)."""

import csv
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import srsly

from spacy_manaphor.pipeline.scorers import Counts
from spacy_manaphor.results.schema import SET_KINDS, Record

#: Where the paper's validation and test portions start.
VALIDATION_START, TEST_START = 409_714, 546_286
NOT_CHARACTERS = {"NON-CHARACTER", "OTHER", "???", "ALIAS"}


def read_pride(upstream: Path) -> tuple[str, dict[tuple[int, int], set[str]]]:
    """The novel, and the labels of each annotated mention."""
    folder = upstream / "pride-and-prejudice"
    labels = defaultdict(set)
    with (folder / "resolved.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            offsets = int(row["START OFFSET"]), int(row["END OFFSET"])
            labels[offsets].add(row["CHARACTER"])
    return (folder / "orig.txt").read_text(encoding="utf-8"), dict(labels)


class Pride:
    def __init__(self, upstream: Path, benchmark: Path) -> None:
        self.text, labels = read_pride(upstream)
        characters = {at: names - NOT_CHARACTERS for at, names in labels.items()}
        #: The characters that each annotated mention refers to.
        self.characters = {
            at: names for at, names in sorted(characters.items()) if names
        }
        self.anaphors = [(start, end) for start, end in srsly.read_json(benchmark)]
        self._mentions = list(self.characters)

    def character_at(self, offsets: Sequence[int] | None) -> str | None:
        """The one character that is annotated at these offsets."""
        if not offsets:
            return None
        at = bisect_left(self._mentions, (offsets[1], 0))
        for mention in reversed(self._mentions[max(0, at - 3) : at]):
            if mention[1] > offsets[0] and len(found := self.characters[mention]) == 1:
                return next(iter(found))
        return None

    def count(self, anaphors: Sequence[Record]) -> Iterator[tuple[int, Counts]]:
        """The offset and the counts of each benchmark anaphor in the whole novel."""
        guesses = {r["word"][0]: r for r in anaphors}
        for word in self.anaphors:
            guess = guesses.get(word[0], {})
            members = guess["members"] if guess.get("kind") in SET_KINDS else ()
            yield word[0], self._count(self.characters[word], members)

    def _count(self, gold: set[str], members: Sequence[Record]) -> Counts:
        counts = Counter({"plural gold": len(gold), "plural found": len(members)})
        missing = set(gold)
        for member in members:
            named = self.character_at(member.get("name_span"))
            character = self.character_at(member["head"]) or named
            if character in missing:
                missing.remove(character)
                counts["plural hits"] += 1
                counts["names"] += 1
                counts["names right"] += named == character
        counts["sets"] += 1
        counts["sets right"] += not missing and len(members) == len(gold)
        return counts
