"""Turns that are typed as lines, "Ann: hello", as in chat logs and interviews."""

import re
from collections.abc import Iterator

from spacy.lang.en.stop_words import STOP_WORDS

from . import forms
from .conversation import Turn
from .lexicon import noun_class
from .lines import ends_in_title

_CLOCK = r"(?:[\d./-]{6,10},? ?T?)?\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?"
_STAMP = rf"(?:[\[(]{_CLOCK}[\])]|{_CLOCK})"
_NAME = (
    r"@?[^\W\d_][\w.'-]{0,30}+(?: (?:v[ao]n |de |da )?[A-Z\d#][\w.'-]{0,30}+){0,2}"
    r"|\+\d[\d ()-]{6,18}\d"
)
_EMOJI = r"(?: ?[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]{1,4})?"
_LABEL = re.compile(
    rf"(?:^|(?<=\r))[ \t]{{0,3}}(?:{_STAMP}(?: -)? )?"
    rf"(?:(?:\*\*|\[)?(?P<name>{_NAME}){_EMOJI}(?:\*\*|\])?"
    rf"(?: {_STAMP}| \([^()\n]{{1,30}}\))?:(?:\*\*)?"
    rf"|<[ @+]?(?P<nick>[^\W\d_][\w-]{{0,30}})>(?= ))(?=\s)",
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
    "ingredients dear hi hello p li div td th span b i em strong".split()
)
_FIELDS = set(
    "act attribute cognition communication event location possession quantity relation "
    "state time artifact motive substance".split()
)
_SHORT_SPEAKERS = ("A", "Q", "B", "Me", "me", "You", "Her", "Him", "Will", "May")
# Characters. Labels that stand further apart are not one conversation.
_MAX_TURN = 4000
_MAX_HEADING = 40


def find_typed_turns(text: str) -> Iterator[tuple[int, Turn]]:
    """Where each label starts, and the turn that it introduces."""
    if ":" not in text and "<" not in text:
        return
    for labels in _conversations(text):
        gap = _BLANK_LINE.search(text, labels[-1].end() + 2)
        ends = [label.start() for label in labels[1:]]
        ends.append(gap.start() if gap else len(text))
        if _are_speakers(labels) and _SPEECH.search(text, labels[0].end(), ends[-1]):
            for label, end in zip(labels, ends, strict=True):
                yield label.start(), Turn(label.end(), end, _speaker(label))


def _are_speakers(labels: list[re.Match[str]]) -> bool:
    """False for a form's fields: "Price:", "Colour:"."""
    names = {_speaker(label).lower() for label in labels}
    if len(names) == 1:
        return len(labels) > 1 and noun_class(*names) in ("", "person")
    return len(names) < len(labels) or not all(noun_class(n) in _FIELDS for n in names)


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
        if not _is_wrapped(before) or (
            labels and not _BLANK_LINE.search(text, labels[-1].end(), start)
        ):
            labels.append(label)
    if labels:
        yield labels


def _is_wrapped(before: str) -> bool:
    """Whether the line before may run on into this one."""
    shown = before.rstrip()
    is_closed = shown[-1:] in ".!?:\"')" and not ends_in_title(shown)
    if is_closed or _BLANK_LINE.search(before, len(shown)):
        return False
    return len(shown.splitlines()[-1]) > _MAX_HEADING


def _speaker(label: re.Match[str]) -> str:
    return label["name"] or label["nick"]


def _names_speaker(label: re.Match[str]) -> bool:
    name = _speaker(label)
    if name in _SHORT_SPEAKERS and label["name"]:
        return True
    first = name.split()[0].lower().rstrip(".")
    return first not in _CAPTIONS and name.lower() not in STOP_WORDS
