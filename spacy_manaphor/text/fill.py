"""Spell out what an anaphoric *one* stands for."""

from collections.abc import Sequence

from . import forms
from .inflection import in_number, is_plural, plural_of, spell, with_article
from .lexicon import attribute
from .phrases import Modifier, Phrase, noun_phrase
from .traits import NAMES, Sort, sort_of
from .words import Words

_PARTICIPANTS = forms.SPEAKER | forms.HEARER | forms.WE
_SINGULAR_DETERMINERS = forms.DETERMINERS - {"all", "both", "no", "these", "those"}
# Adjectives stand in this order: "a big red leather bag".
_ORDER = {
    **dict.fromkeys(("quality", "size", "age", "expensive"), 1),
    **dict.fromkeys(("colour", "color", "place"), 2),
    **dict.fromkeys(("material", "woody"), 3),
}
# After these, "one" is a count that stays: "only one", "at least one".
_COUNTING = {"only", "just", "least", "exactly", "even", "precisely", "all but"}
_COUNTING |= {"more than", "less than", "fewer than"}
_ATTRIBUTIVE = ("JJ", "NN", "VBN", "VBG", "CD", "HYPH", "RB", "$")
_GIVING = set("give buy get send bring make lend show offer hand owe sell".split())
_RECIPIENTS = NAMES | {Sort.MAN, Sort.WOMAN, Sort.PERSON, Sort.PEOPLE, Sort.ANIMAL}
_KNOWING = set("know say think notice find see hope show suggest report".split())
# These nouns have no singular.
_PAIRS = set(
    "scissors pliers tongs tweezers shears binoculars goggles sunglasses spectacles "
    "trousers jeans pants shorts tights leggings pyjamas pajamas headphones".split()
)
_OTHERS = {"other", "another", "others", "one"}


def make_fill(
    words: Words, own: Phrase, head: int, inherited: Sequence[Modifier]
) -> str | None:
    """The words that replace *one*: the head noun, and what it inherits that fits.

    None where no noun can take its place.
    """
    one = own.head
    first, last = _hyphenated(words, head)
    if is_set_phrase(words, one) or _has_opaque(words, first, last):
        return None
    kept = [m for m in inherited if _fits(words, own, head, m)]
    determined = _has_determiner(words, own)
    if not determined:
        kept = [m for m in kept if not _singles_out(words, m.root)]
    is_described = words.lower_at(one - 1) not in forms.DETERMINERS and (
        determined or own.first < one
    )
    plural = words.lower[one] == "ones"
    text = spell_noun(words, head, kept, plural, one - 1 if is_described else None)
    if plural or determined:
        return text
    return f"one {text}" if _is_count(words, own, head) else with_article(text)


def spell_noun(
    words: Words,
    head: int,
    modifiers: Sequence[Modifier],
    plural: bool,
    own: int | None = None,
) -> str:
    """own: The last of the anaphor's own modifiers, which will stand before these."""
    first, last = _hyphenated(words, head)
    before = [
        i
        for m in modifiers
        for i in range(_start_of(words, m, own), m.last + 1)
        if i < first
    ]
    phrase = [*before, *range(first, last + 1)]
    if not plural and words.lower[head] in _PAIRS:
        text = f"pair of {spell(words, phrase, {})}"
    elif last > head and plural and not is_plural(words, head):
        text = plural_of(spell(words, phrase, {}))
    else:
        text = spell(words, phrase, {head: in_number(words, head, plural)})
    after = [words.quoted(m.first, m.last) for m in modifiers if m.first > last]
    return " ".join([text, *after])


def is_set_phrase(words: Words, one: int) -> bool:
    """True for "one by one", "one after another", "one more" and "one or two"."""
    before = [words.lower_at(one - 2), words.lower_at(one - 1)]
    after = [words.lower_at(one + n) for n in (1, 2, 3)]
    if words.lower[one] != "one":
        return False
    if before in (["one", "by"], ["one", "after"], ["one", "on"]):
        return True
    if after[0] in ("by", "after", "on") and after[1] in ("one", "another"):
        return after[0] == "after" or after[1] == "one"
    if after[0] == "more":
        return not words.tag_at(one + 2).startswith(("JJ", "RB", "VBN"))
    return after == ["after", "the", "other"] or (
        after[0] in ("or", "to", "and") and after[1] in ("two", "more", "only")
    )


def has_rival(words: Words, head: int, modifier: Modifier) -> bool:
    """Whether the sentence names another such thing with a different modifier.

    After "a steel pan and a copper pan", "the cheaper one" may be either.
    """
    sentence, word = words.sentence_of(head), words.lower[modifier.root]
    for other in range(max(sentence.start, head - 15), min(sentence.stop, head + 15)):
        if other != head and words.lemma[other] == words.lemma[head]:
            rivals = [m for m in noun_phrase(words, other).modifiers if m.last < other]
            said = [words.lower[m.root] for m in rivals if words.dep[m.root] != "poss"]
            if said and word not in said:
                return True
    return False


