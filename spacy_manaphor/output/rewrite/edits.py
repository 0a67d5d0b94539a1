"""What `rewrite` returns."""

import re
from dataclasses import dataclass

from ...results.records import Mention, OneAnaphor, PluralAnaphor
from ...text.words import Words

Anaphor = OneAnaphor | PluralAnaphor | Mention

_LINE_BREAK = re.compile(r"\s*[\r\n]\s*")


@dataclass(frozen=True)
class Edit:
    """`replacement` takes the place of `doc.text[start:end]`."""

    start: int
    end: int
    replacement: str
    anaphor: Anaphor


@dataclass(frozen=True)
class Rewrite:
    """The new text, and the edits that made it, in text order."""

    text: str
    edits: list[Edit]

    def __str__(self) -> str:
        return self.text


def make_edit(words: Words, start: int, end: int, text: str, anaphor: Anaphor) -> Edit:
    """An edit with the capitals and the line break of what it replaces."""
    old = words.source[start:end]
    if old.isupper():
        text = text if "`" in text else text.upper()
    elif old[0].isupper() and re.match(r"[^\W_]+(?:['’-]\w+)*(?:[ ,]|$)", text):
        # "iPhone" and "report.pdf" keep their spelling.
        first, *_ = text.split()
        text = text[0].upper() + text[1:] if first.islower() else text
    if line_break := _LINE_BREAK.search(old):
        text = re.sub(r"(`.*?`)| ", lambda m: m[1] or line_break[0], text, count=1)
    return Edit(start, end, text, anaphor)


def apostrophe_near(words: Words, at: int) -> str:
    around = words.source[max(0, at - 1000) : at + 1000]
    curly, straight = (sum(map(around.count, marks)) for marks in ("’“", "'\""))
    return "’" if curly > straight else "'"
