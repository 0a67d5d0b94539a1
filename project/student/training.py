"""The student's three tasks, and the loop that trains it on them."""

import random
from collections.abc import Iterable, Sequence

import numpy as np
import torch
import typer
from spacy.training.batchers import minibatch_by_words
from torch import Tensor

from spacy_manaphor.models.arrays import take
from spacy_manaphor.models.encoders import student_network as network
from spacy_manaphor.models.layers import Floats

from .lessons import Passage

_WIDTH, _WORD_WIDTH, _TOLD, _HIDDEN, _CLOZE = 128, 80, 64, 192, 48
#: Of the teacher's states, only so many principal components are imitated.
_COMPONENTS = 256
_WORDS_PER_STEP = 3000
_RATE = 0.004
#: The share of common nouns that become blanks, and of words that become unknown.
_BLANKS, _UNKNOWNS = 0.2, 0.03
#: The weights of the two tasks at blanks, against 1 for the teacher's states.
_FILL, _REPEAT = 0.08, 0.08


def train(
    passages: Sequence[Passage], embeddings: Floats, epochs: int
) -> dict[str, Floats]:
    """The student's weights."""
    torch.manual_seed(0)
    rng, passages = np.random.default_rng(0), _reduced(passages)
    p = _new_weights(passages[0], embeddings)
    batches = [batch for n in range(epochs) for batch in _batches(passages, n)]
    optimizer = torch.optim.AdamW(p.values(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _RATE, len(batches), pct_start=0.03, anneal_strategy="linear"
    )
    table, recent = torch.from_numpy(embeddings), []
    for step, batch in enumerate(batches, 1):
        losses = _losses(p, table, batch, rng)
        (losses @ torch.tensor([1, _FILL, _REPEAT])).backward()
        torch.nn.utils.clip_grad_norm_(p.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        recent.append(losses.detach())
        if step % (len(batches) // epochs) == 0:
            means = torch.stack(recent).mean(0)
            typer.echo(
                "Step {}: state {:.3f}, fill {:.3f}, repeat {:.3f}".format(step, *means)
            )
            recent.clear()
    p["word_table"] = table @ p.pop("narrow_W")
    return {k: v.detach().numpy() for k, v in p.items() if not k.startswith("teacher")}


def _reduced(passages: Sequence[Passage]) -> list[Passage]:
    """With the main components of the states, scaled to a mean square of 1."""
    sample = np.concatenate([x.states for x in passages[::10]]).astype("float32")
    mean, spread = sample.mean(0), sample.std(0)
    variances, axes = np.linalg.eigh(np.corrcoef(sample.T))
    variances, axes = variances[-_COMPONENTS:].clip(1e-3), axes[:, -_COMPONENTS:]
    # Halfway to white, so that the word's own identity does not swamp the rest.
    axes = axes / variances**0.25 / np.sqrt(np.sqrt(variances).mean())
    axes = (axes / spread[:, None]).astype("float32")
    return [
        x._replace(states=((x.states - mean) @ axes).astype("float16"))
        for x in passages
    ]


def _new_weights(example: Passage, embeddings: Floats) -> dict[str, Tensor]:
    shapes = {
        "narrow_W": (embeddings.shape[1], _WORD_WIDTH),
        "vector_W": (example.sentences.vectors.shape[1], _WIDTH),
        "feature_table": (network.N_FEATURE_ROWS, _WIDTH),
    }
    layers = {"word": (_WORD_WIDTH, _WIDTH), "teacher": (_WIDTH, _COMPONENTS)}
    layers |= dict.fromkeys(("wish", "offer", "echo", "call"), (_WIDTH, _CLOZE))
    for n in range(network.DEPTH):
        layers[f"own{n}"] = _WIDTH, _HIDDEN
        shapes[f"tell{n}_W"] = _WIDTH, _TOLD
        shapes[f"hear{n}_W"] = network.N_NEIGHBOURS * _TOLD, _HIDDEN
        shapes[f"answer{n}_W"] = _HIDDEN, _WIDTH
    shapes |= {f"{name}_W": shape for name, shape in layers.items()}
    p = {name: torch.randn(n, m) * 0.5 / n**0.5 for name, (n, m) in shapes.items()}
    p |= {f"{name}_b": torch.zeros(m) for name, (_, m) in layers.items()}
    return {name: weights.requires_grad_() for name, weights in p.items()}


def _batches(passages: Sequence[Passage], seed: int) -> Iterable[list[Passage]]:
    shuffled = random.Random(seed).sample(passages, len(passages))
    return minibatch_by_words(
        shuffled, _WORDS_PER_STEP, get_length=lambda x: len(x.lemmas)
    )


def _losses(
    p: dict[str, Tensor],
    table: Tensor,
    batch: Sequence[Passage],
    rng: np.random.Generator,
) -> Tensor:
    whole, passage = _joined(batch)
    lemmas = whole.lemmas
    is_blank = (lemmas > 0) & (rng.random(len(lemmas)) < _BLANKS)
    blanks, nouns = np.flatnonzero(is_blank), np.flatnonzero((lemmas > 0) & ~is_blank)

    # Only the batch's rows of the word table are worked out.
    used, rows = np.unique(np.r_[0, 1, whole.sentences.rows], return_inverse=True)
    p = {**p, "word_table": table[used] @ p["narrow_W"]}
    shown = whole.sentences._replace(rows=rows[2:])
    hidden = shown.with_blanks(blanks)
    hidden.rows[(rng.random(len(lemmas)) < _UNKNOWNS) & ~is_blank] = network.UNKNOWN
    states = network.read(p, _as_tensors(hidden))

    guessed = take(states, whole.points) @ p["teacher_W"] + p["teacher_b"]
    errors = (guessed - torch.from_numpy(whole.states)).square().mean(1)
    imitation = errors @ torch.from_numpy(whole.weights / whole.weights.sum())

    # The other nouns of the batch are the wrong words, so common ones gain nothing.
    offered = np.r_[blanks, nouns]
    some = network.Sentences._make(array[offered] for array in shown)
    embedded = network.embed_words(p, _as_tensors(some))
    fills = network.fill_scores(p, take(states, blanks), embedded)
    fill = _choice(fills, lemmas[blanks, None] == lemmas[offered])

    is_earlier = (passage[blanks, None] == passage[nouns]) & (nouns < blanks[:, None])
    repeats = network.repeat_scores(p, take(states, blanks), take(states, nouns))
    repeats = repeats.masked_fill(torch.from_numpy(~is_earlier), -1e4)
    repeat = _choice(repeats, is_earlier & (lemmas[blanks, None] == lemmas[nouns]))
    return torch.stack([imitation, fill, repeat])


def _joined(batch: Sequence[Passage]) -> tuple[Passage, np.ndarray]:
    """One passage, and for each word the number of the one that it comes from."""
    sizes = [len(x.lemmas) for x in batch]
    starts = np.cumsum([0, *sizes])
    sentences = [
        x.sentences._replace(neighbours=x.sentences.neighbours + start)
        for x, start in zip(batch, starts, strict=False)
    ]
    whole = Passage(
        network.Sentences(*map(np.concatenate, zip(*sentences, strict=True))),
        np.concatenate([x.lemmas for x in batch]),
        np.concatenate([x.points + n for x, n in zip(batch, starts, strict=False)]),
        np.concatenate([x.states for x in batch]),
        np.concatenate([x.weights for x in batch]),
    )
    return whole, np.repeat(np.arange(len(batch)), sizes)


def _as_tensors(x: network.Sentences) -> network.Sentences:
    return network.Sentences(*map(torch.from_numpy, x))


def _choice(logits: Tensor, right: np.ndarray) -> Tensor:
    """Any right column counts. A row that has none is left out."""
    has_right = right.any(1)
    log_probs = logits[has_right].log_softmax(1)
    wrong = torch.from_numpy(~right[has_right])
    total = -log_probs.masked_fill(wrong, -1e4).logsumexp(1).sum()
    return total / max(1, has_right.sum())
