import csv
import gzip
import io
import json
import random
from pathlib import Path

import conllu
import pytest

from spacy_manaphor.cli.inputs import find_inputs
from spacy_manaphor.cli.reading import Reader

SAID, MEANT = "Ivo met Lena. They left.", "Ivo met Lena. Ivo and Lena left."
AS_TEXT = ["-f", "text", "--min-score", "0"]


def table(rows, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


def read(path, field=None):
    return list(Reader(text_field=field).read(find_inputs([path], None)[0]))


def fields(documents):
    return [d.problem or d.fields for d in documents if not d.is_filler]


def test_any_table_reads_back_and_takes_a_new_text(save):
    rng = random.Random(0)
    bits = ["a", " ", ",", ";", "|", "\t", '"', "\n", "\r\n", "é", "text"]
    for _ in range(300):
        header = rng.sample(["id", "a, b", "note"], rng.randint(1, 3))
        header.insert(at := rng.randint(0, len(header)), "text")
        rows = [
            ["".join(rng.choices(bits, k=4)) + "x" for _ in header]
            for _ in range(rng.randint(1, 5))
        ]
        separator = rng.choice(",;|\t")
        style = {"delimiter": separator, "quoting": rng.choice([0, csv.QUOTE_ALL])}
        title = rng.choice(["", "Our survey\r\n\r\n", f"sep={separator}\r\n"])
        content = title + table([header, [], *rows, [""] * len(header)], **style)
        encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
        documents = read(save("a.csv", content.encode(encoding)))
        assert fields(documents) == [dict(zip(header, r, strict=True)) for r in rows]
        assert "".join(d.raw for d in documents) == content
        written = [d.respell(f"{d.text}, b") for d in documents if d.respell]
        for row in rows:
            row[at] += ", b"
        assert list(csv.reader(written, delimiter=separator)) == rows


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", 'id, text\n1, "a, b"\n', {"id": "1", "text": "a, b"}),
        ("a.CSV", "ID, Text \n1,a\n", {"ID": "1", "Text": "a"}),
        ("a.csv", "id,text,\n1,a,\n", {"id": "1", "text": "a"}),
        ("a.csv", "text,id\na\n", {"text": "a", "id": ""}),
        ("a.csv", "Text\nid,text\n1,a\n", {"id": "1", "text": "a"}),
        ("a.csv", "text\nyes, and; no\n", {"text": "yes, and; no"}),
        ("a.tsv", 'id\ttext\n1\t"Hi," I said\n', {"id": "1", "text": '"Hi," I said'}),
        ("a.txt", "id;text\n1;a\n", {"id": "1", "text": "a"}),
        (
            "a.csv",
            ",n,n,text\n0,1,2,a\n",
            {"column_1": "0", "n": "1", "n_3": "2", "text": "a"},
        ),
    ],
)
def test_tables_as_people_type_them(save, name, content, expected):
    assert fields(read(save(name, content))) == [expected]


def test_a_huge_cell(save):
    [row] = fields(read(save("a.csv", table([["id", "text"], [1, "a b\n" * 10**5]]))))
    assert len(row["text"]) == 4 * 10**5


@pytest.mark.parametrize("field", [None, "text", "body"])
@pytest.mark.parametrize(
    "prose",
    [
        "Ann met Tom, and they left.\nIt rained, so they ran.\n",
        "Images, text, and video\nare, well, nice.\n",
        "Well, yes\nNo, never\n",
        "Ann\thow are you?\nBen\tfine\n",
        "# Fields\n\n| name | text |\n|---|---|\n| a | b |\n",
        '["Hello," she said.]',
        "1,000 came\n2,000 left\n",
    ],
)
def test_prose_is_no_table(save, prose, field):
    assert [d.text for d in read(save("a.txt", prose), field)] == [prose]


