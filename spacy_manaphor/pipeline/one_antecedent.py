"""The `one_antecedent` component."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc

from ..errors import Errors
from ..models.base import AnaphorModel
from ..results import storage
from ..results.schema import Record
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
    returns the sense fields of a record with an antecedent.
    """

    factory = "one_antecedent"
    attribute = "one_anaphors"

    def check(self, doc: Doc) -> None:
        super().check(doc)
        if "one_uses" not in storage.read(doc):
            raise ValueError(Errors.NO_CLASSIFIER.format(name=self.name))

    def given(self, doc: Doc) -> Sequence[Record]:
        return [u for u in storage.records(doc, "one_uses") if u["use"] == "anaphoric"]

    def predict(self, docs: Iterable[Doc]) -> list[list[Record]]:
        docs = list(docs)
        ranked = super().predict(docs)
        for doc, records in zip(docs, ranked, strict=True):
            uses = self.given(doc)
            doubted = {use["word"][0] for use in uses if use.get("below_threshold")}
            records[:] = [
                self.unlink(record) if record["word"][0] in doubted else record
                for record in records
            ]
        if "sense" in self.parts:
            self._add_senses(docs, ranked)
        return ranked

    def unlink(self, record: Record) -> Record:
        return {**record, **dict.fromkeys(_LINKS)}

    def _add_senses(self, docs: Sequence[Doc], ranked: list[list[Record]]) -> None:
        linked = [
            [r for r in records if r.get("antecedent_head")] for records in ranked
        ]
        sense: Any = self.parts["sense"]
        if isinstance(sense, AnaphorModel):
            senses = self.run("sense", docs, linked)
        else:
            senses = [
                [{"word": r["word"], **sense.describe(doc, r)} for r in records]
                for doc, records in zip(docs, linked, strict=True)
            ]
        for records, found in zip(linked, senses, strict=True):
            by_start = {fields["word"][0]: fields for fields in found}
            for record in records:
                record.update(by_start.get(record["word"][0], {}))
