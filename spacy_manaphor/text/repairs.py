"""Mend a parse where the text's layout or spelling knows better than the parser."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import starmap

from . import forms
from .boundaries import mend_sentences
from .cleaning import OPAQUE, CleanText
from .kinship import KIN
from .labels import LABELLED_NOUNS, is_label
from .layout import Layout
from .rows import Row, without_cycles
from .titles import find_titles

_MAX_ITEM = 6
_FINITE = ("VBZ", "VBP", "VBD", "MD")


def repair(
    rows: list[Row], cleaned: CleanText, layout: Layout
) -> tuple[list[Row], list[list[int]]]:
    """The mended rows, and the heads of each list of noun phrases."""
    rows = _merge(rows, list(find_titles(rows, cleaned)))
    words = [cleaned.text[row.start : row.end] for row in rows]
    starts = [row.start for row in rows]
    cuts = mend_sentences(rows, words, cleaned, layout)
    kinds = {start: kind for start, end, kind in layout.markup if start < end}
    for i, word in enumerate(words):
        if word == OPAQUE:
            rows[i].opaque = kinds[int(cleaned.starts[starts[i]])]
            _make_noun(rows[i])
        elif rows[i].tag == "." and word[0].isupper() and word != "I":
            _make_noun(rows[i])  # "AT&T." at the end of a sentence
        elif rows[i].tag == "UH" and word.lower() in KIN:
            _make_noun(rows[i])  # "Papa and I"
        elif i and words[i - 1].lower() in LABELLED_NOUNS and is_label(word):
            _attach_label(rows, words, i)

    def first_paragraph(start: int, end: int) -> range:
        first, stop = (bisect_left(starts, cleaned.position(at)) for at in (start, end))
        later = bisect_right(cuts, first)
        return range(first, min([stop, *cuts[later : later + 1]]))

    lists = [
        heads
        for items in layout.lists
        if (heads := _coordinate(rows, words, list(starmap(first_paragraph, items))))
    ]
    for row, head in zip(rows, without_cycles([r.head for r in rows]), strict=True):
        row.head = head
    return rows, sorted(lists, key=lambda heads: heads[-1])


def _merge(rows: list[Row], titles: Sequence[range]) -> list[Row]:
    """Make one name of each title."""
    if not titles:
        return rows
    first_of = {i: title.start for title in titles for i in title}
    for title in titles:
        top, first = rows[_top(rows, title)], rows[title.start]
        first.end, first.dep, first.head = rows[title[-1]].end, top.dep, top.head
        first.lemma, first.opaque = "", "title"
        _make_noun(first)
    kept = [i for i in range(len(rows)) if first_of.get(i, i) == i]
    number = {old: new for new, old in enumerate(kept)}
    for i in kept:
        rows[i].head = number[first_of.get(rows[i].head, rows[i].head)]
    return [rows[i] for i in kept]


def _top(rows: Sequence[Row], inside: range) -> int:
    """The word that hangs on no other of these."""
    tops = [i for i in inside if rows[i].head == i or rows[i].head not in inside]
    words = [i for i in tops if rows[i].dep != "punct"]
    return (words or tops or inside)[-1]


def _make_noun(row: Row) -> None:
    row.tag = "NNP"
    if row.dep in ("punct", "amod"):
        row.dep = "dep" if row.dep == "punct" else "compound"
    elif row.dep in ("advcl", "csubj"):
        row.dep = "nsubj"


def _attach_label(rows: list[Row], words: Sequence[str], i: int) -> None:
    """Make "plan B" a name that its noun heads."""
    noun, label = rows[i - 1], rows[i]
    counts = (
        words[i].isdigit() and label.head > i and label.dep in ("nummod", "compound")
    )
    if counts or label.opens_sentence or label.dep == "det":
        return
    if noun.head == i:
        noun.dep, noun.head = label.dep, i - 1 if label.head == i else label.head
    for row in rows[max(0, i - 12) : i + 12]:
        row.head = i - 1 if row.head == i else row.head
    noun.tag = "NNP"
    label.tag, label.dep, label.head = "CD", "nummod", i - 1


def _coordinate(
    rows: list[Row], words: Sequence[str], items: Sequence[range]
) -> list[int]:
    """Join the items of a list of noun phrases, as "and" would."""
    if len(items) < 2 or not all(_is_phrase(rows, words, item) for item in items):
        return []
    tops: list[int] = []
    for item in items:
        while (
            len(item) > 1
            and not words[item[-1]][0].isalnum()
            and words[item[-1]] != OPAQUE
        ):
            item = item[:-1]
        top = _top(rows, item)
        if all(words[i][0].isupper() for i in item):
            top = item[-1]
            for i in item:
                rows[i].tag, rows[i].dep, rows[i].head = "NNP", "compound", top
        elif len(item) == 1 and not rows[top].tag.startswith("NN"):
            rows[top].tag = "NN"
        rows[top].dep, rows[top].head = ("conj", tops[0]) if tops else ("ROOT", top)
        tops.append(top)
    return tops


def _is_phrase(rows: Sequence[Row], words: Sequence[str], item: range) -> bool:
    if len(item) == 1:
        return words[item[0]].lower() not in forms.PRONOUNS | forms.PLURALS
    return 0 < len(item) <= _MAX_ITEM and not any(
        words[i].lower() in forms.PRONOUNS | forms.PLURALS
        or (rows[i].tag in _FINITE and words[i].islower())
        or (i == item.start and words[i + 1] in forms.DETERMINERS)
        for i in item
    )
