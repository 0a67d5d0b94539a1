"""Train the adapter on labelled Docs, and write its weights."""

from pathlib import Path

import numpy as np
import spacy
import torch
import typer
from transformers import AutoModel

from spacy_manaphor.models.encoders.adapter import FOLDER
from spacy_manaphor.models.encoders.checkpoint import Checkpoint, Loader
from spacy_manaphor.training.corpus import read_docs

from .lessons import read_lessons, richest
from .network import Adapted
from .training import train


def main(
    config: Path, corpus: Path, words: int = 1_200_000, first_layer: int = 6
) -> None:
    """Write the adapter that CONFIG's entity_tracker names, from the Docs in CORPUS."""
    tracker = spacy.util.load_config(config)["components"]["entity_tracker"]
    encoder = tracker["model"]["encoder"]
    lessons = richest(list(read_lessons(read_docs(corpus, spacy.blank("en")))), words)
    tasks = np.bincount([q.task for lesson in lessons for q in lesson.questions])
    typer.echo(
        f"Learning from {len(lessons):,} windows, with questions by task: {tasks}"
    )
    loader = Loader(Checkpoint(*map(encoder.get, ("name", "revision", "fingerprint"))))
    model = AutoModel.from_pretrained(loader.folder())
    torch.manual_seed(0)
    network = Adapted(loader.load(), model, first_layer, encoder["layers"])
    train(network, lessons)
    weights = {name: X.half().numpy() for name, X in network.weights().items()}
    np.savez(FOLDER / f"{encoder['adapter']}.npz", **weights)


if __name__ == "__main__":
    typer.run(main)
