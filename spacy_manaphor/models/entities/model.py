"""The entity tracker as a registered architecture."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model, use_ops

from ...errors import Errors, check_version
from ...results.schema import Results
from ...text.candidates import Suggester
from ...text.cast import CastRow
from ...text.roster import Roster
from ...text.traits import Sort
from ...text.words import Words
from ..arrays import params_of
from ..base import AnaphorModel
from ..encoders.base import Encoder, Encoding
from .frames import Frame, letter_frames
from .gold import UNKNOWN, Gold
from .hand_set import HandSet, Tracked
from .inputs import Inputs, make_inputs
from .linking import Decision, Linker
from .memory import Given, Memory
from .network import TrackerNetwork
from .nodes import Nodes, Place
from .outlook import Outlook
from .output import Collector
from .reader import Reader
from .slips import Slips
from .targets import Targets, Teacher
from .windows import EntityWindow, Reach, find_windows

#: Of the features of nodes, pairs and entities, and of the rules for names.
_VERSION = 1


@dataclass
class Discourse:
    """What is carried from one piece of a text to the next."""

    memory: Memory
    ids: dict[int, int] = field(default_factory=dict)

    @classmethod
    def of(
        cls, texts: Iterable[str], speakers: Iterable[str], cast: Sequence[CastRow] = ()
    ) -> "Discourse":
        """Read ahead for names, in the clean text of every piece."""
        roster = Roster()
        for text in texts:
            roster.read(text)
        labels = sorted(set(speakers))
        for label in labels:
            roster.add(label)
        for row in cast:
            for alias in (row.name, *row.aliases):
                roster.add(alias)
        memory = Memory(roster)
        memory.add_cast(cast)
        for label in labels:
            if (name := roster.parse(label.lstrip("@"))) and roster.identify(name).key:
                memory.labels.setdefault(roster.identify(name).key, label)
        if memory.narrator is None and not labels and (key := roster.narrator()):
            memory.set_narrator(memory.keyed(key))
        return cls(memory)

    @classmethod
    def of_words(cls, words: Words, cast: Sequence[CastRow] = ()) -> "Discourse":
        return cls.of([words.cleaned.text], filter(None, words.speaker), cast)

    def new_id(self) -> int:
        return self.ids.setdefault(self.memory.new().serial, len(self.ids))


@dataclass(frozen=True)
class Teaching:
    """See `build_entity_tracker`."""

    slips: float
    sparse_weight: int
    max_pairs: int


class TrackerModel(AnaphorModel):
    def __init__(
        self,
        encoder: Encoder,
        network: Model,
        suggester: Suggester,
        reach: Reach,
        decision: Decision,
        teaching: Teaching,
    ) -> None:
        super().__init__(encoder, network)
        self.suggester = suggester
        self.reach = reach
        self.decision = decision
        self.teaching = teaching

    def track(
        self,
        words: Words,
        discourse: Discourse | None = None,
        given: Mapping[int, Given] | None = None,
        offset: int = 0,
        start: int = 0,
        hand_set: HandSet | None = None,
    ) -> Tracked:
        """The entities and quotations of the words from `start` on.

        offset: The character of the whole text at which these words' Doc starts.
        """
        discourse = discourse or Discourse.of_words(words)
        memory, params = discourse.memory, params_of(self.network)
        collector, hand_set = Collector(), hand_set or HandSet()
        keys, frames = hand_set.enter(words, memory)
        keys = {**(given or {}), **keys}
        letters = list(letter_frames(words, memory, offset, keys))
        steps = self._read(words, memory, keys, frames + letters, offset, start)
        for reader, outlook, encoding in steps:
            inputs = make_inputs(reader.nodes, encoding, _undecided(reader.nodes))
            scores = self.network.predict(inputs)
            linker = Linker(params, reader, outlook, inputs, scores, self.decision)
            collector.add(reader, reader.read(linker.decide))
        for letter in letters:
            is_own = letter.speaker is memory.narrator and len(letters) == 1
            if letter.words.start >= start and not (letter.is_speech or is_own):
                collector.add_letter(words, letter)
        for label in dict.fromkeys(filter(None, words.speaker[start:])):
            collector.include(memory.speaker(label))
        return hand_set.complete(collector.finish(discourse.ids), discourse.ids)

    def _read(
        self,
        words: Words,
        memory: Memory,
        given: Mapping[int, Given],
        frames: Sequence[Frame],
        offset: int = 0,
        start: int = 0,
    ) -> Iterator[tuple[Reader, Outlook, Encoding]]:
        windows = (
            (Nodes(window, memory.roster), encoding)
            for window, encoding in self.encoded(words, start)
        )
        for own, following in pairwise(chain(windows, [None])):
            assert own is not None
            reader = Reader(memory, own[0], offset, given, frames)
            yield reader, Outlook(reader, following and following[0]), own[1]

    def encoded(
        self, words: Words, start: int = 0
    ) -> Iterator[tuple[EntityWindow, Encoding]]:
        windows = self.windows(words, start)
        return zip(windows, self.encoder.encode(windows), strict=True)

    def windows(self, words: Words, start: int = 0) -> list[Any]:
        found = find_windows(words, self.suggester, self.reach, start)
        return [window for window in found if window.mentions or window.quotes]

    def examples(self, words: Words, gold: Results) -> list[tuple[Inputs, Targets]]:
        if gold.get("entities") is None:
            return []
        memory = Discourse.of_words(words).memory
        teacher = Teacher(Gold(words, gold), Slips(self.teaching.slips, len(words)))
        found, given = [], dict[int, Given]()
        letters = list(letter_frames(words, memory, 0, given))
        for reader, outlook, encoding in self._read(words, memory, given, letters):
            labels = teacher.gold.labels(reader.nodes)
            wanted = _undecided(reader.nodes) & [label != UNKNOWN for label in labels]
            inputs = make_inputs(reader.nodes, encoding, wanted)
            found.append((inputs, teacher.read(reader, outlook, labels, inputs)))
        is_sparse = teacher.gold.scope == "some"
        return found * (self.teaching.sparse_weight if is_sparse else 1)

    def learn(self, batch: Sequence[tuple[Any, Any]]) -> float:
        try:
            from .loss import add_gradients
        except ImportError as error:
            raise ImportError(Errors.NO_TORCH_TO_TRAIN) from error
        drawn, pairs = [], 0
        for example in random.sample(batch, len(batch)):
            drawn.append(example)
            if 0 < self.teaching.max_pairs <= (pairs := pairs + len(example[0].left)):
                break
        return add_gradients(self.network, drawn)


def _undecided(nodes: Nodes) -> Any:
    """An "I" follows from who speaks, unless its quotation is within another."""
    is_settled = np.equal(nodes.sort, Sort.SPEAKER) & np.not_equal(
        nodes.place, Place.NESTED
    )
    return np.array(nodes.is_own, dtype=bool) & ~is_settled


@registry.architectures("spacy_manaphor.EntityTracker.v1")
def build_entity_tracker(
    encoder: Any,
    suggester: Suggester,
    width: int,
    node_width: int,
    rows: int,
    temperature: float = 1.0,
    join_names_above: float = 0.9,
    relative_bonus: float = 5.0,
    sure_above: float = 0.95,
    max_words: int = 420,
    look_back: int = 100,
    look_ahead: int = 30,
    slips: float = 0.0,
    sparse_weight: int = 1,
    max_pairs: int = 0,
    version: int = 1,
) -> TrackerModel:
    """width: Of the vectors for pairs and entities.
    node_width: Of those for mentions and quotations.
    rows: Of the table of hashed features for pairs. Nodes get half, entities twice.
    temperature: Divides the logits.
    join_names_above: The probability at which two names that the spelling does not
        connect become one entity's.
    relative_bonus: A logit for the one whom "her mother" implies, by what is known of
        the family, and for the answer to "said Ann to Tom". The labelled scenes are
        too short and too few to teach that.
    sure_above: A pronoun or a new noun whose pairs are this sure is linked by them
        alone, which saves time. 1 turns that off.
    max_words: The size of a window.
    look_back, look_ahead: How many of its words are only context, at either end.
    slips: In training, how often a speaker or hearer who joins a talk with no cue is
        taken for another, so that the network learns to recover.
    sparse_weight: How often a text counts whose labels cover only some mentions.
    max_pairs: An update draws windows from its batch until it has this many pairs, so
        that with large batches it mixes many texts. 0 takes all.
    version: Of the features, and of the rules for names.
    """
    check_version("The entity tracker's set of features", version, _VERSION)
    if not (
        look_back >= 25 and look_ahead >= 0 and max_words > look_back + look_ahead + 25
    ):
        raise ValueError(
            "The tracker needs look_back >= 25, look_ahead >= 0, and max_words over "
            "their sum plus 25."
        )
    with use_ops("numpy"):
        network = TrackerNetwork(width, node_width, rows)
    reach = Reach(max_words, look_back, look_ahead)
    teaching = Teaching(slips, sparse_weight, max_pairs)
    decision = Decision(temperature, join_names_above, relative_bonus, sure_above)
    return TrackerModel(encoder, network, suggester, reach, decision, teaching)
