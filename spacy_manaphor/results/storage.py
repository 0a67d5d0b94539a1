"""Keep results on a Doc as plain data with character offsets.

That is what survives DocBin, multiprocessing and retokenising. Serialisation
turns lists into tuples, so readers must accept either.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..text.cache import cache_of
from .ownership import TEXT_HASH, belong_to, hash_text
from .schema import FORMAT_VERSION, Record, Results, check_format
from .span_group import ANAPHORS, update_span_group

T = TypeVar("T")
_KEY = "spacy_manaphor"
#: Where the stored entities came from. It goes when they are replaced.
ENTITY_NOTES = "entity_notes"


def read(doc: Doc) -> Results:
    """Everything stored on the Doc for its own text. Don't change it in place."""
    if results := doc.user_data.get(_KEY):
        check_format("This Doc's anaphora data", results.get("version"))
        if derived(doc, "is_own", results, lambda: belong_to(results, doc.text)):
            return results
    return {"version": FORMAT_VERSION}


def records(doc: Doc, attribute: str) -> Sequence[Record]:
    """The attribute's records in text order; empty if it was not computed."""
    return read(doc).get(attribute) or ()


def write(doc: Doc, **changes: object) -> None:
    """Replace these attributes, unchecked. None removes one."""
    if "entities" in changes:
        changes.setdefault(ENTITY_NOTES, None)
    # A new dict, because copies of a Doc may share the old one.
    old = read(doc)
    merged = {**old, **changes, "version": None, TEXT_HASH: None}
    results = {key: value for key, value in merged.items() if value is not None}
    if results:
        # `doc.text` is made anew each time, token by token.
        text_hash = old.get(TEXT_HASH) or hash_text(doc.text)
        doc.user_data[_KEY] = {
            "version": FORMAT_VERSION,
            TEXT_HASH: text_hash,
        } | results
        derived(doc, "is_own", doc.user_data[_KEY], lambda: True)
    else:
        doc.user_data.pop(_KEY, None)
    if changes.keys() & ANAPHORS:
        update_span_group(doc, results)


def derived(doc: Doc, name: str, stored: object, make: Callable[[], T]) -> T:
    """What `make` gives, kept while the Doc lives and holds this same stored object.

    The value must not refer to the Doc, which would then live for ever.
    """
    by_doc: WeakKeyDictionary[Doc, dict[str, tuple[object, Any]]]
    by_doc = cache_of(doc.vocab).shared("derived", WeakKeyDictionary)
    known = by_doc.setdefault(doc, {})
    if name not in known or known[name][0] is not stored:
        known[name] = stored, make()
    return known[name][1]
