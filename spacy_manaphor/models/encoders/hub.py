"""Find a pretrained transformer's files, and check that they are whole."""

import errno
import json
from pathlib import Path

from ...errors import Errors

WEIGHTS = "model.safetensors"
#: What to download, and everything that loading may read.
FILES = ("config.json", WEIGHTS, "tokenizer*.json", "vocab.*", "merges.txt")
# Any one of these makes a tokenizer. With none, transformers makes an empty one.
_TOKENIZERS = (("tokenizer.json",), ("vocab.json", "merges.txt"), ("vocab.txt",))
# How many pieces may lack a line: no merge makes a single byte or a special piece.
_UNLISTED = {"vocab.txt": 0, "merges.txt": 300}
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS)


def download(name: str, revision: str) -> Path:
    """The model's folder in the hub's cache. A whole copy there needs no network."""
    from huggingface_hub import constants, snapshot_download, try_to_load_from_cache

    if Path(name).is_dir():
        return Path(name)
    needed = ("config.json", WEIGHTS, "tokenizer.json")
    cached = [try_to_load_from_cache(name, file, revision=revision) for file in needed]
    found = [Path(path) for path in cached if isinstance(path, str)]
    if len(found) == len(needed):
        return found[0].parent
    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=[*FILES]))
    except Exception as error:  # Each version of the hub raises its client's errors.
        if getattr(error, "errno", None) in _DISK_ERRORS or "No space" in str(error):
            folder = constants.HF_HUB_CACHE
            message = Errors.NO_DISK.format(name=name, folder=folder, cause=error)
        else:
            cause = type(error).__name__
            if found:
                lacking = sorted(set(needed) - {path.name for path in found})
                cause += f"; {found[0].parent} lacks {' and '.join(lacking)}"
            message = Errors.NO_HUB.format(name=name, cause=cause)
        raise OSError(message) from error


def check_files(folder: Path, name: str) -> None:
    """Raise an OSError that names the first file that is missing or cut short."""
    from safetensors import SafetensorError, safe_open

    def present(files: tuple[str, ...]) -> int:
        return sum((folder / file).is_file() for file in files)

    tokenizer = max(_TOKENIZERS, key=lambda files: present(files) / len(files))
    for file in ("config.json", WEIGHTS, *tokenizer):
        if not (folder / file).is_file():
            raise broken_file(folder / file, "is missing", name)
    for path in sorted(path for pattern in FILES for path in folder.glob(pattern)):
        try:
            if path.name == WEIGHTS:
                with safe_open(path, "np"):
                    pass
            elif path.suffix == ".json":
                json.loads(path.read_bytes())
        except (OSError, ValueError, SafetensorError) as error:
            raise broken_file(path, "is damaged or cut short", name) from error
    if tokenizer[-1] in _UNLISTED and _is_cut_short(folder / tokenizer[-1]):
        raise broken_file(folder / tokenizer[-1], "is cut short", name)


def _is_cut_short(path: Path) -> bool:
    """A list of pieces still parses when cut. Some whole ones lack the last newline."""
    pieces = json.loads(path.with_name("config.json").read_bytes()).get("vocab_size", 0)
    *lines, last = path.read_bytes().split(b"\n")
    is_ended = bool(lines) and not last
    return not is_ended and len(lines) + 1 + _UNLISTED[path.name] < pieces


def broken_file(path: Path, fault: str, name: str) -> OSError:
    return OSError(Errors.ENCODER_FILE.format(path=path, fault=fault, name=name))
