"""The pairs of words that the plural network scores in a window."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...models.features import Table
from ...models.layers import Ints
from ...models.pairs import View
from ...text.names import Name, name_of
from ...text.traits import FEMALE, MALE, NAMES, PLURAL, Sort
from .settings import Settings


def _compatible_sorts() -> np.ndarray:
    """Whether mentions of two sorts can be one entity, even with different nouns."""
    persons = {Sort.SPEAKER, Sort.HEARER, Sort.PERSON, Sort.INDEFINITE, Sort.NAME}
    persons |= {Sort.ANIMAL}
    things = {Sort.IT, Sort.THING, Sort.COLLECTIVE, Sort.ANIMAL, Sort.OTHER}
    table = np.zeros((len(Sort), len(Sort)), dtype=bool)
    for some, others in [
        (persons | MALE, persons | MALE),
        (persons | FEMALE, persons | FEMALE),
        ({Sort.IT, Sort.NAME}, things | {Sort.NAME}),
        ({Sort.HE, Sort.SHE}, {Sort.THING, Sort.OTHER}),
        (PLURAL - {Sort.THINGS}, PLURAL | {Sort.HEARER, Sort.COLLECTIVE}),
    ]:
        table[np.ix_(list(some), list(others))] = True
    return table | table.T


_COMPATIBLE = _compatible_sorts()


class PluralQuestion:
    """Nodes are the window's mentions and plural anaphors, in text order.

    `coreference` pairs each mention with itself, for "new entity", and with earlier
    mentions; after those come the anaphors, each paired with earlier anaphors.
    `membership` pairs each anaphor with itself and with its candidate members.
    """

    def __init__(
        self,
        view: View,
        mentions: Sequence[int],
        anaphors: Sequence[int],
        chains: Mapping[int, int],
        settings: Settings,
    ) -> None:
        self.settings = settings
        table = view.table
        self.view, self.table, self.words, self.nodes = (
            view,
            table,
            table.words,
            view.nodes,
        )
        self.mentions = np.searchsorted(table.at, mentions)
        self.anaphors = np.searchsorted(table.at, anaphors)
        at, sorts = table.at.tolist(), table.sort.tolist()
        self.chains = [chains.get(i, -1) for i in at]
        self.names = [
            name_of(self.words, *mention) for mention in zip(at, sorts, strict=True)
        ]
        self.parsed_names = [Name.parse(name) if name else None for name in self.names]

        is_mention = np.zeros(len(at), dtype=bool)
        is_mention[self.mentions] = True
        later, earlier = _mention_pairs(table, is_mention, settings)
        self.ranked = len(later)
        self.antecedent_runs = np.bincount(later, minlength=len(at))[self.mentions]
        this, previous = _anaphor_pairs(
            table, self.anaphors, np.flatnonzero(~is_mention), settings
        )
        self.coreference = view.pairs(np.r_[later, this], np.r_[earlier, previous])

        options = [
            np.r_[a, _candidates(table, self.mentions, a, settings)]
            for a in self.anaphors
        ]
        self.member_runs = np.array([len(some) for some in options], dtype="int64")
        self.membership = view.pairs(
            np.repeat(self.anaphors, self.member_runs),
            np.concatenate(options) if options else [],
        )


def _mention_pairs(
    table: Table, is_mention: np.ndarray, settings: Settings
) -> tuple[Ints, Ints]:
    place = np.arange(len(table.at))
    steps = place[:, None] - place
    sort = table.sort
    vague = np.isin(sort, [Sort.THING, Sort.OTHER, Sort.COLLECTIVE])
    is_it, is_name = sort == Sort.IT, np.isin(sort, list(NAMES))
    # Things are many, and are seldom taken up from far back under another word.
    reach = np.where(vague[:, None] | vague | is_it[:, None], 7, 80)
    likely = _COMPATIBLE[sort[:, None], sort] & (steps <= reach)
    likely |= vague[:, None] & vague & (steps <= 2)
    likely &= (steps > 0) & is_mention
    likely &= (
        np.cumsum(likely[:, ::-1], axis=1)[:, ::-1] <= settings.max_antecedents
    ) | is_name
    same = (table.lemma[:, None] == table.lemma) & (steps > 0) & is_mention
    likely |= same & (np.cumsum(same[:, ::-1], axis=1)[:, ::-1] <= 3)
    later, earlier = np.nonzero((likely | (steps == 0)) & is_mention[:, None])
    return later, earlier


def _anaphor_pairs(
    table: Table, asked: Ints, everyone: Ints, settings: Settings
) -> tuple[list[int], list[int]]:
    pairs = [
        (anaphor, earlier)
        for anaphor in asked
        for earlier in everyone[everyone < anaphor][::-1][
            : settings.max_earlier_anaphors
        ]
        if table.at[anaphor] - table.at[earlier] <= settings.max_back
    ]
    return [this for this, _ in pairs], [previous for _, previous in pairs]


def _candidates(table: Table, mentions: Ints, anaphor: int, settings: Settings) -> Ints:
    back = table.at[anaphor] - table.at[mentions]
    same_sentence = table.sentence[mentions] == table.sentence[anaphor]
    return mentions[
        (back <= settings.max_back)
        & ((back > 0) | (same_sentence & (back > -settings.max_ahead)))
    ]
