"""Plurals, singulars and indefinite articles, from a word's spelling.

The irregular nouns are a table made with inflect, whose own import takes seconds.
"""

import re
from functools import cache
from pathlib import Path
from unicodedata import normalize

import srsly

from .lexicon import noun_class

PLURALS = Path(__file__).parents[1] / "data" / "plurals.json.gz"

_COMPOUND = re.compile(r"(.*?)([^-]+)(-(?:in|of|at|de)-.+|(?<=er)-(?:by|on|up))?")
_ENDS_OF_COMPOUNDS = re.compile(r"(?:man|child|mouse|foot|tooth|knife|shelf|fish)$")
_VOWEL_SOUND = re.compile(
    r"(?i:(?!eu|ew|on(?:ce|e)\b|u[bcfgklrstv][aeiouy]|uni(?![dmn])|unanim|ukr|u\b)"
    r"[aeiou]|heir|honest|honou?r|hour(?!i)|[fhlmnrsx](?:$|[-. \d])|x[^aeiouy]"
    r"|8|1[18](?:\d{3})*(?!\d))"
    # Letters that are said one by one, unlike those of "NASA".
    r"|[FHLMNRSX](?:[B-DF-HJ-NP-TV-Z][A-Z]{0,2}|[A-Z])\b"
    r"|(?:FAQ|HOA|LED|MOU|ROI|SEO|SOS|SUV)s?\b"
)
_LETTERS_WITH_U = re.compile(r"U[A-Z]{1,3}\b")


@cache
def _irregular() -> tuple[dict[str, str], dict[str, str]]:
    """Each singular's usual plural, and each plural's singular."""
    table = srsly.read_gzip_json(PLURALS)
    assert isinstance(table, dict)
    singulars = {plural: noun for noun, some in table.items() for plural in some}
    return {noun: some[0] for noun, some in table.items()}, singulars


def with_s(word: str) -> str:
    """The regular ending of a plural noun, and of a verb with a singular subject."""
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return f"{word[:-1]}ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def pluralize(noun: str) -> str:
    """Of a noun in lower case, which may have hyphens: "sons-in-law"."""
    before, head, after = _parts(noun)
    if not noun_class(head) and (end := _ENDS_OF_COMPOUNDS.search(head)):
        before, head = before + head[: end.start()], end[0]
    return before + (_irregular()[0].get(head) or with_s(head)) + after


def singularize(noun: str) -> list[str]:
    """What a noun in lower case may be the plural of, the likeliest first."""
    before, head, after = _parts(noun)
    stems = [head[:-3] + "y", head[:-2], head[:-1]]
    if head.endswith("ses") and not head.endswith("sses"):
        stems.reverse()  # "bases", but "glasses"
    guesses = [stem for stem in stems if stem and with_s(stem) == head]
    if irregular := _irregular()[1].get(head):
        # "Leaves" and "species", but not "taxes" from "taxis".
        is_likely = irregular == head or head.endswith("ves")
        guesses.insert(0 if is_likely else len(guesses), irregular)
    elif head.endswith("men") and not noun_class(head):
        guesses.insert(0, f"{head[:-3]}man")
    return [before + guess + after for guess in guesses]


def article_for(phrase: str) -> str:
    """ "A" or "an", by the first sound: "an 8 mm bolt", "a used car"."""
    first = normalize("NFD", phrase).lstrip(" \"'“‘(£$€")
    is_vowel = _VOWEL_SOUND.match(first) and not _LETTERS_WITH_U.match(first)
    return "an" if is_vowel else "a"


def _parts(noun: str) -> tuple[str, str, str]:
    """The part that takes the number, with what stands before and after it."""
    match = _COMPOUND.fullmatch(noun)
    return (match[1], match[2], match[3] or "") if match else ("", noun, "")
