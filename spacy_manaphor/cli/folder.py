"""An output folder whose files are whole or absent, and that a later run can resume."""

import hashlib
import io
import os
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import check_version
from ..long.engine import RunError
from .inputs import Input

_STATE_VERSION = 1
# The lock is held until the process ends, however it ends.
_LOCK = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
"""
_TABLES = f"""
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS outputs (
    key TEXT PRIMARY KEY, stamp TEXT, documents INTEGER, bytes INTEGER, whole INTEGER
);
CREATE TABLE IF NOT EXISTS problems (
    key TEXT, document INTEGER, message BLOB, PRIMARY KEY (key, document)
);
PRAGMA user_version = {_STATE_VERSION};
COMMIT;
"""


@dataclass
class Job:
    """One input's output file, and how far it has come."""

    target: Path
    part: Path
    #: A digest of the input, its form and the settings; None for a stream.
    stamp: str | None
    documents: int = 0
    size: int = 0
    is_done: bool = False

    @property
    def key(self) -> str:
        return self.part.stem


class OutputFolder:
    """Files grow in a hidden folder, and move to their place when they are whole."""

    def __init__(self, path: Path, settings: str, inputs: Iterable[Input]) -> None:
        self.path = path
        self._settings = settings
        self._inputs = {_identity(source.path) for source in inputs} - {None}
        self._claimed: dict[Path, str] = {}
        self._state = path / ".manaphor"
        try:
            self._state.mkdir(parents=True, exist_ok=True)
            self._db = _connect(self._state / "progress.sqlite")
        except OSError as error:
            raise RunError(
                f"Can't make the output folder {path}: {error.strerror}."
            ) from error

    def close(self) -> None:
        self._db.close()

    def plan(self, source: Input, form: str, suffix: str, can_append: bool) -> Job:
        """What is left to do. Raises a ValueError if doing it would lose a file.

        Work is kept only if it took the input for the same `form`.
        """
        name = source.unpacked
        if name.suffix.lower() != suffix:
            name = name.with_name(name.name + suffix)
        key = hashlib.sha256(os.fsencode(name.as_posix())).hexdigest()[:32]
        digest = source.digest()
        stamp = (
            digest
            and hashlib.sha256(os.fsencode(digest + self._settings + form)).hexdigest()
        )
        job = Job(self.path / name, self._state / f"{key}.part", stamp)
        row = self._db.execute(
            "SELECT stamp, documents, bytes, whole FROM outputs WHERE key = ?", [key]
        ).fetchone()
        self._check(source, job.target, is_ours=row is not None)
        if row and stamp and row[0] == stamp:
            _, documents, size, whole = row
            if not job.part.exists():
                if whole and job.target.exists():
                    job.documents, job.is_done = documents, True
            elif can_append and job.part.stat().st_size >= size:
                job.documents, job.size = documents, size
        return job

    def problems(self, job: Job) -> list[str]:
        """Those that earlier runs met in the part of the job that is done."""
        rows = self._db.execute(
            "SELECT message FROM problems WHERE key = ? AND document <= ? "
            "ORDER BY document",
            [job.key, job.documents],
        )
        return [message.decode() for (message,) in rows]

    def open(self, job: Job) -> io.TextIOWrapper:
        with self._db:
            self._db.execute(
                "DELETE FROM problems WHERE key = ? AND document > ?",
                [job.key, job.documents],
            )
            self._save(job)
        out = job.part.open(
            "a", encoding="utf-8", errors="backslashreplace", newline=""
        )
        self.undo(job, out)
        return out

    def keep(self, job: Job, out: io.TextIOWrapper) -> None:
        """Put what is written so far beyond the reach of `undo`."""
        out.flush()
        job.size = out.tell()

    def undo(self, job: Job, out: io.TextIOWrapper) -> None:
        """Drop what was written since the last whole document."""
        out.truncate(job.size)
        out.seek(0, io.SEEK_END)

    def advance(self, job: Job, out: io.TextIOWrapper, problem: str | None) -> None:
        """Note that one more document is written, or was left out for this reason."""
        self.keep(job, out)
        job.documents += 1
        with self._db:
            if problem is not None:
                self._db.execute(
                    "INSERT INTO problems VALUES (?, ?, ?)",
                    [job.key, job.documents, problem.encode(errors="backslashreplace")],
                )
            self._save(job)

    def finish(self, job: Job, out: io.TextIOWrapper) -> None:
        out.flush()
        os.fsync(out.fileno())
        out.close()
        with self._db:
            # The size stays that after the last document, should the move fail.
            self._db.execute("UPDATE outputs SET whole = 1 WHERE key = ?", [job.key])
        job.target.parent.mkdir(parents=True, exist_ok=True)
        job.part.replace(job.target)

    def abandon(self, job: Job, out: io.TextIOWrapper) -> None:
        out.close()
        job.part.unlink()

    def _save(self, job: Job) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO outputs VALUES (?, ?, ?, ?, 0)",
            [job.key, job.stamp, job.documents, job.size],
        )

    def _check(self, source: Input, target: Path, is_ours: bool) -> None:
        if _identity(target) in self._inputs:
            cause = "which is an input. Choose another --output folder."
        elif (other := self._claimed.setdefault(target, source.name)) != source.name:
            cause = f"which is the output of {other}. Rename one of the two."
        elif target.is_dir() or (target.exists() and not is_ours):
            cause = (
                "which this command did not write. "
                "Move it away, or choose another --output folder."
            )
        else:
            return
        raise ValueError(
            f"The output of {source.name} would overwrite {target}, {cause}"
        )


def _identity(path: Path | None) -> tuple[int, int] | None:
    """The same for all names and links of one file. No path means standard input."""
    with suppress(OSError):
        status = path.stat() if path else os.fstat(0)
        return status.st_dev, status.st_ino
    return None


def _connect(path: Path) -> sqlite3.Connection:
    try:
        db = sqlite3.connect(path, timeout=1)
        db.executescript(_LOCK)
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if found:  # A new database has 0.
            check_version(str(path), found, _STATE_VERSION)
        db.executescript(_TABLES)
    except ValueError as error:
        db.close()
        raise RunError(str(error)) from None
    except sqlite3.Error as error:
        folder = path.parent.parent
        raise RunError(
            f"Another run is writing to {folder}. Wait for it to end."
            if error.sqlite_errorname == "SQLITE_BUSY"
            else f"Can't use {path} ({error}). Choose another --output folder."
        ) from error
    return db
