"""The rule classifier (section 3.3)."""

from typing import NamedTuple

from ...text import forms
from ...text.phrases import first_conjunct
from ...text.words import Words
from .roles import QUANTIFIER, SUBJECT, dependents, modifies_next_noun, role

_MODALS = {"might", "may", "should", "could", "must"}
# The thesis names only the first two verbs of its list.
_ANIMATE_VERBS = frozenset(
    "say think ask believe expect feel forget hear hope imagine know learn like love "
    "need remember see speak suppose suspect tell understand want wish wonder".split()
)
_SINGULAR_PRONOUNS = (forms.PRONOUNS - forms.HEARER) | {"this", "that"}


class Rule(NamedTuple):
    name: str
    use: str


OF_PLURAL = Rule("1: *of* + plural", "partitive")
OF_SINGULAR = Rule("2: *of* + singular", "anaphoric")
QUANTIFIES = Rule("3, 4: quantifier or numeral", "numeric")
MODAL = Rule("5a: subject of *might* etc.", "generic")
VERB_CHAIN = Rule("5b: subject of a verb chain", "generic")
ANIMATE = Rule("5c: subject of an animate verb", "generic")
DEFAULT = Rule("6: default", "anaphoric")


def use_by_rules(words: Words, one: int) -> str:
    return first_rule(words, one).use


def first_rule(words: Words, one: int) -> Rule:
    for preposition in dependents(words, one, "prep"):
        if preposition > one and words.lower[preposition] == "of":
            # As in table 3.5, whatever is not singular counts as plural.
            nouns = dependents(words, preposition, "pobj")
            singular = nouns and _is_singular(words, nouns[0])
            return OF_SINGULAR if singular else OF_PLURAL
    if role(words, one) == QUANTIFIER or modifies_next_noun(words, one):
        return QUANTIFIES
    if role(words, one) == SUBJECT:
        verb = words.head[first_conjunct(words, one)]
        # Connexor hangs a subject on the first verb of the chain, spaCy on the last.
        chain = sorted([verb, *dependents(words, verb, "aux", "auxpass")])
        if words.lower[chain[0]] in _MODALS:
            return MODAL
        if len(chain) > 1:
            return VERB_CHAIN
        if words.lemma[verb] in _ANIMATE_VERBS:
            return ANIMATE
    return DEFAULT


def _is_singular(words: Words, noun: int) -> bool:
    return words.tag[noun] in ("NN", "NNP") or words.lower[noun] in _SINGULAR_PRONOUNS
