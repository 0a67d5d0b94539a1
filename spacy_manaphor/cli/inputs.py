"""Find the files to resolve."""

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_STDIN = Path("-")


@dataclass(frozen=True)
class Input:
    """A file, or standard input."""

    #: As the user gave it, for messages and results.
    name: str
    path: Path | None
    #: Its place in an output folder.
    relative: Path

    @property
    def unpacked(self) -> Path:
        """`relative`, without a final .gz."""
        is_packed = self.relative.suffix.lower() == ".gz"
        return self.relative.with_suffix("") if is_packed else self.relative

    @property
    def size(self) -> int | None:
        """Its bytes, if they can be known without reading it."""
        try:
            return (
                self.path.stat().st_size if self.path and self.path.is_file() else None
            )
        except OSError:
            return None

    def digest(self) -> str | None:
        """None for a stream, which can be read only once."""
        if self.path is None or self.size is None:
            return None
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def find_inputs(
    paths: Sequence[Path], output: Path | None, cast: Path | None = None
) -> list[Input]:
    """Each file once; those of a folder in order of name, without hidden ones.

    A cast is no text, even if it lies among them.
    """
    folders = [
        path if os.path.isdir(path) else path.parent  # noqa: PTH112 (it never raises)
        for path in (_absolute(path) for path in paths if path != _STDIN)
    ]
    root = _common_folder(folders)
    found: dict[Path, Input] = {}
    for path in paths:
        if path == _STDIN:
            found[path] = Input("stdin", None, Path("stdin"))
            continue
        for file in _walk(path, output) if os.path.isdir(path) else [path]:  # noqa: PTH112
            full = _absolute(file)
            if cast is not None and file != path and full == _absolute(cast):
                continue
            relative = full.relative_to(root or full.anchor)
            found.setdefault(full, Input(str(file), file, relative))
    return list(found.values())


def _absolute(path: Path) -> Path:
    # Unlike Path.resolve, this leaves a link under the name that the user knows.
    return Path(os.path.abspath(path))  # noqa: PTH100


def _common_folder(folders: Sequence[Path]) -> str | None:
    try:
        return os.path.commonpath(folders)
    except ValueError:  # There are none, or they are on different drives.
        return None


def _walk(top: Path, output: Path | None) -> Iterator[Path]:
    skipped = output.resolve() if output else None
    visited = set()

    def walk(folder: Path) -> Iterator[Path]:
        if (real := folder.resolve()) in visited or real == skipped:
            return
        visited.add(real)
        try:
            children = sorted(p for p in folder.iterdir() if not p.name.startswith("."))
            are_folders = [child.is_dir() for child in children]
        except OSError:
            yield folder  # Reading it will fail, and say why.
            return
        for child, is_folder in zip(children, are_folders, strict=True):
            if is_folder:
                yield from walk(child)
            elif not (child.is_fifo() or child.is_socket() or is_stdout(child)):
                yield child

    return walk(top)


def is_stdout(path: Path) -> bool:
    """True for out.txt in `manaphor resolve . > out.txt`."""
    with suppress(OSError, ValueError):
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False
