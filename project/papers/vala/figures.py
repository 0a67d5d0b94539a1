"""The members' scores, as the paper gives them."""

from spacy_manaphor.pipeline.scorers import Counts, prf


def scores(counts: Counts) -> list[float]:
    """Precision, recall and F1 of the members, in percent."""
    return [100 * (x or 0.0) for x in prf(counts, "plural", "plural").values()]


def f1(counts: Counts) -> float:
    return scores(counts)[-1]
