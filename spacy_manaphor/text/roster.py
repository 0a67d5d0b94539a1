"""All the names of a text, and which of them are one person's.

It reads spelling alone, so that a whole book can be read ahead at little cost.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from . import forms
from .given_names import (
    FEMALE,
    MALE,
    SAME_TITLE,
    SEX_OF_NAME,
    SEX_OF_TITLE,
    SHORT_FORMS,
    TITLES,
)
from .names import Name
from .quotations import find_quoted

_WORD = (
    r"(?:(?:Mrs?|Ms|Dr|Prof|Rev|Capt|Col|Gen|St|Mme|Mlle|[A-HJ-Z])\."
    r"|(?!I\b)[A-ZÀ-Þ][^\W\d_]*+(?:(?:-|(?<=O)')[A-Z]\w+)?)"
)
_RUN = re.compile(
    rf"(?<![\w'-]){_WORD}(?: (?:(?:de|van|von|da|du|le|la) )?{_WORD}){{0,5}}"
)
_LOWER = re.compile(r"(?<![\w'-])[a-z]+")
_PRONOUN = re.compile(r"[^A-Z\"\n]{0,80}?\b(he|his|himself|she|her|herself)\b")
_SENTENCE_GAP = re.compile(r"[.!?\"\n;]")
_EPITHETS = set("old young little poor dear dearest good oh o yes no well".split())
# These go with a given name, and nobody who has one is also called "Mr." or "Miss".
_RANKS = {"sir", "lord", "lady", "dame"}
_WITH_GIVEN_NAME = {"sir", "dame", "aunt", "uncle", "cousin", "master", "king", "queen"}
_WITH_EITHER_NAME = {"mr", "mrs", "miss", "ms", "lady", "lord", "brother", "sister"}
_MARRIED = {"mrs", "lady", "madame", "frau", "signora", "widow"}
_UNMARRIED = {"miss", "mademoiselle", "signorina"}


class Identity(NamedTuple):
    """Whom a name stands for."""

    #: The same for all of one person's names. None if it fits several `bearers`.
    key: Name | None
    bearers: frozenset[Name] = frozenset()


class Roster:
    """`read` every part of the text, and only then ask about its names."""

    def __init__(self) -> None:
        self._runs: Counter[tuple[str, ...]] = Counter()
        self._narrated_runs: Counter[tuple[str, ...]] = Counter()
        self._neighbours: Counter[tuple[tuple[str, ...], tuple[str, ...]]] = Counter()
        self._pronouns: Counter[tuple[str, str]] = Counter()
        # For each word, its capitals in mid-sentence less its uses in lower case.
        self._capitals: Counter[str] = Counter()
        self._identities: dict[Name, Identity] = {}

    def read(self, text: str) -> None:
        """Take in a clean text."""
        self._capitals.subtract(_LOWER.findall(text))
        edges = [at for quoted in find_quoted(text) for at in quoted[:2]]
        matches = list(_RUN.finditer(text))
        for match in matches:
            run, start = _as_run(match[0]), match.start()
            self._runs[run] += 1
            self._narrated_runs[run] += bisect_right(edges, start) % 2 == 0
            opens = not re.fullmatch(r"[a-z,;] ", text[max(0, start - 2) : start])
            self._capitals.update(run[opens:])
            if pronoun := _PRONOUN.match(text, match.end()):
                self._pronouns[run[0], MALE if pronoun[1] in forms.HE else FEMALE] += 1
        for first, second in pairwise(matches):
            between = text[first.end() : second.start()]
            if len(between) < 60 and not _SENTENCE_GAP.search(between):
                pair = _as_run(first[0]), _as_run(second[0])
                self._neighbours[pair] += 3 if between in (" and ", " or ") else 1

    def add(self, label: str) -> None:
        """Take in a name that is not in the text, such as a speaker's."""
        if not label.islower() or " " not in label:
            self._runs[run := _as_run(label.replace("_", " "))] += 1
            self._capitals.update(run)

    def parse(self, text: str) -> Name | None:
        """The name in these capitalised words. None for "Papa" or "Then"."""
        name = self._parse(_as_run(text.replace("_", " ")))
        if (
            name
            and len(name.parts) == 2
            and len(name.parts[1]) > 1
            and not self._is_full(name)
        ):
            return Name("", name.parts[1:])
        return name

    def is_common(self, word: str) -> bool:
        count = self._capitals[word]
        return count < 0 or (
            count == 0 and word in STOP_WORDS and word not in SEX_OF_NAME
        )

    def is_proper(self, word: str) -> bool:
        return self._capitals[word] > 1 or (
            word in SEX_OF_NAME and not self.is_common(word)
        )

    def identify(self, name: Name) -> Identity:
        if name not in self._identities:
            # Two short forms may each be the other's full form.
            self._identities[name] = Identity(name)
            self._identities[name] = self._identify(name)
        return self._identities[name]

    def sex(self, name: Name) -> str | None:
        """By its title, or else by its given name."""
        if name.title in SEX_OF_TITLE:
            return SEX_OF_TITLE[name.title]
        by_title = {SEX_OF_TITLE.get(title) for title in self._titles[name.parts]} - {
            None
        }
        if len(name.parts) > 1 and len(by_title) == 1:
            return by_title.pop()
        return (
            None
            if name.title and len(name.parts) == 1
            else SEX_OF_NAME.get(name.parts[0])
        )

    def is_narrated(self, key: Name) -> bool:
        """Whether the name stands outside quotations, where the narrator is "I"."""
        narrated, total = self._narration[key]
        return narrated > total / 5

    def may_be_one(self, a: Name, b: Name) -> bool:
        """Whether nothing speaks against these two keys being one person's."""
        if len({self.sex(a), self.sex(b)} - {None}) > 1 or self._are_apart(a, b):
            return False
        if not _titles_agree(a.title, {b.title}) or not _titles_agree(
            b.title, {a.title}
        ):
            return False
        if len(a.parts) == len(b.parts) == 1 and bool(a.title) != bool(b.title):
            bare = b if a.title else a
            titles = self._titles.get(bare.parts, {}).keys() - {"", *_WITH_GIVEN_NAME}
            # "Miss Vane" and "Nora"
            return a.parts == b.parts or bare.parts[0] in SEX_OF_NAME or not titles
        return a._replace(title="").may_be(b._replace(title=""))

    def _parse(self, run: tuple[str, ...]) -> Name | None:
        title = ""
        for n, word in enumerate(run):
            is_last = n == len(run) - 1
            if word in TITLES and not (is_last and title and word not in SEX_OF_TITLE):
                title = title if title in SEX_OF_TITLE else SAME_TITLE.get(word, word)
            elif title or not (word in _EPITHETS or self._is_stray(word, is_last)):
                parts = tuple(
                    part for part in run[n:] if len(part) > 1 or part == run[-1]
                )
                return Name(title, parts)
        return None

    def _is_stray(self, word: str, is_last: bool) -> bool:
        """A word that has its capital only because it opens a sentence."""
        if word.endswith("s") and word[:-1] in TITLES:
            return True
        if word in forms.PRONOUNS or word in forms.MALE_NOUNS | forms.FEMALE_NOUNS:
            return True
        is_unseen = self._capitals[word] <= 0 and word not in SEX_OF_NAME
        return self.is_common(word) or (
            not is_last and is_unseen and word.endswith(("ly", "er"))
        )

    @cached_property
    def _counts(self) -> Counter[Name]:
        counts: Counter[Name] = Counter()
        for run, count in self._runs.items():
            if name := self._parse(run):
                counts[name] += count
        return counts

    @cached_property
    def _titles(self) -> dict[tuple[str, ...], Counter[str]]:
        titles: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for name, count in self._counts.items():
            if not (_is_wife(name) and len(name.parts) > 1):
                titles[name.parts][name.title] += count
        return titles

    @cached_property
    def _sharing(self) -> dict[str, list[Name]]:
        """The names that start or end with each word, or whose initials it is."""
        sharing: dict[str, list[Name]] = defaultdict(list)
        for name in self._counts:
            initials = "".join(part[0] for part in name.parts)
            for word in {
                name.parts[0],
                name.parts[-1],
                *[initials] * (len(initials) > 2),
            }:
                sharing[word].append(name)
        return sharing

    @cached_property
    def _together(self) -> Counter[frozenset[Name]]:
        together: Counter[frozenset[Name]] = Counter()
        for runs, count in self._neighbours.items():
            names = frozenset(filter(None, map(self._parse, runs)))
            together[names] += count
        return together

    @cached_property
    def _narration(self) -> dict[Name | None, list[int]]:
        counts: dict[Name | None, list[int]] = defaultdict(lambda: [0, 0])
        for run, count in self._runs.items():
            if name := self._parse(run):
                own = counts[self.identify(name).key]
                own[:] = own[0] + self._narrated_runs[run], own[1] + count
        return counts

    def _are_apart(self, a: Name, b: Name) -> bool:
        """One person's two names seldom stand side by side in a sentence."""
        rarer = min(self._counts[a], self._counts[b])
        return self._together[frozenset((a, b))] >= max(3, rarer / 12)

    def _identify(self, name: Name) -> Identity:
        if len(name.parts) > 1:
            return Identity(self._full_key(name))
        (word,) = name.parts
        fulls = list(filter(self._is_full, self._sharing.get(word, ())))
        family = [full for full in fulls if full.parts[-1] == word]
        given = [full for full in fulls if full.parts[-1] != word]
        may_be_given = name.title in _WITH_EITHER_NAME and not family
        if name.title and name.title not in _WITH_GIVEN_NAME:
            is_given = given or (
                word in SEX_OF_NAME and name.title not in ("mr", "mrs")
            )
            if not (may_be_given and is_given):
                return self._by_surname(name, family)
        keys = self._fitting(name, given)
        if name.title:
            keys = (
                Counter(
                    {k: n for k, n in keys.items() if self._titles[k.parts][name.title]}
                )
                or keys
            )
        if len(keys) > 1 and self._counts[name] > 10 * keys.total():
            return Identity(name)
        if keys:
            key, most = keys.most_common(1)[0]
            if most >= 0.9 * keys.total() and (word in SEX_OF_NAME or not family):
                return Identity(key)
            return Identity(
                None, frozenset({*keys, *self._fitting(name, family), name})
            )
        if name.title:
            bare = Name("", name.parts)
            is_rank = name.title in _RANKS and self._counts[bare] > self._counts[name]
            is_other = is_rank or family or name.title in _MARRIED
            return Identity(name if is_other else bare)
        for full in self._full_forms(word):
            titles = self._titles.get((full,), {"": 1}).keys()
            if _titles_agree("", titles) and not self._are_apart(
                name, Name("", (full,))
            ):
                return self.identify(Name("", (full,)))
        return self._bare_surname(name)

    def _is_full(self, name: Name) -> bool:
        """False for words that stand together by chance: "In London Ann met him"."""
        if len(name.parts) < 2 or len(name.parts[-1]) < 2:
            return False
        if name.title or self._counts[name] > 1 or name.parts[0] in SEX_OF_NAME:
            return True
        titles = self._titles.get(name.parts[-1:], {"": 0})
        is_surname = name.parts[-1] not in SEX_OF_NAME and bool(titles.keys() - {""})
        return is_surname or titles.get("", 0) < 10

    def _full_key(self, name: Name) -> Name:
        if _is_wife(name):
            return name
        given, *_, surname = name.parts
        for full in (*self._full_forms(given), given):
            titles = self._titles.get((full, surname))
            if titles and (full == given or _titles_agree(name.title, titles)):
                return Name("", (full, surname))
        return Name("", name.parts)

    def _full_forms(self, short: str) -> list[str]:
        """Those that the text has, the commonest first."""
        fulls = {full for form, full in SHORT_FORMS if form == short}
        stem = re.sub(r"(\w)\1?(?:ie|y)$", r"\1", short)
        fulls |= {stem} if stem != short and stem in SEX_OF_NAME else set()
        return sorted(
            fulls & self._sharing.keys(), key=lambda f: (-self._capitals[f], f)
        )

    def _fitting(self, name: Name, fulls: Iterable[Name]) -> Counter[Name]:
        """The keys of those that the name may stand for, and how common each is."""
        keys: Counter[Name] = Counter()
        for full in fulls:
            if (key := self._full_key(full)).title:
                continue
            sexes = {self.sex(name), self._likely_sex(key)} - {None}
            others = {key, Name("", key.parts[:1])} - {name}
            if (
                len(sexes) < 2
                and _titles_agree(name.title, self._titles[full.parts])
                and not any(self._are_apart(name, other) for other in others)
            ):
                keys[key] += self._counts[full]
        return keys

    def _likely_sex(self, key: Name) -> str | None:
        men, women = (self._pronouns[key.parts[0], sex] for sex in (MALE, FEMALE))
        guess = MALE if men > 2 * women + 1 else FEMALE if women > 2 * men + 1 else None
        return self.sex(key) or guess

    def _by_surname(self, name: Name, family: Sequence[Name]) -> Identity:
        keys = set(self._fitting(name, family))
        titled = {key for key in keys if self._titles[key.parts][name.title]}
        if name.title in _WITH_EITHER_NAME:
            # "Miss Ann Vane" is so called to tell her from Miss Vane, her elder sister.
            often = max(3, self._counts[name] / 5)
            likely = {
                key
                for key in keys
                if self._titles[key.parts][name.title]
                + self._counts[Name(name.title, key.parts[:1])]
                <= often
            }
        else:
            # Beside a Mr. Vane, General Vane is seldom the Vane who has a given name.
            rival = Name("mr", name.parts)
            likely = titled or (set() if self._counts[rival] else keys)
        if len(likely) == 1:
            return Identity(min(likely))
        return Identity(None, frozenset({*likely, name})) if likely else Identity(name)

    def _bare_surname(self, name: Name) -> Identity:
        """A bare surname is a man's, if the text has one of that name."""
        keys: Counter[Name] = Counter()
        for other in self._sharing.get(name.parts[0], ()):
            is_bearer = self._is_full(other) or (other.title and len(other.parts) == 1)
            if is_bearer and other.parts[-1] == name.parts[0]:
                keys[self.identify(other).key or other] += self._counts[other]
        if keys.keys() <= {name} or name.parts[0] in SEX_OF_NAME:
            return Identity(name)
        men = Counter({k: n for k, n in keys.items() if self._likely_sex(k) != FEMALE})
        if men and men.most_common(1)[0][1] >= 0.85 * men.total():
            return Identity(men.most_common(1)[0][0])
        return Identity(None, frozenset({*keys, name}))


def _is_wife(name: Name) -> bool:
    """True for "Mrs. John Vane"."""
    return name.title in _MARRIED and SEX_OF_NAME.get(name.parts[0]) == MALE


def _as_run(text: str) -> tuple[str, ...]:
    return tuple(word.rstrip(".") or word for word in text.lower().split())


def _titles_agree(title: str, others: Iterable[str]) -> bool:
    """Whether someone who goes by these titles ("" is none) may go by this one."""
    others = set(others)
    if title in _MARRIED:
        return title in others
    if title in _RANKS:
        return title in others or others <= {""}
    if not title:
        return not others <= _RANKS | _MARRIED
    if title in _UNMARRIED and others & _MARRIED:
        return title in others
    if title in ("mr", "ms", "miss"):
        return title in others or not others & _RANKS
    return title in others or others <= {"", *_WITH_GIVEN_NAME} - _RANKS
