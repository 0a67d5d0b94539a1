"""Results as versioned plain data."""

from collections.abc import Iterable, Mapping
from typing import Any

from spacy.tokens import Doc

from ..results import storage
from ..results.entity_schema import ENTITY_ATTRIBUTES, ENTITY_KEYS, entity_keys_in
from ..results.offsets import shift
from ..results.schema import (
    ATTRIBUTES,
    FORMAT_VERSION,
    Record,
    Results,
    check_format,
    validate,
    without_outdated_known,
)
from ..results.views import span_at
from ..text.conversation import Turn
from ..text.outline import Outline
from .joining import merge_entities

_RESULT_KEYS = (*ATTRIBUTES, "turns", "chains", "preceding")


def to_json(doc: Doc) -> dict[str, Any]:
    """The Doc's text and results, with character offsets. Training reads this too.

    >>> to_json(nlp("Ann met Tom and they left."))["plural_anaphors"][0]["word"]
    [16, 20]
    """
    stored = storage.read(doc)
    data = {"version": FORMAT_VERSION, "text": doc.text}
    data.update({attribute: _copy(stored.get(attribute)) for attribute in ATTRIBUTES})
    optional = (*ENTITY_KEYS, "chains", "preceding")
    data.update({key: _copy(stored[key]) for key in optional if key in stored})
    if "turns" in doc.spans:
        data["turns"] = [
            {"span": [turn.start_char, turn.end_char], "speaker": turn.label_}
            for turn in doc.spans["turns"]
            if len(turn)
        ]
    return data


def join_json(pieces: Iterable[tuple[int, Doc]]) -> dict[str, Any]:
    """What `to_json` would give for the whole text that these pieces tile."""
    texts, cuts = [], []
    absorbed: list[Record] = []
    joined: dict[str, Any] = dict.fromkeys(ATTRIBUTES)
    for offset, doc in pieces:
        texts.append(doc.text)
        cuts.append(offset)
        absorbed += storage.records(doc, "absorbed")
        for attribute, records in storage.read(doc).items():
            if attribute in (*ATTRIBUTES, *ENTITY_ATTRIBUTES):
                joined[attribute] = joined.get(attribute) or []
                joined[attribute] += shift(records, offset)
    joined = {"version": FORMAT_VERSION, "text": "".join(texts), **joined}
    merge_entities(joined, cuts, absorbed)
    return joined


def from_json(doc: Doc, data: Mapping[str, Any]) -> Doc:
    """Replace the Doc's results with those from `to_json`, and return the Doc.

    >>> from_json(nlp.make_doc(data["text"]), data)._.plural_anaphors

    Top-level keys of your own are ignored. Bad data leaves the Doc as it was.
    """
    if not isinstance(data, Mapping) or "version" not in data:
        raise ValueError(
            "from_json takes the dict that to_json returns, with its 'version' key. "
            "If you have a line of JSON, parse it first with json.loads."
        )
    check_format("This data", data["version"])
    text = doc.text
    if data.get("text", text) != text:
        raise ValueError(
            "The data belongs to another text, so its offsets don't fit this Doc. "
            "Make the Doc from data['text']."
        )
    results = checked_results(data, text)
    if (turns := results.pop("turns")) is not None:
        spans = [span_at(doc, turn["span"]) for turn in turns]
        for span, turn in zip(spans, turns, strict=True):
            span.label_ = turn["speaker"]
        doc.spans["turns"] = spans
    storage.write(doc, **results)
    return doc


def checked_results(data: Mapping[str, Any], text: str) -> Results:
    """Our keys of the data, with None for those that it lacks."""
    given = {key: data.get(key) for key in (*_RESULT_KEYS, *entity_keys_in(data))}
    given["plural_anaphors"] = without_outdated_known(given["plural_anaphors"])
    return validate(dict.fromkeys(ENTITY_KEYS) | given, text)


def turns_of(data: Record) -> list[Turn]:
    turns = data.get("turns") or ()
    return sorted(Turn(t["span"][0], t["span"][1], t["speaker"]) for t in turns)


def outline_of(data: Record) -> Outline:
    return Outline(data["text"], turns_of(data))


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_copy(item) for item in value]
    return value
