"""Turn gold records into parsed Docs for `spacy train`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..errors import Errors
from ..output.json import from_json
from ..pipeline import loading
from ..pipeline.pipe import AnaphorPipe
from ..results import storage
from ..results.schema import FORMAT_VERSION
from .reading import Passage

_BATCH_SIZE = 64


def load_base(base: str) -> Language:
    """An English pipeline with a parser, by name or folder."""
    nlp = loading.load_base(base)
    if nlp.lang != "en":
        raise ValueError(Errors.NOT_ENGLISH.format(name="Training", lang=nlp.lang))
    probe = nlp("It works.", disable=_not_needed(nlp))
    if not (probe.has_annotation("TAG") and probe.has_annotation("DEP")):
        raise ValueError(
            f"The base pipeline {base!r} does not tag and parse. Choose one that "
            "does, such as --base en_core_web_md."
        )
    return nlp


def parse(nlp: Language, passages: Sequence[Passage]) -> Iterator[Doc]:
    """Each passage's raw text as the base pipeline parses it, with its gold stored."""
    docs = (_with_turns(nlp.make_doc(p.text), p) for p in passages)
    parsed = nlp.pipe(docs, batch_size=_BATCH_SIZE, disable=_not_needed(nlp))
    for passage, doc in zip(passages, parsed, strict=True):
        # A transformer base leaves its tensors here.
        doc.user_data = {}
        storage.write(doc, **{**passage.gold, "turns": None})
        yield doc


def save(docs: Iterable[Doc], path: Path) -> None:
    """Write a .spacy file whole, or not at all."""
    content = DocBin(docs=docs, store_user_data=True).to_bytes()
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{path.name}.part")
    part.write_bytes(content)
    part.replace(path)


def _with_turns(doc: Doc, passage: Passage) -> Doc:
    if turns := passage.gold.get("turns"):
        from_json(doc, {"version": FORMAT_VERSION, "turns": turns})
        for turn in doc.spans["turns"]:
            doc[turn.start].is_sent_start = True
    return doc


def _not_needed(nlp: Language) -> list[str]:
    """Our own components, and an entity recogniser that nothing comes after."""
    ours = [name for name, pipe in nlp.pipeline if isinstance(pipe, AnaphorPipe)]
    last = [name for name in nlp.pipe_names if name not in ours][-1:]
    return ours + [name for name in last if nlp.get_pipe_meta(name).factory == "ner"]
