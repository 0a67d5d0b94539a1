"""Find letters in a text: what stands between a salutation and a signature."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from .quotations import quoted_words
from .words import Words

_MAX_LINE, _MAX_LETTER = 9, 4000
_SALUTATION = re.compile(
    r"(?:(?:my )?(?:dear|dearest|darling)|hi|hello|honou?red|sirs?|madam|gentlemen)\b"
)
_CLOSING = re.compile(
    r"\b(?:yours?|sincerely|faithfully|affectionate(?:ly)?|regards|love|ever|best|"
    r"thanks|cheers|wishes|servant)\b"
)
_STOP = re.compile(r"^[,:—-]|[,:](?:--|—)")
_DASHES = ("-", "--", "—")


class Letter(NamedTuple):
    words: range
    #: The last words of the salutation and of the signature.
    reader: int | None
    writer: int
    is_quoted: bool


def find_letters(words: Words) -> list[Letter]:
    letters = list(_with_salutations(words))
    signed = {letter.writer for letter in letters}
    # A quotation of several paragraphs that ends in a bare name is a letter too.
    start = 0
    for quote in quoted_words(words):
        start = start if quote.continues else quote.start
        names = [i for i in range(quote.start, quote.end) if words.text[i][0].isalpha()]
        is_name = 1 < len(names) < 5 and all(words.text[i][0].isupper() for i in names)
        if quote.continues and is_name and names[-1] not in signed:
            letters.append(Letter(range(start, quote.end), None, names[-1], True))
    return letters


def _with_salutations(words: Words) -> Iterator[Letter]:
    runs = groupby(range(len(words)), words.paragraph.__getitem__)
    paragraphs = [range(run[0], run[-1] + 1) for run in (list(g) for _, g in runs)]
    opened: tuple[int, int] | None = None
    for paragraph in paragraphs:
        if words.speaker[paragraph.start] is not None:
            opened = None
        elif (reader := _salutation(words, paragraph)) is not None:
            opened = paragraph.start, reader
        elif opened and paragraph.start - opened[0] > _MAX_LETTER:
            opened = None
        elif opened and (writer := _signature(words, paragraph)) is not None:
            start, reader = opened
            is_quoted = words.text[start] in "\"'"
            yield Letter(range(start, paragraph.stop), reader, writer, is_quoted)
            opened = None


def _salutation(words: Words, paragraph: range) -> int | None:
    """It has a line of its own, or a dash after it: "Dear Tom,--I am well"."""
    first = paragraph.start + (words.text[paragraph.start] in "\"'")
    line = range(first, min(paragraph.stop, first + _MAX_LINE))
    if not _SALUTATION.match(" ".join(words.lower[first : first + 2])):
        return None
    end = next((i for i in line if _STOP.search(words.text[i])), line.stop)
    if end in line and words.text[end][0].isalpha():  # One token: "Tom,--I"
        return end
    is_alone = end + 1 >= paragraph.stop and words.text[end - 1][-1].isalpha()
    has_dash = any(
        words.lower_at(i).lstrip(",:") in _DASHES[1:] for i in (end, end + 1)
    )
    return end - 1 if is_alone or has_dash else None


def _signature(words: Words, paragraph: range) -> int | None:
    """A name that ends the paragraph, after a closing such as "Yours truly,"."""
    last = paragraph.stop - 1
    while last > paragraph.start and not words.text[last][0].isalpha():
        last -= 1
    first = last + 1
    while first > paragraph.start and (
        words.text[first - 1][0].isupper() or words.text[first - 1] == "."
    ):
        first -= 1
    if first > last or last - first > 5 or len(paragraph) > 2 * _MAX_LINE:
        return None
    before = first - 1
    while before > 0 and words.text[before] in ('"', "'", *_DASHES):
        before -= 1
    is_set_off = words.text[before] == "," or before < paragraph.start
    closing = " ".join(words.lower[max(0, before - _MAX_LINE) : before + 1])
    is_name = not _CLOSING.fullmatch(words.lower[last])
    return last if is_set_off and is_name and _CLOSING.search(closing) else None
