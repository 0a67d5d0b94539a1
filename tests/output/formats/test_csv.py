import io

import pandas as pd
import pytest

from spacy_manaphor import Member, PluralAnaphor
from spacy_manaphor.output.csv import HEADER, write_header, write_rows


def table(pieces, source="story.txt"):
    out = io.StringIO()
    write_header(out)
    write_rows(pieces, out, source=source)
    return pd.read_csv(io.StringIO(out.getvalue()))


def cells(rows, *columns):
    values = rows[list(columns)].values.tolist()
    return [[None if pd.isna(cell) else cell for cell in row] for row in values]


def test_a_row_for_each_anaphor_and_member(story):
    rows = table([(0, story)])
    assert tuple(rows.columns) == HEADER
    assert cells(rows, "anaphor", "kind", "name", "entity") == [
        ["They", "split", "Ann", 0],
        ["They", "split", "Mrs. Reed", 1],
        ["one", "one", None, None],
        ["their", "group", "The dogs", 2],
        ["They", "none", None, None],
        ["two", "split", "Ann", 0],
        ["two", "split", "Mrs. Reed", 1],
    ]
    assert rows.loc[2, ["mention", "head", "inherited", "fill", "score"]].tolist() == [
        "big oak tables",
        "tables",
        "oak",
        "oak table",
        0.75,
    ]


def test_offsets_count_in_the_whole_text(pieces):
    text = "".join(doc.text for _, doc in pieces)
    rows = table(pieces)
    assert rows["head"].tolist() == ["Ann", "Tom", "dog"]
    for row in rows.itertuples():
        assert text[row.start_char : row.end_char] == row.anaphor
        assert text[row.mention_start_char : row.mention_end_char] == row.mention


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "＝1+1"])
def test_no_cell_is_a_formula(story, name):
    story._.plural_anaphors = [
        PluralAnaphor(story[-2], "group", [Member(story[:1], name=name)])
    ]
    row = table([(0, story)], source=name).iloc[-1]
    assert row["name"] == row["source"] == f"'{name.strip()}"


def test_a_speaker_without_a_mention_has_only_a_name(base):
    doc = base("Tom came and we left.")
    members = [Member(doc[:1], name="Tom"), Member(doc[3:4], name="Ravi")]
    doc._.plural_anaphors = [PluralAnaphor(doc[3], "split", members)]
    rows = table([(0, doc)])
    assert cells(rows, "mention", "name") == [["Tom", "Tom"], [None, "Ravi"]]


def test_any_text_gives_a_sound_table(random_docs):
    for doc in random_docs:
        rows = table([(0, doc)])
        assert len(rows) == 2 * len(doc._.plural_anaphors) + len(doc._.one_anaphors)
        assert not any(mention.startswith("=") for mention in rows["mention"])
