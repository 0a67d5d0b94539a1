"""Encodings on disk, so that training reads each window once."""

from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from .base import Encoding


def read_encoding(folder: Path, key: str) -> Encoding | None:
    if not (path := folder / f"{key}.npy").exists():
        return None
    with path.open("rb") as file:
        return Encoding(np.load(file), np.load(file))


def write_encoding(folder: Path, key: str, encoding: Encoding) -> None:
    """The file appears whole or not at all, so runs can share a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=folder, suffix=".part", delete=False) as file:
        for array in encoding:
            np.save(file, array)
    Path(file.name).replace(folder / f"{key}.npy")
