"""Results as CoNLL-U, with CorefUD's `Entity`, `SplitAnte` and `Bridge`."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import TextIO

import conllu
from spacy.tokens import Doc

from ..results import storage
from ..results.schema import FORMAT_VERSION, form_of
from ..results.views import first_from, span_at
from .corefud import Attributes, Entities
from .links import Link, Pieces, Place
from .printable import printable
from .sentences import Backlog, Sentence
from .spacing import escape_spaces
from .upos import upos

# Less than a piece, so that a text has the same IDs whether or not it comes in pieces.
_OPENING = 10_000


def write_conllu(
    pieces: Pieces,
    out: TextIO,
    *,
    source: str,
    used: set[str] | None = None,
    columns: Mapping[str, str] | None = None,
) -> None:
    """Write one document. A text without words gives nothing, as CoNLL-U demands.

    used: The hashes of the documents that are in `out` already. This one's is added.
    columns: The other cells of the text's row, which become `meta::` comments.
    """
    # The CorefUD scorer compares the IDs of two files, wherever their text came from.
    name = printable(PurePath(source).name).strip() or "text"
    writer = None
    for offset, doc in pieces:
        writer = writer or _Writer(
            out, name, _hash(name, doc.text[:_OPENING], used), columns or {}
        )
        links = writer.backlog.add(offset, doc)
        writer.add(links, offset, doc)
        writer.write(writer.backlog.release())
    if writer:
        writer.write(writer.backlog.release(everything=True), ends_text=True)


def _hash(name: str, opening: str, used: set[str] | None) -> str:
    """CorefUD wants IDs that are unique in a file, and files get concatenated."""
    used = set() if used is None else used
    state = hashlib.blake2b(f"{name}\n{opening}".encode(), digest_size=4)
    while state.hexdigest() in used:
        state.update(b"\n")
    used.add(state.hexdigest())
    return state.hexdigest()


class _Writer:
    def __init__(
        self, out: TextIO, name: str, suffix: str, columns: Mapping[str, str]
    ) -> None:
        self.backlog = Backlog()
        self._out = out
        self._name = name
        self._suffix = suffix
        self._columns = columns
        self._entities = Entities(self.backlog, self._suffix)
        self._steps: dict[Place, list[int]] = {}
        self._written = 0
        self._follows_space = True

    def add(self, links: list[Link], offset: int, doc: Doc) -> None:
        self._entities.add(links, offset, doc)
        # CorefUD links entities. These say which of their mentions were meant.
        for link in links:
            own = self._number(link.word)
            heads = (self._number(t.head) for t in link.targets if t.head)
            if link.known:
                heads = (self._number(t.head or link.word) for t in link.known)
            self._steps[link.word] = [h - own for h in heads if h and own]

    def write(self, sentences: list[Sentence], *, ends_text: bool = False) -> None:
        for sentence in sentences:
            self._written += 1
            tokens = conllu.TokenList(self._tokens(sentence), self._comments(sentence))
            misc = tokens[-1]["misc"] or {}
            self._follows_space = "SpaceAfter" not in misc
            # SpaceAfter=No is not allowed before the next `newdoc`.
            if ends_text and sentence is sentences[-1] and misc.pop("SpaceAfter", None):
                tokens[-1]["misc"] = dict(sorted({**misc, "EndOfText": "Yes"}.items()))
            self._out.write(tokens.serialize())

    def _number(self, place: Place) -> int:
        """The word's number in the text from 1, or 0 if it is written already."""
        sentence = self.backlog.at(place.end - 1)
        if sentence is None or not (inside := sentence.words_of(place)):
            return 0
        return sentence.words_before + inside[-1] - sentence.indices.start + 1

    def _comments(self, sentence: Sentence) -> conllu.Metadata:
        comments = conllu.Metadata()
        if self._written == 1:
            comments["newdoc id"] = f"{self._name}-{self._suffix}"
            comments["global.Entity"] = "eid-etype-head-other"
            comments["manaphor_version"] = str(FORMAT_VERSION)
            for name, cell in self._columns.items():
                key = "meta::" + printable(name).replace("=", "_")
                while key in comments:
                    key += "_"
                comments[key] = printable(cell).strip() or None
        if sentence.opens_paragraph and self._follows_space:
            comments["newpar"] = None
        comments["sent_id"] = f"{self._suffix}-{self._written}"
        comments["text"] = " ".join(sentence.text.split())
        return comments

    def _tokens(self, sentence: Sentence) -> list[conllu.Token]:
        words, misc = sentence.words, self._entities.take(sentence)
        for link in sentence.links:
            for i in sentence.words_of(link.word)[-1:]:
                misc[i] |= _describe(link, self._steps.pop(link.word, []))
        tokens = []
        for n, (head, deprel) in enumerate(_tree(sentence)):
            i = sentence.indices[n]
            form = words.source[words.start[i] : words.end[i]]
            token = span_at(sentence.doc, words.offsets(i))[0]
            is_whole = token.text == form  # A merged token's tags are not its words'.
            attributes = misc[i] | _use(sentence, i) | _spacing(sentence, i)
            columns = {
                "id": n + 1,
                "form": form,
                "lemma": " ".join(token.lemma_.split()) if is_whole else None,
                "upos": upos(form, words.tag[i], token.pos_ if is_whole else ""),
                "xpos": words.tag[i],
                "feats": str(token.morph) if is_whole else None,
                "head": str(head),
                "deprel": deprel,
                "deps": None,
                "misc": dict(sorted(attributes.items())),
            }
            tokens.append(conllu.Token({k: v or None for k, v in columns.items()}))
        return tokens


