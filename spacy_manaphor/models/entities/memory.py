"""What a reader remembers of a text: a bounded summary of each entity."""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ...text.cast import CastRow
from ...text.given_names import FEMALE, MALE
from ...text.honorifics import MARRIED, UNMARRIED
from ...text.names import Name
from ...text.quotes import straighten
from ...text.roster import Roster
from ..layers import Floats

CLASSES = ("none", "male", "female", "group", "organization", "place", "thing")
NEVER = -(10**9)
_TIMES = ("seen", "seen_in_narration", "spoke", "heard", "tagged", "narrated")
_MAX_RECENT, _MAX_NOUNS, _MAX_PER_NOUN = 60, 24, 4


@dataclass(frozen=True)
class Given:
    """The user's word for who someone is. Two of one source are two entities."""

    source: str  # "speaker", "chain", "cast", "record" or "letter"
    value: Hashable


IGNORED = Given("cast", None)


@dataclass(eq=False, slots=True)
class Entity:
    """Times count words or paragraphs from the start of the text."""

    serial: int
    #: See `Roster.identify`. What the user has `Given` is a key too.
    keys: set[Hashable] = field(default_factory=set)
    names: dict[Name, None] = field(default_factory=dict)
    spellings: dict[str, int] = field(default_factory=dict)
    description: str | None = None
    #: As the user gave them.
    name: str | None = None
    kind: str | None = None
    #: The head nouns of its descriptions, each with its possessors' serials or -1.
    nouns: dict[str, tuple[int, ...]] = field(default_factory=dict)
    surnames: set[str] = field(default_factory=set)
    #: 0 without a name, 1 with no title, 2 as "Mr." or the like, 3 as "Miss".
    style: int = 0
    #: How often it has talked with each other entity, by serial.
    partners: dict[int, int] = field(default_factory=dict)
    sex: str | None = None  # For certain, by a name.
    #: How many of its mentions are male, and how many female.
    men: int = 0
    women: int = 0
    classes: Floats = field(default_factory=lambda: np.zeros(len(CLASSES), "float32"))
    #: The sort of its best mention: a name, else a noun, else a pronoun.
    sort: int = -1
    count: int = 0
    turns: int = 0
    seen: int = NEVER
    seen_in_narration: int = NEVER
    subject: int = NEVER
    acted: int = NEVER  # As a subject outside quotations.
    governor: int = NEVER
    # These count paragraphs.
    spoke: int = NEVER
    heard: int = NEVER
    tagged: int = NEVER
    called: int = NEVER
    narrated: int = NEVER
    discussed: int = NEVER  # In the third person, in a quotation.
    is_narrator: bool = False
    merged_into: "Entity | None" = None
    absorbed: list[int] = field(default_factory=list)

    def has_given(self, source: str) -> bool:
        return any(isinstance(key, Given) and key.source == source for key in self.keys)

    def add_name(self, name: Name) -> None:
        self.names[name] = None
        style = 3 if name.title in UNMARRIED else 2 if name.title else 1
        self.style = 2 if name.title in MARRIED else max(self.style, style)
        full = (key for key in self.keys if isinstance(key, Name))
        self.surnames.update(
            one.parts[-1] for one in (name, *full) if one.title or len(one.parts) > 1
        )

    @property
    def likely_sex(self) -> str | None:
        men, women = self.men, self.women
        return self.sex or (MALE if men > women else FEMALE if women > men else None)

    def may_be(self, sex: str | None) -> bool:
        return sex is None or self.sex in (None, sex)

    def add_sex(self, sex: str | None, weight: int = 1) -> None:
        self.men += weight * (sex == MALE)
        self.women += weight * (sex == FEMALE)

    def add_spelling(self, spelling: str, count: int = 1) -> None:
        self.spellings[spelling] = self.spellings.get(spelling, 0) + count

    def add_partner(self, other: "Entity") -> None:
        self.partners[other.serial] = self.partners.get(other.serial, 0) + 1

    def current(self) -> "Entity":
        entity = self
        while entity.merged_into is not None:
            entity = entity.merged_into
        return entity


@dataclass
class Turn:
    """One speaker's unbroken part in quoted talk."""

    paragraph: int  # Its last.
    speaker: Entity
    hearer: Entity | None = None
    #: Whom it calls by name.
    called: Entity | None = None


