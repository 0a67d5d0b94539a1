"""Put the item that a phrase picks in its place."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from ...results.entity_views import entity_headed_by
from ...results.records import OneAnaphor
from ...results.schema import Record, is_one
from ...results.views import view
from ...text.candidates import find_mentions
from ...text.kin import place_picked
from ...text.series import LISTED, extent_among, find_series, offered_list
from ...text.traits import is_name
from ...text.words import Words, read_words
from .edits import Edit, make_edit
from .members import head_in
from .naming import label_entity, label_phrase
from .voices import Label

#: In words.
_LOOK_BACK = 300
_MAX_CHOICES = 8


def edit_referents(
    doc: Doc, words: Words, records: Iterable[Record]
) -> Iterator[list[Edit]]:
    for record in records:
        anaphor: OneAnaphor = view(doc, "one_anaphors", record)
        word = words.within(record["word"])
        own = words.within(record.get("span") or record["word"])
        label = _label(words, word[-1], anaphor) if own and word else None
        if label and label.is_plural >= _is_several(words, word[-1], anaphor):
            place = words.offsets(own[0], own[-1])
            yield [make_edit(words, *place, label.text, anaphor)]


def edit_choices(
    doc: Doc, words: Words, records: Iterable[Record], shown: range
) -> Iterator[list[Edit]]:
    """ "Which one?" after a list becomes "Which of A, B and C?"."""
    for record in records:
        one = words.within(record["word"]).start
        if words.lower_at(one - 1) != "which" or words.tag_at(one + 1) == "IN":
            continue
        if is_one(record) and (labels := _choices(words, one, shown)):
            text = f"of {', '.join(labels[:-1])} and {labels[-1]}"
            anaphor = view(doc, "one_anaphors", record)
            yield [make_edit(words, *words.offsets(one), text, anaphor)]


def _choices(words: Words, one: int, shown: range) -> list[str]:
    before = range(max(0, one - _LOOK_BACK), one)
    series = find_series(words, find_mentions(words, before), before)
    offered = offered_list(words, one, series, 2)
    if not offered or len(offered.heads) > _MAX_CHOICES:
        return []
    source, _, heads = offered
    if heads[0] in shown and words.paragraph[heads[0]] == words.paragraph[one]:
        return []
    # In "it has a pool and a gym", nothing is offered.
    is_choice = source == LISTED or "or" in words.lower[heads[-2] : heads[-1]]
    if not (is_choice or all(is_name(words, head) for head in heads)):
        return []
    extents = (extent_among(words, head, one, series) for head in heads)
    labels = [label_phrase(words, one, words, range(a, b + 1)) for a, b in extents]
    return [label.text for label in labels if label] * all(labels)


def _label(words: Words, i: int, anaphor: OneAnaphor) -> Label | None:
    referent = anaphor.referent
    assert referent is not None
    is_here = referent.doc is anaphor.token.doc
    there = words if is_here else read_words(referent.doc)
    if not (inside := there.within((referent.start_char, referent.end_char))):
        return None
    head = head_in(there, inside)
    if is_here and not is_name(words, head):
        tokens = referent.doc.char_span(*words.offsets(head), alignment_mode="expand")
        entity = entity_headed_by(tokens[-1]) if tokens else None
        if entity and entity.get("is_named"):
            return label_entity(words, i, entity)
        # "The hotel" would say less than "the second hotel".
        is_bare = (
            head == inside[-1] and words.tag[inside[0]] == "DT" and len(inside) < 3
        )
        if is_bare and anaphor.modifiers and words.lower[head] in (anaphor.fill or ""):
            return None
    return label_phrase(words, i, there, inside)


def _is_several(words: Words, i: int, anaphor: OneAnaphor) -> bool:
    is_count = anaphor.form == "numeral" and place_picked(words, i) is None
    return is_count or words.lower[i] in ("ones", "others")
