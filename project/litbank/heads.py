"""Find the head of a LitBank mention, which is marked only as a run of tokens."""

from collections.abc import Sequence

_QUOTES = {*"\"'“”‘’_"}
_POSSESSIVES = {"'s", "’s", "'S", "’S"}
_STANDALONE = {"one", "those", "he", "she", "him", "they", "them", "i", "me"}
_BREAKS = {"--", "—", "(", ";", ":", "!", "?"}
_JOINERS = {"and", "or", "nor", "&"}
_PARTICLES = {"de", "du", "la", "le", "van", "von", "der", "del", "di"}
_OPENS_POSTMODIFIER = ("IN", "TO", "WDT", "WP", "WP$", "WRB", "PRP", "MD")
_DETERMINERS = ("DT", "PDT", "PRP$", "POS")


def find_head(words: Sequence[str], tags: Sequence[str], is_name: bool) -> range | None:
    """The last word before any postmodifier, or the whole name. A list has none."""
    end = len(words)
    while end > 1 and not _is_word(words[end - 1]):
        end -= 1
    start = next((i for i in range(end) if _is_word(words[i])), 0)
    end = next((i for i in range(start + 1, end) if _ends_phrase(words, tags, i)), end)
    nouns = [
        i
        for i in range(start, end)
        if _is_word(words[i]) and _is_noun(words[i], tags[i], is_name)
    ]
    last = next((i for i in nouns if _ends_nouns(words[:end], tags, i, is_name)), None)
    if last is None:
        last = max((i for i in range(end) if _is_word(words[i])), default=0)
    if _is_list(words[last + 1 :], tags[last + 1 :]):
        return None
    first = last
    while is_name and first > start and _is_in_name(words[first - 1], tags[first - 1]):
        first -= 1
    return range(first, last + 1)


def _is_word(word: str) -> bool:
    return word not in _POSSESSIVES and any(map(str.isalnum, word))


def _is_noun(word: str, tag: str, is_name: bool) -> bool:
    if is_name and word[0].isupper():
        return tag not in _DETERMINERS
    return tag.startswith("NN") or word.lower() in _STANDALONE


def _is_in_name(word: str, tag: str) -> bool:
    return word in _PARTICLES or (word[0].isupper() and tag not in _DETERMINERS)


def _ends_phrase(words: Sequence[str], tags: Sequence[str], i: int) -> bool:
    word = words[i]
    if word in _PARTICLES or word in _POSSESSIVES or word == "than" or word.istitle():
        return word == "I"
    return word in _BREAKS or tags[i] in _OPENS_POSTMODIFIER


def _ends_nouns(
    words: Sequence[str], tags: Sequence[str], i: int, is_name: bool
) -> bool:
    """Whether noun `i` is the head, and not a modifier of a later one."""
    rest = [n for n in range(i + 1, len(words)) if words[n] not in _QUOTES]
    if not rest:
        return True
    word, tag = words[rest[0]], tags[rest[0]]
    if word in _POSSESSIVES or word in _PARTICLES or word in ("-", "."):
        return len(rest) == 1
    if words[i + 1] in ("'", "’") and words[i].endswith("s"):
        return False
    if _is_noun(word, tag, is_name):
        return False
    ends_in_noun = tags[rest[-1]].startswith("NN") and not any(
        tags[n] in _DETERMINERS for n in rest
    )
    if word in ("named", "called"):
        return True
    if words[i].lower() in ("one", "those") or tag in ("JJ", "VBN", "CD"):
        return not ends_in_noun
    # A tagger often takes a hyphenated adjective for a noun.
    return not (word == "," and "-" in words[i] and ends_in_noun)


def _is_list(words: Sequence[str], tags: Sequence[str]) -> bool:
    """Whether these words, which follow a head, add further items to it."""
    if not words or words[0] not in (",", *_JOINERS):
        return False
    for n, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if word in _JOINERS:
            return n == 0 or any(t.startswith("NN") for t in tags[max(n - 2, 0) : n])
        if tag in _OPENS_POSTMODIFIER or tag.startswith("VB"):
            break
    return False
