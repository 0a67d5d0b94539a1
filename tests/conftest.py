import pytest
import spacy

import spacy_manaphor


@pytest.fixture(scope="session")
def base():
    """The base pipeline alone. Don't add to it."""
    return spacy.load("en_core_web_md")


@pytest.fixture(scope="session")
def nlp():
    """The default pipeline with the shipped weights. Don't change it."""
    return spacy_manaphor.load()


@pytest.fixture(scope="session")
def fast_nlp():
    return spacy_manaphor.load("fast")
