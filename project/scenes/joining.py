"""Make one long scene of those that follow each other in a novel."""

from collections.abc import Iterable, Iterator, Sequence

from spacy_manaphor.results.schema import Record

# In characters. Only blank lines part two runs that were labelled as one.
_MAX_GAP = 40


def join_scenes(scenes: Iterable[Record]) -> Iterator[Record]:
    """The scenes must be in order. Entities with one name are one."""
    run: list[Record] = []
    for scene in scenes:
        if run and not _follows(run[-1], scene):
            yield _joined(run)
            run = []
        run.append(scene)
    if run:
        yield _joined(run)


def _follows(last: Record, scene: Record) -> bool:
    is_same_novel = scene["source"] == "litbank" and scene["file"] == last["file"]
    return is_same_novel and 0 <= scene["start"] - last["end"] <= _MAX_GAP


def _joined(run: Sequence[Record]) -> Record:
    if len(run) == 1:
        return run[0]
    whole = {key: run[0][key] for key in ("source", "file", "start")}
    whole |= {"end": run[-1]["end"], "entities": [], "sets": [], "quotations": []}
    for scene in run:
        _add(whole, scene)
    narrators = [e for e in whole["entities"] if e.get("is_narrator")]
    # An inner story's teller is the narrator of a scene, but not of the whole.
    for teller in narrators[:-1]:
        del teller["is_narrator"]
    return whole


def _add(whole: Record, scene: Record) -> None:
    def moved(place: Sequence[int]) -> list[int]:
        return [at + scene["start"] - whole["start"] for at in place]

    entities, numbers = whole["entities"], []
    named = {e["name"]: n for n, e in enumerate(entities) if e.get("name")}
    for entity in scene["entities"]:
        numbers.append(named.pop(entity.get("name"), len(entities)))
        if numbers[-1] == len(entities):
            entities.append({"mentions": []})
        own = entities[numbers[-1]]
        own |= entity | {
            "mentions": [*own["mentions"], *map(moved, entity["mentions"])]
        }
    whole["sets"] += (
        found
        | {
            "word": moved(found["word"]),
            "entities": sorted(numbers[n] for n in found["entities"]),
        }
        for found in scene["sets"]
    )
    whole["quotations"] += (
        {
            "span": moved(said["span"]),
            "speaker": None if said["speaker"] is None else numbers[said["speaker"]],
            "addressees": [numbers[n] for n in said["addressees"]],
        }
        for said in scene["quotations"]
    )
