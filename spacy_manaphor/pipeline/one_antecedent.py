"""The `one_antecedent` component."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc

from ..errors import Errors
from ..models.base import AnaphorModel
from ..models.one.items import NO_REFERENT, ItemModel
from ..results import storage
from ..results.schema import Record, is_one
from ..text.words import read_words
from .pipe import AnaphorPipe

_LINKS = (
    "antecedent",
    "antecedent_head",
    "antecedent_type",
    "relation",
    "inherited",
    "contrasting",
    "fill",
)


class OneAntecedent(AnaphorPipe):
    """Finds the noun that each anaphoric *one* stands for, and what it means there.

    >>> nlp.add_pipe("one_classifier")
    >>> nlp.add_pipe("one_antecedent")
    >>> nlp("Take the black kitten or the brown one.")._.one_anaphors[0].antecedent
    the black kitten

    The `model` ranks antecedents. The `sense` model then says which modifiers carry
    over. If that is no network, it needs a method `describe(doc, record)` that
    returns the sense fields of a record with an antecedent. The `items` model adds
    the kin of *one*, and referents.
    """

    factory = "one_antecedent"
    attribute = "one_anaphors"

    def check(self, doc: Doc) -> None:
        super().check(doc)
        if "one_uses" not in storage.read(doc):
            raise ValueError(Errors.NO_CLASSIFIER.format(name=self.name))

    def given(self, doc: Doc) -> Sequence[Record]:
        return [u for u in storage.records(doc, "one_uses") if u["use"] == "anaphoric"]

    def _predict(self, docs: Sequence[Doc], start: int) -> list[Any]:
        ranked = super()._predict(docs, start)
        if "items" in self.parts:
            self._add_items(docs, ranked, start)
        for doc, records in zip(docs, ranked, strict=True):
            uses = self.given(doc)
            doubted = {use["word"][0] for use in uses if use.get("below_threshold")}
            records[:] = [
                self.unlink(r) | NO_REFERENT if r["word"][0] in doubted else r
                for r in records
            ]
        if "sense" in self.parts:
            self._add_senses(docs, ranked, start)
        return ranked

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Record]]) -> None:
        for doc, records in zip(docs, scores, strict=True):
            storage.write(doc, one_anaphors=list(map(self._sure, records)))

    def unlink(self, record: Record) -> Record:
        return {**record, **dict.fromkeys(_LINKS)}

    def _sure(self, record: Record) -> Record:
        if record["score"] < self.threshold:
            record = self.unlink(record)
        is_picked = record.get("referent_score", 1.0) >= self.threshold
        picked = {} if is_picked and record.get("referent") else NO_REFERENT
        return {"form": "one", **record, **picked}

    def _add_items(
        self, docs: Sequence[Doc], ranked: list[list[Record]], start: int
    ) -> None:
        model = self.parts["items"]
        if not isinstance(model, ItemModel):
            raise ValueError(Errors.NO_ITEM_MODEL.format(name=self.name))
        if not model.has_weights:
            raise ValueError(Errors.UNTRAINED.format(name=self.name))
        for doc, records in zip(docs, ranked, strict=True):
            words = read_words(doc)
            first = words.first_at(start)
            records[:] = model.resolve(words, records, self.given(doc), first)

    def _add_senses(
        self, docs: Sequence[Doc], ranked: list[list[Record]], start: int
    ) -> None:
        linked = [
            [r for r in records if r.get("antecedent_head") and is_one(r)]
            for records in ranked
        ]
        sense: Any = self.parts["sense"]
        if isinstance(sense, AnaphorModel):
            senses = self.run("sense", docs, linked, start)
        else:
            senses = [
                [{"word": r["word"], **sense.describe(doc, r)} for r in records]
                for doc, records in zip(docs, linked, strict=True)
            ]
        for records, found in zip(linked, senses, strict=True):
            by_start = {fields["word"][0]: fields for fields in found}
            for record in records:
                record.update(by_start.get(record["word"][0], {}))
