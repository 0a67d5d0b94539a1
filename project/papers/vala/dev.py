"""Every system from raw text, on the *they* and *them* of our dev sets."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from spacy.language import Language

from spacy_manaphor.papers.markdown import table
from spacy_manaphor.papers.vala.system import Resolver
from spacy_manaphor.papers.vala.text import Text
from spacy_manaphor.pipeline.pipe import System
from spacy_manaphor.pipeline.scorers import Counts, member_hits
from spacy_manaphor.results import storage
from spacy_manaphor.results.schema import SET_KINDS, Record
from spacy_manaphor.results.words import by_word
from spacy_manaphor.training.corpus import read_docs

from .figures import f1
from .gold import read_labelled


class DevSet:
    def __init__(self, path: Path, nlp: Language) -> None:
        self.name = path.stem
        self.passages = list(read_labelled(read_docs(path, nlp)))
        self.texts = [Text(passage.doc) for passage in self.passages]

    def count_known(self, system: Resolver) -> Counts:
        """The counts on the pronouns that have several antecedents."""
        counts: Counts = Counter()
        for passage, text in zip(self.passages, self.texts, strict=True):
            if gold := passage.sets:
                guesses = system.resolve(text, list(gold))
                counts += _count(zip(gold.values(), guesses, strict=True))
        return counts

    def count(self, system: System) -> tuple[Counts, Counts]:
        """The counts on those pronouns, and on all that are labelled."""
        pairs = [
            (gold, guesses.get(i, {}))
            for passage, records in zip(
                self.passages, self._answers(system), strict=True
            )
            for guesses in [by_word(passage.words, passage.anaphors, records)]
            for i, gold in passage.anaphors.items()
        ]
        return _count(p for p in pairs if p[0]["kind"] in SET_KINDS), _count(pairs)

    def _answers(self, system: System) -> list[list[Record]]:
        if isinstance(system, Resolver):
            both = zip(self.passages, self.texts, strict=True)
            return [system.resolve(text, list(p.anaphors)) for p, text in both]
        docs = [passage.doc for passage in self.passages]
        for doc in docs:
            storage.write(doc, plural_anaphors=None)
        return system.predict(docs)


def read_dev_sets(folder: Path, nlp: Language) -> list[DevSet]:
    if not (paths := sorted(folder.glob("*.spacy"))):
        raise OSError(f"{folder} has no .spacy file. Make one with `manaphor convert`.")
    return [DevSet(path, nlp) for path in paths]


def dev_table(dev: Sequence[DevSet], systems: Mapping[str, System]) -> str:
    header = ["System"]
    for one in dev:
        known = sum(len(passage.sets) for passage in one.passages)
        every = sum(len(passage.anaphors) for passage in one.passages)
        header += [f"`{one.name}`, known ({known})", f"all ({every})"]
    return table(
        header,
        (
            [name, *(f1(counts) for one in dev for counts in one.count(system))]
            for name, system in systems.items()
        ),
    )


def _count(pairs: Iterable[tuple[Record, Record]]) -> Counts:
    counts: Counts = Counter()
    for gold, guess in pairs:
        found = guess["members"] if guess.get("kind") in SET_KINDS else ()
        if gold["kind"] not in SET_KINDS:
            counts["plural found"] += len(found)
        elif "members" in gold:
            counts["plural found"] += len(found)
            counts["plural gold"] += len(gold["members"])
            counts["plural hits"] += member_hits(gold, guess) if found else 0
    return counts
