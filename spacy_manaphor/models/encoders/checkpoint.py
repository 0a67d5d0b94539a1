"""Load a pretrained transformer once, and refuse one that is not what was named."""

import hashlib
import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...errors import Errors
from .adapter import adapter_file
from .hub import FILES, WEIGHTS, broken_file, check_files, download

if TYPE_CHECKING:
    from .bert import Bert

_RETRY_SECONDS = 60
_PROBE = "They didn't buy the Café's big one,\nfor $12."
# A fingerprint was once that of the weights alone. This is roberta-base's in full.
_COMPLETED = {"b245a2eaf2e81429": "b245a2eaf2e81429-cab151a8"}


@dataclass(frozen=True)
class Checkpoint:
    name: str
    revision: str
    fingerprint: str | None
    #: A copy to read in place of the hub's.
    folder: Path | None = None
    device: str = "cpu"
    adapter: str | None = None


class Loader:
    """Threads wait for one load. After a failure, they get its error for a while."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self._lock = threading.RLock()
        self._folder: Path | None = None
        self._bert: Bert | None = None
        self._failure: tuple[float, Exception] | None = None

    def folder(self) -> Path:
        if self._folder is None:
            with self._attempt():
                name, revision = self.checkpoint.name, self.checkpoint.revision
                folder = self.checkpoint.folder or download(name, revision)
                check_files(folder, name)
                self._folder = folder
        return self._folder

    def load(self) -> "Bert":
        if self._bert is None:
            with self._attempt():
                self._bert = self._bert or _load(self.checkpoint, self.folder())
        return self._bert

    @cached_property
    def file_digest(self) -> str:
        """Changes whenever the model, its tokenizer or its adapter does."""
        digest = hashlib.sha256(repr(self.checkpoint.fingerprint).encode())
        paths = sorted(p for pattern in FILES for p in self.folder().glob(pattern))
        if self.checkpoint.adapter is not None:
            paths.append(adapter_file(self.checkpoint.adapter))
        for path in paths:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        with self._lock:
            if self._failure and time.monotonic() < self._failure[0]:
                raise self._failure[1].with_traceback(None)
            try:
                yield
            except ImportError as error:
                if error.name is None:  # It has been explained already.
                    raise
                raise ImportError(Errors.NO_TORCH.format(missing=error.name)) from error
            except (OSError, ValueError) as error:
                self._folder = None
                self._failure = time.monotonic() + _RETRY_SECONDS, error
                raise


def _load(checkpoint: Checkpoint, folder: Path) -> "Bert":
    from spacy_transformers.layers.transformer_model import huggingface_from_pretrained

    from .bert import Bert
    from .masked_lm import MaskedLMHead
    from .threads import mind_fork

    mind_fork()
    try:
        with _quiet():
            loaded = huggingface_from_pretrained(folder, {}, {})
    except Exception as error:  # The tokenizers library raises plain Exceptions.
        cause = f"can't be loaded ({str(error).partition(chr(10))[0]:.200})"
        raise broken_file(folder, cause, checkpoint.name) from error
    model = loaded.transformer.to(checkpoint.device).float()
    if model.config.model_type not in ("roberta", "bert"):
        why = f"its layout is {model.config.model_type!r}"
        raise ValueError(Errors.UNFIT_ENCODER.format(folder=folder, why=why))
    _check_weights(model, folder, checkpoint.name)
    _check_fingerprint(fingerprint(model, loaded.tokenizer), checkpoint, folder)
    head = MaskedLMHead(folder, model)
    return Bert(model, loaded.tokenizer, head, checkpoint.adapter)


def _check_weights(model: Any, folder: Path, name: str) -> None:
    """Transformers gives random weights to the layers that the file lacks."""
    from safetensors import safe_open

    from .masked_lm import modern_name

    with safe_open(folder / WEIGHTS, "pt") as file:
        prefix = f"{model.base_model_prefix}."
        stored = {modern_name(key).removeprefix(prefix) for key in file.keys()}  # noqa: SIM118
    for key, _ in model.named_parameters():
        if key not in stored and not key.startswith("pooler."):
            raise broken_file(folder / WEIGHTS, f"lacks the weights {key}", name)


def _check_fingerprint(found: str, checkpoint: Checkpoint, folder: Path) -> None:
    if checkpoint.fingerprint is None:
        return
    expected = _COMPLETED.get(checkpoint.fingerprint, checkpoint.fingerprint)
    parts = f"model ({WEIGHTS})", "tokenizer (tokenizer.json, or its vocabulary)"
    for part, own, wanted in zip(
        parts, found.split("-"), expected.split("-"), strict=False
    ):
        if own != wanted:
            raise ValueError(
                Errors.WRONG_ENCODER.format(
                    part=part,
                    folder=folder,
                    name=checkpoint.name,
                    found=found,
                    expected=expected,
                )
            )


def fingerprint(model: Any, tokenizer: Any) -> str:
    """WEIGHTS-TOKENIZER. It does not depend on the release that saved the files."""
    weights = hashlib.sha256()
    for name, weight in sorted(model.state_dict().items()):
        if name.endswith(("word_embeddings.weight", "query.weight")):
            weights.update(weight[:8].float().cpu().numpy().tobytes())
    pieces = json.loads(tokenizer.backend_tokenizer.to_str())["model"]
    merges = [
        m if isinstance(m, str) else " ".join(m) for m in pieces.get("merges", ())
    ]
    described = sorted(pieces["vocab"].items()), merges, tokenizer.encode(_PROBE)
    splitting = hashlib.sha256(json.dumps(described).encode())
    return f"{weights.hexdigest()[:16]}-{splitting.hexdigest()[:8]}"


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
