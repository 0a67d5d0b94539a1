import codecs
import gzip
import io
import json
import os
import random

import pytest

from spacy_manaphor.text.files import decode, decode_lines

TEXT = "Zoë met Tom at the “CAFÉ”.\r\nThey didn’t pay €5.\n\nThe end\r"
UNMARKED = ["utf-16-le", "utf-16-be"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", *UNMARKED]
WORDS = "Ann met Tom and they left. a I 12 charset=koi8-r".split()
ODD = ["é", "’", "It’s", "“Hi”", "CAFÉ", "€5", "—", "…", "£", "\r\n", "\n", "\t"]
ODD += ["\x1b[31m", "\x1b[0m", "😀", "😊", "Анна", "裁炊回被", "\xa0"]


def whole(data, encoding=None):
    return decode(data, "story.txt", encoding)


def lines(data, encoding=None):
    stream = io.BufferedReader(io.BytesIO(data))
    return list(decode_lines(stream, "story.txt", encoding))


def saved(text):
    """The text in each encoding that can hold it and can be told from its bytes."""
    is_latin = 4 * sum(char < "\u0100" for char in text) > len(text.encode("utf-16-le"))
    for encoding in ENCODINGS:
        data = text.encode(encoding, "replace")
        if data.decode(encoding) == text and (is_latin or encoding not in UNMARKED):
            yield data


def test_any_text_reads_back_from_any_encoding():
    rng = random.Random(0)
    texts = ["", "a", TEXT, *ODD]
    for _ in range(1000):
        words = rng.choices(WORDS, k=rng.choice([0, 1, 2, 5, 30, 2000]))
        for odd in rng.choices(ODD, k=rng.randint(0, 3)):
            words.insert(rng.choice([0, len(words) // 2, len(words)]), odd)
        texts.append(" ".join(words))
    for text in texts:
        for data in saved(text):
            assert whole(data) == text
        record = json.dumps({"text": text}, ensure_ascii=False) + "\r\n"
        for data in saved(record * 2):
            assert lines(data) == [record] * 2


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_accent_late_in_a_long_file(encoding):
    expected = ["plain text\n"] * 2000 + ["café"]
    data = "".join(expected).encode(encoding)
    assert (whole(data), lines(data)) == ("".join(expected), expected)


def test_a_pipe_gives_its_lines_before_it_ends():
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as stream, os.fdopen(writer, "wb", 0) as out:
        out.write("é\n".encode("cp1252"))
        assert next(decode_lines(stream, "stdin")) == "é\n"


def test_lines_end_only_at_newlines():
    assert lines("a\u2028b\x0cc\rd\n".encode()) == ["a\u2028b\x0cc\r", "d\n"]


def test_joined_files_lose_each_byte_order_mark():
    assert lines((codecs.BOM_UTF8 + b"{}\n") * 2) == ["{}\n", "{}\n"]


def test_a_stray_control_character_is_not_binary():
    assert whole(b"Ann\0 met Tom.") == "Ann\0 met Tom."


@pytest.mark.parametrize("encoding", ["cp1251", "shift-jis", "utf-8", "utf-16"])
def test_a_named_encoding_is_used(encoding):
    data = "Анна met Tom.\r\n".encode(encoding)
    assert [whole(data, encoding)] == lines(data, encoding) == ["Анна met Tom.\r\n"]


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
        (TEXT.encode("cp1252"), "utf-8", "not text in utf-8.*--encoding"),
        (TEXT.encode("utf-16"), "cp1252", "not text in cp1252"),
        (b"Ann met Tom.", "utf-16", "not text in utf-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_name(data, encoding, cause):
    for read in (whole, lines):
        with pytest.raises(ValueError, match=f"story.txt.*{cause}"):
            read(data, encoding)
