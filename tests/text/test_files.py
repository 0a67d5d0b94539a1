import codecs
import gzip
import random

import pytest

from spacy_manaphor.text.files import read_lines, read_text

TEXT = "Zoë met Tom at the “CAFÉ”.\r\nThey didn’t pay €5.\n\nThe end\r"


@pytest.fixture
def save(tmp_path):
    def save(data):
        (tmp_path / "story.txt").write_bytes(data)
        return tmp_path / "story.txt"

    return save


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"],
)
def test_every_encoding_gives_the_same_text_and_lines(save, encoding):
    path = save(TEXT.encode(encoding))
    assert read_text(path) == TEXT
    assert list(read_lines(path)) == list(enumerate(TEXT.splitlines(True), 1))


def test_a_stray_byte_does_not_garble_utf8(save):
    path = save("Zoë and Zoë ".encode() + b"didn\x92t")
    assert read_text(path) == "Zoë and Zoë didn’t"


def test_windows_1252_is_noticed_late_in_a_file(save):
    text = "plain\n" * 5000 + "café"
    path = save(text.encode("cp1252"))
    assert read_text(path) == text
    assert list(read_lines(path))[-1] == (5001, "café")


def test_lines_end_only_at_newlines(save):
    assert list(read_lines(save("a\u2028b\x0cc".encode()))) == [(1, "a\u2028b\x0cc")]


def test_joined_files_lose_each_byte_order_mark(save):
    path = save((codecs.BOM_UTF8 + b"{}\n") * 2)
    assert [line for _, line in read_lines(path)] == ["{}\n", "{}\n"]


@pytest.mark.parametrize(
    "text", ["", "a", "Ann\0 met Tom.", "\x1b[31mAnn\x1b[0m", "裁炊回被" * 500, "😀"]
)
def test_odd_texts_are_not_binary(save, text):
    assert read_text(save(text.encode())) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\nplain enough", "PDF"),
        (b"PK\x03\x04word/document.xml", "Word"),
        (gzip.compress(b"text"), "gzip"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0", "binary"),
        (bytes(100), "binary"),
        (random.Random(0).randbytes(5000), "binary"),
        ("Анна встретила Тома".encode("cp1251"), "Save it again as UTF-8"),
        ("They didn’t go.".encode("mac-roman"), "Save it again as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_name(save, data, cause):
    for read in (read_text, lambda path: list(read_lines(path))):
        with pytest.raises(ValueError, match=f"story.txt.*{cause}"):
            read(save(data))
