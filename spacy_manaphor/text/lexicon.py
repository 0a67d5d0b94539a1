"""Word classes derived from WordNet; see data/NOTICE."""

from functools import cache
from pathlib import Path

import srsly

#: Saved models keep theirs, so changed tables need a new one, beside the old.
LEXICON_VERSION = 1


@cache
def _table(name: str) -> dict[str, str]:
    classes = srsly.read_gzip_json(
        Path(__file__).parents[1] / "data" / f"{name}.json.gz"
    )
    assert isinstance(classes, dict)
    return {word: label for label, words in classes.items() for word in words}


def noun_class(lemma: str) -> str:
    """WordNet's broad class of the noun, such as "person" or "artifact", or ""."""
    return _table("nouns").get(lemma, "")


def is_only_noun(word: str) -> bool:
    """Whether the word, so spelled, can't be a verb, an adjective or an adverb."""
    return word in _table("only-nouns")


def attribute(word: str) -> str:
    """What a modifier describes, such as colour or material, or ""."""
    return _table("attributes").get(word, "")
