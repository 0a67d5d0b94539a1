"""One pass over the lessons. With more, the components would trust it too much."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import torch
import typer
from spacy.training.batchers import minibatch_by_words
from torch import Tensor
from torch.nn import functional

from spacy_manaphor.cores import count_cores

from .lessons import TASKS, Lesson
from .network import Adapted

_WORDS_PER_STEP = 1000
_RATE, _HEAD_RATE = 0.001, 0.004
_REPORTS = 20


def train(network: Adapted, lessons: Sequence[Lesson]) -> None:
    batches = list(_batches(lessons))
    updates = list(network.parts.parameters())
    head = [network.mix, network.distances, *network.kinds.parameters()]
    optimizer = torch.optim.AdamW([{"params": updates}, {"params": head}], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        [_RATE, _HEAD_RATE],
        len(batches),
        pct_start=0.06,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    params, seen = updates + head, np.zeros((2, len(TASKS)))
    torch.set_num_threads(1)
    with ThreadPoolExecutor(count_cores()) as pool:
        for step, batch in enumerate(batches, 1):
            found = list(pool.map(partial(_gradients, network, params), batch))
            for param, *some in zip(params, *(own for own, _ in found), strict=True):
                param.grad = sum(some[1:], some[0])
            torch.nn.utils.clip_grad_norm_(params, 1.0)
            optimizer.step()
            schedule.step()
            seen += sum(losses for _, losses in found)
            if step % max(1, len(batches) // _REPORTS) == 0:
                means = (seen[0] / seen[1].clip(1)).round(3)
                typer.echo(f"Step {step} of {len(batches)}, loss by task: {means}")
                seen[:] = 0


def _batches(lessons: Sequence[Lesson]) -> Iterator[list[Lesson]]:
    shuffled = random.Random(0).sample(lessons, len(lessons))
    for batch in minibatch_by_words(
        shuffled, _WORDS_PER_STEP, get_length=lambda x: len(x.text)
    ):
        # The longest first, so that the threads end together.
        yield sorted(batch, key=lambda each: -len(each.text))


def _gradients(
    network: Adapted, params: list[Tensor], lesson: Lesson
) -> tuple[Sequence[Tensor], np.ndarray]:
    """Also each task's total loss, and its number of questions."""
    logits, kinds = network(lesson)
    losses = _losses(logits, lesson)
    total = losses @ torch.tensor([question.weight for question in lesson.questions])
    right = torch.tensor([kind for _, kind in lesson.kinds], dtype=torch.int64)
    total = total + 0.5 * functional.cross_entropy(kinds, right, reduction="sum")
    tasks = [question.task for question in lesson.questions]
    seen = [np.bincount(tasks, by, len(TASKS)) for by in (losses.detach(), None)]
    return torch.autograd.grad(total, params, materialize_grads=True), np.array(seen)


def _losses(logits: Tensor, lesson: Lesson) -> Tensor:
    """Each answer must beat the wrong points and 0, and 0 must beat those."""
    column = {word: n for n, word in enumerate(lesson.points)}
    most = max(len(question.answers) for question in lesson.questions)
    right = np.zeros((len(logits), max(1, most), len(column)), dtype=bool)
    wrong = np.ones(logits.shape, dtype=bool)
    for n, question in enumerate(lesson.questions):
        wrong[n, [column[word] for word in question.unknown]] = False
        for k, answer in enumerate(question.answers):
            right[n, k, [column[word] for word in answer]] = True
    wrong &= ~right.any(1)
    against = functional.softplus(_total(logits, wrong))
    missed = functional.softplus(against[:, None] - _total(logits[:, None], right))
    is_answer = torch.from_numpy(right.any(2))
    return (missed * is_answer).sum(1) / is_answer.sum(1).clamp(1).sqrt() + against / 3


def _total(logits: Tensor, among: np.ndarray) -> Tensor:
    return torch.where(torch.from_numpy(among), logits, -1e4).logsumexp(-1)
