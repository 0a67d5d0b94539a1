"""All the names of a text, and which of them are one person's.

Spelling connects most. The rest show in talk: someone is called by one name, and
answers under another.
"""

from collections import Counter, defaultdict
from functools import cached_property

from .bearers import Bearers, Identity
from .census import Census
from .full_names import bare
from .given_names import FEMALE, MALE, SEX_OF_NAME, SHORT_FORMS
from .honorifics import FAMILIAR, MARRIED, WITH_GIVEN_NAME, titles_agree
from .name_runs import NARRATOR, Run
from .names import Name

_NARRATOR = bare(*NARRATOR)
# How often, and in what share of cases, one person must answer to a name.
_MIN_ANSWERS, _MIN_SHARE = 3, 0.6


class Roster(Census):
    """`read` every part of the text, and only then ask about its names."""

    def __init__(self) -> None:
        super().__init__()
        self._bearers = Bearers(self)
        self._identities: dict[Name, Identity] = {}

    def identify(self, name: Name) -> Identity:
        if name not in self._identities:
            key, bearers = self._bearers.identify(name)
            joined = self._joined.get(key or name)
            self._identities[name] = Identity(
                joined or key, frozenset(self._joined.get(b, b) for b in bearers)
            )
        return self._identities[name]

    def is_narrated(self, key: Name) -> bool:
        """Whether the name stands outside quotations, where the narrator is "I"."""
        return self._narration[key] > self._totals[key] / 5

    def narrator(self) -> Name | None:
        """The key of the name that "I" most often answers to, if that is clear."""
        votes = Counter(
            {
                called: answers[_NARRATOR]
                for called, answers in self._by_keys(self.answers).items()
                if answers[_NARRATOR] >= max(_MIN_ANSWERS, _MIN_SHARE * answers.total())
                and self.is_proper(called.parts[-1])
                and self._bearers.identify(called).key
                and not self.is_narrated(called)
            }
        )
        return next((self.identify(key).key for key, _ in votes.most_common(1)), None)

    def may_be_one(self, a: Name, b: Name) -> bool:
        """Whether nothing speaks against these two keys being one person's."""
        if {self.sex(a), self.sex(b)} == {MALE, FEMALE} or self.are_apart(a, b):
            return False
        if not (titles_agree(a.title, {b.title}) and titles_agree(b.title, {a.title})):
            # "Mrs. Vane" and "Nora Vane"
            wife, other = (a, b) if a.title in MARRIED else (b, a)
            is_plain = not other.title and len(wife.parts) == 1
            titles = self.titles_of(other.parts).keys() - {"", *FAMILIAR}
            if wife.title not in MARRIED or not is_plain or titles:
                return False
        if len(a.parts) == len(b.parts) == 1 and bool(a.title) != bool(b.title):
            plain = b if a.title else a
            titles = self.titles_of(plain.parts).keys() - {"", *WITH_GIVEN_NAME}
            # "Miss Vane" and "Nora"
            return a.parts == b.parts or plain.parts[0] in SEX_OF_NAME or not titles
        return bare(*a.parts).may_be(bare(*b.parts))

    def _spelled(self, run: Run) -> Name | None:
        """The key by spelling, or the name itself if it has several bearers."""
        name = _NARRATOR if run == NARRATOR else self.name_of(run)
        return name and (self._bearers.identify(name).key or name)

    def _by_key(self, runs: Counter[Run]) -> Counter[Name | None]:
        counts: Counter[Name | None] = Counter()
        for run, count in runs.items():
            counts[self._spelled(run)] += count
        return counts

    def _by_keys(self, pairs: Counter[tuple[Run, Run]]) -> dict[Name, Counter[Name]]:
        counts: dict[Name, Counter[Name]] = defaultdict(Counter)
        for runs, count in pairs.items():
            name, speaker = map(self._spelled, runs)
            if name and speaker:
                counts[name][speaker] += count
        return counts

    @cached_property
    def _totals(self) -> Counter[Name | None]:
        return self._by_key(self.runs)

    @cached_property
    def _narration(self) -> Counter[Name | None]:
        return self._by_key(self.narrated)

    @cached_property
    def _joined(self) -> dict[Name, Name]:
        """For a name that is used mostly in talk, the key of who answers to it."""
        uses, joined = self._by_keys(self.uses), {}
        for called, answers in self._by_keys(self.answers).items():
            # Those who use the name themselves are talking to its bearer.
            own = Counter(
                {k: n for k, n in answers.items() if uses[called][k] * 4 <= n}
            )
            if not own:
                continue
            speaker, count = own.most_common(1)[0]
            bearers = self._bearers.identify(called).bearers
            needed = _MIN_ANSWERS - (called.parts[-1] == speaker.parts[-1])
            if (
                count >= max(needed, _MIN_SHARE * own.total(), answers.total() / 3)
                and speaker not in (called, _NARRATOR)
                and self.is_proper(called.parts[-1])
                and self._bearers.identify(speaker).key
                and (not bearers or (speaker in bearers and count > 0.8 * own.total()))
                and self._narration[called] * 3 < self._totals[called]
                and self._may_answer(speaker, called)
            ):
                joined[called] = speaker
        return {called: key for called, key in joined.items() if key not in joined}

    def _may_answer(self, speaker: Name, called: Name) -> bool:
        forms = [self._forms[key] for key in (speaker, called)]
        sexes = {self.sex(called), self.likely_sex(speaker)}
        if sexes == {MALE, FEMALE} or any(
            self.are_apart(a, b) for a in forms[0] for b in forms[1]
        ):
            return False
        given, others = (
            {n.parts[0] for n in some if n.parts[0] in SEX_OF_NAME or len(n.parts) > 1}
            for some in forms
        )
        is_short = any((a, b) in SHORT_FORMS for a in others for b in given)
        if given and others and not (is_short or given & others):
            return False
        surnames, its = (
            {n.parts[-1] for n in some if _has_surname(n)} - given - others
            for some in forms
        )
        if surnames and its and not surnames & its:
            # A woman changes her name when she marries.
            return called.title in MARRIED and not any(
                name.title in MARRIED for name in forms[0]
            )
        return True

    @cached_property
    def _forms(self) -> dict[Name, list[Name]]:
        """The names that spelling gives to each key."""
        forms: dict[Name, list[Name]] = defaultdict(list)
        for name in self.counts:
            forms[self._bearers.identify(name).key or name].append(name)
        return forms


def _has_surname(name: Name) -> bool:
    return len(name.parts) > 1 or name.title not in {"", *WITH_GIVEN_NAME}
