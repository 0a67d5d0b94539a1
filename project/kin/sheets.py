"""Number a passage's mentions and its kin of *one* for a labeller."""

from collections.abc import Sequence

from spacy.tokens import Doc

from spacy_manaphor.results.schema import Record
from spacy_manaphor.text import forms
from spacy_manaphor.text.candidates import find_mentions
from spacy_manaphor.text.kin import kin_form, modifies_next
from spacy_manaphor.text.traits import Sort, sort_of
from spacy_manaphor.text.words import Words, read_words

_PARTICIPANTS = forms.SPEAKER | forms.HEARER | forms.WE


def make_sheet(doc: Doc, turns: Sequence[Record]) -> tuple[Record, str]:
    """The offsets of the numbered words, and what the labeller reads."""
    words, text = read_words(doc), doc.text
    everything = range(len(words))
    starred = {
        i for i in everything if kin_form(words, i) and not modifies_next(words, i)
    }
    heads = {i for i in find_mentions(words, everything) if _may_refer(words, i)}
    heads.update(i for i in everything if words.lower[i] in forms.THEY)
    numbered = sorted(starred | heads)
    marks = [
        (words.end[i], f"/{'*' * (i in starred)}{n}") for n, i in enumerate(numbered, 1)
    ]
    marks += ((turn["span"][0], f"<{turn['speaker']}> ") for turn in turns)
    for at, mark in sorted(marks, reverse=True):
        text = text[:at] + mark + text[at:]
    key = {
        "words": [words.offsets(i) for i in numbered],
        "starred": [n for n, i in enumerate(numbered, 1) if i in starred],
        "participants": [
            words.offsets(i) for i in everything if words.lower[i] in _PARTICIPANTS
        ],
    }
    return key, text


def _may_refer(words: Words, i: int) -> bool:
    sort = sort_of(words, i)
    if sort == Sort.OTHER or words.lower[i] in _PARTICIPANTS:
        return i in words.opaque
    return sort < Sort.MAN or words.dep[i] != "compound"
