"""LitBank's coreference chains, as the plural model learns from them."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy_manaphor.results.schema import Record

_NO_SPACE_BEFORE = {
    *",.;:!?)]”’",
    "--",
    "—",
    "'s",
    "’s",
    "n't",
    "n’t",
    "'ll",
    "’ll",
    "'m",
}
_NO_SPACE_BEFORE |= {"’m", "'d", "’d", "'ve", "’ve", "'re", "’re"}
_NO_SPACE_AFTER = {*"([“‘", "--", "—"}
_ENDS_HEAD = {
    ",",
    "of",
    "who",
    "which",
    "that",
    "whom",
    "whose",
    "in",
    "with",
    "at",
    "on",
}
_ENDS_HEAD |= {
    "from",
    "to",
    "--",
    "—",
    "(",
    "where",
    "'s",
    "’s",
    "he",
    "she",
    "i",
    "by",
}


def read_chains(litbank: Path, novels: set[str]) -> Iterator[Record]:
    """A record for the annotated excerpt of each novel, named without its suffix."""
    for path in sorted((litbank / "coref" / "tsv").glob("*_brat.ann")):
        if path.name.removesuffix("_brat.ann") in novels:
            yield _read_excerpt(path)


def _read_excerpt(path: Path) -> Record:
    lines = path.with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    sentences = [line.split(" ") for line in lines]
    text, offsets = _detokenize(sentences)
    heads, chains = {}, defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        kind, mention, *fields = line.split("\t")
        if kind == "MENTION" and fields[0] == fields[2]:
            sentence, first, _, last = map(int, fields[:4])
            head = _head(sentences[sentence], first, last)
            if head is not None:
                heads[mention] = offsets[sentence][head]
        elif kind == "COREF":
            chains[fields[0]].append(mention)
    found = ([heads[m] for m in chain if m in heads] for chain in chains.values())
    return {"text": text, "chains": [chain for chain in found if chain]}


def _head(tokens: list[str], first: int, last: int) -> int | None:
    """The last word before any postmodifier; None for a list, which has no one head."""
    for i in range(first + 1, last + 1):
        is_possessive = tokens[i][1:] == "s" and i < last and not tokens[i][0].isalpha()
        if tokens[i].lower() in _ENDS_HEAD and not is_possessive:
            last = i - 1
            break
    return None if "and" in tokens[first:last] else last


def _detokenize(sentences: list[list[str]]) -> tuple[str, list[list[tuple[int, int]]]]:
    """Running text, with a guess at the paragraphs: one starts at each new speech."""
    text = ""
    offsets: list[list[tuple[int, int]]] = []
    in_quote, glued, previous = False, True, ""
    for tokens in sentences:
        offsets.append([])
        for n, token in enumerate(tokens):
            opens = token == "“" or (token == '"' and (not in_quote or n == 0))
            closes = token == "”" or (token == '"' and not opens)
            if text and n == 0 and (opens or previous in ('"', "”")):
                text += "\n\n"
            elif not (glued or closes or token in _NO_SPACE_BEFORE):
                text += " "
            offsets[-1].append((len(text), len(text) + len(token)))
            text += token
            in_quote = opens or (in_quote and not closes)
            glued, previous = opens or token in _NO_SPACE_AFTER, token
    return text, offsets
