"""A scene's record as gold for the entity tracker."""

from spacy_manaphor.results.schema import Record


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
