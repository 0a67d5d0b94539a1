"""The titles that stand before names, and which of them one person may have."""

from collections.abc import Iterable
from types import MappingProxyType

from . import forms
from .given_names import FEMALE, MALE

_SPELLINGS = """
mr:mister,mistah,mester,misther mrs:missis,missus,mis miss:missy dr:doctor
aunt:auntie,aunty master:massa,marse captain:capt colonel:col professor:prof
reverend:rev madame:mme mademoiselle:mlle monsieur:m general:gen lieutenant:lieut
"""
#: The usual spelling of a title that has several.
SAME_TITLE = MappingProxyType(
    {
        variant: entry.partition(":")[0]
        for entry in _SPELLINGS.split()
        for variant in entry.partition(":")[2].split(",")
    }
)
_MALE = forms.MALE_TITLES | set(
    "signor senor señor count baron duke marquis squire grandpa".split()
)
_FEMALE = forms.FEMALE_TITLES | set(
    "signora signorina senora countess baroness duchess widow mistress granny grandma "
    "fraulein fräulein".split()
)
_SEXES = dict.fromkeys(_MALE, MALE) | dict.fromkeys(_FEMALE, FEMALE)
SEX_OF_TITLE = MappingProxyType(
    _SEXES | {v: _SEXES[title] for v, title in SAME_TITLE.items() if title in _SEXES}
)
TITLES = frozenset(
    {*forms.TITLES - {"st"}, *SEX_OF_TITLE, *SAME_TITLE}
    | set(
        "admiral inspector detective constable officer governor mayor bishop dean "
        "parson pastor cousin nurse sen rep corporal commander chief".split()
    )
)
PLURAL_TITLES = frozenset({"misses", "messrs", "mesdames", "mesdemoiselles"})

#: These go with a given name, and nobody who has one is also called "Mr." or "Miss".
RANKS = frozenset({"sir", "lord", "lady", "dame"})
WITH_GIVEN_NAME = frozenset("sir dame aunt uncle cousin king queen".split())
WITH_EITHER_NAME = frozenset(
    "mr mrs miss ms lady lord brother sister master mistress".split()
)
#: These are used beside any other title.
FAMILIAR = frozenset("aunt uncle cousin master mistress brother sister".split())
MARRIED = frozenset("mrs lady madame frau signora widow".split())
UNMARRIED = frozenset("miss mademoiselle signorina fraulein fräulein".split())


def titles_agree(title: str, others: Iterable[str]) -> bool:
    """Whether someone who goes by these titles ("" is none) may go by this one."""
    others = set(others)
    if title in others or title in FAMILIAR:
        return True
    if title in MARRIED:
        return False
    if title in RANKS:
        return others <= {""}
    if not title:
        return not others <= RANKS | MARRIED
    if title in UNMARRIED and others & MARRIED:
        return False
    if title in ("mr", "ms", "miss"):
        return not others & RANKS
    return others <= {"", "king", "queen", *FAMILIAR}
