"""Lay a Doc's tokens and their parse over its clean text, a row for each word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc

from . import forms
from .cleaning import OPAQUE, CleanText
from .labels import LABEL_AT_END
from .lexicon import attribute, noun_class
from .quotes import straighten

COLUMNS: list[Any] = ["IDX", "LENGTH", "TAG", "DEP", "LEMMA", "HEAD", "SENT_START"]
_PIECE = re.compile(
    r"[^\W_]+(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b"
    rf"|(?i:{'|'.join(sorted(forms.ABBREVIATIONS))})\.|(?:[A-HJ-Z]\.)+(?=\s)"
    r"|\d+(?:[.,]\d+)+|(?:[OD]'(?=[A-Z]))?[^\W_]+(?:&[^\W_]+)*|\S"
)
_INNER_ANAPHOR = re.compile(
    rf"(?<![^\W_])(?<!\w[./@_])(?:{'|'.join(sorted(forms.ONES | forms.PLURALS))})"
    r"(?![^\W_]|[./@_]\w|://)",
    re.IGNORECASE,
)
# Each one's lemma, and the tags that it may have.
_CONTRACTIONS = {
    "n't": ("not", ("RB",)),
    "'m": ("be", ("VBP",)),
    "'re": ("be", ("VBP",)),
    "'ve": ("have", ("VBP", "VB")),
    "'ll": ("will", ("MD",)),
    "'d": ("would", ("MD", "VBD")),
}
_NO_ROLES = ("punct", "dep", "")


@dataclass(slots=True)
class Row:
    #: In the clean text.
    start: int
    end: int
    tag: str
    dep: str
    lemma: str
    #: The number of a row: its own if it is a root.
    head: int = -1
    opens_sentence: bool = False
    #: For a word that is not read in parts: "code", "address", "name" or "title".
    opaque: str = ""


def read_rows(doc: Doc, cleaned: CleanText) -> list[Row]:
    """Whitespace and markup get no row, and merged tokens are taken apart again."""
    text = cleaned.text
    table: Any = doc.to_array(COLUMNS).reshape(len(doc), len(COLUMNS))
    strings = {k: doc.vocab.strings[k] for k in set(table[:, 2:5].ravel().tolist())}
    places = table[:, :2].astype("int64")
    starts = cleaned.starts.searchsorted(places[:, 0]).tolist()
    ends = cleaned.starts.searchsorted(places.sum(1)).tolist()
    steps = table[:, 5].astype("int64").tolist()
    heads = without_cycles([t + step for t, step in enumerate(steps)])
    dots = {match.start() for match in LABEL_AT_END.finditer(text)}

    rows: list[Row] = []
    tokens: list[int] = []  # For each row, the token that it came from.
    row_of: dict[int, int] = {}  # For a token, its main row.
    opens = False
    for t, (idx, length, tag, dep, lemma, _, sent_start) in enumerate(table.tolist()):
        start, end = starts[t], ends[t]
        opens = opens or sent_start == 1
        row = Row(start, end, strings[tag], strings[dep], strings[lemma])
        word = text[start:end]
        if "'" in word and "’" in doc[t].text:
            _mend_contraction(row, word)
        is_changed = len(word) != length
        if word.isalnum() or not (is_changed or end - 1 in dots or _has_parts(word)):
            parts, main = [row], 0
            if is_changed:
                row.lemma = word
        elif parts := list(_split(word, row)):
            main = next(i for i, part in enumerate(parts) if part.dep == row.dep)
        else:
            if (
                rows
                and text[rows[-1].start] == OPAQUE
                and cleaned.ends[rows[-1].start] > idx
            ):
                # The token is a later part of inline code or an address.
                row_of[t], opens = len(rows) - 1, False
                if heads[tokens[-1]] == t or rows[-1].dep in _NO_ROLES:
                    rows[-1].dep, tokens[-1] = row.dep, t
            continue
        parts[0].opens_sentence, opens = opens, False
        for part in parts:
            part.head = len(rows) + main
        row_of[t] = len(rows) + main
        rows += parts
        tokens += [t] * len(parts)

    for i, (row, t) in enumerate(zip(rows, tokens, strict=True)):
        if row.head == i:
            while row_of.get(t, i) == i and heads[t] != t:
                t = heads[t]
            row.head = row_of.get(t, i)
    for row, head in zip(rows, without_cycles([r.head for r in rows]), strict=True):
        row.head = head
    return rows


def without_cycles(heads: Sequence[int]) -> list[int]:
    """Parsing a Doc twice can leave cycles of heads. A word of each becomes a root."""
    mended = list(heads)
    reached_from = [-1] * len(heads)
    for start in range(len(heads)):
        i = start
        while reached_from[i] < 0:
            reached_from[i] = start
            i = mended[i]
        if reached_from[i] == start:
            mended[i] = i
    return mended


def _mend_contraction(row: Row, word: str) -> None:
    """The base pipeline knows these much better with a straight apostrophe."""
    lemma, tags = _CONTRACTIONS.get(word.lower(), (straighten(row.lemma), ()))
    if tags and row.tag not in tags:
        row.tag = tags[0]
    if "’" in row.lemma:
        row.lemma = "be" if word == "'s" and row.tag == "VBZ" else lemma
    if lemma == "not" and row.dep != "ROOT":
        row.dep = "neg"


def _has_parts(token: str) -> bool:
    # The tokenizer takes the end of "so was I." for an initial.
    if token == "I." or token.split() != [token] or OPAQUE in token:
        return True
    return bool(_INNER_ANAPHOR.search(token))


def _split(token: str, whole: Row) -> Iterator[Row]:
    """Guess the words of a token that holds several, whose own tags are lost."""
    pieces = list(_PIECE.finditer(token))
    lowers = [piece.group().lower() for piece in pieces]
    end = lowers.index("of", 1) if "of" in lowers[1:] else len(pieces)
    nouns = (i for i in range(end) if lowers[i][0].isalnum() or lowers[i] == OPAQUE)
    main = max((i for i in nouns if lowers[i] != "n't"), default=0)
    for i, (piece, lower) in enumerate(zip(pieces, lowers, strict=True)):
        if i == main:
            tag, dep = whole.tag, whole.dep
        else:
            tag, dep = _guess_role(piece.group())
            if lowers[i + 1 : i + 2] == ["'s"]:
                dep = "poss"
            if dep == whole.dep:
                dep = "nmod" if dep != "nmod" else "dep"
        last = whole.lemma.rpartition(" ")[2]
        is_lemma = i == main == len(pieces) - 1 and last.isalnum()
        start, end = whole.start + piece.start(), whole.start + piece.end()
        yield Row(start, end, tag, dep, last if is_lemma else lower)


def _guess_role(word: str) -> tuple[str, str]:
    lower = word.lower()
    if lower == "'s":
        return "POS", "case"
    if word in (".", "!", "?"):
        return ".", "punct"
    if not word[0].isalnum():
        return ("HYPH" if word == "-" else ","), "punct"
    if lower in forms.DETERMINERS:
        return "DT", "det"
    if lower in forms.POSSESSIVES:
        return "PRP$", "poss"
    if lower in forms.NUMBERS or word.isdigit():
        return "CD", "nummod"
    if word[0].isupper():
        return "NNP", "compound"
    if noun_class(lower) and not attribute(lower):
        return "NN", "compound"
    return "JJ", "amod"
