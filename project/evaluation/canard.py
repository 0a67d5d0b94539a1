"""CANARD: questions that people rewrote to stand alone, against our rewrites."""

import re
from collections import Counter
from pathlib import Path

import srsly
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language

from spacy_manaphor import from_turns, rewrite
from spacy_manaphor.pipeline.scorers import Counts
from spacy_manaphor.text import forms

from .datasets import Outcome

_EVERY = 8
_WORD = re.compile(r"[^\W_]+")
_ANAPHORS = forms.HE | forms.SHE | forms.IT | forms.THEY | forms.ONES


def run_canard(nlp: Language, upstream: Path) -> Outcome:
    """Every eighth question of the dev set. Its article's title opens the talk."""
    items = srsly.read_json(upstream / "canard" / "data" / "release" / "dev.json")
    outcome = Outcome()
    for item in items[::_EVERY]:
        title, section, *history = item["History"]
        said = [*history, item["Question"]]
        turns = [("teacher" if n % 2 else "student", s) for n, s in enumerate(said)]
        doc = from_turns(nlp, [("student", f"{title}: {section}"), *turns])
        edits = rewrite(doc.spans["turns"][-1], kinds="all").edits
        replacements = [edit.replacement for edit in edits]
        outcome.units.append(judge(item["Question"], item["Rewrite"], replacements))
    return outcome


def judge(question: str, rewritten: str, replacements: list[str]) -> Counts:
    """People add more than a pronoun's name, so one word in common is enough."""
    asked, theirs = _words(question), _words(rewritten)
    added = (theirs - asked).keys() - STOP_WORDS
    brought = [(_words(text) - asked).keys() - STOP_WORDS for text in replacements]
    fits = [not added.isdisjoint(words) for words in brought if words]
    is_replaced = bool(added) and not _ANAPHORS.isdisjoint(asked - theirs)
    return Counter(
        {
            "replaced": is_replaced,
            "replaced right": is_replaced and any(fits),
            "edited": bool(fits),
            "edited right": bool(fits) and all(fits),
        }
    )


def _words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.lower()))
