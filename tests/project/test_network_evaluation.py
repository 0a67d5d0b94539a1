import re

import pytest

from project.evaluation.books import Book
from project.evaluation.network import as_results, compare
from spacy_manaphor.text.cast import read_cast

TEXT = "Ann and her sister left.\n\nThey sang.\n\nTom came, and we ate."


def at(word):
    return re.search(word, TEXT).span()


BOOK = Book(
    "a",
    TEXT,
    single={at("Ann"): "Ann", at("her"): "Ann", at("sister"): "Mia", at("Tom"): "Tom"},
    plural={at("They"): {"Ann", "Mia"}, at("we"): {"Ann", "Tom"}},
)


def test_people_are_paired_by_their_mentions_and_not_their_names():
    results = as_results(BOOK)
    for entity in results["entities"]:
        entity["name"] += " Lee"
    assert compare(BOOK, results) == pytest.approx((1, 1, 2))


def test_someone_who_is_no_character_has_wrong_edges():
    results = as_results(BOOK)
    results["entities"][2]["mentions"] = []
    assert compare(BOOK, results) == pytest.approx((2 / 3, 1, 1))


def test_the_edited_cast_is_sound(root):
    assert read_cast(root / "corpus/pride-cast.csv")[0].name == "Elizabeth"
