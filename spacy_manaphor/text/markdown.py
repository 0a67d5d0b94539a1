"""Where Markdown's marks stand in a text. markdown-it parses, and this adds offsets."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from .markup import Kind, Markup, mask

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|[\r\n]|$)")
_BLOCK_HINT = re.compile(
    r"(?:^|(?<=\r))(?: {4}|\t| {0,3}(?:[-+*>#|=:~`_•◦▪‣]|\d{1,9}[.)]|\(?a[.)]))",
    re.MULTILINE,
)
_BULLET = re.compile(r"(?:^|(?<=\r))([ \t]*)[•◦▪‣](?=[ \t])", re.MULTILINE)
_LETTER = re.compile(r"^( {0,3})(\(?)[a-h](?=[.)] )", re.MULTILINE)
# Wrapping prose may put a dash at the start of a line.
_WRAPPED_DASH = re.compile(
    r"^([^\s*+-].{50,99}[a-z]\r?\n)-(?= [a-z].*+(?!\n[ \t]*-))", re.MULTILINE
)
_CHECKBOX = re.compile(r"\[[ xX]\] ")
_CODE_SIGN = re.compile(
    r"[{}=]|\w[(\[]|^(?:[$#>]|//|--|>>>|SELECT|FROM) |\s--?[a-z]|[^\W_]_[^\W_]|</\w"
)
_CELL_EDGE = re.compile(r"(?<!\\)\|")
# The parser's time grows faster than a paragraph's length, so a huge one is cut.
_PARAGRAPH = re.compile(r"(?:[^\n]|\n(?![ \t\r]*\n)){1,20000}+[^\n]{0,5000}")
_INLINE_HINT = re.compile(r"[*_`\[<\\]|~~")
# Not Markdown: a star inside a word, and the opening marks of ``this'' and `this'.
_LITERAL = re.compile(
    r"(?<=[^\W_])\*(?=[^\W_])"
    r"|(?<![^\s(])`{1,2}(?=\w[^`]{0,500}?\S'(?![\w`])[^`]{0,2000}(?:\Z|[\s(]`+\w))"
)
# The definition may be in another piece of the text, so the parser need not find it.
_REFERENCE_LINK = re.compile(r"(?<![\w\]])\[[^\[\]]{1,300}(\]\[[^\[\]\n]{0,100}\])")
_BLOCK_TAG = re.compile(
    r"</?(?:p|br|hr|div|h\d|[uod]l|li|d[td]|t[rdh]|table|title|blockquote|section)\b",
    re.IGNORECASE,
)
_LIST_TAG = re.compile(r"<(/?(?:[uo]l|li))\b[^<>]{0,500}>", re.IGNORECASE)

Items = list[tuple[int, int]]


def read_blocks(text: str) -> tuple[list[Markup], list[Items]]:
    """The marks of lists, headings, quotes and tables, and blocks of code; and for
    each list, where its items' first paragraphs stand.
    """
    if not _BLOCK_HINT.search(text):
        return [], []
    text = _BULLET.sub(r"\1-", text).replace("\0", " ")
    text = _LETTER.sub(lambda match: f"{match[1]}{'0' * len(match[2])}1", text)
    text = _WRAPPED_DASH.sub(r"\1x", text)
    is_html = text.lstrip().startswith("<") and bool(_BLOCK_TAG.search(text))
    lines = [match.span(1) for match in _LINE.finditer(text)]
    tokens = _parser().parse(text)
    found: list[Markup] = []
    lists: list[Items] = []
    open_lists: list[Items] = []
    read: set[int] = set()
    for n, token in enumerate(tokens):
        if token.type.endswith("list_open"):
            lists.append([])
            open_lists.append(lists[-1])
        elif token.type.endswith("list_close"):
            open_lists.pop()
        if token.map is None:
            continue
        own = lines[slice(*token.map)]
        if token.type in ("list_item_open", "heading_open", "blockquote_open"):
            found += (Markup(at, at, "block") for at in (own[0][0], own[-1][1]))
        elif token.type == "tr_open":
            found += _cell_edges(text, *own[0])
            read.add(token.map[0])
        elif token.type == "inline" and tokens[n - 1].tag not in ("td", "th"):
            found += _prefixes(text, own, token.content)
            read.update(range(*token.map))
            if tokens[n - 2].type == "list_item_open":
                open_lists[-1].append((own[0][0], own[-1][1]))
        elif token.type in ("fence", "code_block"):
            if (is_html and token.type != "fence") or _is_prose(tokens, n):
                read.update(range(*token.map))
            else:
                found.append(Markup(own[0][0], own[-1][1], "block"))
    found += (
        Markup(start, end, "block")
        for n, (start, end) in enumerate(lines)
        if n not in read and text[start:end].strip()
    )
    return found, lists


def read_html_lists(text: str) -> Iterator[Items]:
    """For each <ul> or <ol>, where its items stand."""
    open_lists: list[Items] = []
    tags = list(_LIST_TAG.finditer(text))
    for tag, following in zip(tags, [*tags[1:], None], strict=False):
        name = tag[1].lower()
        if name in ("ul", "ol"):
            open_lists.append([])
        elif open_lists and following and name == "li":
            open_lists[-1].append((tag.end(), following.start()))
        elif open_lists and name in ("/ul", "/ol"):
            yield open_lists.pop()


def read_inline(text: str, breaks: Iterable[int]) -> Iterator[Markup]:
    """Emphasis marks, inline code, tags, and all of a link but its text.

    breaks: Where items and turns start. No pair of marks reaches across one.
    """
    if not _INLINE_HINT.search(text):
        return
    for stretch in pairwise(sorted({0, len(text), *breaks})):
        for paragraph in _PARAGRAPH.finditer(text, *stretch):
            if _INLINE_HINT.search(source := paragraph[0]):
                at = paragraph.start()
                for start, end, kind in _inline(_LITERAL.sub(_as_letters, source)):
                    yield Markup(at + start, at + end, kind)


def _inline(source: str) -> Iterator[Markup]:
    found = [
        Markup(*place, "mark")
        for match in _REFERENCE_LINK.finditer(source)
        for place in ((match.start(), match.start() + 1), match.span(1))
    ]
    tokens: list[Token] = []
    parser = _parser()
    parser.inline.parse(mask(source, found, ".", ""), parser, {"found": found}, tokens)
    yield from found
    for token in tokens:
        # A delimiter that found its partner is no longer text.
        if "place" in token.meta and not (token.type == "text" and token.content):
            yield Markup(*token.meta["place"], "mark")  # type: ignore[call-arg]


def _as_letters(match: re.Match[str]) -> str:
    return "x" * len(match[0])


def _is_prose(tokens: list["Token"], n: int) -> bool:
    """Books indent letters and verse, and part their scenes with tildes."""
    token, is_announced = tokens[n], n > 1 and tokens[n - 2].content.endswith(":")
    is_divider = token.markup.startswith("~") and not token.info.strip("~ ")
    if token.markup and not (is_divider and token.content.startswith("\n")):
        return False
    lines = [line.strip() for line in token.content.split("\n") if line.strip()]
    # A command such as "make clean" has no other sign.
    is_bare = all(line[0].islower() and line[-1] not in ".,;!?\"'" for line in lines)
    signs = sum(bool(_CODE_SIGN.search(line)) for line in lines)
    return not (is_bare and is_announced) and 4 * signs < len(lines)


def _cell_edges(text: str, start: int, end: int) -> Iterable[Markup]:
    edges = (match.span() for match in _CELL_EDGE.finditer(text, start, end))
    return [Markup(*edge, "block") for edge in ((start, start), *edges)]


def _prefixes(text: str, lines: Items, content: str) -> Iterator[Markup]:
    """What stands on each line before and after its share of the content."""
    shares = zip(lines, content.split("\n"), strict=False)
    for n, ((start, end), own) in enumerate(shares):
        line, shown = text[start:end], own.strip()
        first = line.rfind(shown) if shown else -1
        if first < 0:
            continue
        last = first + len(shown)
        if n == 0 and first and (box := _CHECKBOX.match(shown)):
            first += box.end()
        if line[:first].strip():
            yield Markup(start, start + first, "mark")
        if line[last:].strip():
            yield Markup(start + last, end, "mark")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # HTML blocks hold prose, and "[Ann]: hello" defines no link.
    parser.disable(["html_block", "reference", "inline", "fragments_join", "entity"])
    rules = {
        "backticks": rules_inline.backtick,
        "autolink": rules_inline.autolink,
        "html_inline": rules_inline.html_inline,
        "escape": rules_inline.escape,
        "image": rules_inline.image,
        "link": rules_inline.link,
        "emphasis": rules_inline.emphasis.tokenize,
        "strikethrough": rules_inline.strikethrough.tokenize,
    }
    for name, rule in rules.items():
        parser.inline.ruler.at(name, _with_offsets(name, rule))
    # The rules are compiled at their first use, which threads must not share.
    parser.parse("- a")
    parser.inline.parse("*a*", parser, {"found": []}, [])
    return parser


def _with_offsets(name: str, rule: Callable[..., bool]) -> Callable[..., bool]:
    """The inline rule, noting in the environment what it matches."""

    def noting(state: Any, silent: bool) -> bool:
        start, count, outer = state.pos, len(state.tokens), state.env.get("source")
        state.env["source"] = outer or state.src
        if not (matched := rule(state, silent)) or silent:
            return matched
        # An image's description is parsed apart, with offsets of its own.
        if state.src is state.env["source"]:
            _note(name, state, start, state.tokens[count:])
        return True

    return noting


def _note(name: str, state: Any, start: int, tokens: list["Token"]) -> None:
    found, end = state.env["found"], state.pos
    if name in ("emphasis", "strikethrough"):
        for token in reversed(tokens):
            if end > start:
                token.meta["place"] = end - len(token.content), end
                end -= len(token.content)
    elif name == "link":
        closing = state.md.helpers.parseLinkLabel(state, start, True)
        found += Markup(start, start + 1, "mark"), Markup(closing, end, "mark")
    elif name == "escape":
        if state.src[start + 1 : end] in tuple("*_`[]<>#|~"):
            found.append(Markup(start, start + 1, "mark"))
    elif name == "backticks":
        if tokens and tokens[-1].type == "code_inline":
            found.append(Markup(start, end, "code"))
    else:
        kind: Kind = "block" if _BLOCK_TAG.match(state.src, start) else "mark"
        found.append(Markup(start, end, "address" if name == "autolink" else kind))
