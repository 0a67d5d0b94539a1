"""How often `nlp(text)` and `resolve_long` differ on an untidy novel."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_manaphor import resolve_long, to_json
from spacy_manaphor.output.rewrite import DEFAULT_MIN_SCORE
from spacy_manaphor.papers.markdown import percent, table
from spacy_manaphor.pipeline.loading import load
from spacy_manaphor.pipeline.presets import PRESETS

# In characters. The stretch starts well after the front matter.
_START, _LENGTH = 20_000, 80_000


class Answer(NamedTuple):
    #: The use or the kind, and where each linked head starts.
    value: tuple[Any, ...]
    score: float


def read_stretch(novel: Path) -> str:
    """Whole paragraphs, as they are typed."""
    text = novel.read_text(encoding="utf-8")
    start = text.index("\n\n", _START) + 2
    return text[start : text.index("\n\n", start + _LENGTH)]


def agreement_table(text: str, base: str) -> str:
    rows = [
        [f"`{preset}`", *compare(load(preset, base=base), text)] for preset in PRESETS
    ]
    sure = f"both scores at least {DEFAULT_MIN_SCORE}"
    return table(["preset", "answers", "differ (%)", sure, "of these differ (%)"], rows)


def compare(nlp: Language, text: str) -> list[str]:
    """The number of answers and the share that differ: of all, then of the sure."""
    whole = read_answers([(0, nlp(text))])
    pieces = read_answers(resolve_long(nlp, text))
    words = sorted(whole.keys() | pieces.keys())
    missing = Answer((), 0.0)
    pairs = [(whole.get(word, missing), pieces.get(word, missing)) for word in words]
    sure = [(a, b) for a, b in pairs if min(a.score, b.score) >= DEFAULT_MIN_SCORE]
    return [*_figures(pairs), *_figures(sure)]


def read_answers(pieces: Iterable[tuple[int, Doc]]) -> dict[int, Answer]:
    """By the offset of each *one* and each plural anaphor."""
    return {at: answer for piece in pieces for at, answer in _answers(*piece)}


def _answers(offset: int, doc: Doc) -> Iterator[tuple[int, Answer]]:
    results = to_json(doc)

    def answer(record: Any, label: str, heads: Iterable[Any]) -> tuple[int, Answer]:
        starts = sorted(offset + head[0] for head in heads if head)
        return offset + record["word"][0], Answer((label, *starts), record["score"])

    for use in results["one_uses"]:
        yield answer(use, use["use"], [])
    for one in results["one_anaphors"]:
        yield answer(one, "anaphoric", [one["antecedent_head"]])
    for plural in results["plural_anaphors"]:
        yield answer(plural, plural["kind"], [m["head"] for m in plural["members"]])


def _figures(pairs: Sequence[tuple[Answer, Answer]]) -> list[str]:
    differing = sum(a.value != b.value for a, b in pairs)
    return [str(len(pairs)), percent(differing / len(pairs) if pairs else None)]
