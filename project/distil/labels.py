"""A pipeline's surer answers, as gold labels."""

from spacy.tokens import Doc

from spacy_manaphor.results import storage
from spacy_manaphor.results.entity_views import entities_by_id
from spacy_manaphor.results.schema import SET_KINDS, Record, Results, is_one

_USE, _ANTECEDENT, _KIN, _SET, _NO_SET = 0.7, 0.5, 0.35, 0.3, 0.6
#: In characters. An anaphor before this lacks context.
_START = 75


def one_labels(doc: Doc) -> Results:
    """A passage with a doubtful one among the kin teaches nothing about them."""
    uses, anaphors = (storage.records(doc, a) for a in ("one_uses", "one_anaphors"))
    has_all_kin = all(is_one(r) or r["score"] >= _KIN for r in anaphors)
    return {
        "one_uses": [use for use in uses if _is_sure(use, _USE)],
        "one_anaphors": [
            {key: value for key, value in record.items() if key != "candidates"}
            for record in anaphors
            if (_is_sure(record, _ANTECEDENT) if is_one(record) else has_all_kin)
        ],
        "has_all_kin": has_all_kin,
    }


def plural_labels(doc: Doc) -> Results:
    """Of *they* and *we*. Other words have a record only if they are sets."""
    entities = entities_by_id(doc)

    def with_mentions(member: Record) -> Record:
        heads = [mention["head"] for mention in entities[member["entity"]]["mentions"]]
        return {"head": member["head"], "mentions": heads or [member["head"]]}

    labels = [
        {key: record[key] for key in ("word", "kind", "form")}
        | {"members": list(map(with_mentions, record["members"]))}
        for record in storage.records(doc, "plural_anaphors")
        if record["form"] in ("they", "we")
        if _is_sure(record, _SET if record["kind"] in SET_KINDS else _NO_SET)
    ]
    return {"plural_anaphors": labels}


def _is_sure(record: Record, least: float) -> bool:
    return record["score"] >= least and record["word"][0] > _START
