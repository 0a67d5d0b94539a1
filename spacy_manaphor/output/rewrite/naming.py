"""The words that name one entity or item on a second mention."""

from collections.abc import Iterator

from ...results.schema import Record
from ...text import forms
from ...text.inflection import spell
from ...text.kin import kin_form
from ...text.phrases import governor
from ...text.series import item_extent
from ...text.traits import is_name
from ...text.words import Words
from .members import MemberWords, head_in
from .voices import Label, as_definite, label_third_person

_PRONOUNS = forms.PRONOUNS | forms.PLURALS | forms.ONES
_QUANTIFIERS = frozenset({"any", "many", "this", "that", "these", "those"})
_MAX_WORDS, _MAX_MENTIONS = 8, 6


def full_mentions(words: Words, entity: Record) -> Iterator[int]:
    """The heads of its names and descriptions."""
    for mention in entity["mentions"]:
        for i in words.within(mention["head"])[-1:]:
            is_noun = words.lower[i] not in _PRONOUNS
            if is_noun and (is_name(words, i) or not kin_form(words, i)):
                yield i


def label_entity(words: Words, anaphor: int, entity: Record) -> Label | None:
    """By its name, or else by the fullest of its latest descriptions."""
    name, is_named = entity.get("name"), entity.get("is_named", False)
    if name and is_named and entity.get("kind") == "person":
        return Label(name)
    heads = [i for i in full_mentions(words, entity) if i < anaphor]
    heads = [i for i in heads if is_name(words, i)] or heads
    phrases = [_short_extent(words, i, anaphor) for i in heads[-_MAX_MENTIONS:]]
    for inside in sorted(phrases, key=len)[::-1]:
        label = label_phrase(words, anaphor, words, inside)
        # A name from the user's cast, or from further back, says more.
        if label and not (name and is_named and len(label.text) < len(name)):
            return label
    if name and (is_named or name.lower().startswith(("a ", "an ", "the "))):
        is_plural = entity.get("kind") == "group"
        return Label(name if is_named else as_definite(name), is_plural)
    return None


def label_phrase(
    words: Words, anaphor: int, there: Words, inside: range
) -> Label | None:
    """there: The words that hold the phrase, which may be an earlier Doc's."""
    head = head_in(there, inside)
    is_common = not is_name(there, head)
    is_quantified = is_common and there.lower[inside[0]] in _QUANTIFIERS
    if is_quantified and len(inside) > 1:
        inside = inside[1:]
    name = there.quoted(inside[0], inside[-1])
    mention = MemberWords(there, head, name, there, inside)
    label = label_third_person(words, anaphor, mention, among_names=False)
    if label is None or label.is_pronoun:
        return None
    if is_common and (is_quantified or _lacks_article(there, inside, label)):
        return label._replace(text=f"the {label.text}")
    if not is_common and there.lower[inside[0]] == "the" and len(inside) > 1:
        is_own = there.text[inside[0]] == "The" and inside[0] != _opening(there, head)
        return label if is_own else label._replace(text=spell(there, inside, {}))
    return label


def _opening(words: Words, i: int) -> int:
    return words.sentence_of(i).start


def _short_extent(words: Words, head: int, anaphor: int) -> range:
    first, last = item_extent(words, head, anaphor)
    is_plain = last - first < _MAX_WORDS and not any(
        tag.startswith(("VB", "W")) for tag in words.tag[head + 1 : last + 1]
    )
    return range(first, (last if is_plain or is_name(words, head) else head) + 1)


def _lacks_article(words: Words, inside: range, label: Label) -> bool:
    """True in "shipped new handsets". In "Bees make honey" a whole kind is meant."""
    opening = label.text.split()[0].lower()
    if opening in forms.DETERMINERS | forms.POSSESSIVES or "POS" in (
        words.tag[i] for i in inside
    ):
        return False
    head = head_in(words, inside)
    is_event = words.tag[governor(words, head)] in ("VBD", "VBN")
    return opening[0].isdigit() or (label.is_plural and is_event)
