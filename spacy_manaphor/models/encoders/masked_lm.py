"""The output layer of a masked language model, which predicts a masked word."""

from pathlib import Path

from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from ...errors import Errors

# The names of the dense layer, the norm and the bias, in each layout.
_NAMES = (
    ("lm_head.dense", "lm_head.layer_norm", "lm_head.bias"),
    (
        "cls.predictions.transform.dense",
        "cls.predictions.transform.LayerNorm",
        "cls.predictions.bias",
    ),
)


def modern_name(key: str) -> str:
    """Old BERT files name a norm's parameters differently."""
    return key.replace(".gamma", ".weight").replace(".beta", ".bias")


class MaskedLMHead:
    """Read from the model's file, since spacy-transformers leaves this layer out."""

    def __init__(self, folder: Path, embeddings: Tensor) -> None:
        with safe_open(folder / "model.safetensors", "pt") as file:
            stored = {
                modern_name(key): file.get_tensor(key).to(embeddings)
                for key in file.keys()  # noqa: SIM118
                if key.startswith(("lm_head.", "cls.predictions."))
                and "decoder" not in key
            }
        names = next((names for names in _NAMES if names[2] in stored), None)
        if names is None:
            why = "it has no layer for predicting masked words"
            raise ValueError(Errors.UNFIT_ENCODER.format(folder=folder, why=why))
        dense, norm, bias = names
        self.dense = stored[f"{dense}.weight"], stored[f"{dense}.bias"]
        self.norm = stored[f"{norm}.weight"], stored[f"{norm}.bias"]
        self.output = embeddings, stored[bias]

    def __call__(self, state: Tensor) -> Tensor:
        """The log probability of each piece of the vocabulary."""
        hidden = functional.gelu(functional.linear(state, *self.dense))
        hidden = functional.layer_norm(hidden, hidden.shape, *self.norm)
        return functional.linear(hidden, *self.output).log_softmax(0)
