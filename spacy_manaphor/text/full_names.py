"""Which full names are one, and what a short form is short for."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from functools import cached_property

from .census import Census
from .given_names import FEMALE, MALE, SEX_OF_NAME, SHORT_FORMS
from .honorifics import (
    titles_agree,
)
from .names import Name

_DIMINUTIVE = re.compile(r"(\w)\1?(?:ie|e?y)$")


def bare(*parts: str) -> Name:
    return Name("", parts)


class FullNames:
    def __init__(self, census: Census) -> None:
        self.census = census

    def key(self, name: Name) -> Name:
        census = self.census
        if census.is_wife(name):
            return name
        given, *_, surname = name.parts
        for full in (*self.long_forms(given), given):
            titles = census.titles_of((full, surname))
            if titles and (full == given or titles_agree(name.title, titles)):
                return self._usual(bare(full, surname))
        return self._usual(bare(*name.parts))

    def _usual(self, key: Name) -> Name:
        """The commonest of the full names that are this one, shortened or misspelt."""
        census, (given, *rest) = self.census, key.parts
        best = key
        for other in self.sharing.get(rest[-1], ()):
            first, usual = other.parts[0], bare(*other.parts)
            if (
                list(other.parts[1:]) == rest
                and self._rank(usual) > self._rank(best)
                and _are_variants(given, first)
                and self.sexes_agree(key, usual)
                and not census.are_apart(bare(given), bare(first))
            ):
                best = usual
        if best == key and len(rest) == 1 and given not in SEX_OF_NAME:
            # "Pooh Bear" beside "Winnie-the-Pooh", where nearly all say "Pooh".
            others = [o for o in self.sharing.get(given, ()) if o.parts[1:] == (given,)]
            others = [o for o in others if census.counts[o] > 2 and not o.title]
            if (
                len(others) == 1
                and census.counts[bare(given)] > 5 * census.counts[others[0]]
            ):
                return others[0]
        return best

    def _rank(self, key: Name) -> tuple[int, Name]:
        return self.census.titles_of(key.parts).total(), key

    def long_forms(self, short: str) -> list[str]:
        """Those that the text has, the commonest first."""
        fulls = {full for form, full in SHORT_FORMS if form == short}
        stem = _DIMINUTIVE.sub(r"\1", short)
        is_usual = len(stem) < 5 and self.census.counts[bare(stem)] > 3
        if stem != short and (stem in SEX_OF_NAME or is_usual):
            sexes = {self.census.likely_sex(bare(form)) for form in (stem, short)}
            fulls |= {stem} if sexes != {MALE, FEMALE} else set()
        capitals = self.census.capitals
        return sorted(fulls & self.sharing.keys(), key=lambda f: (-capitals[f], f))

    def sexes_agree(self, name: Name, key: Name) -> bool:
        return {self.census.sex(name), self.census.likely_sex(key)} != {MALE, FEMALE}

    @cached_property
    def sharing(self) -> dict[str, list[Name]]:
        """The names that start or end with each word, or whose initials it is."""
        sharing: dict[str, list[Name]] = defaultdict(list)
        for name in self.census.counts:
            initials = "".join(part[0] for part in name.parts)
            ends = {name.parts[0], name.parts[-1]}
            for word in ends | ({initials} if len(initials) > 2 else set()):
                sharing[word].append(name)
        return sharing


def _are_variants(a: str, b: str) -> bool:
    """True for "Jos" and "Joseph", or a slip of the pen; not "Mary" and "Maria"."""
    if a in SEX_OF_NAME and b in SEX_OF_NAME:
        return False
    short, long = sorted((_DIMINUTIVE.sub(r"\1", word) for word in (a, b)), key=len)
    is_start = len(short) > 2 and long.startswith(short)
    return is_start or (len(short) > 4 and SequenceMatcher(None, a, b).ratio() > 0.85)
