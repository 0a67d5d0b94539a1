import csv
import io
import json
import random
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

from spacy_manaphor.output.network.placing import place

PEOPLE = "Ann", "Tom", "Mia"
STORY = (
    "[Ann|0] and [Tom|1] left, and [they|0+1] took [their|0+1] coats.\n\n"
    '[They|0+1 0.3] met [Mia|2]. ["Wait,"|2>0] [she|2] said, ["for me."|2>0]\n\n'
    '["No."|0>2]'
)


def ties(result):
    assert result.exit_code == 0, result.stderr
    rows = csv.DictReader(io.StringIO(result.stdout))
    return [f"{row['source']} {row['kind']} {row['target']}" for row in rows]


@pytest.mark.parametrize(
    ("suffix", "read"), [("gexf", nx.read_gexf), ("GraphML", nx.read_graphml)]
)
def test_a_group_or_a_speaker_counts_once_a_paragraph(manaphor, results, suffix, read):
    results(STORY, *PEOPLE)
    assert manaphor(f"network book.jsonl -o book.{suffix}").exit_code == 0
    graph = read(f"book.{suffix}")
    assert dict(graph.nodes(data="mentions")) == {"Ann": 1, "Mia": 2, "Tom": 1}
    assert {
        other: (edge["weight"], edge["together"], edge["speaking"], edge["sentence"])
        for other, edge in graph["Ann"].items()
    } == {
        "Tom": (2, 2, 0, "Ann and Tom left, and they took their coats."),
        "Mia": (2, 0, 2, '"Wait," she said, "for me."'),
    }


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--edges speaking", ["Mia speaking Ann", "Ann speaking Mia"]),
        ("--edges together --min-score 0.5", ["Ann together Tom"]),
        ("--min-score 0.5 --min-weight 2", ["Mia speaking Ann", "Ann speaking Mia"]),
        ("--min-score 0.5 --max-nodes 2", ["Mia speaking Ann", "Ann speaking Mia"]),
    ],
)
def test_limits(manaphor, results, options, expected):
    results(STORY, *PEOPLE)
    assert ties(manaphor(f"network book.jsonl {options}")) == expected


def test_which_mentions_make_a_list(manaphor, results):
    cases = {
        "[Ann|0], [Tom|1], and\n[Mia|2] sang.": 3,
        "[Ann|0] & [Tom|1] sang.": 1,
        "He saw [Ann|0] and [her|2].": 1,
        "Mr. and [Mrs. Reed|4] sang.": 1,
        "He saw [Ann|0], and [Tom|1] sang.": 0,
        "[Ann|0] or [Tom|1] sang.": 0,
        "[Ann|0] and [Tom|1]'s dog sang.": 0,
        "[Ann|0] and [her|2] dog sang.": 0,
        "He saw [him|1] and [she|2] sang.": 0,
    }
    results("\n\n".join(cases), *PEOPLE, "Mr. Reed", "Mrs. Reed")
    rows = csv.DictReader(io.StringIO(manaphor("network book.jsonl").stdout))
    assert [row["sentence"] for row in rows] == [
        *["Ann, Tom, and Mia sang."] * 3,
        "Ann & Tom sang.",
        "He saw Ann and her.",
        "Mr. and Mrs. Reed sang.",
    ]


def test_nodes_are_named_people_and_the_narrator(manaphor, results):
    results(
        "[I|0] saw [Ann|1], [a man|2] in [Rome|3]. [We|0+1+2+3] met [twins|4]. "
        "\n\n[They|3+4] left.",
        {"name": None, "is_named": False, "is_narrator": True},
        "Ann",
        {"name": "a man", "is_named": False},
        {"name": "Rome", "kind": "place"},
        {"name": "twins", "is_named": False, "kind": "group", "members": [5, 6]},
        "Bo",
        "Cy",
    )
    expected = ["Ann together Narrator", "Bo together Cy"]
    assert ties(manaphor("network book.jsonl")) == expected


def test_a_cast_merges_renames_and_drops_in_saved_results(manaphor, results, save):
    narrator = {"name": None, "is_named": False, "is_narrator": True}
    story = "[I|3] saw [Ann|0] with [Tom|1] at [Mia|2] by [Jove|4]. [We|0+1+2+3+4] ran."
    results(story, *PEOPLE, narrator, "Jove")
    cast = (
        "NAME;Aliases;Narrator;Ignore\n;;;\nAnn Lee;Ann|Mia|Anne;;\nTom;;x;\nJove;;;x\n"
    )
    save("cast.csv", cast.encode("utf-8-sig"))
    result = manaphor("network book.jsonl --cast cast.csv")
    assert ties(result) == ["Ann Lee together Tom"]
    assert result.stderr.startswith("The cast, row 3: the text never has 'Anne'.")
    assert result.stderr.count("\n") == 1


