"""The network's input for a window: its nodes, and the pairs that may be one entity."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...text import forms
from ...text.traits import FEMALE, MALE, NAMES, Sort
from ..encoders.base import Encoding
from ..features import bucket, feature_id
from ..layers import Ints
from .nodes import EAR, N_SORTS, NEUTRAL, PERSONS, VOICE, Nodes, Place

_NOUNS = {Sort.THING, Sort.COLLECTIVE, Sort.ANIMAL, Sort.OTHER, Sort.NAME}
_PEOPLE = {Sort.PLURAL_NAME, Sort.PEOPLE, Sort.COLLECTIVE, Sort.BOTH}
_ROLES = {VOICE, EAR}
_PARTICIPANTS = {Sort.SPEAKER, Sort.HEARER}

# Sorts of anaphor, sorts of antecedent, and how many of the nearest are paired.
_REACH: list[tuple[Set[int], Set[int], int]] = [
    (MALE, MALE | NEUTRAL, 14),
    (FEMALE, FEMALE | NEUTRAL, 14),
    (NEUTRAL - {Sort.OTHER}, PERSONS, 12),
    ({Sort.OTHER}, PERSONS, 4),
    (PERSONS - {Sort.OTHER}, NAMES, 6),
    ({Sort.HE}, {Sort.MALE_NAME, Sort.NAME}, 8),
    ({Sort.SHE}, {Sort.FEMALE_NAME, Sort.NAME}, 8),
    (PERSONS, _ROLES, 4),
    (PERSONS - {Sort.HE, Sort.SHE}, _PARTICIPANTS, 1),
    ({Sort.HE, Sort.SHE}, {Sort.THING, Sort.COLLECTIVE}, 2),
    (_PARTICIPANTS, _ROLES, 2),
    (_PARTICIPANTS, _PARTICIPANTS, 3),
    (_PARTICIPANTS, PERSONS, 3),
    ({Sort.IT}, _NOUNS | {Sort.IT}, 12),
    ({Sort.IT}, {Sort.NAME, Sort.IT}, 6),
    ({Sort.THEY}, {Sort.THING, Sort.IT}, 3),
    (_NOUNS, _NOUNS | {Sort.IT}, 3),
    ({Sort.THEY, Sort.BOTH}, _PEOPLE | {Sort.THEY, Sort.THINGS, Sort.NAME}, 12),
    ({Sort.THEY, Sort.BOTH}, {Sort.WE, Sort.INDEFINITE, Sort.PERSON}, 3),
    ({Sort.WE}, _PEOPLE | {Sort.WE, Sort.THEY}, 8),
    (_PEOPLE, _PEOPLE | {Sort.THEY, Sort.WE}, 7),
    ({Sort.THINGS}, {Sort.THINGS, Sort.THEY}, 2),
    (_ROLES, _ROLES, 10),
]
_MAX_SPEAKERS, _MAX_SAME_WORD, _MAX_OWN_TOPICS = 18, 2, 8


def _flags(sorts: Set[int]) -> NDArray[np.bool_]:
    flags = np.zeros(N_SORTS, dtype=bool)
    flags[list(sorts)] = True
    return flags


_ANAPHORS = np.array([_flags(rule[0]) for rule in _REACH]).T  # (n_sorts, n_rules)
_ANTECEDENTS = np.array([_flags(rule[1]) for rule in _REACH])  # (n_rules, n_sorts)
_MOST = np.array([rule[2] for rule in _REACH])


class Inputs(NamedTuple):
    states: NDArray[np.float16]  # (n_nodes, width)
    node_ids: Ints  # (n_nodes, n_features)
    #: Each node that is decided is paired with itself first, for "a new entity".
    left: Ints  # (n_pairs,), in order
    right: Ints  # (n_pairs,)
    links: NDArray[np.uint8]  # (n_pairs, n_channels)
    pair_ids: Ints  # (n_pairs, n_features)


def make_inputs(nodes: Nodes, encoding: Encoding, wanted: NDArray[np.bool_]) -> Inputs:
    """wanted: For each node, whether it needs pairs."""
    left, right = _pairs(nodes, wanted)
    word = np.array(nodes.word)
    # A quotation's last word faces what follows it, and its first what precedes it.
    a = np.where(word[right] > word[left], nodes.last_row[left], nodes.first_row[left])
    b = np.where(
        word[left] > word[right], nodes.last_row[right], nodes.first_row[right]
    )
    states, quotes = encoding.states[nodes.first_row], slice(nodes.n_mentions, None)
    states[quotes] = (states[quotes] + encoding.states[nodes.last_row[quotes]]) / 2
    return Inputs(
        states,
        np.hstack([nodes.table.ids[nodes.first_row], _node_ids(nodes)]),
        left,
        right,
        np.hstack([encoding.links[a, b], encoding.links[b, a]]),
        np.hstack([nodes.table.pair_ids(a, b), _pair_ids(nodes, left, right)]),
    )


def _pairs(nodes: Nodes, wanted: NDArray[np.bool_]) -> tuple[Ints, Ints]:
    rows = np.flatnonzero(wanted)
    sort, word, last = np.array(nodes.sort), np.array(nodes.word), np.array(nodes.last)
    gap = np.maximum(word[rows, None] - last, word - last[rows, None]).clip(min=0)
    nearest = np.argsort(gap, axis=1, kind="stable")
    earlier = nodes.rank[nearest] < nodes.rank[rows, None]

    def among(sorts: Set[int]) -> NDArray[np.bool_]:
        return _flags(sorts)[sort]

    def first(allowed: NDArray[np.bool_], most: Ints | int) -> NDArray[np.bool_]:
        return allowed & (allowed.cumsum(1, dtype="int16") <= most)

    chosen = np.zeros_like(earlier)
    asking, rules = _ANAPHORS[sort[rows]].nonzero()
    allowed = _ANTECEDENTS[rules[:, None], sort[nearest][asking]] & earlier[asking]
    at, column = first(allowed, _MOST[rules, None]).nonzero()
    chosen[asking[at], column] = True
    lemma = nodes.table.lemma[nodes.first_row]
    is_noun = (sort > Sort.ONES) & (sort < VOICE)
    same = (lemma[nearest] == lemma[rows, None]) & is_noun[rows, None]
    chosen |= first(same & earlier, _MAX_SAME_WORD)
    # In a conversation, people return to what they themselves brought up.
    speaker, turn = (np.array(values) for values in nodes.turns)
    is_own = (speaker[nearest] == speaker[rows, None]) & (
        turn[nearest] < turn[rows, None]
    )
    is_own &= among({Sort.IT, Sort.THEY})[rows, None] & is_noun[nearest]
    chosen |= first(is_own & earlier, _MAX_OWN_TOPICS)
    # Who speaks may show later too: in a name, or in the narrator's "I".
    place = np.array(nodes.place)
    is_told = among(PERSONS | {Sort.SPEAKER}) & (place <= Place.TAG)
    is_called = among(NAMES) | (place == Place.VOCATIVE)
    is_known = among(NAMES | {Sort.SPEAKER})
    allowed = (is_told | is_called | ((place == Place.TAG) & is_noun))[nearest]
    allowed &= among(_ROLES)[rows, None] & (earlier | is_known[nearest])
    chosen |= first(allowed, _MAX_SPEAKERS)

    chosen = np.hstack([np.ones((len(rows), 1), dtype=bool), chosen])
    at, column = np.nonzero(chosen)
    return rows[at], np.hstack([rows[:, None], nearest])[at, column]


def _node_ids(nodes: Nodes) -> Ints:
    words, rows = nodes.words, []
    for n, (i, last) in enumerate(zip(nodes.word, nodes.last, strict=True)):
        sort, place = nodes.sort[n], nodes.place[n]
        if n < nodes.n_mentions:
            lemma = "" if nodes.name[n] else words.lemma[i]
            own = words.lower[i] if sort <= Sort.ONES else words.dep[i]
            features = (
                lemma,
                own,
                f"{words.lower_at(i + 1) == 'and'} {words.lower_at(i - 1) == 'and'}",
            )
        else:
            opens = i == 0 or words.paragraph[i - 1] != words.paragraph[i]
            closes = (
                last + 1 == len(words)
                or words.paragraph[last + 1] != words.paragraph[i]
            )
            after = words.lemma[last + 1] if not closes else ""
            verb, stop = after * (after in forms.SPEECH_VERBS), words.lower[last - 1]
            features = (
                f"{opens} {closes} {min(last - i, 4)} {stop in '.,!?'}",
                f"{verb} {stop == '?'}",
                f"{words.tag_at(i + 1)} {words.text[min(i + 1, last)].istitle()}",
            )
        rows.append([sort * 8 + place, *(feature_id(f"{sort} {f}") for f in features)])
    return np.array(rows, dtype="int64").reshape(len(nodes), 4)


def _pair_ids(nodes: Nodes, left: Ints, right: Ints) -> Ints:
    def sides(values: object) -> tuple[Ints, Ints]:
        array = np.asarray(values, dtype="int64")
        return array[left], array[right]

    def steps(values: object, most: int) -> Ints:
        return np.subtract(*sides(values)).clip(-2, most) + 2

    (sort, other), (place, there) = sides(nodes.sort), sides(nodes.place)
    (word, at), (last, until) = sides(nodes.word), sides(nodes.last)
    # 0 for a mention, and 1 and 2 for a speaker and a hearer.
    role, its_role = (sort - VOICE + 1).clip(min=0), (other - VOICE + 1).clip(min=0)
    gap = bucket(np.where(at > last, last - at, (word - until).clip(min=0))) + 16
    paragraphs, quotes = steps(nodes.paragraph, 5), steps(nodes.latest, 5)
    kinds = ((role * 3 + its_role) * 5 + there) * 2 + (left == right)
    _, syntax = sides(nodes.role)
    starts = np.flatnonzero(left == right)
    nearness = np.arange(len(left)) - np.repeat(starts, np.diff([*starts, len(left)]))
    names = [feature_id(name.parts[-1]) if name else 0 for name in nodes.name]
    name, its_name = sides(names)
    quote, _ = sides(nodes.quote)
    _, reported = sides(nodes.reports)
    tag = (reported >= 0) * 1 + ((reported >= 0) & (reported == quote))
    is_tagged = np.isin(quote, [q for q in nodes.reports if q >= 0])
    lemmas = [nodes.words.lemma[i] for i in nodes.governor]
    _, speaks = sides([lemma in forms.SPEECH_VERBS for lemma in lemmas])
    runs_on, _ = sides([nodes.words.lower[i - 1] == "," for i in nodes.last])
    speakers, turns = nodes.turns
    speaker, its_speaker = sides(speakers)
    voices = (speaker > 0) * (1 + (speaker == its_speaker))
    columns = [
        (voices * 8 + steps(turns, 5)) * N_SORTS + sort,
        ((((role * 3 + tag) * 2 + is_tagged) * 2 + speaks) * 2 + runs_on) * 2
        + (at > word),
        (sort * N_SORTS + other) * 2 + (left == right),
        (kinds * 8 + paragraphs) * 8 + quotes,
        (kinds * 32 + gap) * 2 + (paragraphs == 2),
        (kinds * 8 + paragraphs) * 16 + syntax,
        (kinds * N_SORTS + sort) * 5 + place,
        (kinds * N_SORTS + other) * 8 + paragraphs,
        sort * 16 + bucket(nearness),
        ((name > 0) * 2 + (its_name > 0)) * 2 + (name == its_name),
    ]
    return np.stack(columns, axis=1)
