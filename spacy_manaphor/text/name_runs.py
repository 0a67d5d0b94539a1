"""Find the runs of capitalised words in a paragraph, and the part that each plays.

This reads spelling alone, so that a whole book can be read ahead at little cost.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from . import forms
from .given_names import FEMALE, MALE
from .honorifics import TITLES
from .quotations import Quoted

#: Words in lower case, without their full stops.
Run = tuple[str, ...]
#: Stands for the speaker of a paragraph that says "said I".
NARRATOR: Run = ("i",)

_WORD = (
    r"(?:(?:Mrs?|Ms|Dr|Prof|Rev|Capt|Col|Gen|St|Mme|Mlle|[A-HJ-Z])\."
    r"|(?!I\b)[A-ZÀ-Þ][^\W\d_]*+(?:(?:-(?:[a-z]{2,3}-)?|(?<=O)')[A-Z]\w+)?)"
)
_RUN = re.compile(
    rf"(?<![\w'-]){_WORD}(?: (?:(?:de|van|von|da|du|le|la) )?{_WORD}){{0,5}}"
)
_LINK = re.compile(r"-[a-z]{2,3}-(?=[A-Z])")
_PRONOUN = re.compile(r"[^A-Z\"\n]{0,80}?\b(he|his|himself|she|her|herself)\b")
_BEFORE_CALL = re.compile(
    r"(?:^[\"']|[,.!?;] |[-—] ?)(?:(?:[Mm]y|[Dd]ear(?:est)?|[Oo]h?|old|good) )*$"
)
_AFTER_CALL = re.compile(r"[,.!?;:—]|--")
_VERB = r"(?:said|says|[a-z]+ed|began|thought)"
_BEFORE_TAG = re.compile(rf" ?(?:{_VERB} )?")
_OWN_TAG = re.compile(rf" ?(?:{_VERB} I\b|I {_VERB})")


class Occurrence(NamedTuple):
    run: Run
    start: int
    end: int
    role: Literal["narrated", "speaks", "quoted", "called"]
    #: Of a pronoun that follows closely.
    sex: str | None


def as_run(text: str) -> Run:
    """A name like "Will-o-Wisp" has two parts, and "Smith-Jones" one."""
    words = _LINK.sub(" ", text).lower().split()
    return tuple(word.rstrip(".") or word for word in words)


def last_name_in(run: Run) -> Run:
    """A title starts a name: "On Monday Miss Vane left"."""
    starts = (
        n
        for n in range(len(run) - 2, 0, -1)
        if len(run[n]) > 1 and run[n] in TITLES and run[n - 1] not in TITLES
    )
    return run[next(starts, 0) :]


def find_runs(line: str, quotes: Sequence[Quoted]) -> Iterator[Occurrence]:
    """quotes: Those of this paragraph, counted from its start."""
    for match in _RUN.finditer(line):
        start, end = match.span()
        quote = next((q for q in reversed(quotes) if q.start <= start), None)
        role: Literal["narrated", "speaks", "quoted", "called"] = "narrated"
        if quote and start < quote.end:
            before = line[max(quote.start, start - 30) : start]
            is_set_off = _AFTER_CALL.match(line, end) and _BEFORE_CALL.search(before)
            role = "called" if is_set_off else "quoted"
        elif quotes and not line.startswith("'s", end):
            is_tag = quote and _BEFORE_TAG.fullmatch(line, quote.end, start)
            role = "speaks" if is_tag or start == 0 else role
        pronoun = _PRONOUN.match(line, end)
        sex = pronoun and (MALE if pronoun[1] in forms.HE else FEMALE)
        yield Occurrence(last_name_in(as_run(match[0])), start, end, role, sex)
    for quote in quotes:
        if tag := _OWN_TAG.match(line, quote.end):
            yield Occurrence(NARRATOR, *tag.span(), "speaks", None)
