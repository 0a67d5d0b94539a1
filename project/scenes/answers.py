"""Turn a labeller's lines into a record. See corpus/scene-guidelines.md."""

import re

from spacy_manaphor.results.schema import Record
from spacy_manaphor.text import forms

_GENDERS = {"man": "male", "woman": "female"}
_KINDS = ("person", "group", "organization", "place", "thing")
_CAST_LINE = re.compile(r"(\w+) *= *([^|]+?) *\| *(\w+) *(?:\| *(narrator)?)?")
_UNNUMBERED = re.compile(r"(\d+)>(.+)")
_WORD = re.compile(r"[^\W_]+")
_GLUED = re.compile(r"--|—|[,.?!]-")
_CLOSING = re.compile(r"_*[\"'”’]")
_PRONOUNS = forms.PRONOUNS | forms.PLURALS
_Offsets = tuple[int, int]


def read_answers(key: Record, run: str, lines: str) -> Record:
    """The run's entities, sets and quotations. A ValueError lists every mistake."""
    reader = _Reader(key, run)
    for line in map(str.strip, lines.splitlines()):
        if found := _CAST_LINE.fullmatch(line):
            reader.declare(*found.groups())
        else:
            for item in line.split():
                reader.note(item)
    return reader.finish()


class _Reader:
    def __init__(self, key: Record, run: str) -> None:
        self.run = run
        self.words: list[_Offsets] = [(start, end) for start, end in key["words"]]
        self.quotes: list[_Offsets] = [(start, end) for start, end in key["quotes"]]
        self.turns: list[Record] = key.get("turns", [])
        self.entities: list[Record] = []
        self.numbers: dict[str, int] = {}
        self.unlisted: dict[_Offsets, int] = {}
        self.values: dict[_Offsets, str] = {}
        self.speeches: dict[_Offsets, str] = {}
        self.problems: list[str] = []

    def declare(self, short: str, name: str, kind: str, narrator: str | None) -> None:
        if short in self.numbers or kind not in (*_GENDERS, *_KINDS):
            self.problems.append(f"{short}: declared twice, or with an unknown kind")
        entity: Record = {"name": name, "kind": "person" if kind in _GENDERS else kind}
        if kind in _GENDERS:
            entity["gender"] = _GENDERS[kind]
        if narrator:
            entity["is_narrator"] = True
        self.numbers[short] = self._add(entity)

    def note(self, item: str) -> None:
        places, _, value = item.partition(":")
        for place in places.split(","):
            table = self.speeches if place.startswith("Q") else self.values
            try:
                offsets = self._offsets(place)
            except (ValueError, IndexError):
                self.problems.append(f"{item}: no such word or quotation")
                continue
            if not value or table.setdefault(offsets, value) != value:
                self.problems.append(f"{item}: {place} needs exactly one value")

    def finish(self) -> Record:
        for n, offsets in enumerate(self.words, 1):
            word = self.run[slice(*offsets)]
            is_needed = word.lower() in _PRONOUNS or word.istitle()
            if is_needed and offsets not in self.values:
                self.problems.append(f"{word}/{n} has no value")
        self._add_speakers()
        sets = [
            found
            for offsets, value in sorted(self.values.items())
            if (found := self._resolve(offsets, value))
        ]
        quotations = [
            self._quotation(offsets, value)
            for n, offsets in enumerate(self.quotes, 1)
            if (value := self._speech(n, offsets)) != "-"
        ]
        if self.problems:
            raise ValueError("\n".join(dict.fromkeys(self.problems)))
        # A word that an @ points to may have a set of its own.
        in_sets = {found["word"] for found in sets}
        for entity in self.entities:
            own, name = set(entity["mentions"]) - in_sets, entity.get("name", "")
            entity["mentions"] = sorted({self._narrow(word, name) for word in own})
        for found in sets:
            found["word"] = self._narrow(found["word"], "")
        return {"entities": self.entities, "sets": sets, "quotations": quotations}

    def _add_speakers(self) -> None:
        """In turns an "I" has no number, since it is whoever speaks."""
        shorts = {self.entities[n]["name"]: s for s, n in self.numbers.items()}
        for turn in self.turns:
            if (short := shorts.get(turn["speaker"])) is None:
                self.problems.append(f"the cast needs the NAME {turn['speaker']}")
                continue
            for word in _WORD.finditer(self.run, *turn["span"]):
                if word[0].lower() in forms.SPEAKER:
                    self.values.setdefault(word.span(), short)

    def _narrow(self, offsets: _Offsets, name: str) -> _Offsets:
        """The word that is meant, where the tokenizer left several: "Anne,--I"."""
        if not _GLUED.search(self.run, *offsets):
            return offsets
        words = list(_WORD.finditer(self.run, *offsets))
        pronouns = [w for w in words if w[0].lower() in _PRONOUNS - forms.IT]
        names = [w for w in words if w[0].lower() in name.lower().split()]
        capitals = [w for w in words if w[0][0].isupper()]
        likely = pronouns[-1:] or names or capitals or words
        return likely[0].span() if likely else offsets

    def _add(self, entity: Record) -> int:
        self.entities.append({**entity, "mentions": []})
        return len(self.entities) - 1

    def _offsets(self, place: str) -> _Offsets:
        if found := _UNNUMBERED.fullmatch(place):
            after = self.words[int(found[1]) - 1][1] if int(found[1]) else 0
            word = re.compile(rf"(?<![^\W_]){re.escape(found[2])}(?![^\W_])")
            if not (match := word.search(self.run, after, after + 600)):
                raise ValueError(place)
            return match.span()
        table = self.quotes if place.startswith("Q") else self.words
        if (number := int(place.removeprefix("Q"))) < 1:
            raise ValueError(place)
        return table[number - 1]

    def _resolve(self, offsets: _Offsets, value: str) -> Record | None:
        """Add the mention to its entity, or return it as a set."""
        word = self.run[slice(*offsets)].lower()
        if value == "-":
            return {"word": offsets, "entities": []} if word in _PRONOUNS else None
        if value == "x":
            members = [self._unlisted(offsets, {})]
        else:
            members = self._members(value)
        if "?" in value or len(members) != 1:
            partial = {"is_partial": True} if "?" in value else {}
            return {"word": offsets, "entities": members, **partial}
        entity = self.entities[members[0]]
        is_singular = word in forms.SPEAKER | forms.HE | forms.SHE
        if is_singular and entity.get("kind") == "group":
            self.problems.append(f"{self._shown(offsets)} is singular, but is a group")
        wrong = forms.SHE if entity.get("gender") == "male" else forms.HE
        if "gender" in entity and word in wrong | forms.WE:
            self.problems.append(f"{self._shown(offsets)} can't be {value} alone")
        entity["mentions"].append(offsets)
        return None

    def _members(self, value: str) -> list[int]:
        members = []
        for short in value.split("+"):
            if short.startswith("@"):
                members += self._same_as(short)
            elif short in self.numbers:
                members.append(self.numbers[short])
            elif short != "?":
                self.problems.append(f"{short} is not in the cast")
        return sorted(set(members))

    def _same_as(self, short: str, seen: tuple[_Offsets, ...] = ()) -> list[int]:
        try:
            noun = self._offsets(short[1:])
        except (ValueError, IndexError):
            self.problems.append(f"{short}: no such word")
            return []
        value = self.values.get(noun, "-")
        if value.startswith("@") and noun not in seen:
            return self._same_as(value, (*seen, noun))
        if value not in ("-", "x") and not {"@", "?"} & set(value):
            return self._members(value)
        return [self._unlisted(noun, {} if value == "x" else {"kind": "thing"})]

    def _unlisted(self, offsets: _Offsets, entity: Record) -> int:
        """The entity of a word that stands for nobody in the cast."""
        if offsets not in self.unlisted:
            self.unlisted[offsets] = self._add(entity)
            self.entities[-1]["mentions"].append(offsets)
        return self.unlisted[offsets]

    def _speech(self, number: int, offsets: _Offsets) -> str:
        if offsets not in self.speeches:
            self.problems.append(f"Q{number} has no value")
        return self.speeches.get(offsets, "-")

    def _quotation(self, offsets: _Offsets, value: str) -> Record:
        speaker, _, hearers = value.partition(">")
        speakers = self._members(speaker)
        # A key's quotation stops at its last word.
        start, end = offsets
        closing = _CLOSING.match(self.run, end)
        return {
            "span": (start, closing.end() if closing else end),
            "speaker": speakers[0] if len(speakers) == 1 else None,
            "addressees": self._members(hearers) if hearers else [],
        }

    def _shown(self, offsets: _Offsets) -> str:
        number = self.words.index(offsets) + 1 if offsets in self.words else "?"
        return f"{self.run[slice(*offsets)]}/{number}"
