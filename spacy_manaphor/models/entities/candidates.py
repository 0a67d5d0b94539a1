"""The entities that a node may be, each with its features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...text.traits import Sort
from ..layers import Ints
from .clues import N_FEATURES, NO_NAME, MentionClues
from .memory import Entity
from .nodes import N_SORTS, VOICE
from .outlook import Outlook
from .party_clues import PartyClues
from .reader import Reader

# Sorts that share their features, so that rare ones learn from common ones.
_ALIKE: dict[int, int] = {
    Sort.SHE: Sort.HE,
    Sort.MALE_NAME: Sort.NAME,
    Sort.FEMALE_NAME: Sort.NAME,
    Sort.MAN: Sort.PERSON,
    Sort.WOMAN: Sort.PERSON,
    Sort.ANIMAL: Sort.PERSON,
    Sort.INDEFINITE: Sort.OTHER,
    Sort.ONE: Sort.OTHER,
    Sort.ONES: Sort.THINGS,
    Sort.BOTH: Sort.THEY,
    Sort.PLURAL_NAME: Sort.PEOPLE,
    Sort.COLLECTIVE: Sort.PEOPLE,
}
# The first features, the entity's sex and sort, need the node's own sort.
_EXACT = 2
_SORT_IDS = np.array(
    [[s] * _EXACT + [_ALIKE.get(s, s)] * (N_FEATURES - _EXACT) for s in range(N_SORTS)]
)


class Candidates(NamedTuple):
    #: The first is None, for a new entity.
    entities: list[Entity | None]
    ids: Ints  # (n_entities, N_FEATURES)
    #: For each of the node's pairs its place in `entities`, or -1.
    of_pair: list[int]
    #: For a name, how well it fits each entity's names.
    fits: list[int]
    implied: list[Entity]


def find_candidates(
    reader: Reader, outlook: Outlook, n: int, paired: Sequence[int]
) -> Candidates:
    """paired: The nodes that this one is paired with, itself first."""
    sort = reader.nodes.sort[n]
    clues = PartyClues(reader, n, outlook) if sort >= VOICE else MentionClues(reader, n)
    near = [reader.entity(other) for other in paired[1:]]
    found = dict.fromkeys(filter(None, [*near, *clues.far()]))
    entities = sorted(filter(clues.admits, found), key=lambda entity: -entity.seen)
    place = {entity: at for at, entity in enumerate(entities, 1)}
    of_pair = [0, *(place.get(entity, -1) if entity else -1 for entity in near)]
    new = [-2 - value for value in clues.of_new()]
    values = new + [-2] * (N_FEATURES - len(new))
    for entity, at in place.items():
        values += clues.of(entity, at, at in of_pair)
    ids = np.fromiter(values, "int64").reshape(-1, N_FEATURES) * 32 + _SORT_IDS[sort]
    fits = [NO_NAME, *map(clues.name_fit, entities)]
    return Candidates([None, *entities], ids, of_pair, fits, clues.implied)
