"""The `plural_clusterer` component."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Doc

from ..results import storage
from ..results.schema import Record, form_of
from ..text.words import read_words
from .members import chain_heads, link_stored_members
from .pipe import AnaphorPipe


class PluralClusterer(AnaphorPipe):
    """Finds whom each plural anaphor stands for.

    >>> nlp.add_pipe("plural_clusterer")
    >>> [m.name for m in nlp("Ann met Tom and they left.")._.plural_anaphors[0].members]
    ['Ann', 'Tom']
    """

    factory = "plural_clusterer"
    attribute = "plural_anaphors"

    #: Span groups whose names start with this are another resolver's chains.
    chains_prefix: str | None = None

    def given(self, doc: Doc) -> Sequence[tuple[int, int]]:
        """For another resolver's mentions: the head's last character, and the chain."""
        if self.chains_prefix is None:
            return ()
        words = read_words(doc)
        heads = chain_heads(doc, words, self.chains_prefix)
        return sorted((words.end[i] - 1, chain) for i, chain in heads)

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Record]]) -> None:
        docs = list(docs)
        completed = [
            [_completed(record, text) for record in records]
            for text, records in zip((doc.text for doc in docs), scores, strict=True)
        ]
        super().set_annotations(docs, completed)
        for doc in docs:
            # An anaphor can't continue one that has lost its members.
            kinds: dict[int, str] = {}
            for record in storage.records(doc, self.attribute):
                kinds[record["word"][0]] = record["kind"]
                previous = record.get("previous")
                if previous and kinds.get(previous[0]) != record["kind"]:
                    record["previous"] = None
            link_stored_members(doc)

    def unlink(self, record: Record) -> Record:
        kind = "unresolved" if record["members"] else record["kind"]
        return {**record, "kind": kind, "members": [], "known": [], "previous": None}


def _completed(record: Record, text: str) -> Record:
    form = record.get("form") or form_of(text[slice(*record["word"])])
    return {**record, "form": form, "known": record.get("known", [])}
