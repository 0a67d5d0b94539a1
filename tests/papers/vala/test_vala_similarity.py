import random

import pytest

from project.papers.vala.mining import make_entries
from spacy_manaphor.papers.vala.index import make_indexes
from spacy_manaphor.papers.vala.similarity import Fragments, Subsequences
from spacy_manaphor.papers.vala.text import Text
from spacy_manaphor.papers.vala.trees import Tree, phrase_tree


def tree(nested):
    built = Tree()

    def add(label, *below):
        if isinstance(below[0], str):
            return built.add_word(label, below[0])
        return built.add_phrase(label, [add(*child) for child in below])

    add(*nested)
    return built


def brought(noun):
    return tree(("VP", ("V", "brought"), ("NP", ("D", "a"), ("N", noun))))


@pytest.mark.parametrize(
    ("noun", "decay", "expected"),
    [
        # V, D and N root one fragment each, NP 2 * 2 and VP 2 * 5. Three words match.
        ("cat", 1.0, 3 + 4 + 10 + 3),
        # N no longer matches, so NP roots 2 * 1 and VP 2 * 3. Two words match.
        ("dog", 1.0, 2 + 2 + 6 + 2),
        # NP is 0.5 * 1.5 * 1.5, and VP 0.5 * 1.5 * 2.125.
        ("cat", 0.5, 1.5 + 1.125 + 1.59375 + 3),
    ],
)
def test_the_kernel_has_the_values_worked_out_on_paper(noun, decay, expected):
    assert Fragments([brought("cat")], decay).kernel(brought(noun)) == expected


def test_a_word_counts_under_another_tag():
    assert Fragments([tree(("N", "walk"))]).kernel(tree(("V", "walk"))) == 1


def test_the_kernel_of_a_forest_is_the_sum_over_its_trees():
    forest = [brought("cat"), brought("dog"), brought("cat")]
    assert Fragments(forest, 1.0).kernel(brought("cat")) == 20 + 12 + 20


def test_the_kernel_is_symmetric():
    draw = random.Random(0)

    def grow(depth):
        if not depth or draw.random() < 0.3:
            return draw.choice("DN"), draw.choice("ab")
        return draw.choice("PQ"), *(grow(depth - 1) for _ in range(draw.randint(1, 2)))

    for _ in range(100):
        a, b = tree(grow(4)), tree(grow(4))
        assert Fragments([a]).kernel(b) == pytest.approx(Fragments([b]).kernel(a))


def test_the_subsequence_is_that_of_the_usual_table():
    draw = random.Random(0)
    for _ in range(100):
        a, b = (draw.choices("abcd", k=draw.randint(1, 80)) for _ in range(2))
        row = [0] * (len(b) + 1)
        for x in a:
            above, row = row, [0]
            for n, y in enumerate(b):
                row.append(above[n] + 1 if x == y else max(above[n + 1], row[n]))
        assert Subsequences(a).longest(b) == row[-1]
        assert Subsequences(a).similarity(b) == 2 * row[-1] / (len(a) + len(b))


def test_a_tree_has_phrases_and_placeholders(base):
    text = Text(base("Mary Smith visited the old house in\nNew York."))
    built = phrase_tree(text, range(len(text.words)))
    assert " ".join(built.leaves) == "PERSON visited the old house in LOCATION ."
    assert built.productions[-1] == "S NP VP"
    assert "PP IN NP" in built.productions


@pytest.mark.parametrize("similarity", ["lcs", "tree"])
def test_a_shortlist_finds_the_most_similar_sentence(base, similarity):
    sentences = [
        "When the rain had stopped, they opened the windows.",
        "Peter met Susan at the station, and they talked.",
        "They were very old.",
        "Nobody knew why they had come so far.",
    ]
    entries = [e for doc in base.pipe(sentences) for e in make_entries(Text(doc))]
    text = Text(base("Mary met John at the market."))
    query = [phrase_tree(text, range(len(text.words)))]
    assert make_indexes(entries, similarity, 2)["they"].nearest(query) is entries[1]
