"""Write the training folders of `fast`: the gold, and the answers of `accurate`."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_manaphor import load
from spacy_manaphor.pipeline.presets import COMPONENTS
from spacy_manaphor.results import storage
from spacy_manaphor.results.schema import Results
from spacy_manaphor.text.anaphors import find_plurals
from spacy_manaphor.text.words import read_words
from spacy_manaphor.training.convert import save
from spacy_manaphor.training.corpus import as_example, cache_encodings, read_docs

from .labels import one_labels, plural_labels
from .passages import is_doubtful, read_passages

_FOR_ONE = "one_classifier", "one_antecedent"
_FOR_SETS = "entity_tracker", "plural_clusterer"


def main(
    corpus: Path,
    upstream: Path,
    converted: Path,
    output: Path,
    base: str = "en_core_web_md",
    cache: Path | None = None,
) -> None:
    """CONVERTED has the folders from project.prepare."""
    nlp = cache_encodings(load("accurate", base=base), cache)
    parsed = nlp.pipe(read_passages(corpus, upstream), disable=["ner", *COMPONENTS])
    ones = list(teach(nlp, filter(is_doubtful, parsed), _FOR_ONE, one_labels))
    for name in ("one-and-kin-train", "items-train"):
        _write(ones, converted, output / name)
    # These have been parsed and encoded already.
    docs = [*ones, *read_docs(converted / "one-train" / "one-train.spacy", nlp)]
    sets = list(teach(nlp, filter(_has_plural, docs), _FOR_SETS, plural_labels))
    _write(sets, converted, output / "sets-train")
    # All of these passages, where `accurate` has every second one.
    shutil.copy(
        converted / "plural-train" / "plural-train.spacy", output / "sets-train"
    )


def teach(
    nlp: Language,
    docs: Iterable[Doc],
    components: Iterable[str],
    read_labels: Callable[[Doc], Results],
) -> Iterator[Doc]:
    """Copies of the Docs, with only these labels. Those that get none are left out."""
    others = set(nlp.pipe_names).difference(components)
    for doc in nlp.pipe(map(_unlabelled, docs), disable=others):
        if any((labels := read_labels(doc)).values()):
            storage.write(taught := _unlabelled(doc), **labels)
            yield taught


def _unlabelled(doc: Doc) -> Doc:
    doc.tensor = doc.tensor[:0].copy()
    return as_example(doc).predicted


def _has_plural(doc: Doc) -> bool:
    return bool(find_plurals(words := read_words(doc), range(len(words))))


def _write(docs: list[Doc], converted: Path, folder: Path) -> None:
    shutil.copytree(converted / folder.name, folder, dirs_exist_ok=True)
    save(docs, folder / "taught.spacy")
    typer.echo(f"Wrote {len(docs):,} taught passages to {folder}")


if __name__ == "__main__":
    typer.run(main)
