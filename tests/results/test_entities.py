import json
from dataclasses import replace

import pytest
from spacy.tokens import Doc, DocBin

from spacy_manaphor import Entity, Mention, Quotation, from_json, to_json
from spacy_manaphor.output.json import join_json
from spacy_manaphor.results import entity_views, storage

TEXT = 'Nora Vane and Tom met her uncle. "We are late," she said.'


@pytest.fixture
def doc(base):
    doc = base(TEXT)
    nora = Entity(
        0,
        "Nora Vane",
        aliases=["Nora"],
        kind="person",
        mentions=[doc[14], doc[0:2], Mention(doc[5:6], score=0.5)],
    )
    tom = Entity(1, "Tom", mentions=[doc[3]])
    uncle = Entity(7, "her uncle", is_named=False, mentions=[doc[5:7]])
    pair = Entity(3, kind="group", mentions=[doc[0:4], doc[9]], members=[nora, tom])
    doc._.entities = [pair, nora, tom, uncle]
    doc._.quotations = [Quotation(doc[8:14], nora, [tom, uncle], score=0.8)]
    return doc


def ids(doc):
    return {token.text: token._.entity.id for token in doc if token._.entity}


def test_nothing_is_computed_at_first(base):
    doc = base.make_doc(TEXT)
    assert doc._.entities is doc._.quotations is doc[0]._.entity is None
    assert (
        not {"entities", "quotations"} & (to_json(doc) | join_json([(0, doc)])).keys()
    )


def test_records_come_back(doc):
    pair, nora, tom, uncle = doc._.entities
    assert [(m.span.text, m.head.text, m.score) for m in nora.mentions] == [
        ("Nora Vane", "Vane", 1.0),
        ("her", "her", 0.5),
        ("she", "she", 1.0),
    ]
    assert (nora.is_named, uncle.is_named, pair.is_named) == (True, False, False)
    assert pair.members == [nora, tom]
    assert doc._.quotations == [Quotation(doc[8:14], nora, [tom, uncle], score=0.8)]
    assert ids(doc) == {"Vane": 0, "Tom": 1, "her": 0, "uncle": 7, "We": 3, "she": 0}
    assert repr(nora) == "<Entity 0: 'Nora Vane', person, 3 mentions>"


def test_entities_compare_and_hash(doc):
    tom = Entity(1, "Tom", mentions=[doc[3]])
    assert doc[3]._.entity == tom != doc.copy()[3]._.entity
    assert tom != replace(tom, kind="place")
    assert {token._.entity for token in doc} == {None, *doc._.entities}


def test_reading_a_token_builds_no_mention(doc, monkeypatch):
    monkeypatch.delattr(entity_views, "Mention")
    assert doc[1]._.entity == doc[14]._.entity == doc._.quotations[0].speaker
    assert len(doc[1]._.entity.mentions) == 3


def through_docbin(doc):
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(stored).get_docs(doc.vocab))


def through_json(doc):
    bare = Doc(doc.vocab).from_bytes(doc.to_bytes(exclude=["user_data"]))
    return from_json(bare, json.loads(json.dumps(to_json(doc))))


