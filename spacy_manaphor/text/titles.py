"""Titles of works, which are one name however many words they have."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from . import forms
from .cleaning import CleanText
from .lexicon import noun_class
from .rows import Row

_CAPITAL = r"[A-Z][\w'-]{0,30}+"
_LINKS = "of in on to with for from at by over".split()
_SMALL = "|".join([*_LINKS, "the", "an?"])
_RUN = re.compile(
    rf"\b{_CAPITAL}(?: (?:(?:{_SMALL}|and|or|&) ){{0,3}}{_CAPITAL}){{1,9}}"
)
_CONJUNCT = re.compile(rf"\b{_CAPITAL}(?: (?:(?:{_SMALL}) ){{0,3}}{_CAPITAL})+")
_OPENERS = {"the", "a", "an", "my", *forms.PLURALS}
_LEADS = set("no one all to how when what it".split())
_LISTED = re.compile(rf" (?:and|or)(?: {_CAPITAL}){{1,3}} (?:is|are) ")
_ABSTRACT = {"feeling", "cognition", "attribute", "state", "act", "event"}
_FINITE = ("VBZ", "VBP", "VBD", "MD")


def find_titles(rows: Sequence[Row], cleaned: CleanText) -> Iterator[range]:
    """The rows of each title."""
    text = cleaned.text
    for run in _RUN.finditer(text):
        for start, end, is_set_off in _stretches(cleaned, *run.span()):
            if is_set_off:
                whole = _RUN.fullmatch(text, start, end)
                found = [whole] if whole and _may_be_title(whole[0]) else []
            else:
                parts = _CONJUNCT.finditer(text, start, end)
                found = [part for part in parts if _reads_as_title(rows, text, part)]
            for match in found:
                if len(inside := _rows_in(rows, match)) > 1:
                    yield inside


def _stretches(
    cleaned: CleanText, start: int, end: int
) -> Iterator[tuple[int, int, bool]]:
    """Cut a run where markup stood, and say which parts it or quotes set off."""
    text, starts, ends = cleaned.text, cleaned.starts, cleaned.ends

    def is_edge(at: int) -> bool:
        return at < len(text) and bool(starts[at] > (ends[at - 1] if at else 0))

    for first, stop in pairwise([start, *filter(is_edge, range(start + 1, end)), end]):
        is_quoted = text[first - 1 : first] == text[stop : stop + 1] == '"'
        yield first, stop, is_quoted or (is_edge(first) and is_edge(stop))


def _rows_in(rows: Sequence[Row], match: re.Match[str]) -> range:
    start, end = match.start(), match.end() - 2 * match[0].endswith("'s")
    end -= match[0].endswith("'")
    return range(*(bisect_left(rows, at, key=lambda r: r.start) for at in (start, end)))


def _may_be_title(name: str) -> bool:
    """False for what may be two people: "Ann and Tom"."""
    lowers = name.lower().split()
    if lowers[0] in _OPENERS or not forms.PLURALS.isdisjoint(lowers):
        return True
    if "and" not in lowers:
        return not set(_LINKS).isdisjoint(lowers)
    return all(noun_class(word) in _ABSTRACT for word in lowers if word != "and")


def _reads_as_title(rows: Sequence[Row], text: str, match: re.Match[str]) -> bool:
    lowers, inside = match[0].lower().split(), _rows_in(rows, match)
    is_linked = not set(_LINKS).isdisjoint(match[0].split())
    if not inside or (
        is_linked and lowers[-1] in ("us", "them") and match[0][-1].islower()
    ):
        return bool(inside)
    is_common = rows[inside[0]].tag.startswith(("VB", "JJ", "RB"))
    if re.fullmatch(r"[a-z] ", text[max(0, match.start() - 2) : match.start()]):
        # In mid-sentence, nothing else gives these words a capital.
        opens = lowers[0] in _OPENERS and (is_linked or lowers[0] in forms.PLURALS)
        is_long = len(lowers) > 3 and not match[0].istitle() and lowers[0] in _LEADS
        return opens or is_long or (is_linked and is_common)
    tags = [rows[i].tag for i in inside[:3]]
    if lowers[0] in ("to", "how") and "VB" in tags:
        return True  # "To Kill a Mockingbird"
    if is_linked and tags[0] in ("NNS", "NNPS", "VBZ"):
        # "Dances with Wolves and Alien are", unlike "Friends of Ann and Tom are"
        is_owned = lowers[1] == "of" and len(lowers) < 5
        return not is_owned and bool(_LISTED.match(text, match.end()))
    if not (is_linked and tags[0] in ("VBN", "VB", "JJ", "RB")):
        return False
    # "Gone with the Wind is long", unlike "Talk to the Captain", is a subject.
    for row in rows[inside.stop : inside.stop + 5]:
        word = text[row.start : row.end]
        if word in ("is", "are", "has", "have") or (
            word.islower() and row.tag in _FINITE
        ):
            return tags[0] == "VBN" or word in ("is", "are")
        if not (word in ("and", "or") or (word.istitle() and word != "I")):
            break
    return False
