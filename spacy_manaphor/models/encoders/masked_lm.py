"""The output layer of a masked language model, which predicts a masked word."""

from pathlib import Path
from typing import Any

from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from ...errors import Errors
from .hub import WEIGHTS

# In each layout: the head's prefix, and the names of its dense layer and its norm.
_NAMES = {
    "roberta": ("lm_head.", "dense", "layer_norm"),
    "bert": ("cls.predictions.", "transform.dense", "transform.LayerNorm"),
}


def modern_name(key: str) -> str:
    """Old BERT files name a norm's parameters differently."""
    return key.replace(".gamma", ".weight").replace(".beta", ".bias")


class MaskedLMHead:
    """Read from the model's file, since spacy-transformers leaves this layer out."""

    def __init__(self, folder: Path, model: Any) -> None:
        config, embeddings = model.config, model.get_input_embeddings().weight.detach()
        prefix, dense, norm = _NAMES[config.model_type]
        with safe_open(folder / WEIGHTS, "pt") as file:
            keys = {modern_name(key): key for key in file.keys()}  # noqa: SIM118

            def read(*names: str) -> Tensor:
                for name in names:
                    if key := keys.get(prefix + name):
                        return file.get_tensor(key).to(embeddings)
                why = f"it lacks {prefix}{names[-1]}, for predicting masked words"
                raise ValueError(Errors.UNFIT_ENCODER.format(folder=folder, why=why))

            self.dense = read(f"{dense}.weight"), read(f"{dense}.bias")
            self.norm = read(f"{norm}.weight"), read(f"{norm}.bias")
            if config.tie_word_embeddings:
                self.output = embeddings, read("bias")
            else:
                self.output = read("decoder.weight"), read("decoder.bias", "bias")
        self.epsilon = config.layer_norm_eps
        self.activate = functional.gelu
        if config.model_type == "bert":
            self.activate = model.encoder.layer[0].intermediate.intermediate_act_fn

    def __call__(self, state: Tensor) -> Tensor:
        """The log probability of each piece of the vocabulary."""
        hidden = self.activate(functional.linear(state, *self.dense))
        hidden = functional.layer_norm(hidden, hidden.shape, *self.norm, self.epsilon)
        return functional.linear(hidden, *self.output).log_softmax(0)
