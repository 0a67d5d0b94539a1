"""Whom a name stands for, by its spelling: titles, full names and short forms."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .census import Census
from .full_names import FullNames, bare
from .given_names import FEMALE, SEX_OF_NAME
from .honorifics import (
    FAMILIAR,
    MARRIED,
    RANKS,
    SEX_OF_TITLE,
    UNMARRIED,
    WITH_EITHER_NAME,
    WITH_GIVEN_NAME,
    titles_agree,
)
from .names import Name


class Identity(NamedTuple):
    """Whom a name stands for."""

    #: The same for all of one person's names. None if it fits several `bearers`.
    key: Name | None
    bearers: frozenset[Name] = frozenset()


class Bearers:
    def __init__(self, census: Census) -> None:
        self.census = census
        self.full_names = FullNames(census)
        self._identities: dict[Name, Identity] = {}

    def identify(self, name: Name) -> Identity:
        if name not in self._identities:
            # Two short forms may each be the other's full form.
            self._identities[name] = Identity(name)
            self._identities[name] = self._identify(name)
        return self._identities[name]

    def _identify(self, name: Name) -> Identity:
        if len(name.parts) > 1:
            return Identity(self.full_names.key(name))
        (word,) = name.parts
        fulls = list(filter(self.census.is_full, self.full_names.sharing.get(word, ())))
        family = [full for full in fulls if full.parts[-1] == word]
        given = [full for full in fulls if full.parts[-1] != word]
        if name.title and name.title not in WITH_GIVEN_NAME:
            is_given = given or (
                word in SEX_OF_NAME and name.title not in ("mr", "mrs")
            )
            if name.title not in WITH_EITHER_NAME or family or not is_given:
                return self._by_surname(name, family)
        if keys := self._fitting(name, given):
            return self._by_given_name(name, keys, family)
        if name.title:
            counts = self.census.counts
            is_rank = name.title in RANKS and counts[bare(word)] > counts[name]
            if is_rank or family or name.title in MARRIED:
                return Identity(name)
            is_usual = counts[bare(word)] * 2 > counts[name]
            return self.identify(bare(word)) if is_usual else Identity(bare(word))
        for full in self.full_names.long_forms(word):
            titles = self.census.titles_of((full,)) or {""}
            if titles_agree("", titles) and not self.census.are_apart(name, bare(full)):
                return self.identify(bare(full))
        return self._bare_surname(name)

    def _by_given_name(
        self, name: Name, keys: Counter[Name], family: Sequence[Name]
    ) -> Identity:
        census = self.census
        titled = (k for k in keys if census.titles_of(k.parts)[name.title])
        if name.title:
            keys = Counter({key: keys[key] for key in titled}) or keys
        # A given name mostly goes with the surname of a family that the text is about.
        weights = Counter(
            {k: n + self._titled(k.parts[-1]) / 10 for k, n in keys.items()}
        )
        key, most = weights.most_common(1)[0]
        rivals = self._fitting(name, family)
        is_surname = bool(rivals.keys() - {key}) and name.parts[0] not in SEX_OF_NAME
        if most >= 0.85 * weights.total() and not is_surname:
            return Identity(key)
        if len(keys) > 1 and census.counts[name] > 10 * keys.total():
            return Identity(name)
        return Identity(None, frozenset({*keys, *rivals, name}))

    def _by_surname(self, name: Name, family: Sequence[Name]) -> Identity:
        census = self.census
        keys = set(self._fitting(name, family))
        titled = {key for key in keys if census.titles_of(key.parts)[name.title]}
        if name.title in WITH_EITHER_NAME:
            likely = {k for k in keys if not self._is_junior(k, name, len(keys) > 1)}
            # Those who are hardly mentioned don't count against one who is.
            if any(self._weight(key) > 7 for key in likely):
                likely = {key for key in likely if self._weight(key) > 3}
        else:
            # Beside a Mr. Vane, General Vane is seldom the Vane who has a given name.
            rival = census.counts[Name("mr", name.parts)]
            men = {key for key in keys if census.likely_sex(key) != FEMALE}
            likely = titled or (set() if rival else men)
        sexes = set(map(SEX_OF_TITLE.get, census.titles_of(name.parts))) - {None}
        if len(likely) == 1 and (len(sexes) < 2 or census.likely_sex(min(likely))):
            return Identity(min(likely))
        if len(likely) > 1 and name.title in UNMARRIED:
            rates = {k: self._in_full(k, name.title) / self._weight(k) for k in likely}
            eldest, second, *_ = sorted(likely, key=lambda key: (rates[key], key))
            likely = {eldest} if rates[eldest] * 3 < rates[second] else likely
        if likely:
            return Identity(None, frozenset({*likely, name}))
        # "Master Vane" is Mr. Vane, if there is no other.
        usual = self.identify(bare(*name.parts)) if name.title in FAMILIAR else None
        if usual and usual.key and self.full_names.sexes_agree(name, usual.key):
            return usual
        return Identity(name)

    def _is_junior(self, key: Name, name: Name, has_rivals: bool) -> bool:
        """Whether the bearer of this full name is another than plain "Miss Vane"."""
        census, given = self.census, bare(key.parts[0])
        if name.title in MARRIED | FAMILIAR:
            return False
        # "Miss Ann Vane" is so called to tell her from Miss Vane, her elder sister.
        in_full = self._in_full(key, name.title)
        narrated = census.narrated_counts
        is_fixed = narrated[name] > 2 or (has_rivals and name.title != "mr")
        if is_fixed and in_full > max(3, census.counts[name] / 5):
            return True
        # A narrator seldom keeps two names for one man: Mr. Vane is his father.
        has_wife = name.title == "mr" and census.counts[Name("mrs", name.parts)] > 2
        is_told = narrated[name] > max(8, narrated[given] / 8) and narrated[given] > 8
        return has_wife and is_told and narrated[key] * 3 < narrated[name]

    def _bare_surname(self, name: Name) -> Identity:
        """A bare surname is a man's, if the text has one of that name."""
        census, (word,) = self.census, name.parts
        keys: Counter[Name] = Counter()
        for other in self.full_names.sharing.get(word, ()):
            is_titled = other.title and len(other.parts) == 1
            if (is_titled or census.is_full(other)) and other.parts[-1] == word:
                is_plain = other.title in FAMILIAR and is_titled
                key = name if is_plain else self.identify(other).key or other
                keys[key] += census.counts[other]
        del keys[name]
        if not keys or (word in SEX_OF_NAME and census.counts[Name("mr", (word,))] < 3):
            return Identity(name)
        men = Counter({k: n for k, n in keys.items() if census.likely_sex(k) != FEMALE})
        if (told := census.narrated_counts[name]) > 4:
            # A narrator keeps to one name for a man, and "Mr. Vane" is one of the rest.
            rest = (key for key in men if self._may_go_by_surname(key, told))
            men = Counter({key: men[key] for key in rest}) or men
        if men and men.most_common(1)[0][1] >= 0.8 * men.total():
            return Identity(men.most_common(1)[0][0])
        he, she = census.pronouns(word)
        if not men and he > 2 * she:
            return Identity(name, frozenset(keys))
        if not men and len(keys) == 1 and she > he:
            return Identity(min(keys))
        return Identity(None, frozenset({*keys, name}))

    def _may_go_by_surname(self, key: Name, told: int) -> bool:
        if len(key.parts) == 1:
            return self.identify(key).key is not None
        return self.census.narrated_counts[bare(key.parts[0])] * 2 < told

    def _fitting(self, name: Name, fulls: Iterable[Name]) -> Counter[Name]:
        """The keys of those that the name may stand for, and how common each is."""
        census = self.census
        keys: Counter[Name] = Counter()
        for full in fulls:
            if (key := self.full_names.key(full)).title:
                continue
            others = {key, bare(key.parts[0])} - {name}
            if (
                self.full_names.sexes_agree(name, key)
                and titles_agree(name.title, census.titles_of(full.parts))
                and not any(census.are_apart(name, other) for other in others)
            ):
                keys[key] += census.counts[full]
        return keys

    def _in_full(self, key: Name, title: str) -> int:
        """How often the title stands before this full name or its given name."""
        return sum(self.census.titles_of(p)[title] for p in (key.parts, key.parts[:1]))

    def _weight(self, key: Name) -> int:
        """How often this full name or its given name stands in the text."""
        titles_of = self.census.titles_of
        return 1 + titles_of(key.parts).total() + titles_of(key.parts[:1]).total()

    def _titled(self, surname: str) -> int:
        titles = self.census.titles_of((surname,))
        return titles.total() - titles[""]
