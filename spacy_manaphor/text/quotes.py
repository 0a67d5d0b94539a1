"""Quotation marks, and the stretches between them."""

from collections.abc import Sequence

_STRAIGHT = str.maketrans("‘’‚‛“”„‟", "''''\"\"\"\"")


def straighten(text: str) -> str:
    """Straighten curly quotes. Offsets stay as they are."""
    return text if text.isascii() else text.translate(_STRAIGHT)


def number_quotes(
    text: str, starts: Sequence[int], words: Sequence[str], paragraphs: Sequence[int]
) -> list[int]:
    """For each word the number of the quotation that holds it, or 0 outside any."""
    numbers = []
    count, mark = 0, ""
    for i, (start, word) in enumerate(zip(starts, words, strict=True)):
        if i and paragraphs[i] != paragraphs[i - 1]:
            mark = ""
        if word in ('"', "'"):
            before, after = text[start - 1 : start], text[start + 1 : start + 2]
            opens = not before.strip(" \t\r\n\xa0([-—") and bool(after.strip())
            if word == mark and not opens and not (word == "'" and before.isalpha()):
                mark = ""
            elif not mark and opens:
                count, mark = count + 1, word
        numbers.append(count if mark else 0)
    return numbers