def _tree(sentence: Sentence) -> Iterator[tuple[int, str]]:
    """Each word's HEAD and DEPREL, with one root even where the parser saw no break."""
    words, indices = sentence.words, sentence.indices
    tops = [i for i in indices if words.head[i] == i or words.head[i] not in indices]
    root = max(tops, key=lambda i: (words.head[i] == i, len(words.children[i])))
    loose = set(tops)
    for i in indices:
        if i == root:
            yield 0, "root"
        elif i in loose:
            yield root - indices.start + 1, "dep"
        else:
            yield words.head[i] - indices.start + 1, words.dep[i]


def _describe(link: Link, steps: list[int]) -> Attributes:
    name, value = ("OneUse", "anaphoric")
    if link.kind != "one":
        name, value = "PluralKind", link.kind
    elif link.form not in (None, "one"):
        name, value = "OneForm", str(link.form)
    attributes = {name: value, "Score": f"{link.score:g}"}
    if link.kind != "one" and link.form not in (None, form_of(link.word.text)):
        attributes["PluralForm"] = str(link.form)
    if steps:
        attributes["Known" if link.known else "Heads"] = ",".join(map(str, steps))
    return attributes


def _use(sentence: Sentence, i: int) -> Attributes:
    uses = storage.records(sentence.doc, "one_uses")
    at = first_from(uses, sentence.words.start[i])
    if at == len(uses) or tuple(uses[at]["word"]) != sentence.words.offsets(i):
        return {}
    attributes = {"OneUse": uses[at]["use"], "OneSubtype": uses[at].get("subtype")}
    return {name: value for name, value in attributes.items() if value}


def _spacing(sentence: Sentence, i: int) -> Attributes:
    words, shift = sentence.words, sentence.offset - sentence.start
    stop = words.start[i + 1] + shift if i + 1 in sentence.indices else None
    after = sentence.text[words.end[i] + shift : stop]
    attributes = {}
    if not after:
        attributes["SpaceAfter"] = "No"
    elif after != " ":
        attributes["SpacesAfter"] = escape_spaces(after)
    if i == sentence.indices.start and (length := words.start[i] + shift):
        attributes["SpacesBefore"] = escape_spaces(sentence.text[:length])
    return attributes
