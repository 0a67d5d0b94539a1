"""Build the fitted parts that are missing from a folder."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_manaphor.papers.vala import files
from spacy_manaphor.papers.vala.clusterer import Clusterer
from spacy_manaphor.papers.vala.coreference import PairModel
from spacy_manaphor.papers.vala.index import (
    Index,
    load_entries,
    make_indexes,
    save_entries,
)
from spacy_manaphor.papers.vala.siblings import SiblingModel
from spacy_manaphor.pipeline.scorers import Counts
from spacy_manaphor.results.schema import SET_KINDS
from spacy_manaphor.training.corpus import read_docs

from .anaphoricity import regress
from .dev import DevSet
from .figures import f1
from .gold import LabelledPassage, read_chains, read_labelled
from .linking import fit_pairs
from .mining import mine
from .novel import Novel, inside
from .siblings import fit_siblings, passage_windows, text_windows

_CUTS = (0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5)
_TRAINING_PASSAGES = 600
_ANAPHORICITY = "anaphoricity.json"


class Parts:
    """Reads each part from the folder, having built it if it was not there."""

    def __init__(
        self,
        folder: Path,
        nlp: Language,
        *,
        train: Path,
        dev: Sequence[DevSet],
        novel: Novel,
        novels: Sequence[Path],
        sentences: int,
    ) -> None:
        self.folder = folder
        self._nlp, self._train, self._dev, self._novel = nlp, train, dev, novel
        index = folder / files.INDEX
        if not index.is_file() or files.load(index)["sentences"] != sentences:
            save_entries(index, mine(nlp, novels, sentences), sentences=sentences)
            # Their cuts were tuned with the old index.
            for name in ("pride", "corpus"):
                (folder / files.siblings_file(name)).unlink(missing_ok=True)
        self.entries = load_entries(index)
        self.indexes: dict[str, dict[str, Index]] = {
            similarity: make_indexes(self.entries, similarity)
            for similarity in ("lcs", "tree")
        }
        self.coreference = PairModel(**self._get(files.COREFERENCE, self._fit_pairs))
        self.siblings = {
            name: SiblingModel(**self._get(files.siblings_file(name), fit))
            for name, fit in (("pride", self._fit_novel), ("corpus", self._fit_corpus))
        }
        self.anaphoricity = self._get(_ANAPHORICITY, self._regress)

    def clusterer(self, similarity: str, siblings: SiblingModel) -> Clusterer:
        return Clusterer(siblings, self.coreference, self.indexes[similarity])

    def _get(self, name: str, build: Callable[[], dict]) -> dict:
        if not (self.folder / name).is_file():
            files.save(self.folder / name, build())
        return files.load(self.folder / name)

    @cached_property
    def _docs(self) -> list[Doc]:
        return read_docs(self._train, self._nlp)

    @cached_property
    def _labelled(self) -> list[LabelledPassage]:
        return list(read_labelled(self._docs))

    def _fit_pairs(self) -> dict:
        if not (chains := list(read_chains(self._docs))):
            raise ValueError(
                f"{self._train} holds no coreference chains. Put LitBank's there, as "
                "the workflow does with litbank.spacy."
            )
        return asdict(fit_pairs(chains))

    def _fit_novel(self) -> dict:
        novel = self._novel
        training = inside(novel.benchmark, novel.train)
        model = fit_siblings(
            text_windows(novel.text, ((i, novel.antecedents(i)) for i in training))
        )
        anaphors = inside(novel.benchmark, novel.validation)

        def count(system: Clusterer) -> Iterable[Counts]:
            counts = novel.count(system.resolve(novel.text, anaphors))
            return (counts[i] for i in anaphors)

        return self._with_best_cut(model, count)

    def _fit_corpus(self) -> dict:
        passages = [passage for passage in self._labelled if passage.sets]
        random.Random(0).shuffle(passages)
        model = fit_siblings(
            window
            for passage in passages[:_TRAINING_PASSAGES]
            for window in passage_windows(passage)
        )
        return self._with_best_cut(
            model, lambda system: (dev.count_known(system) for dev in self._dev)
        )

    def _with_best_cut(
        self, model: SiblingModel, count: Callable[[Clusterer], Iterable[Counts]]
    ) -> dict:
        def score(other: SiblingModel) -> float:
            return f1(sum(count(self.clusterer("tree", other)), Counter()))

        return asdict(max((replace(model, cut=cut) for cut in _CUTS), key=score))

    def _regress(self) -> dict:
        novel = self._novel
        multiple = set(novel.benchmark)
        return {
            "pride": regress(
                (novel.words, i, i in multiple)
                for i in inside(novel.text.anaphors, novel.train)
                if i in novel.characters
            ),
            "corpus": regress(
                (passage.words, i, record["kind"] != "group")
                for passage in self._labelled
                for i, record in passage.anaphors.items()
                if record["kind"] in (*SET_KINDS, "group")
            ),
        }