class Memory:
    """It grows with the cast and the vocabulary, and not with the text."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.by_key: dict[Hashable, Entity] = {}
        self.narrator: Entity | None = None
        #: The user's cast, by each name as parsed and each alias in lower case.
        self.cast: dict[Name | str, Given] = {}
        #: The entity and score of the latest nodes, by character offset and role.
        self.linked: OrderedDict[tuple[int, int], tuple[Entity | None, float]]
        self.linked = OrderedDict()
        self.turns: deque[Turn] = deque(maxlen=4)
        #: The labels of a conversation's speakers, by the keys of their names.
        self.labels: dict[Hashable, str] = {}
        #: How often each entity was called by name in a talk with the narrator.
        self.narrator_votes: Counter[Entity] = Counter()
        self.words_read = self.paragraphs_read = 0
        self._serial = 0
        self._recent: dict[str, OrderedDict[Entity, None]] = defaultdict(OrderedDict)
        self._by_word: dict[Hashable, list[Entity]] = {}

    def new(self) -> Entity:
        self._serial += 1
        return Entity(self._serial)

    def keyed(self, key: Hashable) -> Entity:
        if key not in self.by_key:
            self.add_key(self.new(), key)
        return self.by_key[key]

    def add_key(self, entity: Entity, key: Hashable) -> None:
        entity.keys.add(key)
        self.by_key[key] = entity

    def set_narrator(self, entity: Entity) -> None:
        if self.narrator is not None:
            self.narrator.is_narrator = False
        self.narrator, entity.is_narrator = entity, True

    def add_cast(self, rows: Sequence[CastRow]) -> None:
        listed = {}
        for row in rows:
            given = IGNORED if row.is_ignored else Given("cast", row.name)
            for alias in (row.name, *row.aliases):
                self.cast[straighten(alias).lower()] = given
                if (name := self.roster.parse(alias)) and not alias.islower():
                    self.cast.setdefault(name, given)
            if not row.is_ignored:
                entity = self.keyed(given)
                entity.name, entity.kind = row.name, row.kind
                listed[given] = row.name, *row.aliases
                if row.is_narrator:
                    self.set_narrator(entity)
        listed[IGNORED] = tuple(
            alias for r in rows if r.is_ignored for alias in (r.name, *r.aliases)
        )
        self.claim_names(listed)

    def claim_names(self, aliases: Mapping[Given, Sequence[str]]) -> None:
        """A form that the user leaves out goes with those that they list."""
        owners: dict[Name, set[Given]] = defaultdict(set)
        for given, own in aliases.items():
            for n, alias in enumerate(own):
                if (name := self.roster.parse(alias)) and not alias.islower():
                    owners[self.roster.identify(name).key or name].add(given)
                    if n == 0 and given != IGNORED:
                        self.by_key[given].sex = self.roster.sex(name)
        for key, (given, *rivals) in owners.items():
            if not rivals and given != IGNORED:
                self.add_key(self.by_key[given], key)

    def speaker_named(self, key: Hashable) -> Entity | None:
        """The one of a conversation's speakers who has this name, if any."""
        if key in self.labels:
            return self.speaker(self.labels[key])
        entity = self.by_key.get(key)
        return entity if entity and entity.has_given("speaker") else None

    def speaker(self, label: str) -> Entity:
        """The entity of a turn's label."""
        if (entity := self.by_key.get(Given("speaker", label))) is None:
            name = self.roster.parse(label)
            key = name and self.roster.identify(name).key
            entity = self.by_key.get(self.cast.get(label.lower(), key))
            # Two labels are two people, whatever their names.
            if entity is None or entity.has_given("speaker"):
                entity = self.new()
                if key and key not in self.by_key:
                    self.add_key(entity, key)
            self.add_key(entity, Given("speaker", label))
            entity.add_spelling(label)
            entity.turns += 1
            entity.kind = entity.kind or "person"
            if name:
                entity.add_name(name)
                entity.sex = entity.sex or self.roster.sex(name)
        return entity

    def touch(self, entity: Entity, shelf: str) -> None:
        recent = self._recent[shelf]
        recent[entity] = None
        recent.move_to_end(entity)
        if len(recent) > _MAX_RECENT:
            recent.popitem(last=False)

    def recent(self, shelf: str) -> Iterable[Entity]:
        """The latest first."""
        return (e for e in reversed(self._recent[shelf]) if not e.merged_into)

    def index(self, entity: Entity, word: Hashable) -> None:
        others = (e for e in self._by_word.get(word, ()) if e is not entity)
        self._by_word[word] = [entity, *islice(others, _MAX_PER_NOUN - 1)]

    def called(self, word: Hashable) -> list[Entity]:
        """The latest entities that had this noun or name."""
        return [entity.current() for entity in self._by_word.get(word, ())]

    def add_noun(self, entity: Entity, lemma: str, owner: Entity | None) -> None:
        serial = owner.serial if owner else -1
        others = (other for other in entity.nouns.pop(lemma, ()) if other != serial)
        entity.nouns[lemma] = serial, *islice(others, _MAX_PER_NOUN)
        if owner:
            self.index(entity, (lemma, serial))
        if len(entity.nouns) > _MAX_NOUNS:
            del entity.nouns[next(iter(entity.nouns))]
        self.index(entity, lemma)

    def merge(self, kept: Entity, other: Entity) -> None:
        for key in other.keys:
            self.add_key(kept, key)
        kept.names |= other.names
        for spelling, count in other.spellings.items():
            kept.add_spelling(spelling, count)
        kept.men, kept.women = kept.men + other.men, kept.women + other.women
        kept.classes += other.classes
        kept.sex, kept.count = kept.sex or other.sex, kept.count + other.count
        kept.name, kept.kind = kept.name or other.name, kept.kind or other.kind
        kept.surnames |= other.surnames
        kept.nouns = other.nouns | kept.nouns
        kept.turns += other.turns
        kept.style = kept.style or other.style
        for time in _TIMES:
            setattr(kept, time, max(getattr(kept, time), getattr(other, time)))
        self.touch(kept, "people")
        kept.absorbed += [other.serial, *other.absorbed]
        other.merged_into = kept
        for turn in self.turns:
            turn.speaker = turn.speaker.current()
            turn.hearer = turn.hearer and turn.hearer.current()
