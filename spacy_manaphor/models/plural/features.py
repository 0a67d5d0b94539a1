"""The second stage's features: what earlier answers say of each candidate and set."""

from math import exp

import numpy as np

from ...text.plural_forms import Form
from ..arrays import sigmoid
from ..layers import Floats
from .groups import Answer, Beliefs, Groups, is_set, wording
from .network import GROUP, N_HISTORY, SET, Options, Scores
from .question import ACTORS, Item

#: The log probability of a member that is no candidate, and of what nothing carries.
_ABSENT, _UNHEARD = -5.0, -14.0


def describe_members(
    scores: Scores, item: Item, groups: Groups, carried: Beliefs, short: np.ndarray
) -> Floats:
    actors, now = item.actors, item.plural.now
    place = {actor: k for k, actor in enumerate(actors)}
    history = np.zeros((ACTORS, N_HISTORY), "float32")
    history[:, 0] = taken = _marginals(carried, place)
    in_sets = sum(chance for answer, chance in carried.items() if is_set(answer))
    history[:, 1] = in_sets - taken
    history[:, 2] = _marginals(carried, place, of_sets=False)
    for column, form in enumerate((item.plural.form, Form.THEY, Form.WE), 3):
        history[:, column] = _marginals(groups.last.get(form, {}), place)
    history[: len(actors), 6:9] = groups.members.weights(actors, now)
    likely = sigmoid(scores.members[short[:3]])
    together = _together(groups, actors, [actors[k] for k in short[:3]], now)
    history[: len(actors), 9:12] = likely @ together
    history[:, 12] = _mates(item, sigmoid(scores.members).tolist(), place)
    history[:, 13] = scores.members.clip(-8, 8) / 4
    history[: len(actors), 14] = _relatives(item)[:, short[:3]] @ likely
    return history


def describe_options(
    scores: Scores,
    members: Floats,
    item: Item,
    groups: Groups,
    carried: Beliefs,
    answers: list[Answer],
) -> Options:
    plural, count = item.plural, len(answers)
    place = {actor: k for k, actor in enumerate(item.actors)}
    sets = [a if isinstance(a, frozenset) else frozenset[int]() for a in answers]
    inside = _as_rows(sets, place)
    size = np.array(list(map(len, sets)), "float32")
    absent = size - inside.sum(1)
    kinds = [a if isinstance(a, int) else SET if len(a) > 1 else GROUP for a in answers]
    taken = np.array([carried.get(answer, 0.0) for answer in answers], "float32")

    def has(actors: tuple[int | None, ...]) -> Floats:
        return inside[:, [place[actor] for actor in actors if actor in place]].sum(1)

    chances = sigmoid(members)
    speaks, hears = has((plural.speaker,)), has(plural.hearers)
    animate, several, named, sex, present, _ = item.traits.T
    own = inside[:, : len(present)]
    traits = np.array([animate, several, named, sex == 1, sex == 2], "float32")
    animate, several, named, male, female = traits @ own.T / np.maximum(size, 1)
    talking = own @ present
    # A "you" is all the company without its speaker.
    missing = present.sum() - talking - (plural.form == Form.YOU)
    kin = ((own @ _relatives(item)) * own).sum(1) / np.maximum(size * (size - 1), 1)
    ages = np.array([item.lists.get(some, 1e9) for some in sets], "float32")
    columns = [
        *(size == n for n in (2, 3, 4)),
        size > 4,
        absent,
        taken,
        np.full(count, np.exp(scores.links[0])),
        (size > 1) * (size == plural.count),
        (size > 1) * (size < plural.count),
        (size > plural.count) * (plural.count > 0),
        speaks,
        hears,
        speaks * hears * (size == 2),
        animate,
        animate * (1 - animate) * 4,
        several,
        several > 0,
        named,
        male * female * 4,
        talking / np.maximum(size, 1),
        (size > 1) * (missing <= 0) * (talking == size),
        (size > 1) * missing.clip(0, 3) / 2,
        kin,
        kin * (size == 2) * male * female * 4,
        (chances * inside + (1 - inside)).min(1) * (size > 1),
        (chances * (1 - inside)).max(1) * (size > 1),
        inside @ chances / np.maximum(size, 1),
        *(np.exp(-ages / span) for span in (30, 300, 3000)),
        *_against(
            {s: exp(-age / 200) for s, age in item.lists.items()},
            inside,
            size,
            place,
        ),
        *_against(carried, inside, size, place),
        *groups.sets.weights(sets, plural.now).T,
        *groups.named.weights([(some, wording(plural)) for some in sets], plural.now).T,
        *_cohesion(groups, item, inside, size),
        [groups.last.get(plural.form, {}).get(answer, 0.0) for answer in answers],
    ]
    return Options(
        np.eye(SET + 1, dtype="float32")[kinds],
        inside,
        np.log(taken + np.float32(np.exp(_UNHEARD))),
        np.logaddexp(scores.links[0], np.float32(-4)) + absent * np.float32(_ABSENT),
        np.array(columns, dtype="float32").T,
    )


