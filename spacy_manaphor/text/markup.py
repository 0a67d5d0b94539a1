"""Find what is not prose: code, addresses, tags, citations and Markdown's marks."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

#: "mark" is not read, and "block" is not read and ends a paragraph. The others are read
#: as one word each: inline "code", an "address" or path, and a "name" like Ann_Lee.
Kind = Literal["mark", "block", "code", "address", "name"]
HIDDEN = ("mark", "block")


class Markup(NamedTuple):
    start: int
    end: int
    kind: Kind


_GUTENBERG_START = re.compile(
    r"^ {0,40}\*{3} ?START OF (?:THE |THIS )?PROJECT GUTENBERG[^*]{0,300}\*{3}"
    r"(?:\s*(?:Produced by|E-?text prepared by)(?:[^\r\n]+\r?\n){1,6})?"
    r"|^\*END\*THE SMALL PRINT.*",
    re.MULTILINE | re.IGNORECASE,
)
_GUTENBERG_END = re.compile(
    r"^ {0,40}(?:\*{3} ?)?End of (?:the |this )?"
    r"Project Gutenberg(?:'s| e-?(?:book|text))",
    re.MULTILINE | re.IGNORECASE,
)
_GUTENBERG_TITLE = re.compile(
    r"^\W{0,3}(?:The )?Project Gutenberg(?:'s| e-?(?:book|text))",
    re.MULTILINE | re.IGNORECASE,
)
_MAX_NOTICE = 30_000
_TIME = r"\d\d?:\d\d(?::\d\d)?[.,]\d{3}"
_CUE = r"(?:\d{1,9}|(?:(?<=\n\n)|(?<=\n\r\n))[\w-]{1,60})"
_BLOCKS = re.compile(
    # A Markdown file's front matter
    r"\A---\r?\n[\w-]+:(?:.*\n){1,60}?---(?=\r?$)"
    # Subtitles
    rf"|\AWEBVTT.*|^(?:{_CUE}\r?\n)?{_TIME} --> {_TIME}.*"
    # A formula, and a fence that opens at the end of a line of prose
    r"|\$\$[^$]{1,2000}\$\$|(?<=[^\s>*+-] )(?<!\d[.)] )```\w{0,20}\r?\n[^`]{1,5000}```"
    # The definition of a link, and a template's directive
    r"|^ {0,3}\[[^\]\n^]{1,200}\]:\s{1,3}<?[^\s/.#]{0,200}[/.#]\S+"
    r"(?: [\"'(].*)?(?=\r?$)"
    r"|^\{\{.*\}\}(?=\r?$)",
    re.MULTILINE,
)
_ELEMENT = re.compile(
    r"<!--|<(script|style|pre|textarea|svg|code|kbd|samp|tt)(?:\s[^<>]{0,500})?>",
    re.IGNORECASE,
)
_INLINE_ELEMENTS = ("code", "kbd", "samp", "tt")

_URL_CHAR = r"[^\s<>()\[\]\"“”`|]"
_URL_REST = rf"(?:{_URL_CHAR}|\({_URL_CHAR}{{0,80}}\))*(?<![.,;:!?'’*_~])"
_SEGMENT = r"[\w.@%+~-]{1,100}+"
_DOMAINS = "com|org|net|edu|gov|io|dev|ai|info|co|app|uk|de"
_EXTENSIONS = (
    "py|js|ts|rs|go|c|h|cpp|java|rb|sh|md|rst|txt|cfg|ini|toml|ya?ml|jsonl?|xml|html?"
    "|css|csv|tsv|pdf|docx?|xlsx?|pptx?|png|jpe?g|gif|svg|zip|gz|log|lock|exe|sql"
)
_ADDRESS = "|".join(
    [
        rf"(?i:[a-z][a-z0-9+]{{1,15}}://|www\.|mailto:|git@){_URL_REST}",
        rf"(?:(?:[\w-]{{1,63}}+\.){{1,5}}[a-z]{{2,6}}|localhost|\d{{1,3}}(?:\.\d{{1,3}}){{3}})"
        rf"(?::\d{{2,5}})?/{_URL_REST}",
        r"[^\W_][\w.+-]{0,63}+@[\w-]{1,63}+(?:\.[a-zA-Z0-9-]{1,63})+",
        rf"(?:[a-z0-9-]{{1,63}}+\.){{1,5}}(?:{_DOMAINS})\b(?!\.\w)",
        # One slash between two words is prose: "and/or".
        rf"(?:~|\.\.?|\$[A-Z_]{{2,30}})?(?:/{_SEGMENT}){{1,30}}/?",
        rf"(?:[A-Za-z]:|\.\.?|\\|%\w+%)(?:\\{_SEGMENT}){{1,30}}\\?",
        rf"(?:{_SEGMENT}[/\\]){{1,30}}[\w.-]{{0,100}}\.(?:{_EXTENSIONS})\b",
        rf"(?:{_SEGMENT}/){{3,30}}(?:{_SEGMENT})?|{_SEGMENT}/(?:{_SEGMENT}/){{1,2}}(?!\w)",
    ]
)
_CITATION = (
    r"\[(?:\^[\w-]{1,30}|(?:(?:note|nb|n) )?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|[a-z]"
    r"|[a-z ]{3,30} needed|(?:by )?wh(?:o|om|en|ich|ere|y)\?|edit|sic|update)\]"
    r"(?:\([^()\n]{1,300}\))?"
    # Whatever is glued to the end of a word in brackets, raised or as a dagger
    r"|(?<=[\w.,])\[[^\[\]\n]{1,40}\](?![\w(])|【\d[^【】\n]{0,40}】"
    r"|(?:(?<=[^\W\d]{3})|(?<=[.,]))[⁰¹²³⁴-⁹†‡]{1,6}"
    # Templates and subtitles' styles
    r"|\{\{[#a-z][^{}\n]{0,300}\|[^{}\n]{0,500}\}\}|\{\\[^{}\n]{1,40}\}"
    r"|<sup[^<>]{0,200}>(?:<[^<>]{1,300}>|[\[\]\d,]){1,20}?</sup>"
)
_WORDS = re.compile(
    rf"(?P<mark>{_CITATION})"
    rf"|(?<![^\W_])(?<![/\\.@<-])(?:(?P<address>{_ADDRESS})"
    r"|(?P<name>@\w{2,40}|[A-Z][^\W_]{0,40}+(?:_[^\W_]{1,40}){1,4}(?![\w.]\w))"
    rf"|(?P<code>[^\W_][\w-]{{0,100}}+(?:\.[\w-]{{1,40}}){{0,3}}?\.(?:{_EXTENSIONS})\b"
    r"|[^\W_]{1,40}+(?:(?:_|::)[^\W_]{1,40}){1,9}(?:\(\))?"
    r"|[^\W\d][\w.]{0,60}+\(\)|#[^\W\d]\w{1,60}|\$?\{\{? ?[\w.]{1,40} ?\}\}?"
    r"|(?<![^ (])--[a-z]{1,30}(?:-[a-z]{1,30}){1,9}))"
)
# Each of those has one of these, and most lines of prose have none.
_HINT = re.compile(r"[\[/\\@_#{【⁰¹²³⁴-⁹†‡]|\w\.\w|::| --\w|\(\)")
_CHUNK = re.compile(r"[^\n]+")


def find_boilerplate(text: str) -> Iterator[Markup]:
    """Whole stretches that are no prose, whatever they hold."""
    if "GUTENBERG" in text or "Gutenberg" in text:
        yield from _gutenberg(text)
    for match in _BLOCKS.finditer(text):
        yield Markup(*match.span(), "block")


def _gutenberg(text: str) -> Iterator[Markup]:
    """Project Gutenberg's headers and licences, also in books that were joined."""
    headers, done = [], 0
    for mark in _GUTENBERG_START.finditer(text):
        earliest = max(done, mark.start() - _MAX_NOTICE)
        title = _GUTENBERG_TITLE.search(text, earliest, mark.start())
        start = title.start() if title else mark.start() * (earliest > 0)
        headers.append(Markup(start, done := mark.end(), "block"))
    yield from headers
    ends = [*(header.start for header in headers), len(text)]
    for mark in _GUTENBERG_END.finditer(text):
        end = ends[bisect_right(ends, mark.start())]
        is_licence = end - mark.start() <= _MAX_NOTICE
        yield Markup(mark.start(), end if is_licence else mark.end(), "block")


