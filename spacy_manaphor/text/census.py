"""How often each name stands in a text, and in what company."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from spacy.lang.en.stop_words import STOP_WORDS

from . import forms
from .given_names import FEMALE, MALE, SEX_OF_NAME
from .honorifics import MARRIED, PLURAL_TITLES, SAME_TITLE, SEX_OF_TITLE, TITLES
from .name_runs import NARRATOR, Occurrence, Run, as_run, find_runs, last_name_in
from .names import Name
from .quotations import paragraphs_with_quotes

_LOWER = re.compile(r"(?<![\w'-])[a-z]+")
_MID_SENTENCE = re.compile(r"[a-z,;] ")
_SENTENCE_GAP = re.compile(r"[.!?\"\n;]")
_EPITHETS = forms.EXCLAMATIONS.union(
    "old young little poor dear dearest good o yes no well".split()
)
_PERSONS = forms.PRONOUNS | forms.MALE_NOUNS | forms.FEMALE_NOUNS


class Census:
    """`read` every part of the text, and only then ask about its names."""

    def __init__(self) -> None:
        self.runs: Counter[Run] = Counter()
        self.narrated: Counter[Run] = Counter()
        #: A name that is called, and the speaker just before or after the caller.
        self.answers: Counter[tuple[Run, Run]] = Counter()
        #: A name in a quotation, and the speaker of that paragraph.
        self.uses: Counter[tuple[Run, Run]] = Counter()
        self._neighbours: Counter[tuple[Run, Run]] = Counter()
        self._pronouns: Counter[tuple[Run, str]] = Counter()
        # For each word, its capitals in mid-sentence less its uses in lower case.
        self.capitals: Counter[str] = Counter()

    def read(self, text: str) -> None:
        """Take in a clean text."""
        self.capitals.subtract(_LOWER.findall(text))
        before: list[Occurrence] = []
        for line, quotes in paragraphs_with_quotes(text):
            found = list(find_runs(line, quotes))
            if line.isupper():  # In a heading, any words stand together.
                found = [one for one in found if len(one.run) < 3]
            self._count(line, [one for one in found if one.run != NARRATOR])
            self._count_talk(before, found)
            before = found

    def add(self, label: str) -> None:
        """Take in a name that is not in the text, such as a speaker's."""
        if not label.islower() or " " not in label:
            self.runs[run := as_run(label.replace("_", " "))] += 1
            self.capitals.update(run)

    def _count(self, line: str, found: Sequence[Occurrence]) -> None:
        for run, start, _, role, sex in found:
            self.runs[run] += 1
            self.narrated[run] += role in ("narrated", "speaks")
            opens = not _MID_SENTENCE.fullmatch(line, max(0, start - 2), start)
            self.capitals.update(run[opens:])
            if sex:
                self._pronouns[run, sex] += 1
        is_list = False
        for second, first in pairwise(reversed(found)):
            between = line[first.end : second.start]
            is_list = between in (" and ", " or ") or (is_list and between == ", ")
            if len(between) < 60 and not _SENTENCE_GAP.search(between):
                self._neighbours[first.run, second.run] += 3 if is_list else 1

    def _count_talk(
        self, before: Sequence[Occurrence], found: Sequence[Occurrence]
    ) -> None:
        for one, other in ((before, found), (found, before)):
            called = {each.run for each in one if each.role == "called"}
            speakers = {each.run for each in other if each.role == "speaks"}
            self.answers.update((a, b) for a in called for b in speakers)
        used = {each.run for each in found if each.role in ("called", "quoted")}
        speakers = {each.run for each in found if each.role == "speaks"}
        self.uses.update((a, b) for a in used for b in speakers)

    def parse(self, text: str) -> Name | None:
        """The name in these capitalised words. None for "Papa" or "Then"."""
        return self.name_of(last_name_in(as_run(text.replace("_", " "))))

    def name_of(self, run: Run) -> Name | None:
        name = self._parse(run)
        if name and len(name.parts) == 2 and len(name.parts[1]) > 1:
            first, last = name.parts
            if not self.is_full(name) and first not in PLURAL_TITLES:
                return Name("", (first if self.is_common(last) else last,))
        return name

    def is_common(self, word: str) -> bool:
        count = self.capitals[word]
        return count < 0 or (
            count == 0 and word in STOP_WORDS and word not in SEX_OF_NAME
        )

    def is_proper(self, word: str) -> bool:
        return self.capitals[word] > 1 or (
            word in SEX_OF_NAME and not self.is_common(word)
        )

    def is_full(self, name: Name) -> bool:
        """False for words that stand together by chance: "In London Ann met him"."""
        first, last = name.parts[0], name.parts[-1]
        if len(name.parts) < 2 or len(last) < 2 or first in PLURAL_TITLES:
            return False
        if any(part in STOP_WORDS and self.is_common(part) for part in name.parts[1:]):
            return False
        if name.title or self.counts[name] > 1:
            return True
        if len(name.parts) > 3 or any(self.capitals[p] < -3 for p in name.parts[1:]):
            return False
        if first in SEX_OF_NAME:
            return True
        if min(self.counts[Name("", (part,))] for part in (first, last)) > 10:
            return bool(self.titles_of((last,)).keys() - {""}) and any(
                self.pronouns(first)
            )
        titles = self.titles_of((last,))
        is_surname = last not in SEX_OF_NAME and bool(titles.keys() - {""})
        return is_surname or titles[""] < 10

    def sex(self, name: Name) -> str | None:
        """By its title, or else by its given name."""
        if name.title in SEX_OF_TITLE:
            return SEX_OF_TITLE[name.title]
        by_title = set(map(SEX_OF_TITLE.get, self.titles_of(name.parts))) - {None}
        if len(name.parts) > 1 and len(by_title) == 1:
            return by_title.pop()
        if name.title and len(name.parts) == 1:
            return None
        # Some men have names that are mostly women's, and the other way round.
        sex, (men, women) = SEX_OF_NAME.get(name.parts[0]), self.pronouns(name.parts[0])
        own, other = (men, women) if sex == MALE else (women, men)
        return None if other > 3 * own + 3 else sex

    def pronouns(self, word: str) -> tuple[int, int]:
        """How often "he" and "she" follow the untitled names that start so."""
        return self._sexes[word, MALE], self._sexes[word, FEMALE]

    def likely_sex(self, name: Name) -> str | None:
        men, women = self.pronouns(name.parts[0])
        guess = MALE if men > 2 * women + 1 else FEMALE if women > 2 * men + 1 else None
        return self.sex(name) or guess

    def titles_of(self, parts: tuple[str, ...]) -> Counter[str]:
        """How often these words follow each title, or "" for none."""
        return self._titles.get(parts) or Counter()

    def are_apart(self, a: Name, b: Name) -> bool:
        """One person's two names seldom stand side by side in a sentence."""
        rarer = min(self.counts[a], self.counts[b])
        return self._together[frozenset((a, b))] >= max(3.5, rarer / 12) - (rarer < 9)

    def _parse(self, run: Run) -> Name | None:
        title = ""
        for n, word in enumerate(run):
            is_last = n == len(run) - 1
            if word in TITLES and not (is_last and title and word not in SEX_OF_TITLE):
                title = title if title in SEX_OF_TITLE else SAME_TITLE.get(word, word)
            elif title or not (word in _EPITHETS or self._is_stray(word, is_last)):
                parts = (part for part in run[n:] if len(part) > 1 or part == run[-1])
                return Name(title, tuple(parts))
        return None

    def _is_stray(self, word: str, is_last: bool) -> bool:
        """A word that has its capital only because it opens a sentence."""
        if (word.endswith("s") and word[:-1] in TITLES) or word in _PERSONS:
            return True
        is_unseen = self.capitals[word] <= 0 and word not in SEX_OF_NAME
        return self.is_common(word) or (
            not is_last and is_unseen and word.endswith(("ly", "er", "ing"))
        )

    @cached_property
    def counts(self) -> Counter[Name]:
        return self._by_name(self.runs)

    @cached_property
    def narrated_counts(self) -> Counter[Name]:
        """Outside quotations."""
        return self._by_name(self.narrated)

    def _by_name(self, runs: Counter[Run]) -> Counter[Name]:
        counts: Counter[Name] = Counter()
        for run, count in runs.items():
            if name := self._parse(run):
                counts[name] += count
        return counts

    @cached_property
    def _titles(self) -> dict[tuple[str, ...], Counter[str]]:
        titles: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for name, count in self.counts.items():
            if not self.is_wife(name):
                titles[name.parts][name.title] += count
        return titles

    def is_wife(self, name: Name) -> bool:
        """True for "Mrs. John Vane", who goes by her husband's name."""
        if name.title not in MARRIED or len(name.parts) < 2:
            return False
        men, women = self.pronouns(name.parts[0])
        return SEX_OF_NAME.get(name.parts[0], FEMALE if women > men else MALE) == MALE

    @cached_property
    def _sexes(self) -> Counter[tuple[str, str]]:
        sexes: Counter[tuple[str, str]] = Counter()
        for (run, sex), count in self._pronouns.items():
            if (name := self._parse(run)) and not name.title:
                sexes[name.parts[0], sex] += count
        return sexes

    @cached_property
    def _together(self) -> Counter[frozenset[Name]]:
        together: Counter[frozenset[Name]] = Counter()
        for runs, count in self._neighbours.items():
            together[frozenset(filter(None, map(self._parse, runs)))] += count
        return together