@pytest.mark.parametrize(
    ("name", "content", "field", "cause"),
    [
        (
            "a.csv",
            "Title\nid;body\n1;a\n",
            None,
            "no column 'text', only ['id', 'body']",
        ),
        ("a.txt", "id,body\n1,a\n", None, "no column 'text'"),
        ("a.txt", "row id\tbody\n1\ta\n", "bdy", "no column 'bdy'"),
        ("a.csv", "", None, "is empty"),
        ("a.xlsx", b"PK\x03\x04xl/workbook.xml", None, "Excel"),
        ("a.csv", b"PK\x03\x04xl/workbook.xml", None, "Excel"),
        (
            "a.csv.gz",
            gzip.compress(b"id,text\n1,a\n", mtime=0)[:-9],
            None,
            "damaged gzip",
        ),
    ],
)
def test_what_cannot_be_read_is_named(save, name, content, field, cause):
    [document] = read(save(name, content), field)
    assert name in document.problem and cause in document.problem


def test_text_gives_the_table_back_with_its_bad_rows(resolve, save):
    content = f'Notes\r\nid,text\r\n1,"open\r\n2,"{SAID}"\r\n\r\n3,a,b\r\n4,They left.'
    save("a.csv", content)
    result = resolve("a.csv", *AS_TEXT)
    assert result.stdout_bytes.decode() == content.replace(SAID, MEANT)
    assert result.exit_code == 1
    first, second = result.stderr.splitlines()
    assert first.startswith("a.csv:3 has a quotation mark")
    assert second.startswith("a.csv:6 has 3 cell")


def test_a_new_text_is_no_formula(save):
    _, row = read(save("a.csv", "id,text\n1,They left\n"))
    assert row.respell("@ann and @tom left") == "1,'@ann and @tom left\n"


def test_tables_with_one_header_join(resolve, save):
    save("a.csv", f"id|body\n1|{SAID}")
    save("b.csv.gz", gzip.compress(f"id|body\n2|{SAID}\n".encode()))
    options = ["--text-field", "body", *AS_TEXT]
    result = resolve("a.csv", "b.csv.gz", "-", *options, stdin=f"body\n{SAID}\n")
    assert result.stdout == f"id|body\n1|{MEANT}\n2|{MEANT}\nbody\n{MEANT}\n"


def test_other_columns_survive_in_every_format(resolve, save):
    note = "=1+1\n<b>\x1b[2J"
    save("a.csv", table([["name", "text", "=note"], ["-5", SAID, note]]))

    def run(name, *more, stdin=None):
        return resolve("a.csv", *more, "-f", name, stdin=stdin).stdout

    record = json.loads(run("jsonl"))
    assert record.items() >= {"source": "a.csv:2", "name": "-5", "=note": note}.items()
    assert "name: -5\n=note: =1+1 <b>\ufffd[2J\n" in run("pretty")
    assert "<dt>=note</dt><dd>=1+1 &lt;b&gt;\ufffd[2J</dd>" in run("html")
    comments = conllu.parse(run("conllu"))[0].metadata
    assert comments["meta::name"] == "-5"
    assert comments["meta::_note"] == "=1+1 <b>\ufffd[2J"
    out = run("csv", "-", stdin=f"year,text\n1813,{SAID}\n")
    header, ivo, _, other, _ = csv.reader(io.StringIO(out))
    assert header[-4:] == ["member_kind", "input_name", "'=note", "year"]
    assert ivo[-3:] == ["-5", "'=1+1\n<b>\ufffd[2J", ""]
    assert other[-3:] == ["", "", "1813"]


@pytest.mark.parametrize("name", ["text", "csv"])
def test_a_table_resumes(resolve, save, failing_on, name):
    rows = [
        ["id", "text"],
        [0, "a", "b"],
        *[[1, "Hi."], []] * 150,
        [2, "stop"],
        [3, SAID],
    ]
    save("a.csv.gz", gzip.compress(table(rows).encode()))
    expected = resolve("a.csv.gz", "-f", name).stdout_bytes
    failing_on("stop", [KeyboardInterrupt])
    run = ["a.csv.gz", "-f", name, "-o", "out"]
    assert resolve(*run).exit_code == 130
    assert "Resolved 25 documents; 127 documents done before" in resolve(*run).stderr
    assert Path("out/a.csv").read_bytes() == expected
