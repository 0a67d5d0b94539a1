"""Rules that move the network's beliefs, where its training text has too few cases."""

from itertools import compress

import numpy as np

from ...text.plural_forms import Form
from ...text.words import Words
from .groups import Answer, is_set
from .network import NONE, UNLISTED, UNRESOLVED
from .options import Choice
from .question import Item

_CUSTOMERS = frozenset({"user", "customer", "client"})
_SERVERS = frozenset({"agent", "assistant", "system", "bot"})
#: In words.
_JUST_NOW = 12


def correct(choice: Choice, item: Item, words: Words) -> Choice:
    choice = _with_whole_list(_without_lone_conjunct(choice, item), item, words)
    return _without_server(choice, item, words)


def _with_whole_list(choice: Choice, item: Item, words: Words) -> Choice:
    """People are often left out of a list just before. Things and bullets are not."""
    listed, age = next(iter(item.lists.items()), (frozenset[int](), _JUST_NOW))
    is_open = item.plural.form == Form.THEY and not item.plural.count
    if not (age < _JUST_NOW and is_open and listed in choice.beliefs):
        return choice
    animate = frozenset(compress(item.actors, item.traits[:, 0]))
    is_bulleted = any(heads[-1] == item.word - age for heads in words.lists)
    if animate >= listed.intersection(item.actors) and not is_bulleted:
        return choice
    # Bullets also outshine the things that were spoken of before them.
    partial: list[Answer] = [
        a
        for a in choice.beliefs
        if isinstance(a, frozenset)
        if a < listed or (is_bulleted and is_set(a) and a.isdisjoint(listed | animate))
    ]
    partial.append(UNLISTED)
    chance = sum(map(choice.beliefs.__getitem__, partial))
    if chance + choice.beliefs[listed] < 0.5:
        return choice
    whole = {listed: choice.beliefs[listed] + chance}
    beliefs = choice.beliefs | dict.fromkeys(partial, 0.0) | whole
    return choice._replace(beliefs=beliefs)


def _without_lone_conjunct(choice: Choice, item: Item) -> Choice:
    """After "Ann and Tom", a "they" that points to Ann takes in Tom too."""
    beliefs = dict(choice.beliefs)
    for actor, traits, mentions in zip(
        item.actors, item.traits, item.mentions, strict=True
    ):
        alone = frozenset([actor])
        # A name may only look plural.
        is_plural = traits[1] and not traits[2]
        if alone not in beliefs or is_plural or not mentions:
            continue
        for listed, age in item.lists.items():
            is_latest = 0 <= item.word - mentions[0] - age < _JUST_NOW
            if actor in listed and is_latest and listed in beliefs:
                beliefs[listed] += beliefs[alone]
                beliefs[alone] = 0.0
    return choice._replace(beliefs=beliefs)


def _without_server(choice: Choice, item: Item, words: Words) -> Choice:
    """A customer's "we" does not hold the agent, nor the other way round."""
    i, plural = item.word, item.plural
    speaker, hearer = ((at[i] or "").lower() for at in (words.speaker, words.hearer))
    is_service = {speaker, hearer} <= _CUSTOMERS | _SERVERS
    if plural.form != Form.WE or plural.lower == "'s" or not is_service:
        return choice
    both = [a for a in choice.beliefs if isinstance(a, frozenset) and is_set(a)]
    both = [a for a in both if not a.isdisjoint(plural.hearers)]
    # A firm's "we" has no members, but a customer's holds the customer.
    wrong: list[Answer] = [*both, *[NONE] * (speaker in _CUSTOMERS)]
    vague = choice.beliefs[UNRESOLVED] + sum(map(choice.beliefs.__getitem__, wrong))
    members = choice.members.copy()
    members[: len(item.actors)] *= ~np.isin(item.actors, plural.hearers)
    beliefs = choice.beliefs | dict.fromkeys(wrong, 0.0) | {UNRESOLVED: vague}
    return choice._replace(beliefs=beliefs, members=members)
