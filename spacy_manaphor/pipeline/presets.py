"""The trained weights that ship in the package."""

from pathlib import Path

from ..errors import Errors

PRESETS = ("accurate", "fast")
DEFAULT_PRESET = "accurate"
WITHOUT_TRANSFORMER = ("fast",)
ANAPHOR_COMPONENTS = ("one_classifier", "one_antecedent", "plural_clusterer")
COMPONENTS = ("entity_tracker", *ANAPHOR_COMPONENTS)


def preset_folder(preset: str) -> Path:
    if preset not in PRESETS:
        known = ", ".join(map(repr, PRESETS))
        raise ValueError(Errors.UNKNOWN_PRESET.format(preset=preset, known=known))
    return Path(__file__).parents[1] / "weights" / preset
