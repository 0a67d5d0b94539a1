"""Lists within a line, found by their punctuation.

Parsers lose their way in a run of titles or product names, where commas don't.
"""

from collections.abc import Iterator

from . import forms
from .words import Words

_MAX_ITEM = 10
_ENDS = frozenset(".!?;")
_CONJUNCTIONS = ("and", "or")
_CUES = frozenset(": as like including between".split())
_SMALL = frozenset("the a an of in on to with for from at by & - 's".split())
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_NO_OPENERS = ("IN", "TO", "RB", "W", "CC", "UH", "VB")


def numbered_lists(words: Words, stretch: range) -> Iterator[list[range]]:
    """The items of "1) the Ritz 2) the Savoy"."""
    runs: list[list[range]] = []  # of markers
    # The "1." that opens a line is markup, and so is no word.
    opened = {items[0].start for items in words.items if len(items) == 1}
    for i in stretch:
        digits = words.text[i].removesuffix(".")
        if i in opened:
            runs.append([range(i, i)])
        elif digits.isdigit() and (start := _item_start(words, i)):
            if digits == "1":
                runs.append([range(i, start)])
            elif runs and digits == str(len(runs[-1]) + 1):
                runs[-1].append(range(i, start))
    for run in (run for run in runs if len(run) > 1):
        stop = words.sentence_of(min(run[-1].stop, len(words) - 1)).stop
        ends = [*(marker.start for marker in run[1:]), stop]
        yield [range(marker.stop, end) for marker, end in zip(run, ends, strict=True)]


def comma_lists(words: Words, stretch: range) -> Iterator[list[range]]:
    """The items of "try tea, iced coffee and Coke Zero", or of "Let It Be or Help"."""
    for segments in _segmented(words, stretch):
        first = 0
        for n, segment in enumerate(segments):
            joints = [i for i in segment if words.text[i] in _CONJUNCTIONS]
            is_last = n == len(segments) - 1
            # "Salt and pepper" may be one item of a list that goes on.
            goes_on = not is_last and _is_phrase(words, segments[n + 1])
            if joints and not goes_on:
                before = range(segment.start, joints[0])
                last = _opening_phrase(words, range(joints[0] + 1, segment.stop))
                items = _items(
                    words, [*segments[first:n], *filter(None, [before])], last
                )
            elif is_last and n > 1 and _is_phrase(words, segment):
                items = _items(words, segments[first:n], segment)
                items *= bool(items) and words.text[items[0].start - 1] == ":"
            else:
                continue
            if len(items) > 2 or (
                items[1:] and all(_is_title(words, i) for i in items)
            ):
                first = n + 1
                yield items


def _item_start(words: Words, number: int) -> int:
    """0 if no mark follows the number."""
    if words.text[number].endswith("."):
        return number + 1
    return (number + 2) * (words.lower_at(number + 1) in (".", ")", ":"))


def _segmented(words: Words, stretch: range) -> Iterator[list[range]]:
    """For each sentence, by its full stop, the words between its commas."""
    segments: list[range] = []
    start, depth = stretch.start, 0
    for i in stretch:
        text = words.text[i]
        depth = max(0, depth + (text == "(") - (text == ")"))
        is_last = i + 1 == stretch.stop or words.paragraph[i] != words.paragraph[i + 1]
        is_mark = text in _ENDS or (text == "," and not depth)
        if is_mark or is_last:
            segments += filter(None, [range(start, i + (not is_mark))])
            start = i + 1
        if text in _ENDS or is_last:
            yield segments
            segments, depth = [], 0


def _items(words: Words, earlier: list[range], last: range) -> list[range]:
    if not _is_phrase(words, last):
        return []
    items = [last]
    for segment in reversed(earlier):
        if not _is_phrase(words, segment):
            first = _closing_phrase(words, segment)
            return [first, *items] if _is_phrase(words, first) else items
        items.insert(0, segment)
    return items


def _is_verb(words: Words, i: int) -> bool:
    return words.tag[i] in _FINITE and words.text[i].islower()


def _opening_phrase(words: Words, segment: range) -> range:
    ends = (i for i in segment if _is_verb(words, i) or words.tag[i].startswith("W"))
    return range(segment.start, next(ends, segment.stop))


def _closing_phrase(words: Words, segment: range) -> range:
    """What follows the words that lead up to a list."""
    for i in reversed(segment):
        is_opener = i == words.sentence_of(i).start and words.tag[i] == "VB"
        is_verb = words.tag[i].startswith("VB") and words.text[i].islower()
        is_participle = words.tag[i] in ("VBN", "VBG") and words.dep[i] == "amod"
        if words.lower[i] in _CUES or is_opener or (is_verb and not is_participle):
            is_object = words.text[i + 1 : i + 2] in (["you"], ["me"], ["us"])
            skipped = is_object or words.tag_at(i + 1) in ("IN", "TO", "RP")
            return range(i + 1 + skipped, segment.stop)
    return range(0)


def _is_phrase(words: Words, item: range) -> bool:
    if not 0 < len(item) <= _MAX_ITEM + 2 * (words.text[item.start] == '"'):
        return False
    if any(words.text[i] == ":" or _is_verb(words, i) for i in item):
        return False
    is_opening = item.start == words.sentence_of(item.start).start
    tag, text = words.tag[item.start], words.text[item.start]
    if (text.islower() or is_opening) and tag.startswith(_NO_OPENERS):
        return tag in ("VBG", "VBN") and not is_opening
    if _is_title(words, item):
        return True
    return words.lower[item.start] not in forms.PRONOUNS | forms.PLURALS and any(
        words.tag[i].startswith("NN") for i in item
    )


def _is_title(words: Words, item: range) -> bool:
    named = [words.text[i] for i in item if words.lower[i] not in _SMALL | {'"'}]
    return named not in ([], ["I"]) and not any(text.islower() for text in named)
