"""Read gold data: the output of `to_json`, or the compact format of corpus/."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..results.entity_schema import coverage_of, entity_keys_in
from ..results.schema import (
    ATTRIBUTES,
    MEMBER_FIELDS,
    SENSE_FIELDS,
    FieldError,
    Record,
    Results,
    check_format,
    is_one,
    spelling,
    validate,
    without_outdated_known,
)
from ..text.kin import form_by_spelling
from .sources import passage

_RESULT_KEYS = (*ATTRIBUTES, "has_all_kin", "turns", "chains")
_USE_KEYS = ("word", "use", "subtype")
_SURROGATE = re.compile("[\ud800-\udfff]")

#: For each component, the labels that each of its networks learns from.
TAUGHT_BY: dict[str, dict[str, tuple[str, ...]]] = {
    "entity_tracker": {"model": ("entities", "quotations")},
    "one_classifier": {"model": ("uses",)},
    "one_antecedent": {
        "model": ("antecedents",),
        "sense": ("senses",),
        "items": ("kin", "referents"),
    },
    "plural_clusterer": {"model": ("plurals",)},
}


def read_gold(record: Any, upstream: Path | None = None) -> tuple[str, Results]:
    """The text and the checked labels of one record. Raises ValueError if it is bad."""
    if not isinstance(record, Mapping):
        raise ValueError("a record must be a JSON object with a text and its labels")
    check_format("This record", record.get("version", 1))
    text = record["text"] if "text" in record else passage(record, upstream)
    if not isinstance(text, str):
        raise ValueError(f"text: must be a string, but is {text!r:.40}")
    if found := _SURROGATE.search(text):
        raise ValueError(
            f"text: character {found.start()} is half of a surrogate pair. Replace it "
            "with a whole character."
        )
    results = {key: record[key] for key in _RESULT_KEYS if record.get(key) is not None}
    if "plural_anaphors" in results:
        results["plural_anaphors"] = without_outdated_known(results["plural_anaphors"])
    for full, compact in zip(ATTRIBUTES, ("ones", "ones", "plurals"), strict=True):
        if record.get(compact) is not None and full in results:
            raise ValueError(f"the record has both {compact} and {full}: keep one")
    if record.get("ones") is not None:
        results |= _expand_ones(_objects(record, "ones"))
    if record.get("kin") is not None:
        kin = [_expand_kin(anaphor, text) for anaphor in _objects(record, "kin")]
        anaphors = [*results.get("one_anaphors", ()), *kin]
        results = {"has_all_kin": True, **results, "one_anaphors": anaphors}
    if record.get("plurals") is not None:
        results["plural_anaphors"] = [
            _expand_plural(plural, n)
            for n, plural in enumerate(_objects(record, "plurals"))
        ]
    results |= _expand_entities(record)
    try:
        return text, validate(results, text)
    except FieldError as error:
        raise FieldError(_as_written(error.path, record), error.problem) from None


def count_labels(gold: Results) -> Counter[str]:
    """How many labels there are of each sort in `TAUGHT_BY`, and how many chains."""
    anaphors = gold.get("one_anaphors") or ()
    ones = list(filter(is_one, anaphors))
    return +Counter(
        uses=len(gold.get("one_uses") or ()),
        antecedents=sum("antecedent_head" in anaphor for anaphor in ones),
        senses=sum(map(has_sense, ones)),
        kin=len(anaphors) - len(ones),
        referents=sum(bool(anaphor.get("referent")) for anaphor in anaphors),
        plurals=len(gold.get("plural_anaphors") or ()),
        entities=len(gold.get("entities") or ()),
        quotations=len(gold.get("quotations") or ()),
        chains=len(gold.get("chains") or ()),
    )


def teaches(counts: Counter[str], component: str, part: str = "model") -> bool:
    """Whether these counts include a label that this network learns from."""
    return any(counts[labels] for labels in TAUGHT_BY[component][part])


def has_sense(anaphor: Record) -> bool:
    # A fill of null is a label too: no words fit.
    return bool(anaphor.get("antecedent_head")) and (
        "fill" in anaphor or any(anaphor.get(key) is not None for key in SENSE_FIELDS)
    )


def _objects(record: Mapping[str, Any], key: str) -> list[Record]:
    items = record[key]
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        example = '"mentions": [[4, 7]]' if key == "entities" else '"word": [4, 7]'
        raise ValueError(
            f"{key}: must be a list of objects, such as [{{{example}, ...}}]"
        )
    return items


def _expand_ones(ones: list[Record]) -> Results:
    uses, anaphors = [], []
    for one in ones:
        links = _links(one)
        use = {key: one[key] for key in _USE_KEYS if key in one}
        uses.append({"use": "anaphoric", **use} if links else use)
        if "head" in links:
            links["antecedent_head"] = links.pop("head")
        if links:
            anaphors.append({"word": one.get("word"), **links})
    return {"one_uses": uses, "one_anaphors": anaphors}


def _expand_kin(anaphor: Record, text: str) -> Record:
    expanded = {"antecedent_head" if k == "head" else k: v for k, v in anaphor.items()}
    match anaphor.get("word"):
        case [int(start), int(end)]:
            form = form_by_spelling(spelling(text[start:end]))
        case _:
            form = None
    return {"form": form or "adjective", **expanded}


def _links(one: Record) -> Record:
    return {key: value for key, value in one.items() if key not in _USE_KEYS}


def _expand_plural(plural: Record, n: int) -> Record:
    expanded = dict(plural)
    if plural.get("kind") == "outside":
        expanded["kind"] = "unresolved"
    for key in MEMBER_FIELDS:
        if isinstance(plural.get(key), list):
            expanded[key] = [
                _expand_member(member, ["plurals", n, key, m])
                for m, member in enumerate(plural[key])
            ]
    return expanded


def _expand_member(member: Any, path: Sequence[str | int]) -> Any:
    if isinstance(member, dict):
        return member
    if not (isinstance(member, list) and member and isinstance(member[0], list)):
        raise FieldError(
            path,
            f"{member!r:.40} is not a list of mentions. "
            "Write each member as [[start, end], ...].",
        )
    return {"head": member[0], "mentions": member}


def _expand_entities(record: Mapping[str, Any]) -> Results:
    """The entities and quotations, if the record has any, and their coverage."""
    results = {key: record[key] for key in entity_keys_in(record)}
    if "entities" in results:
        results["entities"] = [
            _expand_entity(entity, n)
            for n, entity in enumerate(_objects(record, "entities"))
        ]
        # What people label by hand is seldom every thing that a text mentions.
        if "version" not in record:
            results["coverage"] = {"entities": "people", **results.get("coverage", {})}
    return results and results | {"coverage": coverage_of(results)}


def _expand_entity(entity: Record, n: int) -> Record:
    expanded = {"id": n, **entity}
    if isinstance(mentions := entity.get("mentions"), list):
        for m, mention in enumerate(mentions):
            if not isinstance(mention, dict | list):
                raise FieldError(
                    ["entities", n, "mentions", m],
                    f"{mention!r:.40} is not a mention. "
                    "Write the mentions as [[start, end], ...].",
                )
        expanded["mentions"] = [
            mention if isinstance(mention, dict) else {"head": mention}
            for mention in mentions
        ]
    return expanded


def _as_written(path: Sequence[Any], record: Mapping[str, Any]) -> Sequence[Any]:
    """Where a field of the expanded labels stands in the compact record."""
    ones, plurals = record.get("ones"), record.get("plurals")
    linked = sum(bool(_links(one)) for one in ones or ())
    match path:
        case ["one_anaphors", int(n), *rest] if record.get("kin") and n >= linked:
            rest = ["head" if key == "antecedent_head" else key for key in rest]
            return ["kin", n - linked, *rest]
        case ["one_anaphors", int(n), *rest] if ones:
            n = [i for i, one in enumerate(ones) if _links(one)][n]
            if rest[:1] == ["antecedent_head"] and "head" in ones[n]:
                rest[0] = "head"
            return ["ones", n, *rest]
        case ["one_uses" | "one_anaphors", *rest] if ones:
            return ["ones", *rest]
        case ["plural_anaphors", n, field, m, key, *rest] if (
            plurals
            and field in MEMBER_FIELDS
            and isinstance(plurals[n][field][m], list)
        ):
            return ["plurals", n, field, m, *([0] if key == "head" else []), *rest]
        case ["plural_anaphors", *rest] if plurals:
            return ["plurals", *rest]
        case ["entities", n, "mentions", m, "head", *rest] if isinstance(
            record["entities"][n]["mentions"][m], list
        ):
            return ["entities", n, "mentions", m, *rest]
    return path
