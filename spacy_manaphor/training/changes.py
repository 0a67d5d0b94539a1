"""End a training run by saying what got better or worse."""

import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.training.loggers import console_logger_v3
from spacy.training.loop import DIR_MODEL_BEST
from spacy.util import registry

from ..pipeline.pipe import AnaphorPipe
from .corpus import as_example, cache_encodings
from .rehearsal import trained_pipes
from .shipped import shipped_docs

Info = dict[str, Any]
Logger = tuple[Callable[[Info | None], None], Callable[[], None]]

#: In points of general accuracy.
_TOLERANCE = 1.0


class Change(NamedTuple):
    component: str
    metric: str
    before: float
    after: float

    @property
    def points(self) -> float:
        return round(100 * (self.after - self.before), 1)

    def row(self, remark: str | None = None) -> str:
        verdict = "better" if self.points > 0 else "worse" if self.points else "same"
        figures = f"{100 * self.before:7.1f}{100 * self.after:7.1f}{self.points:+7.1f}"
        return f"  {self.metric:<20}{figures}  {remark or verdict}"


class Comparison:
    """Follows a run, and compares its best checkpoint with step 0."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._scored = 0
        self._first: Info = {}
        self._best: Info = {}
        self._held_out: list[Example] = []
        self._general: Mapping[str, Any] = {}

    def note(self, info: Info) -> None:
        self._scored += 1
        if self._scored == 1:
            self._first = self._best = info
            docs = shipped_docs(self.nlp, trained_pipes(self.nlp), held_out=True)
            self._held_out = [as_example(doc) for doc in docs]
            self._general = self._score(self.nlp)
        # Of equal checkpoints, spaCy keeps the last.
        elif info["score"] >= self._best["score"]:
            self._best = info

    def lines(self) -> Iterator[str]:
        first, best = self._first, self._best
        if best is first:
            yield "model-best is step 0: it has the weights that you started from."
            if self._scored == 1:
                yield "Training ended before another step was scored."
            else:
                yield "Every later step scored worse on your dev set. Label more text."
            return
        yield f"From step 0 to model-best, which is step {best['step']}:"
        yield "On your dev set"
        for change in self._changes(first["other_scores"], best["other_scores"]):
            yield change.row()
        if "output_path" in best:
            yield from self._general_lines(Path(best["output_path"]).parent)
        if best["score"] == first["score"]:
            yield "On your dev set, model-best is no better than step 0."

    def _general_lines(self, output: Path) -> Iterator[str]:
        yield "On general text: passages from the package that were not rehearsed"
        scores, losses = self._score(self._load(output / DIR_MODEL_BEST)), []
        is_tracking = any(
            p.factory == "entity_tracker" for p in trained_pipes(self.nlp)
        )
        for change in self._changes(self._general, scores):
            if change.component != "entity_tracker":
                yield change.row()
                losses += [change.metric] * (change.points < -_TOLERANCE)
            elif is_tracking:
                yield change.row("agreement with step 0, for want of labels")
        if losses:
            yield (
                f"On general text, {' and '.join(losses)} fell by more than "
                f"{_TOLERANCE:g} point. To keep more, lower training.optimizer.share."
            )

    def _changes(
        self, before: Mapping[str, Any], after: Mapping[str, Any]
    ) -> Iterator[Change]:
        # Frozen components count too, since they read the trained ones' answers.
        for name in _ours(self.nlp):
            meta = self.nlp.get_pipe_meta(name)
            for metric, weight in (meta.default_score_weights or {}).items():
                if weight and None not in (before.get(metric), after.get(metric)):
                    yield Change(meta.factory, metric, before[metric], after[metric])

    def _score(self, nlp: Language) -> dict[str, Any]:
        with nlp.select_pipes(enable=_ours(nlp)):
            return nlp.evaluate(self._held_out)

    def _load(self, path: Path) -> Language:
        """Our saved components, with the running pipeline's encoder and its cache."""
        ours = _ours(self.nlp)
        others = [name for name in self.nlp.component_names if name not in ours]
        saved = spacy.load(
            path, vocab=self.nlp.vocab, exclude=["vocab", "tokenizer", *others]
        )
        stores = (e.store for pipe in ours.values() for e in pipe.transformers)
        return cache_encodings(saved, next(stores, None))


def _ours(nlp: Language) -> dict[str, AnaphorPipe]:
    return {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, AnaphorPipe)}


@registry.loggers("spacy_manaphor.ChangeLogger.v1")
def create_change_logger(
    progress_bar: str | None = None,
    console_output: bool = True,
    output_file: str | Path | None = None,
) -> Callable[..., Logger]:
    """spacy.ConsoleLogger.v3, with its settings, and then what training has changed."""
    console = console_logger_v3(progress_bar, console_output, output_file)

    def setup(
        nlp: Language, stdout: IO = sys.stdout, stderr: IO = sys.stderr
    ) -> Logger:
        log_row, close = console(nlp, stdout, stderr)
        comparison = Comparison(nlp)

        def log_step(info: Info | None) -> None:
            log_row(info)
            if info is not None:
                comparison.note(info)

        def finalize() -> None:
            close()
            # spaCy calls this after an error too, and then still has to save.
            if console_output and sys.exception() is None:
                print("", *comparison.lines(), "", sep="\n", file=stdout, flush=True)

        return log_step, finalize

    return setup
