"""The talk in a novel's scene as turns, without the narration.

No corpus that may be trained on has people's labels for talk among several friends.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from spacy_manaphor.results.schema import Record

# In characters: narration that ends a talk, and the longest talk.
_MAX_NARRATION, _MAX_LENGTH = 600, 3500
_MIN_TURNS, _MIN_SETS = 5, 3
_MARKS = "\"'“”‘’"


def scripts_of(scene: Record, text: str) -> Iterator[Record]:
    """Each is a scene with its own `text`."""
    for talk in _talks(scene):
        script = _Script(scene, text, talk).record()
        sets = sum(len(found["entities"]) > 1 for found in script["sets"])
        speakers = {turn["speaker"] for turn in script["turns"]}
        # Two who talk are common in other data, so more is asked of them.
        if len(script["turns"]) >= _MIN_TURNS and sets >= _MIN_SETS * (
            1 if len(speakers) > 2 else 2
        ):
            yield script


def _talks(scene: Record) -> Iterator[list[Record]]:
    talk: list[Record] = []
    for said in scene["quotations"]:
        if said["speaker"] is None or not scene["entities"][said["speaker"]].get(
            "name"
        ):
            continue
        start, length = (
            said["span"][0],
            sum(b - a for a, b in (q["span"] for q in talk)),
        )
        if talk and (
            start - talk[-1]["span"][1] > _MAX_NARRATION or length > _MAX_LENGTH
        ):
            yield talk
            talk = []
        talk.append(said)
    if talk:
        yield talk


class _Script:
    def __init__(self, scene: Record, text: str, talk: Sequence[Record]) -> None:
        self.scene, self.text = scene, ""
        self.speakers = {said["speaker"] for said in talk}
        self.turns: list[Record] = []
        #: Each quotation's start and end in the scene, and its start here.
        self.parts: list[tuple[int, int, int]] = []
        for said in talk:
            start, end = said["span"]
            start, end = (
                start + (text[start] in _MARKS),
                end - (text[end - 1] in _MARKS),
            )
            self._add(self._label(said["speaker"]), start, text[start:end])
        self._close()

    def record(self) -> Record:
        entities: list[Record] = []
        numbers = {}
        for n, entity in enumerate(self.scene["entities"]):
            mentions = list(filter(None, map(self._place, entity["mentions"])))
            if mentions or n in self.speakers:
                numbers[n] = len(entities)
                own = {key: entity[key] for key in ("kind", "gender") if key in entity}
                name = {"name": self._label(n)} if n in self.speakers else {}
                entities.append(own | name | {"mentions": mentions})
        sets = []
        for found in self.scene["sets"]:
            if word := self._place(found["word"]):
                known = [numbers[n] for n in found["entities"] if n in numbers]
                is_partial = found.get("is_partial") or known != [
                    numbers.get(n) for n in found["entities"]
                ]
                sets.append({"word": word, "entities": known, "is_partial": is_partial})
        return {
            "text": self.text,
            "turns": self.turns,
            "entities": entities,
            "sets": sets,
        }

    def _label(self, entity: int) -> str:
        return self.scene["entities"][entity]["name"].removeprefix("the ")

    def _add(self, speaker: str, start: int, words: str) -> None:
        if self.turns and self.turns[-1]["speaker"] == speaker:
            if words[:1].isupper() and words[:2] not in ("I ", "I'", "I’"):
                self._close()
            self.text += " "
        else:
            self._close()
            self.text += "\n" * bool(self.turns)
            self.turns.append({"span": [len(self.text), 0], "speaker": speaker})
        self.parts.append((start, start + len(words), len(self.text)))
        self.text += words.replace("\n", " ")
        self.turns[-1]["span"][1] = len(self.text)

    def _close(self) -> None:
        """The comma stood before "she said"."""
        if self.text.endswith((",", ";")):
            self.text = self.text[:-1] + "."

    def _place(self, word: Sequence[int]) -> list[int] | None:
        at = bisect_right(self.parts, word[0], key=lambda part: part[0]) - 1
        start, end, own = self.parts[max(at, 0)]
        return (
            [n - start + own for n in word]
            if start <= word[0] < word[1] <= end
            else None
        )
