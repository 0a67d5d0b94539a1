"""An anaphor as the cast stands when it is read: its candidates and their features."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from ...text import forms
from ...text.phrases import determiner, governor
from ...text.plural_forms import Form, count_of, form_of
from ...text.traits import Sort
from ..features import feature_id
from .cast import Actor
from .reader import Reader

N_ACTOR_FEATURES, N_LINK_FEATURES = 23, 9
#: An actor's features are these many times their value, plus the anaphor's form.
FORMS = len(Form)
_words_bin = partial(bisect_right, (6, 12, 24, 48, 100, 200, 400, 900, 2500, 10**6))
_weight_bin = partial(bisect_right, (0.05, 0.3, 0.8, 1.5, 3, 6, 12, 30))
_TURNS = (1, 2, 3, 4, 6, 9, 15, 10**6)
_SCORES = (0.01, 0.5, 0.7, 0.9, 0.99)
_KINDS = {"person": 0, "group": 1, "organization": 2, "place": 3}
_THINGS = frozenset({Sort.THING, Sort.OTHER, Sort.IT, Sort.ONE, Sort.ONES})
_FAR_PEOPLE, _MAIN_PEOPLE, _NAMESAKES, _AHEAD = 10, 4, 6, 300


class Plural(NamedTuple):
    """What later anaphors compare themselves with."""

    #: Counts the anaphors of the whole text.
    number: int
    now: int
    form: Form
    lower: str
    lemma: str
    count: int  # type: ignore[assignment]
    speaker: int | None
    hearers: tuple[int, ...]
    turn: int
    is_spoken: bool
    is_subject: bool
    verb: str
    #: For a noun, its own actor and its possessor's.
    actor: int | None
    owner: int | None


class Anaphor:
    def __init__(self, reader: Reader, i: int, number: int, is_mention: bool) -> None:
        self.reader, self.i = reader, i
        cast, words = reader.cast, reader.words
        self.form = form = form_of(words, i)
        self.now = reader.clock + i
        self.speech = speech = reader.speeches.at(i)
        self.speaker, self.hearers = reader.parties(speech)
        if speech is None and form == Form.WE:
            self.speaker = cast.teller()
        self.own = reader.mention(i)[0] if is_mention else None
        #: 0 in narration, 1 in a turn, and 2 to 4 in a quotation, by its score.
        self.place = 0 if speech is None else 1
        if speech and not speech.is_turn:
            self.place = 2 + (speech.score > 0.6) + (speech.score > 0.9)
        lemma = words.lemma[i] if form == Form.NOUN else ""
        owners = (c for c in words.children[i] if words.dep[c] == "poss")
        self._owner = reader.tracked.get(next(owners, -1), (None,))[0]
        self.plural = Plural(
            number,
            self.now,
            form,
            words.lower[i],
            lemma,
            count_of(words, i),
            self.speaker.serial if self.speaker else None,
            tuple(hearer.serial for hearer in self.hearers),
            cast.turns,
            speech is not None,
            words.dep[i].startswith("nsubj"),
            words.lemma[governor(words, i)],
            self.own.serial if self.own and form == Form.NOUN else None,
            self._owner.serial if self._owner else None,
        )
        lower = words.lower[i]
        self._stems = {lemma, lower[:-1], lower[:-2]} if lemma else set()
        self._sex = (lemma in forms.MALE_NOUNS) + 2 * (lemma in forms.FEMALE_NOUNS)
        self._governor = reader.clock + governor(words, i)
        #: Those who speak next, each with the number of turns until then.
        self._next: dict[Actor, int] = {}
        last, turns = self.speaker if speech else None, 0
        for later in reader.speeches.after(i, _AHEAD):
            if (actor := cast.party(later.speaker)) and actor is not last:
                last, turns = actor, turns + 1
                self._next.setdefault(actor, turns)
        self.present = self._present()

    def ids(self) -> list[int]:
        words, i, form = self.reader.words, self.i, int(self.form)
        word, head = words.lower_at, governor(words, i)
        owner = self._owner and (1 + (self._owner is self.speaker))
        sentence = words.sentence_of(i)
        features = [
            f"{words.lower[i]}",
            f"{form} {self.place} {self.reader.cast.narrator is None}",
            f"{form} {self.plural.count}",
            f"{form} {word(i + 1)}",
            f"{form} {word(i - 1)}",
            f"{form} {word(i - 2)} {word(i - 1)}" if word(i - 1) == "of" else "",
            f"{form} {words.dep[i]} {words.lemma[head]}",
            f"{form} {determiner(words, i)} {owner}",
            f"{form} {word(sentence.stop - 1) == '?'} {word(sentence.stop - 2) == '?'}",
            f"{form} {min(len(self.present), 5)} {self.place > 0}",
        ]
        return list(map(feature_id, features))

    def candidates(self, near: Iterable[Actor], most: int) -> list[Actor]:
        """near: Those with a mention close by, the nearest first."""
        cast, near = self.reader.cast, list(near)
        known = [
            a for a in cast.recent(True) if a.count > 1 or a.is_named or a.spoke[0] >= 0
        ]
        main = sorted(known, key=lambda actor: -actor.weights_at(self.now)[-1])
        found = [
            self.speaker,
            *self.hearers,
            *near[:12],
            *islice(
                (a for s in sorted(self._stems) for a in cast.called(s)), _NAMESAKES
            ),
            *self.present,
            *known[:_FAR_PEOPLE],
            *near[12:],
            *main[:_MAIN_PEOPLE],
        ]
        own = self.own if self.form == Form.NOUN else None
        return [actor for actor in dict.fromkeys(found) if actor and actor is not own][
            :most
        ]

    def describe(self, actor: Actor, rank: int, is_near: bool) -> list[int]:
        """rank: Among the candidates, by how lately they were seen."""
        now, turns, place = self.now, self.reader.cast.turns, self.place
        near, far, ever = map(_weight_bin, actor.weights_at(now))
        party = (actor is self.speaker) + 2 * (actor in self.hearers)
        party += 4 * (actor is self.reader.cast.narrator)
        spoke, heard = [
            bisect_right(_TURNS, turns - turn) if now - time < 1500 else 9
            for time, turn in (actor.spoke, actor.heard)
        ]
        times = actor.seen, actor.narrated, actor.subject, actor.called, actor.spoke[0]
        seen, narrated, subject, called, said = map(_words_bin, map(now.__sub__, times))
        sex, is_named = actor.sex, actor.is_named
        kind = _KINDS.get(actor.kind, 4) * 2 + actor.is_plural
        is_kin = self.speaker is not None and not self.speaker.words.keys().isdisjoint(
            actor.words
        )
        where, surname = place > 0, actor.surname
        # "Her sisters" have her surname, and "the Vanes" have theirs.
        is_owners = self._owner is not None and self._owner.surname == surname
        family = is_owners + 2 * (surname in self._stems) if surname else 0
        return [
            kind * 2 + is_named,
            (actor.sort + 1) * 2 + (actor.entity is None),
            seen * 2 + is_near,
            min(rank, 12) * 2 + actor.is_animate,
            near * 2 + where,
            far * 2 + where,
            ever * 2 + is_named,
            party * 5 + place,
            party * 2 + where,
            spoke * 2 + where,
            heard * 2 + where,
            narrated * 2 + where,
            subject,
            called * 2 + where,
            said * 2 + where,
            min(self._next.get(actor, 0), 6) * 2 + where,
            (actor.governor == self._governor) * 2
            + self.plural.lower.endswith("selves"),
            (not self._stems.isdisjoint(actor.words)) * 2 + (actor is self._owner),
            self._sex * 3 + sex,
            bisect_right(_SCORES, actor.score) * 2 + (actor.count > 0),
            (is_kin and not party & 1) * 2 + (actor is self.own),
            ((actor in self.present) * 6 + min(len(self.present), 5)) * 5 + place,
            (family * 3 + self._sex) * 3 + sex,
        ]

    def compare(self, other: Plural, rank: int, is_near: bool) -> list[int]:
        """The features of continuing an earlier plural."""
        own = self.plural
        pair = int(own.form) * 5 + other.form
        voices = (own.speaker == other.speaker) + 2 * (other.speaker in own.hearers)
        voices = (voices * 2 + own.is_spoken) * 2 + other.is_spoken
        turns = min(own.turn - other.turn, 5)
        counts = (own.count > 0) * 2 + (other.count > 0)
        owners = (own.owner is not None) * 2 + (other.owner is not None)
        same = (own.lower == other.lower) + 2 * (own.hearers == other.hearers)
        values = [
            _words_bin(own.now - other.now) * 2 + is_near,
            min(rank, 10),
            voices,
            turns * 2 + (own.speaker == other.speaker),
            (same * 2 + own.is_spoken) * 2 + (own.speaker == other.speaker),
            counts * 2 + (own.count == other.count),
            (own.is_subject * 2 + other.is_subject) * 2 + (own.verb == other.verb),
            (owners * 2 + (own.owner == other.owner)) * 2 + (own.lemma == other.lemma),
            feature_id(other.lemma) % 9973 if not is_near else 0,
        ]
        return [value * 32 + pair for value in values]

    def _present(self) -> Sequence[Actor]:
        """Who takes part in the talk around the anaphor."""
        cast = self.reader.cast
        talking = (
            actor
            for actor in islice(cast.recent(True), 25)
            if cast.turns - actor.spoke[1] < 15 and self.now - actor.spoke[0] < 900
        )
        return list(dict.fromkeys([*talking, *self._next]))[:8]


def is_thing(sort: int) -> bool:
    return sort in _THINGS
