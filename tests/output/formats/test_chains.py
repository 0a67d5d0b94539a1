import numpy as np
import pytest

from spacy_manaphor import Member, PluralAnaphor, merge_chains

NAMES = ["Ann", "Tom", "cat", "red"]


@pytest.fixture
def doc(base):
    doc = base("Ann said she met the old doctor. He smiled and they left.")
    members = [Member(doc[2:3], entity=0), Member(doc[4:7], entity=1)]
    doc._.plural_anaphors = [PluralAnaphor(doc[11], "split", members)]
    return doc


def words(chains):
    return [[mention.text for mention in chain] for chain in chains]


def test_span_groups(doc):
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[2:3]]
    doc.spans["coref_clusters_2"] = [doc[6:7], doc[8:9]]
    groups = list(doc.spans.values())
    doc.spans["other"] = [doc[1:2]]
    merged = [["Ann", "she", "they"], ["doctor", "He", "they"]]
    assert words(merge_chains(doc, groups)) == merged
    assert words(merge_chains(doc, doc.spans)) == merged
    assert len(doc.spans["coref_clusters_1"]) == 2


@pytest.mark.parametrize("convert", [list, np.array])
def test_character_offsets(doc, convert):
    clusters = convert([[(0, 3), (9, 12)], [(17, 31), (33, 35)]])
    assert merge_chains(doc, clusters) == [
        [(0, 3), (9, 12), (47, 51)],
        [(17, 31), (33, 35), (47, 51)],
    ]


def test_a_member_without_a_chain_starts_one(doc):
    merged = [["she", "they"], ["the old doctor", "they"]]
    assert words(merge_chains(doc, doc.spans)) == merged


def test_a_list_is_not_its_first_item(base):
    doc = base("Ann and Tom came in and they sat down.")
    doc._.plural_anaphors = [PluralAnaphor(doc[6], "coordinated", [doc[0], doc[2]])]
    assert words(merge_chains(doc, [[doc[0:3], doc[6:7]]])) == [
        ["Ann and Tom", "they"],
        ["Ann", "they"],
        ["Tom", "they"],
    ]


def test_the_entity_finds_a_chain_that_lacks_the_mention(base):
    doc = base("Ann met Tom and they ate. She paid and they left.")
    tom = Member(doc[2:3], entity=1)
    doc._.plural_anaphors = [
        PluralAnaphor(doc[4], "split", [Member(doc[0:1], entity=0), tom]),
        PluralAnaphor(doc[10], "split", [Member(doc[7:8], entity=0), tom]),
    ]
    assert words(merge_chains(doc, [[doc[7:8]]])) == [
        ["they", "She", "they"],
        ["Tom", "they", "they"],
    ]


def test_merging_again_adds_nothing(story):
    merged = merge_chains(story, [])
    assert len(merged) == 3
    assert merge_chains(story, merged) == merged


def test_given_chains_keep_their_place_and_gain_only_plurals(random_docs):
    for doc in random_docs:
        given = [[t.doc[t.i : t.i + 1] for t in doc if t.text == n] for n in NAMES]
        for name, old, new in zip(NAMES, given, merge_chains(doc, given), strict=False):
            plurals = [
                plural.span
                for plural in doc._.plural_anaphors
                if name in [member.name for member in plural.members]
            ]
            assert {*old, *plurals} <= set(new)
            assert {span.text for span in new} <= {name, "they", "them"}


def test_members_in_an_earlier_piece_start_no_chain(pieces):
    assert merge_chains(pieces[1][1], []) == []


@pytest.mark.parametrize(
    ("clusters", "error", "message"),
    [
        ([["Ann", "she"]], TypeError, "as_strings=False"),
        ([(0, 3), (9, 12)], TypeError, "not a mention"),
        ("coref_clusters", TypeError, "not a list of chains"),
        ({"chain": []}, ValueError, "coref_clusters"),
        ([[(0, 999)]], ValueError, "same text"),
    ],
)
def test_bad_clusters(doc, clusters, error, message):
    with pytest.raises(error, match=message):
        merge_chains(doc, clusters)


def test_spans_of_another_text(doc, base):
    with pytest.raises(ValueError, match="another text"):
        merge_chains(doc, [[base("Someone else")[:1]]])


def test_a_doc_without_results(base):
    with pytest.raises(ValueError, match="plural_clusterer"):
        merge_chains(base("They left."), [])


@pytest.mark.parametrize(("first", "name"), [((0, 2), "Mrs. Reed"), ((5, 6), "Beth")])
def test_chains_prefix_supplies_names(nlp, monkeypatch, first, name):
    clusterer = nlp.get_pipe("plural_clusterer")
    monkeypatch.setattr(clusterer, "chains_prefix", "coref_clusters")
    doc = nlp.make_doc("Mrs. Reed came in. Beth was there. She met Tom and they left.")
    doc.spans["coref_clusters_1"] = [doc[slice(*first)], doc[9:10]]
    members = nlp(doc)._.plural_anaphors[0].members
    assert [member.name for member in members] == [name, "Tom"]


def test_chains_prefix_supplies_entities(nlp, monkeypatch):
    clusterer = nlp.get_pipe("plural_clusterer")
    monkeypatch.setattr(clusterer, "chains_prefix", "coref_clusters")
    doc = nlp.make_doc("Lizzy met Tom and they left. Eliza and Jane say they agree.")
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[7:8]]
    anaphors = nlp(doc)._.plural_anaphors
    entity = {m.span.text: m.entity for anaphor in anaphors for m in anaphor.members}
    assert entity["Lizzy"] == entity["Eliza"] != entity["Tom"]


@pytest.mark.parametrize("missing", [None, (None, None)])
def test_a_mention_that_fastcoref_could_not_place(doc, missing):
    merged = merge_chains(doc, [[(0, 3), (9, 12), missing], [missing]])
    assert merged == [[(0, 3), (9, 12), (47, 51)], [], [(17, 31), (47, 51)]]


def test_chains_of_heads_count_unless_there_are_phrases(doc):
    doc.spans["coref_head_clusters_1"] = [doc[6:7], doc[8:9]]
    assert words(merge_chains(doc, doc.spans))[0] == ["doctor", "He", "they"]
    doc.spans["coref_clusters_1"] = [doc[4:7], doc[8:9]]
    merged = [["the old doctor", "He", "they"], ["she", "they"]]
    assert words(merge_chains(doc, doc.spans)) == merged


def test_chains_under_another_name_are_not_passed_over_silently(doc):
    doc.spans["chain_1"] = [doc[0:1], doc[2:3]]
    with pytest.warns(UserWarning, match="coref_clusters"):
        merge_chains(doc, doc.spans)


def test_our_own_span_group_is_no_chain(doc):
    merged = [["she", "they"], ["the old doctor", "they"]]
    assert words(merge_chains(doc, dict(doc.spans))) == merged
    assert merge_chains(doc, doc.spans.values()) == merge_chains(doc, [])
