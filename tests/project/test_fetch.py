import io
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from project.fetch import SOURCES, Source, content_digest, fetch

FILES = {"texts/a.txt": b"Ann met Tom.\n", "texts/b.txt": b"They left.\n"}


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def listing(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"tales-abc/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def source(tmp_path):
    source = Source("owner/tales", "abc", ("texts/*.txt",), "")
    return source._replace(digest=content_digest(source, put(tmp_path / "pin", FILES)))


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Serves an archive on loopback, where GitHub would have it, and gives the host."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    site = tmp_path / "site"
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def publish(content):
            if content is not None:
                put(site, {"owner/tales/archive/abc.tar.gz": content})
            return f"http://127.0.0.1:{server.server_port}"

        yield publish
        server.shutdown()


def test_keeps_the_used_files_and_the_licence(source, serve, tmp_path):
    kept = {**FILES, "LICENSE": b"CC BY"}
    unused = {"code.py": b"", "texts/old/c.txt": b"", "x/texts/c.txt": b""}
    fetch(source, tmp_path / "assets/tales", serve(archive(kept | unused)))
    assert listing(tmp_path / "assets") == {f"tales/{n}": c for n, c in kept.items()}


def test_stays_inside_its_folder(source, serve, tmp_path):
    source = source._replace(patterns=("texts/*.txt", "*/*/*/*.md"))
    host = serve(archive({**FILES, "texts/../../stray.md": b"", "../../x/b.md": b""}))
    fetch(source, tmp_path / "assets/tales", host)
    assert not list(tmp_path.rglob("*.md"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "404"),
        (b"<html>Sign in</html>", "Can't download"),
        (archive(FILES)[:60], "Try again"),
        (archive({**FILES, "texts/b.txt": b"They stayed.\n"}), "pinned"),
        (archive({"texts/a.txt": FILES["texts/a.txt"]}), "pinned"),
        (archive({}), "pinned"),
    ],
    ids=["missing", "no archive", "cut short", "changed", "incomplete", "empty"],
)
def test_a_bad_download_leaves_nothing(source, serve, tmp_path, content, cause):
    with pytest.raises((OSError, ValueError), match=cause):
        fetch(source, tmp_path / "assets/tales", serve(content))
    assert not list((tmp_path / "assets").iterdir())


def test_a_local_folder_is_verified_and_never_changed(source, serve, tmp_path):
    windows = {name: text.replace(b"\n", b"\r\n") for name, text in FILES.items()}
    local = put(tmp_path / "local", {**windows, "notes.md": b"mine"})
    fetch(source, local, serve(None))
    before = listing(put(local, {"texts/a.txt": b"Edited."}))
    with pytest.raises(ValueError, match="differs from owner/tales"):
        fetch(source, local, serve(archive(FILES)))
    assert listing(local) == before


def test_the_command_names_every_source_that_fails(python_m, serve, tmp_path):
    status, _, err = python_m(
        "project.fetch", tmp_path / "assets", "--host", serve(None)
    )
    assert status == 1
    assert all(f"{source.commit}.tar.gz (" in err for source in SOURCES.values())
