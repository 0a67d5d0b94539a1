"""Put the members of a split or coordinated plural in its place."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from ...results.records import PluralAnaphor
from ...results.schema import Record
from ...results.views import view
from ...text.anaphors import find_plurals
from ...text.words import Words
from .binding import is_bound
from .edits import Edit, apostrophe_near, make_edit
from .members import MemberReader
from .slots import Slot, find_either_slot, find_slot
from .voices import Label, label_members

_OBJECT_FORMS = {"I": "me", "he": "him", "she": "her"}


def edit_plurals(
    doc: Doc, words: Words, records: Iterable[Record], shown: range, with_either: bool
) -> Iterator[Edit]:
    """shown: The words that the reader of the new text will see."""
    reader = MemberReader(doc, words)
    spelled: set[tuple[int, frozenset[str]]] = set()
    for record in records:
        anaphor: PluralAnaphor = view(doc, "plural_anaphors", record)
        inside = words.within(record["word"])
        # The other forms, such as "you two" and "the sisters", stay as they are.
        is_edited = inside and find_plurals(words, inside[-1:])
        slot = find_slot(words, inside[-1]) if is_edited else None
        if with_either and inside and not is_edited:
            slot = find_either_slot(words, inside[-1])
        mentions = reader.read(anaphor, record) if slot else None
        if not slot or not mentions or is_bound(words, slot, mentions, shown):
            continue
        labels = label_members(words, slot.word, mentions)
        if not labels or not _fit(slot, labels):
            continue
        # Once in a sentence is enough, and after that the pronoun reads better.
        key = words.sentence[slot.word], frozenset(label.text for label in labels)
        if key not in spelled:
            spelled.add(key)
            text = _join(slot, labels, apostrophe_near(words, slot.start))
            if words.source.startswith(".", slot.end):
                text = text.removesuffix(".")  # "Acme Inc." at the end of a sentence
            yield make_edit(words, slot.start, slot.end, text, anaphor)


def _fit(slot: Slot, labels: list[Label]) -> bool:
    """Whether the slot has room for these members."""
    singular = not any(label.is_plural for label in labels)
    if slot.count == 2 and len(labels) != 2:
        return False
    if slot.count > 2 and singular and len(labels) < slot.count:
        return False
    pronouns = {label.text for label in labels if label.is_pronoun}
    if slot.conjunction != "and" and slot.case == "subject":
        return singular and not pronouns & {"I", "you"}  # The verb would change.
    if slot.case == "possessive":
        return not pronouns  # "Ravi's and my office"
    return slot.case != "unknown" or pronouns <= {"you"}


def _join(slot: Slot, labels: list[Label], apostrophe: str) -> str:
    *others, last = (
        _OBJECT_FORMS.get(label.text, label.text)
        if label.is_pronoun and slot.case == "object"
        else label.text
        for label in labels
    )
    text = f"{', '.join(others)} {slot.conjunction} {last}"
    if slot.case == "possessive":
        ends_plural = labels[-1].is_plural and last.endswith("s")
        text += apostrophe if ends_plural else f"{apostrophe}s"
    return f"{slot.before}{text}{slot.after}"
