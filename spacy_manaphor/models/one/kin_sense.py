"""What the kin of *one* take over from their antecedents. These are rules."""

from ...results.schema import Record
from ...text import forms
from ...text.fill import has_rival, spell_noun
from ...text.inflection import is_plural
from ...text.kin import kin_form, place_picked
from ...text.lexicon import attribute
from ...text.phrases import Modifier, Phrase, determiner, noun_phrase
from ...text.words import Words

_SINGULAR, _PLURAL = (
    ("another", "1"),
    frozenset("others many few fewer several".split()),
)
# These may measure a substance as well as count things.
_AMOUNTS = frozenset("much little less half rest".split())
_EITHER = frozenset("some any more none most lot lots plenty enough extra".split())
_UNFILLED = frozenset("rest none half lot lots plenty former latter extras".split())


def describe_kin(words: Words, own: Phrase, head: int) -> Record:
    """The sense fields of an anaphor whose antecedent has this head."""
    modifiers = noun_phrase(words, head, without=own.head).modifiers
    stated = {attribute(words.lemma[i]) for i in range(own.first, own.last + 1)} - {""}
    contrasting = [m for m in modifiers if attribute(words.lemma[m.root]) in stated]
    inherited = [
        m
        for m in modifiers
        if m not in contrasting and _carries_over(words, own, head, m)
    ]
    adds = bool(own.modifiers) or kin_form(words, own.head) in ("ordinal", "adjective")
    relation = "contrasting" if contrasting else "additional" if adds else "identical"
    is_set = is_plural(words, head)
    is_kind = determiner(words, head) in ("", "any") and words.text[head].islower()
    return {
        "antecedent_type": "set" if is_set else "kind" if is_kind else "individual",
        "relation": relation,
        "inherited": [words.offsets(m.first, m.last) for m in inherited],
        "contrasting": [words.offsets(m.first, m.last) for m in contrasting],
        "fill": _fill(words, own, head, inherited),
    }


def _carries_over(words: Words, own: Phrase, head: int, modifier: Modifier) -> bool:
    """What says which sort of thing it is does, and what singles one out does not."""
    root, dep = modifier.root, words.dep[modifier.root]
    inside = range(modifier.first, modifier.last + 1)
    if any(kin_form(words, i) or i in words.opaque for i in inside):
        return False
    if words.lower[root] in words.lower[own.first : own.last + 1]:
        return False
    if root > head:
        is_plain = not any(words.tag[i].startswith(("PRP", "DT")) for i in inside)
        return words.lower[root] == "of" and len(inside) < 4 and is_plain
    is_classifying = dep == "compound" or (
        dep == "amod"
        and words.text[root].istitle()
        and root > words.sentence_of(root).start
    )
    return is_classifying and not has_rival(words, head, modifier)


def _fill(
    words: Words, own: Phrase, head: int, inherited: list[Modifier]
) -> str | None:
    """The words that the phrase lacks. None where they can't simply follow it."""
    i = own.head
    is_label = kin_form(words, i) == "numeral" and place_picked(words, i) is not None
    if words.lower[i] in _UNFILLED or is_label or head in words.opaque:
        return None
    return spell_noun(words, head, inherited, _is_several(words, i, head))


def _is_several(words: Words, i: int, head: int) -> bool:
    lower = words.lower[i]
    if lower in _SINGULAR or words.lower_at(i - 1) == "one":
        return False
    if lower in _AMOUNTS | _EITHER:
        is_counted = determiner(words, head) in ("a", "an", "#", "another")
        return is_plural(words, head) or (is_counted and lower in _EITHER)
    if lower in _PLURAL or kin_form(words, i) in ("numeral", "quantifier"):
        return True
    verb = words.lower[words.head[i]] if words.dep[i].startswith("nsubj") else ""
    return verb in ("are", "were", "have") and words.lower_at(i - 1) not in forms.ONES
