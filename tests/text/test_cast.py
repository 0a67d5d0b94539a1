import csv

import pytest

from spacy_manaphor.output.csv import is_formula
from spacy_manaphor.text.cast import CastRow, read_cast

ROWS = [
    ["name", "aliases", "kind", "narrator", "ignore"],
    ["Zoë Vane", "Zo|Miss Vane", "person", "yes", ""],
    ["Hale, Sons & Co.", "", "organization", "", ""],
    ["Heaven", "", "", "", "yes"],
]
CAST = [
    CastRow("Zoë Vane", ("Zo", "Miss Vane"), "person", True, False, 2),
    CastRow("Hale, Sons & Co.", (), "organization", False, False, 3),
    CastRow("Heaven", (), None, False, True, 4),
]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "cast.csv").write_bytes(text.encode())
        return read_cast(tmp_path / "cast.csv")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_as_spreadsheets_save_it(tmp_path, encoding, separator, quoting):
    path = tmp_path / "cast.csv"
    with path.open("w", encoding=encoding, newline="") as out:
        csv.writer(out, delimiter=separator, quoting=quoting).writerows(ROWS)
    assert read_cast(str(path)) == CAST


def test_as_people_type_it(read):
    cast = read(
        "My cast\n"
        "Notes, Ignore , NAME,Alias,Kind,Narrator\n"
        'heroine, FALSE, Zoë  Vane ," Zo |Zo|\nMiss Vane|Zoë Vane", Person, X\n'
        ",FALSE,,,,FALSE\n"
        "minor ones\n"
        "\n"
        ', 0, "Hale, Sons & Co.",,Organisation,no,,\n'
        ",TRUE,Heaven"
    )
    assert [row[:-1] for row in cast] == [row[:-1] for row in CAST]
    assert [row.row for row in cast] == [3, 7, 8]


def test_a_single_column_is_not_split(read):
    assert read("Name\nTom Hale, Jr.\nAnn\n") == [
        CastRow("Tom Hale, Jr.", row=2),
        CastRow("Ann", row=3),
    ]
    assert read("name\n") == []


@pytest.mark.parametrize("name", ["@ann", "=Tom", "-K", "+1", "\uff20ann"])
def test_the_apostrophe_before_a_formula_goes(read, name):
    assert is_formula(name)
    [row] = read(f"name,aliases\n'{name},'{name}2|'Arry")
    assert (row.name, row.aliases) == (name, (f"{name}2", "'Arry"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "row 1: no column is headed name"),
        ("Ann\nTom\n", "row 1: no column is headed name"),
        ("name,Name\n", "row 1: two columns"),
        (
            "name,aliases\nAnn,Nan\n\nNancy,nan",
            "row 4: 'nan' .* 'Ann' in row 2. Remove",
        ),
        ("name,aliases\nAnn,Nan\nNan", "row 3: 'Nan' already stands for 'Ann'"),
        ("name,kind\nRex,dog", "row 2: 'dog' is no kind. Write one of person"),
        ("name,narrator\nAnn,1\nTom,y", "row 3: 'Tom' is a second narrator.* row 2"),
        ("name,ignore\nAnn,maybe", "row 2: ignore is 'maybe'. Write yes"),
        ("name,aliases\n,Nan", "row 2: it has no name"),
        ("name,aliases\nAnn,Nan,Nancy", r"row 2: .* Put \| between aliases"),
        ('name,aliases\nAnn,"Nan\nTom,Tommy', "row 2: a quotation mark"),
    ],
)
def test_errors_name_the_row_and_the_fix(read, text, message):
    with pytest.raises(ValueError, match=f"cast.csv, {message}"):
        read(text)
