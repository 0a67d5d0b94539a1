"""The frozen transformer as an encoder. It imports torch only when it first runs."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from spacy.util import registry

from .encoder import CachingEncoder, Evidence
from .windows import Window

#: Raise this when the same window would get different evidence.
FEATURE_VERSION = 1


class TransformerEncoder(CachingEncoder):
    def __init__(
        self,
        name: str,
        revision: str,
        fingerprint: str | None,
        plural_layers: int,
        one_layers: int,
    ) -> None:
        self.name = name
        self.revision = revision
        self.fingerprint = fingerprint
        self.plural_layers = plural_layers
        self.one_layers = one_layers
        self.folder: Path | None = None

    def key(self, window: Window) -> str:
        points = [i - window.stretch.start for i in window.points]
        identity = (FEATURE_VERSION, self.name, self.revision, self._depths(window))
        content = repr((identity, spell(window), points)) + str(self.folder or "")
        return hashlib.blake2b(content.encode(), digest_size=16).hexdigest()

    def compute(self, windows: Sequence[Window]) -> list[Evidence]:
        from .hub import load_network

        network = load_network(self.name, self.revision, self.folder, self.fingerprint)
        evidence = {}
        for depths in {self._depths(window) for window in windows}:
            alike = [window for window in windows if self._depths(window) == depths]
            texts = [spell(window) for window in alike]
            points = [[i - w.stretch.start for i in w.points] for w in alike]
            evidence.update(
                zip(alike, network.read(texts, points, depths), strict=True)
            )
        return [evidence[window] for window in windows]

    def for_plurals(self, window: Window, evidence: Evidence) -> Evidence:
        if not window.ones:
            return evidence
        states, links = evidence
        channels = links.shape[2] // self.one_layers * self.plural_layers
        return Evidence(states[:, : states.shape[1] // 2], links[:, :, :channels])

    def _depths(self, window: Window) -> tuple[int, ...]:
        """Plurals gain nothing from the top layers, so most windows stop early."""
        if window.ones:
            return self.plural_layers, self.one_layers
        return (self.plural_layers,)


def spell(window: Window) -> list[str]:
    """The window's words, each with a space or a line break before it if it had one."""
    words, stretch = window.words, window.stretch
    spelled = []
    for i in stretch:
        if i == stretch.start or words.start[i] == words.end[i - 1]:
            gap = ""
        else:
            gap = " " if words.paragraph[i] == words.paragraph[i - 1] else "\n"
        # A lone surrogate would stop the tokenizer; a huge word would slow it.
        spelled.append(gap + words.text[i][:40].encode(errors="replace").decode())
    if "".join(spelled).isupper():
        return [word if word.strip() == "I" else word.lower() for word in spelled]
    return spelled


@registry.architectures("spacy_manaphor.TransformerEncoder.v1")
def build_transformer_encoder(
    name: str,
    revision: str = "main",
    fingerprint: str | None = None,
    plural_layers: int = 9,
    one_layers: int = 12,
) -> TransformerEncoder:
    """Attention and states of a frozen model with BERT's or RoBERTa's layout.

    name, revision: The model on the Hugging Face hub.
    fingerprint: If given, a model with other weights is refused.
    plural_layers: How many layers' attention is read around a plural.
    one_layers: The same around a *one*; more than `plural_layers`.
    """
    if not 1 < plural_layers < one_layers:
        raise ValueError(
            f"plural_layers={plural_layers} and one_layers={one_layers} don't fit: "
            "choose them so that 1 < plural_layers < one_layers."
        )
    return TransformerEncoder(name, revision, fingerprint, plural_layers, one_layers)
