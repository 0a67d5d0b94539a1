"""Time and peak memory of the base pipeline, alone and with each preset."""

import multiprocessing
import os
import platform
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple, TypeVar

import spacy

from spacy_manaphor import from_turns
from spacy_manaphor.cores import count_cores
from spacy_manaphor.papers.markdown import table
from spacy_manaphor.pipeline.loading import load
from spacy_manaphor.pipeline.presets import COMPONENTS, PRESETS

_MESSAGES = 2000
_SHORT, _PART = 25_000, 150_000
# Loads the encoder and the lexicons, which is no part of the time for a text.
_WARM_UP = "Ann met Tom, and they swapped the old knives for a sharp one."
_TURNS, _CHATS = 11, 60
#: A shared machine's speed drifts, so short runs are repeated.
_REPEATS, _STARTS = 3, 9
_BARE = "import spacy, sys; spacy.load({base!r})(sys.argv[1])"
_REWRITE = (
    "import sys; from spacy_manaphor import load, rewrite; "
    "rewrite(load({preset!r}, base={base!r})(sys.argv[1]))"
)
T = TypeVar("T")


class Measurement(NamedTuple):
    base: float  # Seconds in the base pipeline.
    added: float  # Seconds in our components.
    peak: float  # GB


def read_messages(upstream: Path) -> list[str]:
    """Sentences of EWT's questions, answers, emails and reviews, evenly spread."""
    sources = upstream / "ewt" / "not-to-release" / "sources"
    sentences = [
        line.removeprefix("# text = ")
        for genre in ("answers", "email", "reviews")
        for path in sorted((sources / genre).glob("*.conllu"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line.startswith("# text = ")
    ]
    return sentences[:: max(1, len(sentences) // _MESSAGES)][:_MESSAGES]


def speed_tables(novel: Path, messages: list[str], base: str) -> dict[str, str]:
    text = novel.read_text(encoding="utf-8")
    texts = {
        f"a novel of {len(text.split()):,} words as one Doc": [text],
        f"its first {_PART:,} characters": [text[:_PART]],
        f"{len(messages):,} short messages": messages,
    }
    rows = []
    for name, some in texts.items():
        for preset in (None, *PRESETS):
            is_short = preset and some != [text]
            run = measure(preset, base, some, _REPEATS if is_short else 1)
            added = [f"{run.added:.1f}", f"{run.added / run.base:.2f}"]
            label = ["", f"+ `{preset}`"] if preset else [name, f"`{base}`"]
            times = [f"{run.base:.1f}", *(added if preset else ["", ""])]
            rows.append([*label, *times, f"{run.peak:.2f}"])
    header = ["text", "pipeline", "base (s)", "added (s)", "added / base", "peak (GB)"]
    by_command = [_run_command(preset, base, novel) for preset in PRESETS]
    columns = ["the novel by the command (s)", "peak (GB)"]
    return {
        "machine": table(["processor", "cores"], [[_processor(), count_cores()]]),
        "speed": table(header, rows),
        "speed-command": table(["preset", *columns], by_command),
    }


def growth_table(novel: Path, base: str) -> str:
    text = novel.read_text(encoding="utf-8")
    sizes = _SHORT, 10 * _SHORT
    rows = []
    for preset in PRESETS:
        runs = [measure(preset, base, [text[:size]], _REPEATS) for size in sizes]
        short, long = (run.base + run.added for run in runs)
        rows.append([f"`{preset}`", *(f"{x:.1f}" for x in (short, long, long / short))])
    header = ["preset", *(f"{size:,} characters (s)" for size in sizes), "ratio"]
    return table(header, rows)


def service_table(novel: Path, messages: list[str], base: str) -> str:
    """Each figure is a ratio of two times."""
    text = novel.read_text(encoding="utf-8")[:_SHORT]
    rows = []
    for preset in PRESETS:
        run = [_REWRITE.format(preset=preset, base=base)]
        alone = _seconds(run, text)
        start = median(
            _seconds(run, _WARM_UP) / _seconds([_BARE.format(base=base)], _WARM_UP)
            for _ in range(_STARTS)
        )
        turn = _in_process(_next_turn, preset, base, messages)
        ratios = _seconds(run * 3, text) / (3 * alone), start, turn
        rows.append([f"`{preset}`", *(f"{ratio:.2f}" for ratio in ratios)])
    return table(["preset", "side by side", "start", "a new turn"], rows)


def measure(
    preset: str | None, base: str, texts: list[str], repeats: int
) -> Measurement:
    """The run with the middle ratio of added time to the base's."""
    runs = [_in_process(_run, preset, base, texts) for _ in range(repeats)]
    return sorted(runs, key=lambda run: run.added / run.base)[repeats // 2]


def _in_process(task: Callable[..., T], *args: object) -> T:
    """Of its own, so that no run inherits another's memory."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, mp_context=context) as pool:
        return pool.submit(task, *args).result()


def _run(preset: str | None, base: str, texts: list[str]) -> Measurement:
    import resource  # Not on Windows.

    nlp = load(preset, base=base) if preset else spacy.load(base)
    nlp(_WARM_UP)
    ours = [name for name in nlp.pipe_names if name in COMPONENTS]
    start = perf_counter()
    docs = list(nlp.pipe(texts, disable=ours))
    parsed = perf_counter()
    with nlp.select_pipes(enable=ours):
        list(nlp.pipe(docs))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Measurement(parsed - start, perf_counter() - parsed, _gigabytes(peak))


def _next_turn(preset: str, base: str, messages: list[str]) -> float:
    """The time that is added to the base's for eleven turns, one chat at a time."""
    nlp = load(preset, base=base)
    nlp(_WARM_UP)
    turns = list(zip(cycle(("user", "agent")), messages[: _CHATS * _TURNS]))
    ours = [name for name in nlp.pipe_names if name in COMPONENTS]
    times = [0.0, 0.0]
    for at in range(0, len(turns), _TURNS):
        for n, off in enumerate(([], ours)):
            with nlp.select_pipes(disable=off):
                start = perf_counter()
                from_turns(nlp, turns[at : at + _TURNS])
                times[n] += perf_counter() - start
    return times[0] / times[1] - 1


def _seconds(programs: list[str], text: str) -> float:
    """Until all have ended. They run side by side, with the text as an argument."""
    start = perf_counter()
    children = [subprocess.Popen([sys.executable, "-c", p, text]) for p in programs]
    for child in children:
        if child.wait():
            raise subprocess.CalledProcessError(child.returncode, child.args)
    return perf_counter() - start


def _run_command(preset: str, base: str, novel: Path) -> list[str]:
    command = [sys.executable, "-m", "spacy_manaphor", "resolve", str(novel)]
    command += ["--preset", preset, "--base", base, "--format", "jsonl", "--quiet"]
    start = perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    seconds, peak = perf_counter() - start, _gigabytes(usage.ru_maxrss)
    return [f"`{preset}`", f"{seconds:.0f}", f"{peak:.2f}"]


def _gigabytes(peak: int) -> float:
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e9


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    name = next(names, platform.processor() or platform.machine())
    return f"{name}, {'with' if 'vnni' in ''.join(lines) else 'without'} VNNI"
