"""Put the item that a phrase picks in its place."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from ...results.entity_views import entity_headed_by
from ...results.records import OneAnaphor
from ...results.schema import Record
from ...results.views import view
from ...text.kin import place_picked
from ...text.traits import is_name
from ...text.words import Words, read_words
from .edits import Edit, make_edit
from .members import head_in
from .naming import label_entity, label_phrase
from .voices import Label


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
