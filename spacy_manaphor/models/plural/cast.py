"""What is remembered of everyone who could be a member."""

from collections import OrderedDict
from collections.abc import Container, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import exp

from ...results.schema import Record
from ...text.honorifics import TITLES
from ...text.traits import FEMALE, MALE, NAMES, PLURAL, Sort

#: The offsets of a mention's head, and then of its span.
Place = tuple[int, int, int, int]
NEVER = -(10**9)
#: In words. A mention's weight falls to a third in each of these.
_NEAR, _FAR, _EVER = 120, 800, 8000
_MAX_RECENT, _MAX_PER_WORD, _MAX_WORDS, _MAX_LISTS = 80, 8, 12, 200
_PERSONS = {*MALE, *FEMALE, Sort.PERSON, Sort.SPEAKER, Sort.HEARER}
_MAYBE_PERSONS = (Sort.NAME, Sort.ANIMAL)
_KINDS: dict[int, str] = dict.fromkeys((*_PERSONS, Sort.INDEFINITE), "person")
_KINDS |= dict.fromkeys((Sort.PEOPLE, Sort.PLURAL_NAME, Sort.COLLECTIVE), "group")


@dataclass(eq=False, slots=True)
class Actor:
    """One of the tracker's entities, or a mention that is in none.

    Times count words, and offsets characters, from the start of the whole text.
    """

    serial: int
    #: The stored entity without its mentions. None until it needs an id.
    entity: Record | None = None
    #: In lower case.
    surname: str = ""
    #: Of its best mention: a name, else a noun, else a pronoun.
    sort: int = -1
    #: The head and span of its latest mentions, and the text and span of its best.
    places: tuple[Place, ...] = ()
    naming: Record | None = None
    #: The tracker's score for the latest mention.
    score: float = 1.0
    #: The lemmas of its latest nouns, and the parts of its names.
    words: dict[str, None] = field(default_factory=dict)
    #: How many of its mentions are neither male nor female, male, and female.
    sexes: list[int] = field(default_factory=lambda: [0, 0, 0])
    count: int = 0
    weights: tuple[float, float, float] = 0.0, 0.0, 0.0
    seen: int = NEVER
    narrated: int = NEVER
    subject: int = NEVER
    called: int = NEVER
    governor: int = NEVER
    #: When it last spoke and was spoken to: the time, and the number of the turn.
    spoke: tuple[int, int] = (NEVER, NEVER)
    heard: tuple[int, int] = (NEVER, NEVER)
    #: These follow from the entity and the sort. Every anaphor asks for them.
    kind: str = "person"
    is_animate: bool = True
    is_plural: bool = False
    is_named: bool = False

    @property
    def sex(self) -> int:
        """0 if unknown, 1 for male and 2 for female."""
        return (self.sexes[1] > self.sexes[2]) + 2 * (self.sexes[2] > self.sexes[1])

    def become(self, entity: Record) -> None:
        self.entity, self.surname = entity, _surname(entity)
        self.classify(self.sort)

    def classify(self, sort: int) -> None:
        self.sort, entity = sort, self.entity or {}
        self.kind = entity.get("kind") or _KINDS.get(max(sort, 0), "thing")
        is_unsure = not entity and sort in _MAYBE_PERSONS
        self.is_animate = is_unsure or self.kind in ("person", "group")
        self.is_plural = sort in PLURAL or self.kind == "group"
        self.is_named = entity.get("is_named", False) if entity else sort in NAMES

    def weights_at(self, now: int) -> tuple[float, float, float]:
        (near, far, ever), age = self.weights, min(0, self.seen - now)
        return near * exp(age / _NEAR), far * exp(age / _FAR), ever * exp(age / _EVER)


