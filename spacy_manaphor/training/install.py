"""Make trained components a preset of this package."""

import shutil
from pathlib import Path

import spacy
import typer
from thinc.api import Config

from ..presets import preset_folder


def install(pipeline: Path, preset: str) -> None:
    """Copy the weights and model configs of a saved pipeline's components."""
    config = spacy.util.load_config(pipeline / "config.cfg", interpolate=True)
    for name, settings in config["components"].items():
        if not settings.get("model") or not (pipeline / name / "preset.cfg").exists():
            continue
        target = preset_folder(preset) / settings["factory"]
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(pipeline / name, target)
        parts = {key: settings[key] for key in ("model", "sense") if settings.get(key)}
        Config(parts).to_disk(target / "preset.cfg")


if __name__ == "__main__":
    typer.run(install)
