"""Read one Doc's mentions and speeches in order, and keep the cast up to date."""

from collections import deque
from collections.abc import Sequence

from ...results.schema import Record
from ...text import forms
from ...text.coordination import find_lists
from ...text.names import name_of
from ...text.phrases import first_conjunct, governor, mention_extent
from ...text.traits import FEMALE, MALE, NAMES, Sort, name_end, name_start, sort_of
from ...text.words import Words
from .cast import Actor, Cast, Place, remember
from .speech import Speech, Speeches

_MAX_MENTIONS, _MAX_PLACES = 600, 40
_NO_MEMBERS = (Sort.THEY, Sort.WE, Sort.BOTH)


class Reader:
    def __init__(
        self,
        cast: Cast,
        words: Words,
        entities: Sequence[Record],
        quotations: Sequence[Record],
        offset: int,
        start: int,
    ) -> None:
        """offset: Of the Doc in the whole text. start: The first word to read."""
        self.cast, self.words, self.offset = cast, words, offset
        self.speeches = Speeches(words, quotations)
        self.clock = cast.words_read - start
        cast.words_read += len(words) - start
        cast.update(entities)
        #: The actor and the score of each mention that is in an entity, by its head.
        self.tracked = {
            inside[-1]: (cast.by_id[entity["id"]], mention.get("score", 1.0))
            for entity in entities
            for mention in entity["mentions"]
            if (inside := words.within(mention["head"]))
        }
        self._speeches = deque(s for s in self.speeches.all if s.stop > start)
        self._mentions: deque[int] = deque()
        self._lists: deque[tuple[int, ...]] = deque()

    def open(self, heads: Sequence[int], own: range) -> list[int]:
        """The window's heads that may be members. Its own ones are read next."""
        words = self.words
        mentions = [
            i
            for i in heads
            if (sort_of(words, i) not in _NO_MEMBERS or words.lower[i] in forms.NUMBERS)
            and words.opaque.get(i) != "address"
        ]
        self._mentions += (i for i in mentions if i in own)
        self._lists += (some for some in find_lists(words, mentions) if some[-1] in own)
        return mentions

    def read_to(self, stop: int) -> None:
        while self._speeches and self._speeches[0].start <= stop:
            self._note_speech(self._speeches.popleft())
        while self._mentions and self._mentions[0] < stop:
            self._note_mention(self._mentions.popleft())
        while self._lists and self._lists[0][-1] < stop:
            heads = self._lists.popleft()
            self.cast.add_list(
                (self.mention(i)[0] for i in heads), self.clock + heads[-1]
            )

    def mention(self, i: int) -> tuple[Actor, float]:
        """Its actor, and the tracker's score or else 0."""
        key, known = self.offset + self.words.end[i], self.cast.mentions
        if key not in known:
            found = self.tracked.get(i) or (self.cast.new(), 0.0)
            actor, sort = found[0], sort_of(self.words, i)
            if _worth(sort) > _worth(actor.sort):
                actor.classify(sort)
                actor.naming = self._naming(i, sort) or actor.naming
            if not actor.places:
                actor.places = (self.place(i),)
            remember(known, key, found, _MAX_MENTIONS)
        return known[key]

    def parties(self, speech: Speech | None) -> tuple[Actor | None, list[Actor]]:
        """Who says it, and who hears it. What is in no speech is the narrator's."""
        if speech is None:
            return self.cast.narrator, []
        hearers = [actor for key in speech.hearers if (actor := self.cast.party(key))]
        return self.cast.party(speech.speaker), hearers

    def place(self, i: int, without: int | None = None) -> Place:
        first, last = mention_extent(self.words, i, without)
        start, end, at = self.words.start, self.words.end, self.offset
        return at + start[i], at + end[i], at + start[first], at + end[last]

    def offsets(self, first: int, last: int) -> list[int]:
        return [
            self.offset + self.words.start[first],
            self.offset + self.words.end[last],
        ]

    def _naming(self, i: int, sort: int) -> Record | None:
        words = self.words
        if sort in NAMES:
            span = self.offsets(name_start(words, i), name_end(words, i))
            return {"name": name_of(words, i, sort), "name_span": span}
        if sort <= Sort.WE:
            return None
        extent = mention_extent(words, i)
        return {"name": words.quoted(*extent), "name_span": self.offsets(*extent)}

    def _note_speech(self, speech: Speech) -> None:
        cast, now = self.cast, self.clock + speech.start
        speaker, hearers = self.parties(speech)
        cast.turns += speaker is not cast.last_speaker
        cast.last_speaker = speaker
        for hearer in hearers:
            hearer.heard = now, cast.turns
        if speaker is not None:
            speaker.spoke = now, cast.turns
            cast.touch(speaker, now)

    def _note_mention(self, i: int) -> None:
        cast, words, now = self.cast, self.words, self.clock + i
        (actor, score), sort = self.mention(i), sort_of(words, i)
        if (place := self.place(i)) != actor.places[-1]:
            actor.places = (*actor.places[1 - _MAX_PLACES :], place)
        actor.score = score
        actor.count += 1
        actor.sexes[(sort in MALE) + 2 * (sort in FEMALE)] += 1
        cast.touch(actor, now)
        role = words.dep[first_conjunct(words, i)]
        if self.speeches.at(i) is None:
            actor.narrated = now
        elif sort > Sort.ONES and is_called(words, i):
            actor.called = now
        if role.startswith("nsubj"):
            actor.subject = now
        if role.startswith("nsubj") or role in ("dobj", "dative", "pobj"):
            actor.governor = self.clock + governor(words, i)
        if sort in NAMES:
            naming = self._naming(i, sort)
            if naming and naming["name"] == (actor.entity or {}).get("name"):
                actor.naming = naming
            cast.index(actor, words.lower[i])
        elif sort > Sort.ONES:
            cast.index(actor, words.lemma[i])


def is_called(words: Words, i: int) -> bool:
    """Whether punctuation sets the mention off, as it does a vocative."""
    first = mention_extent(words, i)[0]
    before, after = words.lower_at(first - 1), words.lower_at(i + 1)
    opens = not before.isalnum() or words.sentence_of(i).start == first
    return opens and not after[:1].isalnum() and after != "'s"


def _worth(sort: int) -> int:
    return -1 if sort < 0 else 2 if sort in NAMES else int(sort > Sort.WE)