def merged(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.merge(doc[5:7])
    return doc


GOLD = {
    "version": 1,
    "entities": [
        {"id": 0, "mentions": [{"head": [0, 9]}], "gender": "female"},
        {"id": 4, "mentions": [], "members": [0], "absorbed": [2, 3]},
    ],
    "quotations": [{"span": [33, 47], "speaker": 0}, {"span": [34, 36]}],
    "coverage": {"entities": "some", "unknown": [[22, 31]]},
}


@pytest.mark.parametrize("copy", [Doc.copy, through_docbin, through_json, merged])
@pytest.mark.parametrize("is_gold", [False, True])
def test_storing_and_assigning_lose_nothing(doc, copy, is_gold):
    before = to_json(from_json(doc, GOLD) if is_gold else doc)
    assert not is_gold or GOLD.items() <= before.items()
    doc = copy(doc)
    entities, quotations = doc._.entities, doc._.quotations
    doc._.entities = doc._.quotations = None
    doc._.entities, doc._.quotations = entities, quotations
    assert to_json(doc) == before


def test_a_merged_token_has_the_entity_of_its_whole_phrase(doc):
    assert ids(merged(doc)) == {
        "Nora Vane": 0,
        "Tom": 1,
        "her uncle": 7,
        "We": 3,
        "she": 0,
    }


def test_a_correction_changes_only_its_own_field(doc):
    nora, group = from_json(doc, GOLD)._.entities
    nora = replace(nora, name="Nora", mentions=[*nora.mentions, doc[14]])
    doc._.entities = [nora, group]
    she = {"span": [48, 51], "head": [48, 51], "score": 1.0}
    assert to_json(doc)["entities"][0] == {
        "id": 0,
        "name": "Nora",
        "mentions": [{"head": [0, 9]}, she],
        "gender": "female",
    }
    assert doc._.quotations[0].speaker.name == "Nora"


def test_a_removed_entity_leaves_the_quotations(doc):
    doc._.entities = doc._.entities[2:3]
    [quotation] = doc._.quotations
    assert (quotation.speaker, quotation.addressees) == (None, doc._.entities)


@pytest.mark.parametrize(
    ("attribute", "make", "message"),
    [
        ("entities", lambda d: [Entity(0), Entity(0)], "two entities have the id 0"),
        ("entities", lambda d: [Entity(0, kind="dog")], r"\[0\].kind: .*'person'"),
        ("entities", lambda d: [Entity("Ann")], r"\[0\].id"),
        ("entities", lambda d: [Entity(0, aliases="Liz")], "aliases: .*list"),
        ("entities", lambda d: [Entity(0, mentions=d[0:2])], "takes a list"),
        ("entities", lambda d: [Entity(0, mentions=[d[0], d[0]])], "already a mention"),
        ("entities", lambda d: [Entity(0, mentions=[Mention(d[:1], d[3])])], "outside"),
        ("entities", lambda d: [Entity(0, members=[Entity(0)])], "its own member"),
        ("entities", lambda d: d._.entities[:2], "members: no entity has the id 1"),
        ("entities", lambda d: d.copy()._.entities, "another Doc"),
        ("entities", lambda d: d.ents, "Entity records"),
        ("quotations", lambda d: [Quotation(d[8:14], "Nora")], "takes an Entity"),
        ("quotations", lambda d: [Quotation(d[8:14], Entity(9))], "speaker: no entity"),
        ("quotations", lambda d: [Quotation(d[8:], d.copy()[3]._.entity)], "another"),
        ("quotations", lambda d: d._.quotations * 2, "two records"),
    ],
)
def test_bad_records_are_refused_and_change_nothing(doc, attribute, make, message):
    before = to_json(doc)
    with pytest.raises((TypeError, ValueError), match=message):
        doc._.set(attribute, make(doc))
    assert to_json(doc) == before


@pytest.mark.parametrize(
    "own",
    [
        {"entities": {"hashtags": []}},
        {"entities": [[0, 4, "PERSON"]], "coverage": 0.5},
        {"entities": [{"name": "Tom", "mentions": [{"text": "Tom"}]}]},
        {"quotations": ["We are late"]},
    ],
)
def test_fields_of_the_users_own_are_ignored(doc, own):
    from_json(doc, {"version": 1, **own})
    assert doc._.entities is doc._.quotations is None


def entity(number, *heads, **fields):
    return {"id": number, "mentions": [{"head": head} for head in heads], **fields}


def joined(base, *pieces):
    placed, offset = [], 0
    for text, results in pieces:
        placed.append((offset, base.make_doc(text)))
        storage.write(placed[-1][1], **results)
        offset += len(text)
    data = join_json(placed)
    assert to_json(from_json(base.make_doc(data["text"]), data)) == data
    return data


def test_pieces_are_joined_by_id(base):
    members = [{"head": [0, 3], "entity": 0}, {"head": [8, 11], "entity": 1}]
    first = {
        "entities": [entity(0, [0, 3], name="Liz"), entity(1, [8, 11], name="Tom")],
        "plural_anaphors": [{"word": [13, 17], "kind": "split", "members": members}],
        "quotations": [{"span": [13, 17], "speaker": 0, "addressees": [1]}],
    }
    second = {
        "entities": [
            entity(1, name="Tom Hale"),
            entity(2, [0, 5], name="Eliza", absorbed=[0]),
            entity(3, members=[1, 2]),
        ],
        "quotations": [{"span": [0, 5], "speaker": None, "addressees": [1, 2]}],
    }
    third = {"entities": [entity(4, [0, 3], name="Elizabeth", absorbed=[2, 0])]}
    data = joined(
        base, ("Liz met Tom. They sat. ", first), ("Eliza! ", second), ("She.", third)
    )
    assert data["entities"] == [
        entity(1, [8, 11], name="Tom Hale"),
        entity(3, members=[1, 4]),
        entity(4, [0, 3], [23, 28], [30, 33], name="Elizabeth"),
    ]
    assert data["quotations"] == [
        {"span": [13, 17], "speaker": 4, "addressees": [1]},
        {"span": [23, 28], "speaker": None, "addressees": [1, 4]},
    ]
    assert [m["entity"] for m in data["plural_anaphors"][0]["members"]] == [4, 1]


@pytest.mark.parametrize(
    ("first", "speaker", "count"), [('"Go.', 0, 1), ('"Go."', 0, 2), ('"Go.', 1, 2)]
)
def test_a_quotation_that_is_open_at_a_cut_is_joined(base, first, speaker, count):
    pieces = [
        (text + "\n\n", {"entities": [entity(who)], "quotations": [quotation]})
        for text, who in ((first, 0), ('"Now."', speaker))
        for quotation in [{"span": [0, len(text)], "speaker": who}]
    ]
    spans = [quotation["span"] for quotation in joined(base, *pieces)["quotations"]]
    assert (len(spans), spans[0][0], spans[-1][1]) == (count, 0, len(first) + 8)