class Cast:
    """It grows with the entities, and not with the text."""

    def __init__(self) -> None:
        self.actors: dict[int, Actor] = {}
        self.by_id: dict[int, Actor] = {}
        self.by_label: dict[str, Actor] = {}
        self.narrator: Actor | None = None
        #: The actor and score of the latest mentions, by their heads' last offsets.
        self.mentions: OrderedDict[int, tuple[Actor, float]] = OrderedDict()
        #: When each set of actors was last named in one list.
        self.lists: OrderedDict[frozenset[int], int] = OrderedDict()
        self.words_read = self.turns = 0
        self.last_speaker: Actor | None = None
        self._serial = 0
        self._recent: dict[bool, OrderedDict[Actor, None]] = {
            is_animate: OrderedDict() for is_animate in (False, True)
        }
        self._by_word: dict[Hashable, list[Actor]] = {}

    def new(self) -> Actor:
        self._serial += 1
        actor = self.actors[self._serial] = Actor(self._serial)
        return actor

    def update(self, entities: Iterable[Record]) -> None:
        """Take what the tracker now says of these."""
        for record in entities:
            entity = {key: value for key, value in record.items() if key != "mentions"}
            former = [
                self.by_id[n] for n in entity.pop("absorbed", ()) if n in self.by_id
            ]
            if entity.get("is_narrator") and self.narrator:
                former.append(self.narrator)
            actor = (
                self.by_id.get(entity["id"]) or next(iter(former), None) or self.new()
            )
            for same in (actor, *former):
                same.become(entity)
            self.by_id[entity["id"]] = actor
            if entity.get("is_narrator"):
                self.narrator = actor
            for label in filter(None, (*entity.get("aliases", ()), entity.get("name"))):
                self.by_label.setdefault(label, actor)

    def party(self, key: int | str | None) -> Actor | None:
        if not isinstance(key, str):
            return None if key is None else self.by_id.get(key)
        if key not in self.by_label:
            self.by_label[key] = self.new()
            self.by_label[key].naming = {"name": key, "name_span": None}
        return self.by_label[key]

    def teller(self) -> Actor:
        """The narrator, who may never say "I"."""
        self.narrator = self.narrator or self.new()
        return self.narrator

    def touch(self, actor: Actor, now: int) -> None:
        near, far, ever = actor.weights_at(now)
        actor.weights = near + 1, far + 1, ever + 1
        actor.seen = max(actor.seen, now)
        remember(self._recent[actor.is_animate], actor, None, _MAX_RECENT)

    def recent(self, is_animate: bool) -> Iterator[Actor]:
        return reversed(self._recent[is_animate])

    def add_list(self, actors: Iterable[Actor], now: int) -> None:
        if len(listed := frozenset(actor.serial for actor in actors)) > 1:
            remember(self.lists, listed, now, _MAX_LISTS)

    def index(self, actor: Actor, word: str) -> None:
        actor.words.pop(word, None)
        actor.words[word] = None
        if len(actor.words) > _MAX_WORDS:
            del actor.words[next(iter(actor.words))]
        others = (other for other in self._by_word.get(word, ()) if other is not actor)
        self._by_word[word] = [actor, *islice(others, _MAX_PER_WORD - 1)]

    def called(self, word: str) -> list[Actor]:
        """The latest who had this noun, or this word in their name."""
        return [a for a in self._by_word.get(word, ()) if a.serial in self.actors]

    def forget(self, kept: Container[int]) -> None:
        """Drop the lone mentions that are long past, unless they are among these."""
        near = {*self.by_label.values(), self.narrator, *self._recent[True]}
        near.update(self._recent[False], (actor for actor, _ in self.mentions.values()))
        listed = frozenset().union(*self.lists)
        self.actors = {
            n: actor
            for n, actor in self.actors.items()
            if actor.entity or actor in near or n in kept or n in listed
        }


def _surname(entity: Record) -> str:
    """From its fullest name, since a cast may call it by a given name alone."""
    if not entity.get("is_named"):
        return ""
    spellings = filter(None, (entity["name"], *entity.get("aliases", ())))
    names = [name.lower().replace(".", " ").split() for name in spellings]
    several = [words for words in names if len(words) > 1]
    full = [words for words in several if sum(w not in TITLES for w in words) > 1]
    return (full or several or [[""]])[0][-1]


def remember(latest: OrderedDict, key: Hashable, value: object, most: int) -> None:
    """Keep only the `most` keys that were set last."""
    latest[key] = value
    latest.move_to_end(key)
    if len(latest) > most:
        latest.popitem(last=False)
