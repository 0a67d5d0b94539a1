"""Parse a CoNLL-U file with CorefUD's attributes into words and mentions."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import conllu
from conllu.exceptions import ParseException

from ..output.spacing import unescape_spaces
from ..results.schema import Record, check_format, spelling

_BRACKET = re.compile(r"\([^()]+\)?|[^()]+\)")
_PART = re.compile(r"\[(\d+)/\d+\]$")
_DEFAULT_FIELDS = "eid-etype-head-other"
_FUNCTION_WORDS = {"punct", "det", "case", "cc", "mark", "cop", "aux", "advmod", "amod"}


@dataclass
class Word:
    start: int
    end: int
    lower: str
    upos: str
    deprel: str
    head: int | None  # An index into the document's words.
    sentence: int
    is_plural: bool
    misc: dict[str, str]
    children: list[int] = field(default_factory=list)


@dataclass
class Mention:
    entity: str
    first: int
    last: int
    head: int
    is_predicate: bool
    type: str = ""


class Document:
    """One `# newdoc` of a file."""

    def __init__(self, name: str, fields: str, is_ours: bool) -> None:
        self.name = name
        self.fields = fields
        self.is_ours = is_ours
        self.words: list[Word] = []
        self.mentions: list[Mention] = []
        self.parts: dict[str, list[str]] = defaultdict(list)
        #: By the first word and the entity of the anaphor, the entities it points to.
        self.bridges: dict[tuple[int, str], list[str]] = defaultdict(list)
        #: Each run of sentences by one speaker.
        self.turns: list[Record] = []
        self._speaker: str | None = None
        self._text: list[str] = []
        self._length = 0
        self._gap = ""
        self._sentences = 0

    @property
    def text(self) -> str:
        return "".join(self._text) + (self._gap if self.is_ours else "")

    def add(self, sentence: conllu.TokenList) -> None:
        first = len(self.words)
        speaker = sentence.metadata.get("speaker")
        if first and not self.is_ours:
            self._gap = " " if speaker == self._speaker else "\n"
            if sentence.metadata.keys() & {"newpar", "newpar id"}:
                self._gap = "\n\n"
        self._add_words(sentence)
        self._add_turn(speaker, self.words[first:])
        for i in range(first, len(self.words)):
            if (head := self.words[i].head) is not None:
                if not first <= head < len(self.words):
                    raise ValueError(f"the HEAD of word {i - first + 1} is no word")
                self.words[head].children.append(i)
        self._add_links(sentence, first)
        self._sentences += 1

    def _add_turn(self, speaker: str | None, words: list[Word]) -> None:
        if not words:
            return
        if speaker and speaker == self._speaker:
            self.turns[-1]["span"][1] = words[-1].end
        elif speaker:
            span = [words[0].start, words[-1].end]
            self.turns.append({"span": span, "speaker": speaker})
        self._speaker = speaker

    def _add_words(self, sentence: conllu.TokenList) -> None:
        first = len(self.words)
        start, surface, covered, at = 0, "", 0, 0
        for token in sentence:
            if len(token) != 10 or token["id"] is None:
                raise ValueError("a line does not have an ID and ten columns")
            number, form = token["id"], token["form"]
            if isinstance(number, tuple):
                if number[1] == "-":
                    start, surface, covered, at = self._type(token), form, number[2], 0
                continue
            if number > covered:
                start, surface, at = self._type(token), form, 0
            if surface.startswith(form, at):
                offsets = start + at, start + at + len(form)
                at += len(form)
            else:
                offsets = start, start + len(surface)
            self.words.append(
                Word(
                    *offsets,
                    lower=spelling(form),
                    upos=token["upos"],
                    deprel=token["deprel"].partition(":")[0],
                    head=first + token["head"] - 1 if token["head"] else None,
                    sentence=self._sentences,
                    is_plural="Number=Plur" in token["feats"],
                    misc=token["misc"],
                )
            )

    def _type(self, token: conllu.Token) -> int:
        """Add the token to the text, and return where it starts."""
        misc = token["misc"]
        gap = self._gap + unescape_spaces(misc.get("SpacesBefore", ""))
        self._text += [gap, token["form"]]
        start = self._length + len(gap)
        self._length = start + len(token["form"])
        is_last = self.is_ours and misc.get("EndOfText") == "Yes"
        usual = "" if is_last or misc.get("SpaceAfter") == "No" else " "
        self._gap = unescape_spaces(misc.get("SpacesAfter", usual))
        return start

    def _add_links(self, sentence: conllu.TokenList, first: int) -> None:
        opened: dict[str, list[tuple[int, dict[str, str]]]] = defaultdict(list)
        after = first
        for token in sentence:
            # An empty node has no text, but a mention may start or end at one.
            start, misc = after, token["misc"]
            after += isinstance(token["id"], int)
            for bracket in _BRACKET.findall(misc.get("Entity", "")):
                entity = bracket.strip("()")
                if bracket.startswith("("):
                    values = self._read_bracket(entity)
                    entity = values["eid"]
                    opened[entity].append((start, values))
                if bracket.endswith(")"):
                    if not opened[entity]:
                        raise ValueError(f"Entity closes {entity}, which is not open")
                    self._add_mention(*opened[entity].pop(), last=after - 1)
            for part, whole in _pairs(misc, "SplitAnte") or _pairs(misc, "Split"):
                if part not in self.parts[whole]:
                    self.parts[whole].append(part)
            for target, source in _pairs(misc, "Bridge"):
                self.bridges[start, source].append(target)
        if unclosed := [entity for entity, starts in opened.items() if starts]:
            raise ValueError(f"Entity opens {unclosed[0]}, but does not close it")

    def _read_bracket(self, bracket: str) -> dict[str, str]:
        names = self.fields.replace("GRP", "eid").split("-")
        values = dict(zip(names, bracket.split("-"), strict=False))
        if "eid" not in values:
            raise ValueError(f"by global.Entity, the mention ({bracket} has no eid")
        return values

    def _add_mention(self, first: int, values: dict[str, str], last: int) -> None:
        part = _PART.search(values["eid"])
        # The first part of a discontinuous mention stands for the whole.
        if last < first or (part and part[1] != "1"):
            return
        inside = range(first, last + 1)
        given = values.get("head", "")
        if given.isdecimal() and 0 < int(given) <= len(inside):
            head = inside[int(given) - 1]
        else:
            tops = [i for i in inside if self.words[i].head not in inside] or [last]
            head = min(tops, key=lambda i: self.words[i].deprel in _FUNCTION_WORDS)
        entity = _PART.sub("", values["eid"])
        is_predicate = values.get("link") == "pred"
        etype = values.get("etype", "")
        self.mentions.append(Mention(entity, first, last, head, is_predicate, etype))


def read_documents(path: Path, lines: Iterable[str]) -> Iterator[Document]:
    document, fields, done = None, _DEFAULT_FIELDS, 0
    with io.StringIO("".join(lines), None) as file:
        try:
            for sentence in conllu.parse_incr(file, field_parsers=_field_parsers()):
                comments = sentence.metadata
                fields = comments.get("global.Entity", fields)
                if document is None or comments.keys() & {"newdoc", "newdoc id"}:
                    if document is not None:
                        yield document
                    name = comments.get("newdoc id") or path.stem
                    document = Document(name, fields, _is_ours(comments))
                document.add(sentence)
                done += 1
        except (ParseException, ValueError) as error:
            raise ValueError(
                f"{path}, sentence {done + 1}: can't read it as CoNLL-U: {error}"
            ) from None
    if document is not None:
        yield document


def _is_ours(comments: conllu.Metadata) -> bool:
    if (version := comments.get("manaphor_version")) is None:
        return False
    check_format("This file", int(version) if version.isdecimal() else version)
    return True


def _field_parsers() -> dict:
    def misc(columns: list[str], i: int) -> dict[str, str]:
        return dict(pair.partition("=")[::2] for pair in columns[i].split("|"))

    def unparsed(columns: list[str], i: int) -> str:
        return columns[i]

    return {"misc": misc, "feats": unparsed, "deps": unparsed}


def _pairs(misc: dict[str, str], attribute: str) -> list[tuple[str, str]]:
    pairs = []
    for link in misc[attribute].split(",") if attribute in misc else ():
        antecedent, _, anaphor = link.partition(":")[0].partition("<")
        if not (antecedent and anaphor):
            raise ValueError(f"{attribute}={link} should look like {attribute}=e1<e2")
        pairs.append((antecedent, anaphor))
    return pairs
