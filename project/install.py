"""Make trained components a preset of this package."""

import json
import shutil
from pathlib import Path

import spacy
import typer
from thinc.api import Config

from spacy_manaphor.pipeline.presets import COMPONENTS, preset_folder
from spacy_manaphor.pipeline.saving import TRACKER_FILE


def install(pipeline: Path, preset: str) -> None:
    """Copy the weights and model configs of a saved pipeline's components."""
    folder = preset_folder(preset)
    config = spacy.util.load_config(pipeline / "config.cfg", interpolate=True)
    ours = {
        name: settings
        for name, settings in config["components"].items()
        if settings.get("factory") in COMPONENTS
    }
    if not ours:
        raise ValueError(f"{pipeline} has none of {', '.join(COMPONENTS)} to install.")
    for name, settings in ours.items():
        # Parts that were trained on from a preset are described beside their weights.
        kept = Config().from_disk(pipeline / name / "preset.cfg")
        given = {
            key: settings[key]
            for key in ("model", "sense", "items")
            if settings.get(key)
        }
        target = folder / settings["factory"]
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(pipeline / name, target)
        # A preset's plural_clusterer takes the tracker beside it.
        (target / TRACKER_FILE).unlink(missing_ok=True)
        state = json.loads((target / "format.json").read_text())
        state.pop("tracker", None)
        (target / "format.json").write_text(json.dumps(state))
        Config({**kept, **given}).to_disk(target / "preset.cfg")
        typer.echo(f"Installed {target}")


if __name__ == "__main__":
    typer.run(install)
