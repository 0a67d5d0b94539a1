import io
import re

import conllu
import pytest
import udapi
from spacy.tokens import Doc

from spacy_manaphor import Member, PluralAnaphor, from_json, resolve_long, to_json
from spacy_manaphor.output.conllu import write_conllu
from spacy_manaphor.training.conllu import read_conllu
from spacy_manaphor.training.labels import read_gold

UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"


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
    assert record["id"].startswith("text 0.txt") and record["text"] == story.text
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


def sentences(path):
    return conllu.parse(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("end", ["", " ", "  ", "\n"])
def test_no_document_ends_without_a_space(export, base, end):
    doc = base(f"They left.{end}")
    path = export([(0, doc)], [(0, doc)])
    for tree in udapi.Document(str(path)).trees:
        assert not tree.descendants[-1].no_space_after
    assert [record["text"] for record in read_conllu(path)] == [doc.text] * 2


def test_no_paragraph_starts_without_a_space(export, base):
    doc = Doc(base.vocab, words=["Go", "!", "Why", "?"], spaces=[False] * 4)
    doc.spans["turns"] = [doc[:2], doc[2:]]
    path = export([(0, doc)])
    assert ["newpar" in s.metadata for s in sentences(path)] == [True, False]
    assert next(read_conllu(path))["text"] == "Go!Why?"


def test_every_word_has_a_universal_tag(export, story, random_docs, base):
    with story.retokenize() as retokenizer:
        retokenizer.merge(story._.one_anaphors[0].antecedent)
        retokenizer.split(story[1], ["m", "et"], [(story[1], 1), story[0]])
    only_tags = base("Ann sold 3 hats.", disable=["attribute_ruler", "lemmatizer"])
    odd = base("So was I. The one-off \u200b cost \x00 us \x1c.")
    odd[-1].pos_ = "SPACE"
    docs = [only_tags, story, odd, base.make_doc("No tags, 3 %"), *random_docs]
    written = sentences(export(*([(0, doc)] for doc in docs)))
    assert {word["upos"] for words in written for word in words} <= set(UPOS.split())
    assert [word["upos"] for word in written[0]] == "PROPN VERB NUM NOUN PUNCT".split()


def ids(text):
    return re.findall(r"(?:newdoc id|sent_id) = .*|\(e\d+\.\w+", text)


def test_ids_do_not_depend_on_the_folder(story, base):
    def written(doc, source):
        out = io.StringIO()
        write_conllu([(0, doc)], out, source=source)
        return out.getvalue()

    first = written(story, "story.txt")
    assert first == written(story, "gold/story.txt") == written(story, "/a/story.txt")
    other = written(base("Another text."), "other/story.txt")
    assert ids(other) and not set(ids(first)) & set(ids(other))


def test_copies_of_a_file_share_no_id_in_one_output(story):
    used, outs = set(), [io.StringIO() for _ in range(3)]
    for n, out in enumerate(outs):
        write_conllu([(0, story)], out, source=f"{n}/story.txt", used=used)
    each = [set(ids(out.getvalue())) for out in outs]
    assert len(set.union(*each)) == 3 * len(each[0])


@pytest.mark.parametrize("heads", [[1, 0, 1, 1], [1, 2, 0, 3], [1, 0, 3, 2]])
def test_a_cycle_of_heads_is_written_as_a_tree(export, base, heads):
    words = ["Ann", "saw", "them", "go"]
    doc = Doc(base.vocab, words=words, heads=heads, deps=["dep"] * 4)
    doc._.plural_anaphors = [PluralAnaphor(doc[2], "group", [doc[0:1]])]
    trees = list(udapi.Document(str(export([(0, doc)]))).trees)
    assert all(len(tree.children) == 1 for tree in trees)
    assert [word.form for tree in trees for word in tree.descendants] == words


def test_a_soft_hyphen_reads_back(export, fast_nlp):
    pieces = list(resolve_long(fast_nlp, "Take the black cat or the brown o\xadne."))
    _, gold = read_gold(next(read_conllu(export(pieces))))
    assert gold["one_anaphors"][0]["antecedent_head"] == [15, 18]
