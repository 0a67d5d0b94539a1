"""Find, check and load a pretrained transformer, once for each process."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...errors import Errors

if TYPE_CHECKING:
    from .bert import Reader

_FILES = [
    "config.json",
    "model.safetensors",
    "tokenizer*.json",
    "vocab.*",
    "merges.txt",
]


@cache
def load_network(
    name: str, revision: str, folder: Path | None, fingerprint: str | None
) -> "Reader":
    try:
        from spacy_transformers.layers.transformer_model import (
            huggingface_from_pretrained,
        )

        from .bert import Reader
        from .masked_lm import Guesser
    except ImportError as error:
        raise ImportError(Errors.NO_TORCH.format(missing=error.name)) from error
    source = folder or _download(name, revision)
    try:
        with _quiet():
            loaded = huggingface_from_pretrained(source, {}, {})
    except (OSError, ValueError) as error:
        raise OSError(Errors.ENCODER_FOLDER.format(folder=source, name=name)) from error
    found = _fingerprint(loaded.transformer)
    if fingerprint not in (None, found):
        raise ValueError(
            Errors.WRONG_ENCODER.format(
                folder=source, name=name, found=found, expected=fingerprint
            )
        )
    model = loaded.transformer.float()
    try:
        if model.config.model_type not in ("roberta", "bert"):
            raise ValueError(f"its layout is {model.config.model_type!r}")
        guesser = Guesser(source, model.embeddings.word_embeddings.weight.detach())
    except (OSError, ValueError) as error:
        raise ValueError(
            Errors.UNFIT_ENCODER.format(folder=source, why=error)
        ) from None
    return Reader(model, loaded.tokenizer, guesser)


def _download(name: str, revision: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    if Path(name).is_dir():
        return Path(name)
    needed = ("config.json", "tokenizer.json", "model.safetensors")
    cached = [try_to_load_from_cache(name, file, revision=revision) for file in needed]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=_FILES))
    except (
        Exception
    ) as error:  # The hub's versions raise their HTTP clients' own errors.
        raise OSError(
            Errors.NO_HUB.format(name=name, cause=type(error).__name__)
        ) from error
    if not (folder / "model.safetensors").exists():
        raise OSError(Errors.NO_HUB.format(name=name, cause="an unfinished download"))
    return folder


def _fingerprint(model: Any) -> str:
    digest = hashlib.sha256()
    for name, weight in sorted(model.state_dict().items()):
        if name.endswith(("word_embeddings.weight", "query.weight")):
            digest.update(weight[:8].float().cpu().numpy().tobytes())
    return digest.hexdigest()[:16]


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the report of unused weights, which reads like an error and is none."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
