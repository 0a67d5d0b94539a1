"""Turns that are typed as lines, "Ann: hello", as in chat logs and interviews."""

import re
from collections import Counter
from collections.abc import Iterator

from spacy.lang.en.stop_words import STOP_WORDS

from . import forms
from .conversation import Turn

_CLOCK = r"(?:[\d./-]{6,10},? ?T?)?\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?"
_STAMP = rf"(?:[\[(]{_CLOCK}[\])]|{_CLOCK})"
_NAME = r"@?[^\W\d_][\w.'-]{0,30}+(?: [A-Z\d#][\w.'-]{0,30}+){0,2}"
_LABEL = re.compile(
    rf"(?:^|(?<=\r))[ \t]{{0,3}}(?:{_STAMP}(?: -)? )?"
    rf"(?:(?:\*\*)?(?P<name>{_NAME})(?:\*\*)?"
    rf"(?: {_STAMP}| \([^()\n]{{1,30}}\))?:(?:\*\*)?"
    rf"|<(?P<nick>[^\W\d_][\w-]{{0,30}})>(?= ))(?=\s)",
    re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n|\r[ \t]*\r")
_SPEECH = re.compile(
    rf"[.?!](?:\s|$)|\b(?:{'|'.join(sorted(forms.PRONOUNS | forms.PLURALS))})\b",
    re.IGNORECASE,
)
_CAPTIONS = set(
    "note notes warning tip hint caution important example update edit source ps p.s "
    "step chapter part section figure table listing filename option item subject date "
    "cc bcc re sent title author summary result problem solution pros cons todo "
    "ingredients p li div td th span b i em strong".split()
)
_SHORT_SPEAKERS = ("A", "Q", "B", "Me", "me", "You", "Her", "Him", "Will", "May")
# Characters. Labels that stand further apart are not one conversation.
_MAX_TURN = 4000


def find_typed_turns(text: str) -> Iterator[tuple[int, Turn]]:
    """Where each label starts, and the turn that it introduces."""
    if ":" not in text and "<" not in text:
        return
    for labels in _conversations(text):
        names = Counter(map(_speaker, labels))
        gap = _BLANK_LINE.search(text, labels[-1].end() + 2)
        ends = [label.start() for label in labels[1:]]
        ends.append(gap.start() if gap else len(text))
        if len(names) > 1 and _SPEECH.search(text, labels[0].end(), ends[-1]):
            for label, end in zip(labels, ends, strict=True):
                yield label.start(), Turn(label.end(), end, _speaker(label))


def _conversations(text: str) -> Iterator[list[re.Match[str]]]:
    labels: list[re.Match[str]] = []
    for label in filter(_names_speaker, _LABEL.finditer(text)):
        start = label.start()
        is_near = labels and start - labels[-1].end() < _MAX_TURN
        if labels and not is_near:
            yield labels
            labels = []
        # In wrapped prose, a line may start with a word and a colon by chance.
        before = text[max(0, start - 200) : start]
        is_closed = before.rstrip()[-1:] in ".!?:\"')" or _ends_paragraph(before)
        if is_closed or (
            labels and not _BLANK_LINE.search(text, labels[-1].end(), start)
        ):
            labels.append(label)
    if labels:
        yield labels


def _ends_paragraph(before: str) -> bool:
    return bool(_BLANK_LINE.search(before, len(before.rstrip())))


def _speaker(label: re.Match[str]) -> str:
    return label["name"] or label["nick"]


def _names_speaker(label: re.Match[str]) -> bool:
    name = _speaker(label)
    if name in _SHORT_SPEAKERS and label["name"]:
        return True
    first = name.split()[0].lower().rstrip(".")
    return first not in _CAPTIONS and name.lower() not in STOP_WORDS