def _as_rows(sets: list[frozenset[int]], place: dict[int, int]) -> Floats:
    """(n_sets, ACTORS): 1 for each member that is a candidate."""
    rows = np.zeros((len(sets), ACTORS), "float32")
    cells = (n * ACTORS + place[a] for n, s in enumerate(sets) for a in s if a in place)
    rows.put(list(cells), 1)
    return rows


def _marginals(beliefs: Beliefs, place: dict[int, int], of_sets: bool = True) -> Floats:
    found = [0.0] * ACTORS
    for answer, chance in beliefs.items():
        if isinstance(answer, frozenset) and (len(answer) > 1) == of_sets:
            for actor in answer & place.keys():
                found[place[actor]] += chance
    return np.array(found, "float32")


def _mates(item: Item, chances: list[float], place: dict[int, int]) -> list[float]:
    """How likely the others are, with whom each candidate was lately in a list."""
    found = [0.0] * ACTORS
    for listed, age in item.lists.items():
        inside = [place[actor] for actor in listed & place.keys()]
        for k in inside:
            others = sum(chances[other] for other in inside if other != k)
            found[k] = max(found[k], others / (len(listed) - 1) * exp(-age / 300))
    return found


def _relatives(item: Item) -> Floats:
    """1 for each two candidates who share a surname."""
    family = item.traits[:, -1]
    return (family[:, None] == family) - np.eye(len(family), dtype="float32")


def _together(groups: Groups, some: list[int], others: list[int], now: int) -> Floats:
    """How much each two have been in one set: (n_some, n_others, n_spans)."""
    pairs = [(a, b) if a < b else (b, a) for a in some for b in others]
    return groups.pairs.weights(pairs, now).reshape(len(some), len(others), 3)


def _against(
    known: Beliefs, inside: Floats, size: Floats, place: dict[int, int]
) -> Floats:
    """How much each option overlaps these sets, splits them, adds one and drops one."""
    sets = [
        (a, p)
        for a, p in known.items()
        if isinstance(a, frozenset) and len(a) > 1 and p > 0.01
    ]
    theirs = _as_rows([some for some, _ in sets], place)
    other, weight = np.array([(len(a), p) for a, p in sets], "float32").reshape(-1, 2).T
    shared, size = inside @ theirs.T, size[:, None]
    relations = [
        2 * shared / (size + other),
        (shared > 0) & (shared < other),
        (shared == other) & (size == other + 1),
        (shared == size) & (size == other - 1),
    ]
    return np.minimum(np.array(relations) @ weight, 1.5) * (size.T > 1)


def _cohesion(groups: Groups, item: Item, inside: Floats, size: Floats) -> list[Floats]:
    """Means over each option's pairs: of past company, and of standing close."""
    used = np.flatnonzero(inside[size > 1].any(0)).tolist()
    actors = [item.actors[k] for k in used]
    pairs = _together(groups, actors, actors, item.plural.now)
    at = np.array([(item.mentions[k] or [-1000 * (k + 1)])[0] for k in used])
    close = np.exp(-np.abs(at[:, None] - at) / 12) * (1 - np.eye(len(used)))
    own = inside[:, used]
    tables = (*pairs.transpose(2, 0, 1), close)
    return [
        ((own @ table) * own).sum(1) / np.maximum(size * (size - 1), 1)
        for table in tables
    ]
