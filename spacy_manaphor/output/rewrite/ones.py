"""Put the fill of each anaphoric *one*, and of its kin, in its place."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from ...results.records import OneAnaphor
from ...results.schema import Record
from ...results.views import view
from ...text import forms
from ...text.anaphors import is_in_compound, is_in_number
from ...text.fill import is_set_phrase, make_fill
from ...text.inflection import with_article
from ...text.phrases import Modifier, one_phrase
from ...text.words import Words
from .edits import Edit, make_edit

_SETS = {"them", "us", "you", "these", "those", "which", "whom"}
_NO_NOUNS = forms.ONES | forms.PRONOUNS | forms.PLURALS | forms.INDEFINITES


def edit_ones(doc: Doc, words: Words, records: Iterable[Record]) -> Iterator[Edit]:
    for record in records:
        anaphor: OneAnaphor = view(doc, "one_anaphors", record)
        start, end = record["word"]
        if not (inside := words.within(record["word"])):
            continue
        one = inside[0]
        fill = " ".join((anaphor.fill or _bare_fill(words, one, anaphor)).split())
        if not fill or not _has_room(words, one, fill) or not _has_noun(anaphor):
            continue
        if words.lower_at(one - 1) in ("a", "an") and words.lower[one] == "one":
            start, fill = words.start[one - 1], with_article(fill)  # "such a one"
        yield make_edit(words, start, end, fill, anaphor)


def edit_kin(doc: Doc, words: Words, records: Iterable[Record]) -> Iterator[Edit]:
    """The fill follows the word: "the other alarm", "two more tickets"."""
    for record in records:
        anaphor: OneAnaphor = view(doc, "one_anaphors", record)
        inside = words.within(record["word"])
        if not (inside and anaphor.fill and _has_noun(anaphor)):
            continue
        first = inside[-1]
        if anaphor.form == "adjective" and words.dep[first] in ("attr", "acomp"):
            continue  # "Which hotel is the cheapest?" says it all.
        last = first + (words.lower_at(first + 1) == "more")
        said = words.quoted(first, last)
        if words.lower[first] == "others":
            said = said[:-1]
        link = " of " if words.lower[last] == "couple" else " "
        text = said + link + " ".join(anaphor.fill.split())
        yield make_edit(words, *words.offsets(first, last), text, anaphor)


def _bare_fill(words: Words, one: int, anaphor: OneAnaphor) -> str:
    """The fill for a record that has an antecedent, but on which no sense model ran."""
    head = anaphor.antecedent_head
    if head is None or head.doc is not anaphor.token.doc or anaphor.relation:
        return ""
    nouns = words.within((head.idx, head.idx + len(head)))
    inherited = [
        Modifier(inside[-1], inside[0], inside[-1])
        for span in anaphor.inherited or ()
        if (inside := words.within((span.start_char, span.end_char)))
    ]
    if not nouns:
        return ""
    return make_fill(words, one_phrase(words, one), nouns[-1], inherited) or ""


def _has_room(words: Words, one: int, fill: str) -> bool:
    """Whether a noun reads well here, whatever the record says."""
    after = [words.lower_at(one + n) for n in (1, 2, 3)]
    if is_set_phrase(words, one) or after == ["at", "a", "time"]:
        return False
    if after[0] == "of" and after[1] in _SETS:
        return False
    touches = words.touches(one + 1)
    if touches and after[0] == "'" and words.lower[one] == "ones":
        return fill.endswith("s") or bool(words.quote[one])  # Not "the children' toys".
    return not (is_in_compound(words, one) or is_in_number(words, one))


def _has_noun(anaphor: OneAnaphor) -> bool:
    head = anaphor.antecedent_head
    if head is None:
        return True
    is_stray = head.is_punct or (len(head) == 1 and head.is_lower)
    return not (head.lower_ in _NO_NOUNS or head.like_num or is_stray)
