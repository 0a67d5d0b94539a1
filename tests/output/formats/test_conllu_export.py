import io

import pytest
import udapi

from spacy_manaphor import Member, PluralAnaphor, from_json, to_json
from spacy_manaphor.output.conllu import write_conllu
from spacy_manaphor.training.conllu import read_conllu


@pytest.fixture
def export(tmp_path):
    def export(*documents):
        path = tmp_path / "out.conllu"
        with path.open("w", encoding="utf-8") as out:
            for n, pieces in enumerate(documents):
                write_conllu(pieces, out, source=f"text {n}.txt")
        return path

    return export


def first_mention(entity):
    return " ".join(word.form for word in entity.mentions[0].words)


def udapi_links(path):
    """For each anaphor, the first mention of its parts or of what it bridges to."""
    links = []
    for mention in udapi.Document(str(path)).coref_mentions:
        if targets := mention.entity.split_ante or mention.bridging.targets:
            links.append((mention.head.form, list(map(first_mention, targets))))
    return links


def heads(data):
    plurals = [
        (plural["word"], plural["kind"], [m["head"] for m in plural.get("members", [])])
        for plural in data["plural_anaphors"]
    ]
    return plurals, [(a["word"], a["antecedent_head"]) for a in data["one_anaphors"]]


def test_udapi_reads_the_links(export, story, caplog):
    path = export([(0, story)])
    assert udapi_links(path) == [
        ("They", ["Ann", "Mrs. Reed"]),
        ("one", ["big oak tables"]),
        ("two", ["Ann", "Mrs. Reed"]),
    ]
    entities = udapi.Document(str(path)).coref_entities
    chains = [[mention.head.form for mention in e.mentions] for e in entities]
    assert ["dogs", "their"] in chains and ["They", "two"] in chains
    assert not caplog.records


def test_documents_share_no_entity(export, story):
    alone = udapi.Document(str(export([(0, story)]))).coref_entities
    both = udapi.Document(str(export([(0, story)], [(0, story)]))).coref_entities
    assert len(both) == 2 * len(alone)


def test_the_export_reads_back_as_gold(export, story, base):
    (record,) = read_conllu(export([(0, story)]))
    assert (record["id"], record["text"]) == ("text 0.txt", story.text)
    gold = from_json(base.make_doc(story.text), record)
    assert heads(to_json(gold)) == heads(to_json(story))
    uses = [(use.use, use.subtype) for use in gold._.one_uses]
    assert uses == [("anaphoric", None), ("generic", "impersonal")]
    assert gold._.one_anaphors[0].antecedent.text == "big oak tables"


def test_any_text_and_links_survive(export, random_docs, base, caplog):
    path = export(*([(0, doc)] for doc in random_docs))
    count = sum(len(d._.plural_anaphors) + len(d._.one_anaphors) for d in random_docs)
    assert len(udapi_links(path)) == count
    assert all(len(tree.children) == 1 for tree in udapi.Document(str(path)).trees)
    assert not caplog.records
    for doc, record in zip(random_docs, read_conllu(path), strict=True):
        gold = from_json(base.make_doc(doc.text), record)
        assert heads(to_json(gold)) == heads(to_json(doc))


def test_links_into_an_earlier_piece(export, pieces):
    path = export(pieces)
    assert udapi_links(path) == [("They", ["Ann", "Tom"]), ("one", ["a black dog"])]
    (record,) = read_conllu(path)
    assert record["text"] == "".join(doc.text for _, doc in pieces)


def test_merged_tokens_are_taken_apart(export, story):
    links = udapi_links(export([(0, story)]))
    with story.retokenize() as retokenizer:
        retokenizer.merge(story._.one_anaphors[0].span)
        retokenizer.merge(story._.one_anaphors[0].antecedent)
    assert udapi_links(export([(0, story)])) == links


def test_a_set_with_an_unmentioned_speaker_has_no_parts(export, base):
    doc = base("Tom came and we left our bags.")
    members = [Member(doc[:1], entity=0), Member(doc[3:4], name="Ravi", entity=1)]
    doc._.plural_anaphors = [PluralAnaphor(doc[i], "split", members) for i in (3, 5)]
    path = export([(0, doc)])
    assert udapi_links(path) == []
    assert next(read_conllu(path))["plural_anaphors"] == [
        {"word": [13, 15], "kind": "split"},
        {"word": [21, 24], "kind": "split"},
    ]


@pytest.mark.parametrize("text", ["", " \n"])
def test_a_text_without_words_gives_nothing(base, text):
    out = io.StringIO()
    write_conllu([(0, base(text))], out, source="empty")
    assert out.getvalue() == ""
