import codecs
import gzip
import io
import json
import random
from contextlib import closing
from pathlib import Path

import pytest

from spacy_manaphor.cli.inputs import find_inputs
from spacy_manaphor.cli.opening import as_text
from spacy_manaphor.cli.reading import Reader
from spacy_manaphor.text.files import without_marks

TEXT = "Zoë met Tom at the “CAFÉ”.\r\nThey didn’t pay €5.\n\nThe end\r"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
WORDS = "Ann met Tom and they left. a I 12 charset=koi8-r".split()
ODD = ["é", "’", "It’s", "“Hi”", "CAFÉ", "€5", "—", "…", "£", "\r\n", "\n", "\t"]
ODD += ["\x1b[31m", "\x1b[0m", "😀", "😊", "Анна", "裁炊回被", "\xa0"]


def lines(data, encoding=None):
    with as_text(io.BufferedReader(io.BytesIO(data)), "story.txt", encoding) as text:
        return list(without_marks(text))


def whole(data, encoding=None):
    return "".join(lines(data, encoding))


def test_any_text_reads_back_from_any_encoding():
    rng = random.Random(0)
    texts = ["", "a", "café", TEXT, *ODD]
    for _ in range(1000):
        words = rng.choices(WORDS, k=rng.choice([0, 1, 2, 5, 30, 2000]))
        for odd in rng.choices(ODD, k=rng.randint(0, 3)):
            words.insert(rng.choice([0, len(words) // 2, len(words)]), odd)
        texts.append(" ".join(words))
    for text in texts + [json.dumps({"text": t}, ensure_ascii=False) for t in texts]:
        for encoding in ENCODINGS:
            data = text.encode(encoding, "replace")
            if data.decode(encoding) == text:
                assert whole(data) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_accent_late_in_a_long_file(encoding):
    # Beyond 10 MB the library ranks its matches in another way.
    for count in (2000, 11_000):
        expected = ['"plain text" ' * 77 + "\n"] * count + ["café"]
        assert lines("".join(expected).encode(encoding)) == expected


def test_with_an_encoding_a_record_is_read_without_the_rest(monkeypatch):
    data = io.BytesIO('{"text": "é"}\n'.encode("cp1252") * 100_000)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(data))
    [source] = find_inputs([Path("-")], None)
    with closing(Reader(encoding="cp1252").read(source)) as documents:
        assert next(documents).text == "é"
        assert data.tell() < len(data.getvalue()) / 4


def test_lines_end_only_at_newlines():
    assert lines("a\u2028b\x0cc\rd\n".encode()) == ["a\u2028b\x0cc\r", "d\n"]


def test_joined_files_lose_each_byte_order_mark():
    assert lines((codecs.BOM_UTF8 + b"{}\n") * 2) == ["{}\n", "{}\n"]


def test_a_stray_control_character_is_not_binary():
    assert whole(b"Ann\0 met Tom.") == "Ann\0 met Tom."


@pytest.mark.parametrize("encoding", ["cp1251", "shift-jis", "utf-8", "utf-16-be"])
def test_a_named_encoding_is_used(encoding):
    data = "Анна met Tom.\r\n".encode(encoding)
    assert lines(data, encoding) == ["Анна met Tom.\r\n"]


@pytest.mark.parametrize(
    ("data", "encoding", "cause"),
    [
        (b"%PDF-1.7\nplain enough", None, "PDF"),
        (b"%PDF-1.7\nplain enough", "latin-1", "PDF"),
        (b"PK\x03\x04word/document.xml", None, "Word"),
        (gzip.compress(b"text"), None, "gzip"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02", None, "binary"),
        (bytes(100), None, "binary"),
        (random.Random(0).randbytes(5000), None, "binary"),
        ("「Ann met Tom。」".encode("shift-jis"), None, "with --encoding"),
        (TEXT.encode("utf-16-le"), None, "--encoding utf-16-le"),
        ("Hi".encode("utf-16-be"), None, "--encoding utf-16-le"),
        (b"plain\n" * 9000 + b"\xe9", "utf-8", "not text in utf-8"),
        (TEXT.encode("cp1252"), "utf-8", "not text in utf-8.*--encoding"),
        (TEXT.encode("utf-16"), "cp1252", "not text in cp1252"),
        (b"Ann met Tom.", "utf-16", "not text in utf-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_name(data, encoding, cause):
    with pytest.raises(ValueError, match=f"story.txt.*{cause}"):
        lines(data, encoding)
