"""Choose a run of a novel, and number its mentions and quotations for a labeller."""

import hashlib
import re
from collections.abc import Sequence
from itertools import groupby

from spacy.language import Language

from spacy_manaphor.long.processing import turns_within
from spacy_manaphor.results.schema import Record
from spacy_manaphor.text import forms
from spacy_manaphor.text.anaphors import find_plurals
from spacy_manaphor.text.candidates import find_mentions
from spacy_manaphor.text.cleaning import clean
from spacy_manaphor.text.conversation import Turn
from spacy_manaphor.text.layout import read_layout
from spacy_manaphor.text.traits import Sort, sort_of
from spacy_manaphor.text.words import Words, read_words

_CHARACTERS, _LEAD_UP = 15_500, 2_500
_PARAGRAPH = re.compile(r"\n\s*\n")
_CHAPTER = re.compile(r"\n\s*\n\s*(?:(?:CHAPTER|Chapter)\b.{0,70}|[IVXL]+\.?|\d+)\s*\n")
_PLURAL = re.compile(r"\b(?:they|them|we|us)\b", re.IGNORECASE)
_SPEECH = re.compile(r"\n\s*\n\s*[\"“‘']")
_NOT_PEOPLE = {Sort.IT, Sort.THING, Sort.OTHER, Sort.INDEFINITE}
_QUANTIFIERS = {"all", "each", "either", "neither", "other", "others", "em", "'em"}


def choose_run(text: str) -> int:
    """The start of a run in mid-book with much talk and many plurals.

    A chapter's start is best, since it says who is present.
    """
    middle = len(text) // 8, len(text) * 6 // 8
    starts = [match.end() for match in _CHAPTER.finditer(text, *middle)]
    if len(starts) < 3:
        starts = [match.end() for match in _PARAGRAPH.finditer(text, *middle)][::10]

    def richness(start: int) -> int:
        plurals, speeches = (
            len(pattern.findall(text, start, start + _CHARACTERS))
            for pattern in (_PLURAL, _SPEECH)
        )
        return min(plurals, 70) * (10 + min(speeches, 45))

    return max(starts, key=richness)


def make_sheet(
    nlp: Language,
    text: str,
    start: int,
    end: int | None = None,
    turns: Sequence[Turn] = (),
) -> tuple[Record, str]:
    """The run's place with the offsets of its numbers, and what the labeller reads.

    With an `end` the run stands alone, and has no lead-up.
    """
    start += len(text[start:]) - len(text[start:].lstrip())
    lead_up = "" if end else clean(text[max(0, start - _LEAD_UP) : start]).text
    gap = _PARAGRAPH.search(text, start + _CHARACTERS)
    run = text[start : end or (gap.start() if gap else len(text))]
    turns = turns_within(turns, start, start + len(run))
    cleaned = clean(run, read_layout(run, turns))
    words = read_words(nlp(cleaned.text))
    labels = {
        words.within((cleaned.position(turn.start), len(run))).start: turn.speaker
        for turn in turns
    }
    numbers = {i: n for n, i in enumerate(_numbered(words, bool(turns)), 1)}
    quotes = [
        list(inside)
        for number, inside in groupby(range(len(words)), words.quote.__getitem__)
        if number
    ]
    opening = {inside[0]: n for n, inside in enumerate(quotes, 1)}
    parts, done = [], 0
    for i in sorted({*numbers, *opening, *labels}):
        parts.append(cleaned.text[done : words.start[i]])
        parts.append(f"\n<{labels[i]}> " if i in labels else "")
        parts.append(f"[Q{opening[i]}]" if i in opening else "")
        parts.append(words.text[i] + (f"/{numbers[i]}" if i in numbers else ""))
        done = words.end[i]
    key = {
        "start": start,
        "end": start + len(run),
        "sha256": hashlib.sha256(run.encode()).hexdigest()[:12],
        "words": [cleaned.original(*words.offsets(i)) for i in numbers],
        "quotes": [cleaned.original(*words.offsets(q[0], q[-1])) for q in quotes],
    }
    if turns:
        key["turns"] = [{"span": t[:2], "speaker": t.speaker} for t in turns]
    heading = f"…{lead_up}\n\n=== THE RUN ===\n\n" if lead_up else ""
    return key, f"{heading}{''.join(parts)}{cleaned.text[done:]}\n"


def _numbered(words: Words, has_turns: bool) -> list[int]:
    everything = range(len(words))
    found = {i for i in find_mentions(words, everything) if _may_be_people(words, i)}
    if has_turns:
        found -= {
            i for i in found if words.lower[i] in forms.SPEAKER and not words.quote[i]
        }
    found.update(find_plurals(words, everything))
    for i, lower in enumerate(words.lower):
        is_alone = words.dep[i] not in ("det", "predet", "amod", "advmod", "preconj")
        floats = words.lower_at(i - 1) in forms.PLURALS or words.lower_at(i + 1) == "of"
        if (lower in _QUANTIFIERS and is_alone and not floats) or (
            lower == "'s" and words.lower_at(i - 1) == "let"
        ):
            found.add(i)
    return sorted(found)


def _may_be_people(words: Words, i: int) -> bool:
    is_called = words.dep[i] in ("npadvmod", "appos") and words.quote[i] > 0
    speaks = (
        words.dep[i] == "nsubj" and words.lemma[words.head[i]] in forms.SPEECH_VERBS
    )
    is_noun = words.tag[i].startswith("NN")
    return sort_of(words, i) not in _NOT_PEOPLE or (is_noun and (is_called or speaks))
