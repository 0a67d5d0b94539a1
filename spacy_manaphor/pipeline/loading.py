"""A ready pipeline in one call."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import Errors
from ..text.cast import CastRow
from .entity_tracker import EntityTracker, open_cast
from .pipe import AnaphorPipe
from .presets import ANAPHOR_COMPONENTS, preset_folder


def load(
    preset: str = "accurate",
    *,
    base: str | Path | Language = "en_core_web_md",
    encoder: str | Path | None = None,
    cast: str | Path | None = None,
) -> Language:
    """The base pipeline with all four components.

    >>> nlp = load()
    >>> nlp("Ann met Tom and they left.")._.plural_anaphors[0].kind
    'split'

    preset: "accurate" or "fast".
    base: An English pipeline's name or folder, or a loaded one, which is extended in
        place. Components of ours that it already has are kept. If it has a
        plural_clusterer but no entity_tracker, it gets one only with a cast.
    encoder: A folder with the preset's encoder, in place of a download.
    cast: A CSV file of names and their aliases, for the entity_tracker.
    """
    return assemble(preset, base, encoder, None if cast is None else open_cast(cast))


def assemble(
    preset: str,
    base: str | Path | Language,
    encoder: str | Path | None,
    rows: Sequence[CastRow] | None,
) -> Language:
    """As `load`, with a cast that has been read."""
    preset_folder(preset)
    nlp = load_base(base)
    ours = {
        pipe.factory: (name, pipe)
        for name, pipe in nlp.components
        if isinstance(pipe, AnaphorPipe)
    }
    config = {"preset": preset, "encoder": None if encoder is None else str(encoder)}

    def add(component: str, before: str | None = None) -> Any:
        pipe: Any = nlp.add_pipe(component, config=config, before=before)
        # Building the parts now spares the first text that wait.
        _ = pipe.parts
        return pipe

    _, tracker = ours.get("entity_tracker", (None, None))
    # Another tracker's entities would change the answers of a saved plural_clusterer.
    if tracker is None and (rows is not None or "plural_clusterer" not in ours):
        tracker = add("entity_tracker", next((n for n, _ in ours.values()), None))
    if rows is not None and isinstance(tracker, EntityTracker):
        tracker.cast = rows
    for component in ANAPHOR_COMPONENTS:
        if component not in ours:
            add(component)
    return nlp


def load_base(base: str | Path | Language) -> Language:
    if isinstance(base, Language):
        return base
    if spacy.util.is_package(str(base)) or Path(base).exists() or "blank:" in str(base):
        return spacy.load(base)
    raise OSError(Errors.NO_BASE.format(base=str(base)))
