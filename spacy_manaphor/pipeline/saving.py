"""The files of a saved component. A preset's folder has the same ones.

format.json    the format's version, the threshold, a cast, and preset.cfg as written
preset.cfg     the config of the parts that came from a preset, with every setting
PART.bin       the weights of each part that has a network
tracker.bin    a plural_clusterer's own tracker; a preset's takes the one beside it
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import srsly
from spacy.util import registry
from thinc.api import Config

from ..errors import Errors, check_version
from ..models.base import AnaphorModel

T = TypeVar("T")
FORMAT_VERSION = 1
TRACKER_FILE = "tracker.bin"
_FORMAT, _CONFIG = "format.json", "preset.cfg"


def write_files(
    state: Mapping[str, Any], config: Config, models: Mapping[str, AnaphorModel]
) -> dict[str, bytes]:
    header = {"version": FORMAT_VERSION, **state, "config": config.to_str()}
    return {
        # srsly's JSON would turn a threshold of 0.7 into 0.7000000000000001.
        _FORMAT: json.dumps(header).encode(),
        _CONFIG: config.to_bytes(),
        **{f"{key}.bin": model.network.to_bytes() for key, model in models.items()},
    }


class SavedFiles:
    """Reads a folder or bytes. Its errors name the file that is missing or damaged."""

    def __init__(self, name: str, source: Path | bytes) -> None:
        self._name = name
        self._source = source
        if isinstance(source, bytes):
            with self._blaming("its data"):
                self._packed = dict(srsly.msgpack_loads(source))
        self.state = self.read(_FORMAT, lambda data: dict(json.loads(data)))
        check_version(f"The saved {name}", self.state.get("version"), FORMAT_VERSION)
        self.config = self.read(_CONFIG, self._parse_config)

    def build(self, keys: set[str]) -> tuple[Config, dict[str, Any]]:
        """The config of these parts with its defaults filled in, and the parts."""
        with self._blaming(self._path(_CONFIG), say_why=True):
            config = Config({key: self.config[key] for key in sorted(keys)})
            return registry.fill(config), registry.resolve(config)

    def load_weights(self, key: str, model: AnaphorModel) -> None:
        self.read(f"{key}.bin", model.network.from_bytes)

    def _parse_config(self, data: bytes) -> Config:
        """The file may be edited. Cut short it would often parse, and mean less."""
        written = self.state.get("config", "").encode()
        if data != written and written.startswith(data):
            raise EOFError
        return Config().from_bytes(data)

    def read(self, file: str, parse: Callable[[bytes], T]) -> T:
        path = self._path(file)
        if isinstance(path, Path):
            data = path.read_bytes() if path.is_file() else None
        else:
            data = self._packed.get(file)
        if data is None:
            raise OSError(
                Errors.SAVED_FILE.format(name=self._name, path=path, fault="is missing")
            )
        with self._blaming(path):
            return parse(data)

    def _path(self, file: str) -> Path | str:
        return self._source / file if isinstance(self._source, Path) else file

    @contextmanager
    def _blaming(self, path: Path | str, say_why: bool = False) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each parser has errors of its own.
            fault = "is damaged or cut short"
            if say_why:
                fault += f", or is from a later release ({str(error).strip():.300})"
            raise ValueError(
                Errors.SAVED_FILE.format(name=self._name, path=path, fault=fault)
            ) from error
