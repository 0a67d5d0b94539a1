"""A scene's record as gold for the entity tracker and the plural model."""

from collections.abc import Iterator
from pathlib import Path

import srsly

from spacy_manaphor.results.schema import Record
from spacy_manaphor.text import forms
from spacy_manaphor.training.sources import passage

from .joining import join_scenes
from .scripts import scripts_of

_YOU = forms.HEARER - {"yourself"}
_PLURALS = forms.PLURALS | {"both", "em", "'em"}


def read_scenes(path: Path, upstream: Path) -> Iterator[Record]:
    for scene in join_scenes(srsly.read_jsonl(path)):
        text = passage(scene, upstream)
        yield as_entities(scene) | {
            "id": Path(scene["file"]).stem,
            "text": text,
            "plural_anaphors": plurals_of(scene, text),
        }


def read_scripts(path: Path, upstream: Path) -> Iterator[Record]:
    for scene in join_scenes(srsly.read_jsonl(path)):
        for script in scripts_of(scene, passage(scene, upstream)):
            gold = as_entities(script)
            gold["coverage"]["quotations"] = False
            yield gold | {"plural_anaphors": plurals_of(script, script["text"])}


def as_entities(scene: Record) -> Record:
    """The words of each whole set become one group; partly known sets are unknown."""
    groups: dict[tuple[int, ...], list[list[int]]] = {}
    unknown = []
    for found in scene["sets"]:
        if found.get("is_partial"):
            unknown.append(found["word"])
        elif found["entities"]:
            groups.setdefault(tuple(found["entities"]), []).append(found["word"])
    entities = scene["entities"] + [
        {"kind": "group", "members": list(members), "mentions": words}
        for members, words in groups.items()
    ]
    return {key: value for key, value in scene.items() if key != "sets"} | {
        "entities": entities,
        "coverage": {"entities": "people", "quotations": True, "unknown": unknown},
    }


def plurals_of(scene: Record, text: str) -> list[Record]:
    """A member is known by its entity. A singular or generic "you" has no record."""

    def members(numbers: list[int], word: list[int]) -> list[Record]:
        mentions = (scene["entities"][n]["mentions"] or [word] for n in numbers)
        return [
            {"head": own[0], "entity": n}
            for n, own in zip(numbers, mentions, strict=True)
        ]

    records = []
    for found in scene["sets"]:
        word, listed = found["word"], members(found["entities"], found["word"])
        if found.get("is_partial"):
            records.append({"word": word, "kind": "unresolved", "known": listed})
        elif listed:
            records.append({"word": word, "kind": "split", "members": listed})
        elif text[slice(*word)].lower() in _PLURALS:
            records.append({"word": word, "kind": "none"})
    for n, entity in enumerate(scene["entities"]):
        plurals = _PLURALS | _YOU if entity.get("kind") == "group" else _PLURALS
        words = [w for w in entity["mentions"] if text[slice(*w)].lower() in plurals]
        is_told = len(words) < len(entity["mentions"])
        answer = {"kind": "group", "members": members([n], [])} if is_told else {}
        records += [{"word": word, "kind": "unresolved", **answer} for word in words]
    return records
