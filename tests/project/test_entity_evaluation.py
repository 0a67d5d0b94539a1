import csv
import re

import pytest

from project.evaluation.book_scores import load_for_books, resolve_books, score_books
from project.evaluation.books import Book, read_pdnc
from project.evaluation.entities import count_gap, count_pairs, predict
from spacy_manaphor.pipeline.entity_scorer import summarize_entities
from spacy_manaphor.pipeline.scorers import prf

TEXT = 'Ann met Tom. "I think we know you," said Ann. "So do I." Sue saw them.'


def at(word, n=0):
    return list(list(re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", TEXT))[n].span())


def found(*chains, **results):
    entities = [
        {"id": n, "mentions": [{"head": head} for head in heads]}
        for n, heads in enumerate(chains)
    ]
    return {"entities": entities, **results}


def plural(word, *members):
    members = [{"head": head, "entity": n, "name": None} for head, n in members]
    return {"word": word, "kind": "split", "score": 0.9, "members": members}


COLUMNS = "speaker quoteByteSpans quoteType mentionSpansList mentionEntitiesList"
FIRST, SECOND = at('"I think we know you,"'), at('"So do I."')


@pytest.fixture
def book(tmp_path):
    tables = {
        "character_info.csv": [
            ["Main Name", "Aliases"],
            *([f"{name} Lee", {f"Miss {name}"}] for name in ("Ann", "Tom", "Sue")),
        ],
        "quotation_info.csv": [
            COLUMNS.split(),
            [
                "Ann Lee",
                [FIRST],
                "Explicit",
                [[at("we"), at("you")]],
                [[["Ann", "Sue"], ["Tom"]]],
            ],
            ["Tom Lee", [SECOND], "Implicit", [[]], [[]]],
        ],
    }
    for name, rows in tables.items():
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    (tmp_path / "novel_text.txt").write_text(TEXT)
    return read_pdnc(tmp_path)


def test_a_book_by_hand(book):
    data = found(
        [at("Ann"), at("I"), at("Ann", 1), at("I", 1)],
        [at("Tom"), at("you")],
        quotations=[{"span": span, "speaker": 0} for span in (FIRST, SECOND)],
        plural_anaphors=[plural(at("we"), (at("I"), 0), (at("Tom"), 1))],
    )
    scores = score_books([(book, data)])
    # Seven mentions: Ann's three, Tom's three, and Sue, who stands alone.
    precision, recall = (9 / 4 + 1 / 4 + 2 + 1) / 7, (3 + 1 / 3 + 4 / 3 + 1) / 7
    assert scores["cast"] == pytest.approx(2 / (1 / precision + 1 / recall))
    kinds = ("", ", explicit", ", anaphoric", ", implicit")
    assert [scores[f"speaker{kind}"] for kind in kinds] == [0.5, 1, None, 0]
    assert (scores["plural F1"], scores["exact"]) == (0.5, 0)


def test_a_member_must_be_the_characters_own_entity(book):
    we = plural(at("we"), (at("I"), 1), (at("Sue"), 2))
    you = plural(at("you"), (at("Tom"), 3), (at("Sue"), 2))
    scores = score_books(
        [(book, found([at("Ann"), at("Ann", 1)], plural_anaphors=[we, you]))]
    )
    # Ann's second entity is wrong, and so are the members of a singular "you".
    assert scores["plural F1"] == pytest.approx(2 * 1 / 6)
    assert scores["plural F1, loose"] == pytest.approx(2 * 2 / 6)
    assert scores["speaker"] == 0


def test_books_go_through_the_command():
    text = "Ann met Tom and they left.\n"
    book = Book("a", text, {(0, 3): "Ann", (8, 11): "Tom"}, {(16, 20): {"Ann", "Tom"}})
    nlp = load_for_books("fast", None)
    assert score_books(resolve_books([book], nlp))["plural F1"] == 1


def test_gap_counts_each_name():
    text = "Ann Lee met Sue. She left."
    ann, lee, sue, she = [0, 7], [4, 7], [12, 15], [17, 20]
    gold = {"text": text, "entities": [{"mentions": [ann, she]}, {"mentions": [sue]}]}
    guesses = found([lee, she]), found([lee, sue, she]), found([sue, she]), found([lee])
    scores = prf(count_gap((gold, guess) for guess in guesses).total, "gap", "gap")
    assert scores == {"gap_p": 2 / 4, "gap_r": 2 / 4, "gap_f": 0.5}


def test_compact_gold_is_scored_on_people():
    gold = {
        "text": TEXT,
        "entities": [{"mentions": [at("Ann"), at("I"), at("Ann", 1)]}],
    }
    data = found([at("Ann"), at("I")], [at("think"), at("know")])
    data["entities"][1]["kind"] = "thing"
    scores = summarize_entities(count_pairs([(gold, data)]).total)
    assert scores["entity_muc_f"] == pytest.approx(2 / 3)


def test_the_pipeline_gets_the_turns_and_no_gold(fast_nlp):
    turns = [{"span": [0, 12], "speaker": "Sue"}]
    record = {"text": TEXT, "entities": [{"name": "Gold", "mentions": []}]}
    (_, raw), (_, spoken) = predict(fast_nlp, [record, record | {"turns": turns}])
    assert (raw.get("turns"), spoken["turns"]) == (None, turns)
    assert "Gold" not in str(raw)
