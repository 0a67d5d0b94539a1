"""Put the tables together."""

from pathlib import Path

import spacy
from spacy.language import Language

from spacy_manaphor.papers.gardiner.counts import PhraseIndex
from spacy_manaphor.training.corpus import read_docs

from . import published
from .answers import run_presets
from .antecedents import rankers
from .contexts import frequent_contexts, likely_sources
from .labelled import Item, Labelled, read_items
from .markdown import paragraph
from .novels import index_novels
from .senses import examples, sense_models
from .statistics import anaphor_statistics, use_statistics
from .uses import classifiers, rule_errors

INDEX_FILE = "gardiner-phrases.npz"


def comparison(corpus: Path, upstream: Path, labels: Path, cache: Path) -> str:
    """Every table of the thesis, with its systems and our presets."""
    nlp = spacy.blank("en")
    dev = Labelled(_read(corpus / "one-dev", nlp))
    everything = Labelled(_read(corpus / "one-train", nlp) + dev.items)
    index = index_novels(upstream, labels, cache / INDEX_FILE)
    presets = list(run_presets(nlp, dev, cache))
    # The passages were chosen for their *one*, so running text gives truer shares.
    if (excerpts := corpus / "plural-train" / "litbank.spacy").exists():
        contexts = frequent_contexts(_read(excerpts, nlp), "LitBank's excerpts")
    else:
        contexts = frequent_contexts(everything.items, "the labelled passages")
    return _join(
        "## Gardiner (2003)",
        *_introduction(everything, dev, index),
        "### Uses of *one*",
        *use_statistics(everything),
        *classifiers(everything, dev, presets),
        *rule_errors(everything),
        "### Antecedents",
        *rankers(everything, dev, presets, index),
        *anaphor_statistics(everything),
        "### Inherited and contrasting properties",
        *examples(index),
        *sense_models(nlp, dev, presets, cache / INDEX_FILE),
        "### Tags and words around *one*",
        *contexts,
        *likely_sources(everything.uses),
        "Against the thesis's expectation, *one* before a modal or *who* is mostly not "
        "anaphoric.",
    )


def corpus_statistics(path: Path) -> str:
    """The tables that describe a corpus, for any Docs with labels."""
    corpus = Labelled(_read(path, spacy.blank("en")))
    if not corpus.uses and not corpus.anaphors:
        raise ValueError(
            f"{path} holds no labelled use of 'one'. Label some, and convert them "
            "with `manaphor convert`."
        )
    return _join(
        f"## *One* in {path.name}, beside Gardiner (2003)",
        *use_statistics(corpus),
        *anaphor_statistics(corpus),
        *frequent_contexts(corpus.items, "this corpus"),
        *likely_sources(corpus.uses),
    )


def _introduction(corpus: Labelled, dev: Labelled, index: PhraseIndex) -> list[str]:
    ones = 100 * index.phrases(["one"]) / len(index)
    return [
        paragraph(
            """Mary Gardiner's thesis, *Identifying and resolving one-anaphora*, tells
            the uses of *one* apart with rules, and finds antecedents by grammar and by
            web counts. Her systems need no training."""
        ),
        "```sh\n"
        "python -m spacy_manaphor.papers.gardiner                   # this section\n"
        "python -m spacy_manaphor.papers.gardiner --statistics DOCS # your corpus\n"
        "python -m spacy assemble configs/papers/gardiner.cfg DIR   # a pipeline\n"
        "```",
        "The figures are not like for like:",
        "\n".join(
            "- " + paragraph(text).replace("\n", "\n  ")
            for text in (
                f"""**Data.** She labelled 773 uses from the British National Corpus.
                Our {len(corpus.uses):,} are model-labelled, from novels, web text, GUM
                and passages that a model wrote. They include *ones*, and obvious
                numerals and partitives are undersampled. Our presets trained on all but
                the {len(dev.uses):,} of dev and were tuned on those, so they appear on
                dev only.""",
                """**Tags and roles.** spaCy's tagger and parser stand in for CLAWS and
                Connexor. *One* is a numeral if it is tagged CD, and else a pronoun.""",
                f"""**Counts.** An index of {len(index.sources)} LitBank novels stands
                in for Google: {len(index):,} words, of which {ones:.2f}% are *one*
                ({published.ONES_PERCENT}% in her corpus). It leaves out the dev novels
                and *Pride and Prejudice*. It holds the training passages' novels, so
                judge the count-based systems on dev.""",
            )
        ),
    ]


def _read(path: Path, nlp: Language) -> list[Item]:
    return read_items(read_docs(path, nlp))


def _join(*blocks: str) -> str:
    return "\n\n".join(blocks) + "\n"
