import csv
import io
import json
import random
from pathlib import Path

from spacy_manaphor.text.cast import read_cast


def test_the_most_mentioned_come_first(manaphor, results):
    results(
        "[I|3] met [a man|4] in [Rome|2]. [She|0] came. Then [Ann\nLee|0] and "
        '[Mia Lee|1] came. ["Go,"|1>0] said [Mia|1]. [She|1] went.',
        {"name": "Ann Lee", "aliases": ["Ann", "Miss Lee", "ANN"]},
        {"name": "Mia Lee", "aliases": ["Mia", "Miss Lee"]},
        {"name": "Rome", "kind": "place"},
        {"name": None, "is_named": False, "is_narrator": True},
        {"name": "a man", "is_named": False},
    )
    assert manaphor("cast book.jsonl").stdout.splitlines() == [
        "name,aliases,kind,narrator,ignore,mentions,quotations,shared,sample",
        "Mia Lee,Mia,person,,,3,1,Miss Lee,Then Ann Lee and Mia Lee came.",
        "Ann Lee,Ann,person,,,2,0,Miss Lee,Then Ann Lee and Mia Lee came.",
        "Narrator,,person,yes,,1,0,,I met a man in Rome.",
        "Rome,,place,,,1,0,,I met a man in Rome.",
    ]


def test_any_draft_reads_back_and_has_no_formula(manaphor, results):
    chooser = random.Random(0)
    names = [
        "Ann",
        "ANN",
        "=1+1",
        "@ann",
        "-x",
        "a|b",
        "a;b",
        'a,"b',
        "O’Hara",
        "O'Hara",
    ]
    names += ["Zoë", "a\nb", "a b", " Ann ", "\x1b[2J", "name", "Narrator"]
    for n in range(15):
        entities = [
            {
                "name": chooser.choice(names),
                "aliases": chooser.sample(names, 2),
                "is_narrator": chooser.random() < 0.3,
            }
            for _ in range(4)
        ]
        results("=[a|0] [b|1] [c|2] [d|3]", *entities)
        assert manaphor(f"cast book.jsonl -o {n}.csv").exit_code == 0
        text = Path(f"{n}.csv").read_text(encoding="utf-8")
        rows = list(csv.reader(io.StringIO(text)))
        assert text.startswith("\ufeff") and "\x1b" not in text
        assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
        cast = read_cast(f"{n}.csv")
        assert [row.name for row in cast] == [row[0].lstrip("'") for row in rows[1:]]


def test_an_edited_cast_is_not_overwritten(manaphor, results, save):
    results("[Ann|0] left.", "Ann")
    edited = save("cast.csv", "name\nAnn Lee\n")
    result = manaphor("cast book.jsonl -o cast.csv")
    assert (result.exit_code, edited.read_text()) == (2, "name\nAnn Lee\n")


def test_resolve_reports_the_aliases_that_no_input_has(manaphor, save):
    save("a.txt", "MR\nO’HARA met <i>Miss</i> Vane.")
    save("b.jsonl", json.dumps({"messages": [{"role": "Ravi", "content": "Hello"}]}))
    save(
        "cast.csv",
        "name,aliases,narrator\nSean,Mr. O'Hara,\nNora,Miss Vane|Van,\nRavi,,\n"
        "Edith,,yes\nTom,,\n",
    )
    line = "resolve a.txt b.jsonl --cast cast.csv -qo out"
    result = manaphor(line)
    assert result.exit_code == 0
    assert [line.partition(".")[0] for line in result.stderr.splitlines()] == [
        "The cast, row 3: the text never has 'Van'",
        "The cast, row 6: the text never has 'Tom'",
    ]
    # A resumed run does not see all the texts.
    Path("out/b.jsonl.pretty.txt").unlink()
    assert manaphor(line).stderr == ""
