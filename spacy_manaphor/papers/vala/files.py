"""The fitted parts on disk: versioned JSON and msgpack in one folder."""

from pathlib import Path
from typing import Any

import srsly

from ...errors import check_version

FORMAT_VERSION = 1
INDEX = "index.msgpack"
COREFERENCE = "coreference.json"

_COMMAND = "`python -m project.papers.vala` in a checkout of spacy-manaphor"


def siblings_file(trained_on: str) -> str:
    return f"siblings-{trained_on}.json"


def save(path: Path, data: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # An interrupted build must not leave a file that looks finished.
    partial = path.with_suffix(".partial")
    write = srsly.write_json if path.suffix == ".json" else srsly.write_msgpack
    write(partial, {"version": FORMAT_VERSION, **data})
    partial.replace(path)


def load(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise OSError(
            f"Can't find {path.absolute()}. Build it with {_COMMAND}, or set the "
            "model's `path` to the folder that the command wrote."
        )
    damaged = f"{path} is damaged. Delete it, and build it again with {_COMMAND}."
    try:
        data = (srsly.read_json if path.suffix == ".json" else srsly.read_msgpack)(path)
    except ValueError as error:
        raise ValueError(damaged) from error
    if not isinstance(data, dict):
        raise ValueError(damaged)
    check_version(str(path), data.pop("version", None), FORMAT_VERSION)
    return data
