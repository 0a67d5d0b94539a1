"""The last check of an edit, whatever the records say and whoever made them."""

import re
from bisect import bisect_left

from ...text import forms
from ...text.markup import find_technical_words
from ...text.words import Words
from .edits import Edit

_CODE = re.compile(r"(`+).+?\1|<code>.*?</code>", re.DOTALL)
_PAIR = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|“[^“”]*”|\"[^\"]*\"|‘[^‘]*’")
# An apostrophe may stand alone, but not at the start of a word.
_LOOSE = re.compile(r"[()\[\]{}<>“”\"‘`*|]|(?<![\w.])['_]|_(?!\w)")
_SENTENCE_END = re.compile(r"(\w+)[.!?…]+[\"'”’)]*\s+\w")
_PROSE_BEFORE = re.compile(r"(?:^|(?<!\w)[(\[\"']|[,;!?…—–]|\.\.|\S--)$")
# Only a noun can keep a contraction: "the kitten's mine", not "Tom're".
_PROSE_AFTER = re.compile(r"$|[,;!?…—–)\]\"]|--|[.:'-](?![^\W\d])|'s\b")
_MAX_REPLACEMENT = 500


def is_safe(words: Words, edit: Edit) -> bool:
    """False if the edit would touch markup, split a word, cross a sentence's end, or
    leave a bracket or a quote open.
    """
    inside = words.within((edit.start, edit.end))
    if not inside or words.sentence[inside[0]] != words.sentence[inside[-1]]:
        return False
    old = words.source[edit.start : edit.end]
    return (
        len(edit.replacement) <= _MAX_REPLACEMENT
        and _is_whole(words, edit, inside)
        and not _touches_markup(words, edit)
        and _is_balanced(old)
        and _is_balanced(edit.replacement)
        and _is_one_phrase(edit.replacement)
    )


def _is_whole(words: Words, edit: Edit, inside: range) -> bool:
    first, last = inside[0], inside[-1]
    if (edit.start, edit.end) != words.offsets(first, last):
        return False
    before, after = _glued(words, first, -1), _glued(words, last, 1)
    # A missing space after a sentence is no "object.one".
    opens = before.endswith((".", ":")) and words.text[first].istitle()
    return bool((opens or _PROSE_BEFORE.search(before)) and _PROSE_AFTER.match(after))


def _glued(words: Words, i: int, step: int) -> str:
    """What stands on this side of the word without a space, up to three words."""
    glued: list[str] = []
    while len(glued) < 3 and words.touches(max(i, i + step)):
        i += step
        glued.append("x" if i in words.opaque else words.lower[i])
    return "".join(glued[::step])


def _touches_markup(words: Words, edit: Edit) -> bool:
    at = bisect_left(words.markup, edit.end, key=lambda markup: markup.start)
    return at > 0 and words.markup[at - 1].end > edit.start


def _is_balanced(text: str) -> bool:
    text, count = _CODE.sub("x", text), 1
    while count:
        text, count = _PAIR.subn(lambda pair: pair[0][1:-1], text)
    return not _LOOSE.search(re.sub(r"(?<=\w)\*(?=\w)|(?<!\w)'\w[^']*'", "x", text))


def _is_one_phrase(text: str) -> bool:
    text = _CODE.sub("x", text)
    if any(kind in ("mark", "address") for _, _, kind in find_technical_words(text)):
        return False
    stops = (match[1].lower() for match in _SENTENCE_END.finditer(text))
    return all(len(word) == 1 or word in forms.ABBREVIATIONS for word in stops)
