"""Read a labeller's lines for one sheet. corpus/kin-guidelines.md describes them."""

import re
from collections.abc import Iterable

from spacy_manaphor.results.schema import Record
from spacy_manaphor.text import forms

_USES = {
    "NUM": {"use": "numeric"},
    "GEN": {"use": "generic", "subtype": "impersonal"},
    "IND": {"use": "generic", "subtype": "indefinite"},
    "PER": {"use": "generic", "subtype": "person"},
    "PART": {"use": "partitive"},
    "IDIOM": {"use": "idiomatic"},
    "OBJ": {"use": "object"},
}
_PRONOUNS = forms.PRONOUNS | forms.PLURALS


def read_answers(key: Record, text: str, lines: Iterable[str]) -> Record:
    """The record's labels. Raises a ValueError with a line for each mistake."""
    sheet, problems = _Sheet(key, text), []
    for line in filter(None, map(str.strip, lines)):
        try:
            sheet.read(line)
        except ValueError as error:
            problems.append(f"{line!r}: {error}")
    problems += (
        f"{n} is a *one*, and needs a line"
        for n in key["starred"]
        if sheet.lower(n) in forms.ONES and n not in sheet.anaphors
    )
    if problems:
        raise ValueError("\n".join(problems))
    return sheet.labels()


class _Sheet:
    def __init__(self, key: Record, text: str) -> None:
        self.key, self.text = key, text
        self.anaphors: dict[int, Record] = {}
        self.chains: list[list[int]] = []
        self.unknown: list[int] = []

    def word(self, n: int) -> list[int]:
        return self.key["words"][n - 1]

    def lower(self, n: int) -> str:
        return self.text[slice(*self.word(n))].lower()

    def read(self, line: str) -> None:
        if line[0] in "=?":
            numbers = sorted(set(map(self._number, line[1:].split())))
            if twice := [n for chain in self.chains for n in chain if n in numbers]:
                raise ValueError(f"{twice[0]} is in another chain")
            self.chains += [numbers] * (line[0] == "=")
            self.unknown += numbers * (line[0] == "?")
            return
        first, *fields = (field.strip() for field in line.split("|"))
        if (n := self._number(first)) not in self.key["starred"]:
            raise ValueError(f"{n} has no star")
        is_one = self.lower(n) in forms.ONES
        match fields:
            case [code] if code in _USES and is_one:
                labels = _USES[code]
            case ["ANA", noun, fill, referent]:
                labels = {"use": "anaphoric"} if is_one else {}
                labels |= self._links(n, noun, fill, referent)
            case _:
                raise ValueError("write N|ANA|noun|fill|referent, or N|CODE for *one*")
        self.anaphors[n] = {"word": self.word(n), **labels}

    def labels(self) -> Record:
        listed = {*self.unknown, *(n for chain in self.chains for n in chain)}
        singles = [
            [n]
            for n in range(1, len(self.key["words"]) + 1)
            if n not in listed
            and n not in self.key["starred"]
            and self.lower(n) not in _PRONOUNS
        ]
        starred = (n for n in self.key["starred"] if n not in listed)
        unknown = map(self.word, [*self.unknown, *starred])
        anaphors = [self.anaphors[n] for n in sorted(self.anaphors)]
        return {
            "ones": [anaphor for anaphor in anaphors if "use" in anaphor],
            "kin": [anaphor for anaphor in anaphors if "use" not in anaphor],
            "things": [list(map(self.word, c)) for c in sorted(self.chains + singles)],
            "unknown": sorted([*unknown, *self.key["participants"]]),
        }

    def _links(self, n: int, noun: str, fill: str, referent: str) -> Record:
        links: Record = {"head": None, "referent": None}
        if noun != "-":
            links |= {
                "head": self._noun(n, noun),
                "fill": None if fill == "-" else fill,
            }
        if referent != "-":
            if (item := self._number(referent)) >= n:
                raise ValueError("the referent must come before the word")
            links["referent"] = self.word(item)
        return links

    def _noun(self, n: int, noun: str) -> list[int]:
        if noun.lstrip("*").isdigit():
            head = self._number(noun)
            if head == n or self.lower(head) in _PRONOUNS | forms.ONES:
                raise ValueError(f"{head} is no real noun")
            return self.word(head)
        places = re.finditer(rf"\b{re.escape(noun)}\b", self.text[: self.word(n)[0]])
        if " " in noun or not (found := [list(place.span()) for place in places]):
            raise ValueError(f"{noun!r} is not one word that stands before {n}")
        return found[-1]

    def _number(self, field: str) -> int:
        digits = field.lstrip("*")
        if not (digits.isdigit() and 0 < int(digits) <= len(self.key["words"])):
            raise ValueError(f"{field!r} is not a number on the sheet")
        return int(digits)