def test_chapters_and_plays_join_by_name(manaphor, results):
    results("[Ann|0] and [Tom|1] left.", *PEOPLE, file="work/1.jsonl")
    play = "Tom: Hello there.\nAnn: Hello.\nTom: Come in.\nAnn: Thank you."
    results(play, "Tom", "Ann", file="work/2.jsonl")
    manaphor("network work -o work.gexf")
    edge = nx.read_gexf("work.gexf")["Ann"]["Tom"]
    assert (edge["together"], edge["speaking"]) == (1, 3)


def test_names_stay_text(manaphor, results):
    names = "=1+1", "<b>$\\x & $\x00\uffff\ud83d"
    results("[-Ann|0] and [Tom|1] left.", *names)
    result = manaphor("network book.jsonl -o a.csv -o a.gexf -o a.graphml -o a.svg")
    assert result.exit_code == 0
    shown = "<b>$\\x & $\ufffd\ufffd\ufffd"
    (row,) = csv.DictReader(io.StringIO(Path("a.csv").read_text(encoding="utf-8")))
    assert {row["source"], row["target"]} == {"'=1+1", shown}
    assert row["sentence"].startswith("'-Ann")
    for graph in (nx.read_gexf("a.gexf"), nx.read_graphml("a.graphml")):
        assert set(graph) == {"=1+1", shown}
    assert shown in ElementTree.parse("a.svg").getroot().itertext()
    assert (
        manaphor("network book.jsonl -f svg").stdout_bytes == Path("a.svg").read_bytes()
    )


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("-o book.pdf", 2, "must end in .gexf"),
        ("-o book.png -f svg", 2, "no name for --format svg"),
        ("-o book.jsonl -f csv", 2, "is an input"),
        ("--cast cast.csv -o cast.csv", 2, "is an input"),
        ("-o nowhere/book.png", 2, "no folder nowhere"),
        ("-o book.png --min-weight 9", 1, "No two people have an edge"),
    ],
)
def test_a_refusal_writes_nothing(manaphor, results, save, options, status, message):
    results(STORY, *PEOPLE)
    save("cast.csv", "name\nAnn\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = manaphor(f"network book.jsonl {options}")
    assert (result.exit_code, message in result.stderr) == (status, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_results_without_entities_are_left_out(manaphor, results, save):
    data = results(STORY, *PEOPLE)
    del data["entities"], data["quotations"]
    save("old.jsonl", json.dumps(data | {"source": "old.txt"}))
    result = manaphor("network old.jsonl book.jsonl")
    assert (result.exit_code, "Ann,Tom,together" in result.stdout) == (1, True)
    assert "old.txt has no entities" in result.stderr


@pytest.mark.parametrize(("count", "density"), [(2, 1), (6, 0), (12, 1), (24, 0.2)])
def test_no_label_covers_a_node_or_another_label(count, density):
    chooser = random.Random(count)
    graph = nx.gnp_random_graph(count, density, seed=0)
    graph.add_edges_from((n, n + 1) for n in range(0, count, 2))
    for edge in graph.edges.values():
        edge["weight"] = int(chooser.paretovariate(1))
    radii = np.array([chooser.uniform(2, 11) for _ in graph])
    labels = np.array([(chooser.uniform(20, 110), 10) for _ in graph])
    nodes, centres = place(graph, radii, labels, np.array([300.0, 200.0]))
    boxes = [*zip(centres, labels, strict=True), *zip(nodes, 2 * radii, strict=True)]
    for (i, (a, size)), (j, (b, other)) in combinations(enumerate(boxes), 2):
        assert j == i + count or (abs(a - b) >= (size + other) / 2).any()


def test_an_endless_sentence_is_cut_around_its_tie(manaphor, results):
    words = "and so on " * 300
    results(f"{words}[Ann|0] and [Tom|1] {words}", *PEOPLE)
    (row,) = csv.DictReader(io.StringIO(manaphor("network book.jsonl").stdout))
    first, *_, last = (sentence := row["sentence"]).split()
    assert (first, last, "Ann and Tom" in sentence) == ("…", "…", True)
    assert len(sentence) < 1010
