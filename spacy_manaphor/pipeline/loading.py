"""A ready pipeline in one call."""

from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import Errors
from .presets import COMPONENTS, preset_folder


def load(
    preset: str = "accurate",
    *,
    base: str | Path | Language = "en_core_web_md",
    encoder: str | Path | None = None,
) -> Language:
    """The base pipeline with all three components.

    >>> nlp = load()
    >>> nlp("Ann met Tom and they left.")._.plural_anaphors[0].kind
    'split'

    preset: "accurate" or "fast".
    base: An English pipeline's name or folder, or a loaded one, which is extended in
        place. Components of ours that it already has are kept.
    encoder: A folder with the preset's encoder, in place of a download.
    """
    preset_folder(preset)
    if isinstance(base, Language):
        nlp = base
    elif (
        spacy.util.is_package(str(base)) or Path(base).exists() or "blank:" in str(base)
    ):
        nlp = spacy.load(base)
    else:
        raise OSError(Errors.NO_BASE.format(base=str(base)))
    present = {nlp.get_pipe_meta(name).factory for name in nlp.component_names}
    config = {"preset": preset, "encoder": None if encoder is None else str(encoder)}
    for component in COMPONENTS:
        if component not in present:
            # Building the parts now spares the first text that wait.
            _ = nlp.add_pipe(component, config=config).parts  # type: ignore[attr-defined]
    return nlp
