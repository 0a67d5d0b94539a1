"""Spell out *he*, *she*, *it*, and a *they* that has one antecedent."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from spacy.tokens import Doc

from ...results import storage
from ...results.entity_views import entities_by_id, view_mention
from ...results.records import Mention, PluralAnaphor
from ...results.schema import Record
from ...results.views import view
from ...text import forms
from ...text.words import Words
from .agreement import is_or_has, singular_verbs
from .edits import Edit, apostrophe_near, make_edit
from .naming import full_mentions, label_entity
from .slots import Slot, find_group_slot, find_singular_slot
from .voices import Label

_THIRD_PERSON = forms.HE | forms.SHE | forms.IT
_SINGULAR = {" are": " is", " have": " has"}


class Pronoun(NamedTuple):
    word: int
    entity: Record
    anaphor: Mention | PluralAnaphor


def singular_pronouns(
    doc: Doc, words: Words, shown: range, min_score: float
) -> Iterator[Pronoun]:
    for entity in storage.records(doc, "entities"):
        # A pronoun is no surer than the pronouns that link it to the latest name.
        score = 1.0
        for mention in entity["mentions"]:
            inside = words.within(mention["head"])
            if not inside or words.lower[i := inside[-1]] not in _THIRD_PERSON:
                score = 1.0
                continue
            score = min(score, mention.get("score", 1.0))
            if score >= min_score and i in shown:
                yield Pronoun(i, entity, view_mention(doc, mention))


def group_pronouns(
    doc: Doc, words: Words, records: Iterable[Record]
) -> Iterator[Pronoun]:
    entities = entities_by_id(doc)
    for record in records:
        inside = words.within(record["word"])
        if inside and words.lower[inside[-1]] in forms.THEY and record.get("members"):
            (member,) = record["members"]
            # Without the tracker, the member is all that is known of its entity.
            alone = {"id": member.get("entity"), "mentions": []}
            entity = entities.get(member.get("entity"), alone)
            heads = [member["head"], member.get("name_span") or member["head"]]
            mentions = [*entity["mentions"], *({"head": head} for head in heads)]
            mentions.sort(key=lambda mention: tuple(mention["head"]))
            anaphor = view(doc, "plural_anaphors", record)
            yield Pronoun(inside[-1], entity | {"mentions": mentions}, anaphor)


def edit_pronouns(
    words: Words, pronouns: Iterable[Pronoun], shown: range | None
) -> Iterator[list[Edit]]:
    """shown: The words of a Span. In a whole Doc each paragraph must stand alone."""
    spelled = set()
    for i, entity, anaphor in sorted(pronouns, key=lambda pronoun: pronoun.word):
        scope = shown or words.paragraph_of(i)
        read = range(scope.start, min(scope.stop, words.sentence_of(i).stop))
        key = scope.start, entity["id"]
        if key in spelled or any(head in read for head in full_mentions(words, entity)):
            continue
        is_they = words.lower[i] in forms.THEY
        slot = (find_group_slot if is_they else find_singular_slot)(words, i)
        label = label_entity(words, i, entity) if slot else None
        if slot and label and slot.is_counted:
            label = _as_whole(label)
        if slot and label and _fits(slot, label, is_they):
            spelled.add(key)
            yield list(_edits(words, slot, label, anaphor))


def _as_whole(label: Label) -> Label | None:
    """What a part is counted from must be plural and definite."""
    opening = label.text.split()[0]
    is_bare = opening.islower() and opening not in forms.DETERMINERS | forms.POSSESSIVES
    if label.is_plural:
        return label._replace(text=f"the {label.text}") if is_bare else label
    return None


def _fits(slot: Slot, label: Label, is_they: bool) -> bool:
    if slot.count or slot.conjunction != "and" or slot.before == "both ":
        return False
    return is_they or not label.is_plural or label.text[0].isupper()


def _edits(
    words: Words, slot: Slot, label: Label, anaphor: Mention | PluralAnaphor
) -> Iterator[Edit]:
    i, text = slot.word, label.text
    is_they = words.lower[i] in forms.THEY
    if slot.case == "possessive":
        ends_plural = label.is_plural and text.endswith("s")
        if not text.endswith(("'s", "’s")):
            text += apostrophe_near(words, slot.start) + "s" * (not ends_plural)
    elif words.lower_at(i + 1) == "'s":
        slot = replace(slot, end=words.end[i + 1], after=f" {is_or_has(words, i + 1)}")
    elif is_they and not label.is_plural and slot.case == "subject":
        slot = replace(slot, after=_SINGULAR.get(slot.after, slot.after))
        for first, last, verb in singular_verbs(words, i):
            yield make_edit(words, *words.offsets(first, last), verb, anaphor)
    if not slot.after and words.source.startswith(".", slot.end):
        text = text.removesuffix(".")
    text = f"{slot.before}{text}{slot.after}"
    yield make_edit(words, slot.start, slot.end, text, anaphor)
