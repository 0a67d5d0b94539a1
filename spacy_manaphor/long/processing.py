"""Run the base pipeline on clean text, and our components on the text as typed."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..pipeline.dialogue import mark_turns
from ..pipeline.entity_tracker import EntityTracker
from ..pipeline.one_antecedent import OneAntecedent
from ..pipeline.one_classifier import OneClassifier
from ..pipeline.pipe import AnaphorPipe
from ..pipeline.plural_clusterer import PluralClusterer
from ..text.cleaning import CleanText, clean, for_parser
from ..text.conversation import Turn
from ..text.layout import read_layout
from .restoring import restore_doc


class Parsed(NamedTuple):
    text: str
    turns: Sequence[Turn]
    cleaned: CleanText
    #: Of the clean text.
    doc: Doc

    def as_typed(self, start: int = 0) -> Doc:
        """A Doc of the text from this character on, with the clean text's parse."""
        doc = restore_doc(self.doc, self.cleaned, self.text, start)
        if self.turns:
            mark_turns(doc, turns_within(self.turns, start, len(self.text)))
        return doc


class Stages:
    """A pipeline in three parts: before our components, those, and after them."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        names = nlp.pipe_names
        ours = [
            n for n, (_, p) in enumerate(nlp.pipeline) if isinstance(p, AnaphorPipe)
        ]
        first, stop = (ours[0], ours[-1] + 1) if ours else (len(names), len(names))
        trackers = (p for _, p in nlp.pipeline if isinstance(p, EntityTracker))
        self.tracker = next(trackers, None)
        clusterers = (p for _, p in nlp.pipeline if isinstance(p, PluralClusterer))
        self.clusterer = next(reversed(list(clusterers)), None)
        self._carried = [
            name
            for name, pipe in nlp.pipeline
            if pipe is self.tracker or (pipe is self.clusterer and pipe.reads_entities)
        ]
        self._base, self._ours, self._rest = (
            names[:first],
            names[first:stop],
            names[stop:],
        )

    def parse(self, texts: Sequence[tuple[str, Sequence[Turn]]]) -> list[Parsed]:
        tokenized = [self._tokenize(text, turns) for text, turns in texts]
        docs = self._run(self._base, (each.doc for each in tokenized))
        return [each._replace(doc=d) for each, d in zip(tokenized, docs, strict=True)]

    def resolve(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        return self._run(self._ours, docs)

    def resolve_anaphors(self, doc: Doc, start: int) -> Doc:
        """Without the components that read a long text's pieces as one.

        start: The characters before it have been read with the piece before.
        """
        for name in (name for name in self._ours if name not in self._carried):
            if isinstance(
                pipe := self.nlp.get_pipe(name), OneClassifier | OneAntecedent
            ):
                # Its windows must start where the tracker's do, to be encoded once.
                pipe.set_annotations([doc], pipe.predict([doc], start))
            else:
                doc = next(self._run([name], [doc]))
        return doc

    def finish(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        return self._run(self._rest, docs)

    def _run(self, names: Sequence[str], docs: Iterable[Doc]) -> Iterator[Doc]:
        others = [name for name in self.nlp.pipe_names if name not in names]
        return self.nlp.pipe(docs, disable=others)

    def _tokenize(self, text: str, turns: Sequence[Turn]) -> Parsed:
        layout = read_layout(text, turns)
        cleaned = for_parser(clean(text, layout))
        doc = self.nlp.tokenizer(cleaned.text)
        spoken = {cleaned.position(turn.start) for turn in layout.turns}
        breaks = set(map(cleaned.position, layout.breaks))
        # The parser finds the sentences that end in a full stop by itself.
        for token in doc[1:-1]:
            end = token.idx + len(token)
            if token.is_space and {token.idx, end} & breaks:
                is_closed = cleaned.text[token.idx - 1] in ".!?\"'"
                if not is_closed or {token.idx, end} & spoken:
                    token.is_sent_start, token.nbor().is_sent_start = False, True
        return Parsed(text, turns, cleaned, doc)


def turns_within(turns: Iterable[Turn], start: int, end: int) -> list[Turn]:
    """The turns that show in a part of the text, with that part's offsets."""
    moved = (
        Turn(max(turn.start, start) - start, min(turn.end, end) - start, turn.speaker)
        for turn in turns
    )
    return [turn for turn in moved if turn.start < turn.end]
