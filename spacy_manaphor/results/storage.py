"""Keep results on a Doc as plain data with character offsets.

That is what survives DocBin, multiprocessing and retokenising. Serialisation
turns lists into tuples, so readers must accept either.
"""

from collections.abc import Sequence

from spacy.tokens import Doc

from .schema import FORMAT_VERSION, Record, Results, check_version

_KEY = "spacy_manaphor"


def read(doc: Doc) -> Results:
    """Everything stored on the Doc. Don't change it in place."""
    results: Results = doc.user_data.get(_KEY) or {"version": FORMAT_VERSION}
    check_version("This Doc's anaphora data", results.get("version"))
    return results


def records(doc: Doc, attribute: str) -> Sequence[Record]:
    """The attribute's records in text order; empty if it was not computed."""
    return read(doc).get(attribute) or ()


def write(doc: Doc, **changes: object) -> None:
    """Replace these attributes, unchecked. None removes one."""
    # A new dict, because copies of a Doc may share the old one.
    merged = {**read(doc), **changes}
    doc.user_data[_KEY] = {k: value for k, value in merged.items() if value is not None}
