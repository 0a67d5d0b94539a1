"""The entity tracker as a registered architecture."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model, use_ops

from ...errors import Errors, check_version
from ...results.schema import Record, Results
from ...text.candidates import Suggester
from ...text.cast import CastRow
from ...text.roster import Roster
from ...text.traits import Sort
from ...text.words import Words
from ..base import AnaphorModel
from ..encoders.base import Encoder, Encoding
from .inputs import Inputs, make_inputs
from .linking import Linker
from .memory import Given, Memory
from .network import TrackerNetwork, params_of
from .nodes import Nodes, Place
from .output import Collector
from .reader import Reader
from .targets import Gold, Targets, Teacher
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
        for label in sorted(set(speakers)):
            roster.add(label)
        for row in cast:
            for alias in (row.name, *row.aliases):
                roster.add(alias)
        memory = Memory(roster)
        memory.add_cast(cast)
        return cls(memory)

    @classmethod
    def of_words(cls, words: Words, cast: Sequence[CastRow] = ()) -> "Discourse":
        return cls.of([words.cleaned.text], filter(None, words.speaker), cast)

    def new_id(self) -> int:
        return self.ids.setdefault(self.memory.new().serial, len(self.ids))


class TrackerModel(AnaphorModel):
    def __init__(
        self,
        encoder: Encoder,
        network: Model,
        suggester: Suggester,
        reach: Reach,
        temperature: float,
        join_names_above: float,
    ) -> None:
        super().__init__(encoder, network)
        self.suggester = suggester
        self.reach = reach
        self.temperature = temperature
        self.join_names_above = join_names_above

    def track(
        self,
        words: Words,
        discourse: Discourse | None = None,
        given: Mapping[int, Given] | None = None,
        offset: int = 0,
        start: int = 0,
    ) -> tuple[list[Record], list[Record]]:
        """The entities and quotations of the words from `start` on.

        offset: The character of the whole text at which these words' Doc starts.
        """
        discourse = discourse or Discourse.of_words(words)
        memory, params = discourse.memory, params_of(self.network)
        collector = Collector()
        for window, encoding in self.encoded(words, start):
            nodes = Nodes(window, memory.roster)
            reader = Reader(memory, nodes, offset, given or {})
            inputs = make_inputs(nodes, encoding, _undecided(nodes))
            scores = self.network.predict(inputs)
            linker = Linker(
                params, reader, inputs, scores, self.temperature, self.join_names_above
            )
            collector.add(reader, reader.read(linker.decide))
        for label in dict.fromkeys(filter(None, words.speaker[start:])):
            collector.include(memory.speaker(label))
        return collector.finish(discourse.ids)

    def encoded(
        self, words: Words, start: int = 0
    ) -> Iterator[tuple[EntityWindow, Encoding]]:
        for window in find_windows(words, self.suggester, self.reach, start):
            yield window, next(self.encoder.encode([window], [window]))

    def examples(self, words: Words, gold: Results) -> list[tuple[Inputs, Targets]]:
        if gold.get("entities") is None:
            return []
        memory = Discourse.of_words(words).memory
        teacher, found = Teacher(Gold(words, gold)), []
        for window, encoding in self.encoded(words):
            nodes = Nodes(window, memory.roster)
            wanted = _undecided(nodes) & teacher.gold.teaches(nodes)
            inputs = make_inputs(nodes, encoding, wanted)
            found.append((inputs, teacher.read(Reader(memory, nodes, 0, {}), inputs)))
        return found

    def learn(self, batch: Sequence[tuple[Any, Any]]) -> float:
        try:
            from .loss import add_gradients
        except ImportError as error:
            raise ImportError(Errors.NO_TORCH_TO_TRAIN) from error
        return add_gradients(self.network, batch)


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
    max_words: int = 420,
    look_back: int = 100,
    look_ahead: int = 30,
    version: int = 1,
) -> TrackerModel:
    """width: Of the vectors for pairs and entities.
    node_width: Of those for mentions and quotations.
    rows: Of each table of hashed features.
    temperature: Divides the logits.
    join_names_above: The probability at which two names that the spelling does not
        connect become one entity's.
    max_words: The size of a window.
    look_back, look_ahead: How many of its words are only context, at either end.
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
    return TrackerModel(
        encoder, network, suggester, reach, temperature, join_names_above
    )