def find_elements(text: str) -> Iterator[Markup]:
    """HTML comments, and the elements that hold code."""
    at, unclosed = 0, set()
    while opening := _ELEMENT.search(text, at):
        name, at = (opening[1] or "").lower(), opening.end()
        is_quoted = text[opening.start() - 1 : opening.start()] == "`"
        if name in unclosed or is_quoted:
            continue
        closing = re.compile(f"</{name}>" if name else "-->", re.IGNORECASE)
        if not (found := closing.search(text, at)):
            unclosed.add(name)
            continue
        kind: Kind = "code" if name in _INLINE_ELEMENTS else "block" if name else "mark"
        yield Markup(opening.start(), at := found.end(), kind)


def find_technical_words(text: str) -> Iterator[Markup]:
    """Citation marks, addresses, paths, file names and identifiers."""
    for line in _CHUNK.finditer(text) if _HINT.search(text) else ():
        if not _HINT.search(line[0]):
            continue
        for match in _WORDS.finditer(text, *line.span()):
            start, kind = match.start(), match.lastgroup
            # A sentence's full stop, and a mark of emphasis, are no part of a path.
            word = match[0].rstrip("._") if kind == "address" else match[0]
            if any(map(str.isalpha, word)) or kind == "mark":
                yield Markup(start, start + len(word), kind)  # type: ignore[arg-type]


def mask(text: str, found: Iterable[Markup], hidden: str, word: str) -> str:
    """The text with these characters in place of markup. Line breaks stay."""
    parts: list[str] = []
    done = 0
    for start, end, kind in sorted(found):
        if (start := max(start, done)) < end:
            filler = hidden if kind in HIDDEN else word
            parts += text[done:start], re.sub(r"[^\r\n]", filler, text[start:end])
            done = end
    return "".join([*parts, text[done:]])


def without_overlaps(found: Iterable[Markup]) -> list[Markup]:
    """In order. Of two that overlap, the earlier one holds, or else the longer."""
    kept: list[Markup] = []
    done = 0
    for item in sorted(found, key=lambda m: (m.start, m.end > m.start, -m.end)):
        if item.start >= done:
            kept.append(item)
        elif item.end > done and item.kind in HIDDEN:
            kept.append(item._replace(start=done))
        else:
            continue
        done = item.end
    return kept
