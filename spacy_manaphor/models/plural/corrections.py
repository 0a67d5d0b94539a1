"""Rules that move the network's beliefs, where its training text has too few cases."""

from itertools import compress

import numpy as np

from ...text.plural_forms import Form
from ...text.words import Words
from .groups import Answer, Groups, is_set
from .network import NONE, UNLISTED, UNRESOLVED
from .options import Choice
from .question import Item

_CUSTOMERS = frozenset({"user", "customer", "client"})
_SERVERS = frozenset({"agent", "assistant", "system", "bot"})
#: In words.
_JUST_NOW = 12
#: What "they all" leaves of the odds of a pair.
_PAIR_ODDS = 0.1


def correct(choice: Choice, item: Item, words: Words, groups: Groups) -> Choice:
    choice = _with_members_of_noun(choice, groups)
    choice = _without_lone_conjunct(choice, item)
    choice = _without_pair_for_all(choice, item, words)
    return _without_server(_with_whole_list(choice, item, words), item, words)


def _with_members_of_noun(choice: Choice, groups: Groups) -> Choice:
    """A "they" that points to "the two ladies" has the members that they have."""
    beliefs = dict(choice.beliefs)
    for noun, chance in choice.beliefs.items():
        if earlier := groups.of_noun(noun):
            for members in filter(is_set, earlier.keys() & beliefs.keys()):
                beliefs[members] += chance * earlier[members]
                beliefs[noun] = max(0.0, beliefs[noun] - chance * earlier[members])
    return choice._replace(beliefs=beliefs)


def _without_pair_for_all(choice: Choice, item: Item, words: Words) -> Choice:
    """Two are "they both", and seldom "they all", unless a third is excepted."""
    i, word = item.word, words.lower_at
    is_floating = word(i) in ("they", "we") and word(i + 1) == "all"
    if not (is_floating or (word(i - 2), word(i - 1)) == ("all", "of")):
        return choice
    if word(i + 2) == "but" or "except" in map(word, words.sentence_of(i)):
        return choice
    single = set(compress(item.actors, item.traits[:, 1] == 0))
    sets = {a: p for a, p in choice.beliefs.items() if is_set(a) or a == UNLISTED}
    pairs = (a for a in sets if isinstance(a, frozenset) and len(a) == 2)
    odds = sets | {a: sets[a] * _PAIR_ODDS for a in pairs if a <= single}
    total, left = sum(sets.values()), sum(odds.values()) or 1.0
    beliefs = choice.beliefs | {a: p / left * total for a, p in odds.items()}
    return choice._replace(beliefs=beliefs)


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
        if isinstance(a, frozenset) and a != listed
        if a < listed or (is_bulleted and is_set(a) and a.isdisjoint(animate - listed))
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
