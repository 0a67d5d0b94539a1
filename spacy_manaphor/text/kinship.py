"""Nouns for relatives."""

from types import MappingProxyType

_MEN = """
father:papa,pa,dad,daddy,pap,pop son brother husband uncle nephew
grandfather:grandpa,grandpapa grandson
"""
_WOMEN = """
mother:mamma,mama,ma,mum,mom,mummy,mommy,mammy daughter sister wife
aunt:auntie,aunty niece grandmother:grandma,granny,grandmamma granddaughter
"""


def _read(table: str) -> dict[str, str]:
    entries = (entry.replace(":", ",").split(",") for entry in table.split())
    return {form: forms[0] for forms in entries for form in forms}


MALE_KIN, FEMALE_KIN = frozenset(_read(_MEN)), frozenset(_read(_WOMEN))
#: The plain word for each: "mother" for "mamma".
KIN = MappingProxyType(_read(f"{_MEN} {_WOMEN} cousin child"))
