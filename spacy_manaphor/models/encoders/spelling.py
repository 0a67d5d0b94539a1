"""Words as the strings that a transformer's tokenizer gets."""

from ...text.phrases import one_phrase
from ...text.words import Words


class _Blank(str):
    pass


#: Stands among a text's words for one that is masked.
BLANK = _Blank("\0")


def spell(words: Words, stretch: range) -> list[str]:
    """The words, each with a space or a line break before it if it had one."""
    spelled = []
    for i in stretch:
        if i == stretch.start or words.touches(i):
            gap = ""
        else:
            gap = " " if words.paragraph[i] == words.paragraph[i - 1] else "\n"
        spelled.append(gap + _readable(words.text[i]))
    if "".join(spelled).isupper():
        return [word if word.strip() == "I" else word.lower() for word in spelled]
    return spelled


def spell_with_blank(words: Words, stretch: range, one: int) -> list[str]:
    """ "A big one" becomes "a big ___", and "I have one" "I have another ___"."""
    text, blank = spell(words, stretch), one - stretch.start
    described = one_phrase(words, one).first < one and words.tag[one - 1] != "RB"
    if words.lower[one] == "one" and not described:
        gap, first = text[blank][: -len(words.text[one])], text[blank].lstrip()[0]
        text[blank] = gap + ("Another" if first == "O" else "another")
        text.insert(blank + 1, BLANK)
    else:
        text[blank] = BLANK
    return text


def noun_forms(words: Words, noun: int) -> list[str]:
    """The spellings in which the noun might fill a blank."""
    lemma = words.lemma[noun]
    forms = words.text[noun], words.lower[noun], lemma, f"{lemma}s"
    return list(map(_readable, forms))


def _readable(word: str) -> str:
    # A lone surrogate would stop the tokenizer; a huge word would slow it.
    return word[:40].encode(errors="replace").decode()
