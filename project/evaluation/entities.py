"""Score entities and speakers on the dev sets, from gold records and `to_json` data."""

from collections import Counter
from collections.abc import Iterable, Sequence

from spacy.language import Language

from spacy_manaphor import from_json, to_json
from spacy_manaphor.pipeline.entity_scorer import count_entities
from spacy_manaphor.pipeline.scorers import Counts
from spacy_manaphor.results.schema import FORMAT_VERSION, Record
from spacy_manaphor.text import forms
from spacy_manaphor.training.labels import read_gold

from .datasets import Outcome

#: Each gold record, with what `to_json` gives for its text.
Pairs = Iterable[tuple[Record, Record]]


def predict(nlp: Language, records: Sequence[Record]) -> Pairs:
    """The pipeline gets the raw text, and the turns of a conversation."""
    docs = (
        from_json(
            nlp.make_doc(record["text"]),
            {"version": FORMAT_VERSION, "turns": record.get("turns")},
        )
        for record in records
    )
    return zip(records, map(to_json, nlp.pipe(docs, batch_size=8)), strict=True)


def count_pairs(pairs: Pairs) -> Outcome:
    return Outcome([count_entities(read_gold(gold)[1], data) for gold, data in pairs])


def count_gap(pairs: Pairs) -> Outcome:
    """GAP's measure: for each of two names, whether the pronoun is linked to it."""
    return Outcome([_count_names(gold, data) for gold, data in pairs])


def _count_names(record: Record, data: Record) -> Counts:
    text, gold = read_gold(record)
    own, *others = ([m["head"] for m in e["mentions"]] for e in gold["entities"])
    pronoun = next(h for h in own if text[slice(*h)].lower() in forms.HE | forms.SHE)
    chains = (
        {i for mention in entity["mentions"] for i in range(*mention["head"])}
        for entity in data.get("entities") or ()
    )
    linked = next((chain for chain in chains if pronoun[0] in chain), set())
    true = [head for head in own if head != pronoun]
    false = [head for heads in others for head in heads]
    hits, misses = (
        sum(not linked.isdisjoint(range(*name)) for name in names)
        for names in (true, false)
    )
    return Counter(
        {"gap gold": len(true), "gap found": hits + misses, "gap hits": hits}
    )
