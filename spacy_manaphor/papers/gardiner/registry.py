"""The registered names of Gardiner's systems. configs/papers/ shows them in use."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from spacy.util import registry

from .counts import PhraseIndex
from .ranking import SCORES, by_counts
from .rules import use_by_rules
from .systems import Classifier, CountSense, Ranker
from .tags import use_by_tags

T = TypeVar("T")


@registry.architectures("spacy_manaphor.GardinerClassifier.v1")
def build_classifier(method: str = "rules") -> Classifier:
    """method: "rules" (section 3.3) or "tags" (section 3.2.1)."""
    methods = {"rules": use_by_rules, "tags": use_by_tags}
    return Classifier(_choose("method", method, methods))


@registry.architectures("spacy_manaphor.GardinerRanker.v1")
def build_ranker(method: str = "salience", pronouns: bool = False) -> Ranker:
    """method: "previous_phrase", "previous_subject", "heuristic" or "salience".
    pronouns: Let personal pronouns be antecedents, though they give no sense.
    """
    return Ranker(_choose("method", method, SCORES), pronouns)


@registry.architectures("spacy_manaphor.GardinerCountRanker.v1")
def build_count_ranker(
    index: str, grammar: bool = True, pronouns: bool = False
) -> Ranker:
    """index: The file of a phrase index.
    grammar: Add 1 for a subject, and 1 for a candidate in the anaphor's sentence.
    pronouns: Let personal pronouns be antecedents, though they give no sense.
    """
    return Ranker(by_counts(PhraseIndex.from_disk(Path(index)), grammar), pronouns)


@registry.architectures("spacy_manaphor.GardinerCountSense.v1")
def build_count_sense(
    index: str | None, match: str = "phrase", min_share: float = 0.0
) -> CountSense:
    """index: The file of a phrase index. With None, only the head is inherited.
    match: Count the words side by side ("phrase") or anywhere on a "page".
    min_share: Of the baseline's hits, which an inherited property must exceed.
    """
    if not 0 <= min_share <= 1:
        raise ValueError(f"min_share must be from 0 to 1, but is {min_share!r}.")
    if index is None:
        counts = PhraseIndex.from_texts([])
    else:
        counts = PhraseIndex.from_disk(Path(index))
    searches = {"phrase": counts.phrases, "page": counts.pages}
    return CountSense(_choose("match", match, searches), min_share)


def _choose(setting: str, value: str, options: Mapping[str, T]) -> T:
    if value not in options:
        known = ", ".join(map(repr, options))
        raise ValueError(f"Unknown {setting} {value!r}. Choose one of: {known}.")
    return options[value]