def _fits(words: Words, own: Phrase, head: int, modifier: Modifier) -> bool:
    """Whether an inherited modifier reads well in the anaphor's place."""
    one = own.head
    if _has_opaque(words, modifier.first, modifier.last):
        return False
    if words.lower[modifier.root] in words.lower[own.first : own.last + 1]:
        return False
    said = words.lower[_start_of(words, modifier) : modifier.last + 1]
    voices = {(words.paragraph[i], words.quote[i]) for i in (one, head)}
    if len(voices) > 1 and not _PARTICIPANTS.isdisjoint(said):
        return False  # "my" may be someone else's here.
    if modifier.last < head:
        if has_rival(words, head, modifier) or "or" in said:
            return False
        rank = _ORDER.get(attribute(words.lower[modifier.root]), 3)
        own_rank = _ORDER.get(attribute(words.lower_at(one - 1)), 0)
        is_adjective = words.tag[modifier.root] == "JJ"
        return not (is_adjective and own.first < one and rank < own_rank)
    # "the one in blue" has no room for a second phrase after its noun, except "of".
    if own.last > one or words.lower_at(one + 1) == "'s":
        return said[0] == "of" != words.lower[one + 1]
    if words.lower_at(one - 1) in ("which", "each", "this", "that") and said[0] != "of":
        return False  # These already say which is meant.
    # A clause would have to agree with the new number: "boxes that leak".
    changes_number = is_plural(words, head) != (words.lower[one] == "ones")
    return not (changes_number and words.dep[modifier.root] == "relcl")


def _singles_out(words: Words, i: int) -> bool:
    """True for the modifiers that can't follow "a": "the first", "the best"."""
    return words.tag[i] == "JJS" or words.lower[i] in ("first", "last", "same", "only")


def _has_opaque(words: Words, first: int, last: int) -> bool:
    return any(i in words.opaque for i in range(first, last + 1))


def _start_of(words: Words, modifier: Modifier, own: int | None = None) -> int:
    """The modifier's first word that carries over.

    Parsers nest "oak" under "dining" in "oak dining table", but "the walnut one"
    replaces just that word, which "a new one" keeps.
    """
    first, core = modifier.first, _hyphenated(words, modifier.root)[0]
    if first < core and words.lower[first] in forms.DETERMINERS | forms.POSSESSIVES:
        first += 1
    is_noun = words.tag[modifier.root] in ("NN", "NNS", "VBG")
    if own is None or not is_noun or first >= core:
        return first
    sorts = [attribute(words.lower[i]) for i in (own, first)]
    is_replaced = words.tag[own].startswith("NN") or sorts[0] == sorts[1] != ""
    return min(core, _hyphenated(words, first)[1] + 1) if is_replaced else first


def _hyphenated(words: Words, head: int) -> tuple[int, int]:
    """The first and last word that hyphens bind to the head: "sea-chest"."""

    def binds(hyphen: int) -> bool:
        return (
            0 < hyphen < len(words) - 1
            and words.text[hyphen] == "-"
            and words.touches(hyphen)
            and words.touches(hyphen + 1)
        )

    first = last = head
    while binds(first - 1):
        first -= 2
    while binds(last + 1):
        last += 2
    return first, last


def _has_determiner(words: Words, own: Phrase) -> bool:
    one = own.head
    if one == words.sentence_of(one).start:
        return False
    before, tag = words.lower[one - 1], words.tag[one - 1]
    if before == "that":
        # "knew that one was missing"
        verb = words.lemma[one - 2] if one > 1 else ""
        return words.dep[one - 1] != "mark" or verb not in _KNOWING
    if before == "'s":
        return tag == "POS" and own.first < one
    if before == "her" or tag == "PRP":
        return False  # "bought her one"
    if before in _SINGULAR_DETERMINERS | forms.POSSESSIVES:
        return True
    if _has_own_determiner(words, one):
        return True
    return any(
        words.dep[i] not in ("advmod", "quantmod")
        for i in range(own.first, one)
        if words.lower[i] not in _COUNTING | {"than", "more", "at"}
    )


def _has_own_determiner(words: Words, one: int) -> bool:
    """True for "the wicker one", which parsers split, but not "gave the boy one"."""
    first, opening = one - 1, words.sentence_of(one).start
    while first > max(opening, one - 6) and words.tag[first].startswith(_ATTRIBUTIVE):
        first -= 1
    is_possessive = words.tag[first] in ("PRP$", "POS")
    if not is_possessive and words.lower[first] not in _SINGULAR_DETERMINERS:
        return False
    last = one - 1
    if words.tag[last].startswith(("RB", "VBG")):
        return first + 1 == last  # "the only one", but not "the man buying one"
    is_given = first > 0 and words.lemma[first - 1] in _GIVING
    receives = sort_of(words, last) in _RECIPIENTS and words.tag[last].startswith("NN")
    return not (receives and (is_given or words.dep[last] == "dative"))


def _is_count(words: Words, own: Phrase, head: int) -> bool:
    """Whether a bare *one* says how many, so that "a" would change the meaning."""
    one, sentence = own.head, words.sentence_of(own.head)
    before = words.lower[max(sentence.start, one - 2) : one]
    ahead = words.lower[one + 1 : min(one + 20, sentence.stop)]
    if _COUNTING & {*before[-1:], " ".join(before)} or ahead[:2] == ["at", "a"]:
        return True
    if not _OTHERS.isdisjoint(ahead) and is_plural(words, head):
        return True
    if own.last > one:
        return "one" in words.lower[max(sentence.start, one - 8) : one] and (
            _has_number(words, head)
        )
    if before[-1:] == ["not"] and words.dep[one] != "attr":
        return True
    stands_alone = not any(word[0].isalnum() for word in [*before, *ahead[:1]])
    opens_clause = words.dep[one] in ("nsubj", "nsubjpass") and is_plural(words, head)
    return stands_alone or opens_clause or _has_number(words, head)


def _has_number(words: Words, head: int) -> bool:
    counted = any(words.dep[i] == "nummod" for i in words.children[head])
    return counted and is_plural(words, head)
