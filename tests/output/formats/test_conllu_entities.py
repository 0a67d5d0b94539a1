import random
from dataclasses import replace

import pytest
import udapi

from spacy_manaphor import Entity, Member, Mention, PluralAnaphor, Quotation
from spacy_manaphor.output.conllu import write_conllu
from spacy_manaphor.results import storage
from spacy_manaphor.training.conllu import read_conllu

TEXT = (
    'Ann and Tom met the twins at Leeds. "They are late. Come," she said to him, and '
    "they took the bus."
)


@pytest.fixture
def export(tmp_path, caplog):
    def export(*pieces):
        with (tmp_path / "out.conllu").open("w", encoding="utf-8") as out:
            write_conllu(pieces, out, source="story")
        document = udapi.Document(str(tmp_path / "out.conllu"))
        assert document.coref_entities and not caplog.records
        return document

    return export


@pytest.fixture
def doc(base):
    doc = base(TEXT)

    def span(words):
        return doc.char_span(TEXT.index(words), TEXT.index(words) + len(words))

    ann = Entity(0, "Ann|Nan", kind="person", mentions=[span("Ann"), span("she")])
    tom = Entity(1, "Tom", kind="person", mentions=[span("Tom"), span("him")])
    both = [Mention(span("Ann and Tom"), doc[0]), span("they")]
    doc._.entities = [
        ann,
        tom,
        Entity(2, kind="group", mentions=both, members=[ann, tom]),
        Entity(3, kind="group", mentions=[span("the twins"), span("They")]),
        Entity(4, "Leeds", kind="place", mentions=[span("Leeds")]),
        Entity(5, kind="thing", mentions=[span("the bus")]),
    ]
    doc._.quotations = [Quotation(span('"They are late. Come,"'), ann)]
    members = [Member(span("she"), entity=0), Member(span("him"), entity=1)]
    doc._.plural_anaphors = [
        PluralAnaphor(span("They")[0], "group", [Member(span("the twins"), entity=3)]),
        PluralAnaphor(span("they")[0], "split", members),
    ]
    return doc


def words(mention):
    return " ".join(word.form for word in mention.words)


def chains(document):
    return {
        tuple(map(words, entity.mentions)): (
            entity.etype,
            [words(part.mentions[0]) for part in entity.split_ante],
        )
        for entity in document.coref_entities
    }


def plurals(path):
    [record] = read_conllu(path / "out.conllu")
    return [
        (plural["kind"], [TEXT[slice(*m["head"])] for m in plural.get("members", ())])
        for plural in record["plural_anaphors"]
    ]


CHAINS = {
    ("Ann", "she"): ("person", []),
    ("Tom", "him"): ("person", []),
    ("Ann and Tom", "they"): ("person", ["Ann", "Tom"]),
    ("the twins", "They"): ("person", []),
    ("Leeds",): ("place", []),
    ("the bus",): ("object", []),
}


def test_every_mention_is_written_with_its_type(export, doc, tmp_path):
    assert chains(export((0, doc))) == CHAINS
    assert plurals(tmp_path) == [("group", ["twins"]), ("split", ["she", "him"])]


def test_a_group_has_its_parts_without_an_anaphor(export, doc):
    doc._.plural_anaphors = None
    assert chains(export((0, doc))) == CHAINS


def test_mentions_overrule_the_numbers_of_members(export, doc):
    group, split = doc._.plural_anaphors
    members = [replace(member, entity=member.entity + 4) for member in split.members]
    doc._.plural_anaphors = [group, replace(split, members=members)]
    assert chains(export((0, doc))) == CHAINS


def test_a_list_is_not_its_first_item(export, doc):
    doc._.entities = [replace(doc._.entities[2], id=9, members=[])]
    they = doc._.plural_anaphors[1].token
    doc._.plural_anaphors = [PluralAnaphor(they, "coordinated", [doc[0], doc[2]])]
    assert chains(export((0, doc)))["Ann and Tom", "they"][1] == ["Ann", "Tom"]


def test_a_group_with_members_reads_back_as_a_group(export, doc, tmp_path):
    entities = doc._.entities
    entities[3] = replace(entities[3], members=entities[4:])
    doc._.entities = entities
    twins = chains(export((0, doc)))["the twins", "They"]
    assert twins == ("other", ["Leeds", "the bus"])
    assert plurals(tmp_path)[0] == ("group", ["twins"])


def test_quoted_words_have_their_speaker(export, doc):
    document = export((0, doc))
    quoted = [node for node in document.nodes if node.misc["Speaker"]]
    assert " ".join(node.form for node in quoted) == '" They are late . Come , "'
    [(eid, name)] = {(n.misc["Speaker"], n.misc["SpeakerName"]) for n in quoted}
    assert (words(document.eid_to_entity[eid].mentions[0]), name) == ("Ann", "Ann/Nan")


def test_entities_go_on_through_the_pieces(export, base):
    pieces = []
    for text, fields in [
        ("Liz came. ", {"id": 0, "kind": "person"}),
        ("She sat. ", {"id": 0, "kind": "thing"}),
        ("Eva left.", {"id": 1, "absorbed": [0]}),
    ]:
        pieces.append((sum(len(piece.text) for _, piece in pieces), base(text)))
        entities = [{**fields, "mentions": [{"head": [0, 3]}]}]
        storage.write(pieces[-1][1], entities=entities)
    assert chains(export(*pieces)) == {("Liz", "She", "Eva"): ("person", [])}


def test_any_mentions_keep_their_heads(export, random_docs):
    chooser = random.Random(0)
    for doc in (doc.copy() for doc in random_docs):
        heads = [t for t in doc if t.text in ("Ann", "Tom", "cat", "they", "them")]
        entities = [Entity(n, kind="person") for n in range(100, 104)]
        for head in heads:
            span = doc[max(0, head.i - chooser.randrange(3)) : head.i + 3]
            chooser.choice(entities).mentions.append(Mention(span, head))
        doc._.entities = entities
        written = [e for e in export((0, doc)).coref_entities if e.etype]
        assert sorted(
            sorted(m.head.form for m in e.mentions) for e in written
        ) == sorted(
            sorted(m.head.text for m in e.mentions) for e in entities if e.mentions
        )
