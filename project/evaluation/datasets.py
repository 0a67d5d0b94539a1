"""Run a pipeline over each evaluation set from raw text, and count its answers."""

import functools
import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_manaphor.pipeline.loading import load
from spacy_manaphor.pipeline.pipe import AnaphorPipe
from spacy_manaphor.pipeline.scorers import (
    Counts,
    aligned,
    count_antecedents,
    count_plurals,
    count_uses,
    has_right_head,
    member_hits,
)
from spacy_manaphor.results import storage
from spacy_manaphor.results.schema import SET_KINDS, Record
from spacy_manaphor.results.views import span_at
from spacy_manaphor.training.conllu import read_conllu
from spacy_manaphor.training.convert import parse
from spacy_manaphor.training.corpus import as_example, cache_encodings
from spacy_manaphor.training.labels import read_gold
from spacy_manaphor.training.reading import Passage

from ..gum import split_test
from ..kin.gold import read_kin
from ..scenes.gold import read_scenes
from .nfh import read_nfh
from .pride import TEST_START, Pride
from .rewrites import count_rewrites

ONE_SETS = ("one-dev", "one-written-dev")
PLURAL_SETS = ("plural-dev", "plural-written-dev", "plural-left-out-dev")
DEV_SETS = (*ONE_SETS, *PLURAL_SETS)

Process = Callable[[list[str]], Iterable[Doc]]


@dataclass
class Outcome:
    #: Counts for each passage or anaphor; the bootstrap resamples these.
    units: list[Counts] = field(default_factory=list)
    #: The score of each answer with links, and whether it was right.
    answers: list[tuple[float, bool]] = field(default_factory=list)

    @property
    def total(self) -> Counts:
        return sum(self.units, Counter())


def run_dev_set(
    process: Process, name: str, corpus: Path, upstream: Path | None
) -> Outcome:
    outcome = Outcome()
    records = srsly.read_jsonl(corpus / f"{name}.jsonl")
    for example in _examples(process, records, upstream):
        counters = count_uses, count_antecedents, count_plurals, count_rewrites
        outcome.units.append(sum((count(example) for count in counters), Counter()))
        outcome.answers += _judged_answers(example)
    return outcome


def run_nfh(process: Process, upstream: Path, of_one: bool = True) -> Outcome:
    items = list(read_nfh(upstream, of_one))
    outcome = Outcome()
    for item, doc in zip(items, process([i["text"] for i in items]), strict=True):
        anaphors = storage.records(doc, "one_anaphors")
        guess = next((a for a in anaphors if a["word"][0] in range(*item["word"])), {})
        head = guess.get("antecedent_head")
        right = head and _lemma(doc, head) in {_lemma(doc, h) for h in item["heads"]}
        outcome.units.append(
            Counter({"antecedents": 1, "antecedents right": int(bool(right))})
        )
    return outcome


def count_pride(pride: Pride, data: Record) -> dict[str, Outcome]:
    """The paper's benchmark, from the results for the whole novel."""
    counted = list(pride.count(data["plural_anaphors"]))
    return {
        "pride": Outcome([counts for _, counts in counted]),
        "pride-test": Outcome([counts for at, counts in counted if at >= TEST_START]),
    }


def run_gum(process: Process, corpus: Path, upstream: Path) -> Outcome:
    """GUM's split antecedents, in the documents that gave no training record."""
    records = []
    for path in split_test(upstream / "gum", corpus):
        for record in read_conllu(path):
            splits = [a for a in record["plural_anaphors"] if a["kind"] == "split"]
            if splits:
                records.append({"text": record["text"], "plural_anaphors": splits})
    return Outcome(list(map(count_plurals, _examples(process, records, None))))


def make_processes(
    preset: str, base: str, cache: Path | None = None
) -> dict[str, Process]:
    """Run a preset's components for "one" and for "plural" on a base.

    With a cache, parses and encodings are kept in it.
    """
    components = cache_encodings(load(preset, base=spacy.blank("en")), cache)
    ones = [name for name in components.pipe_names if name.startswith("one")]
    others = [name for name in components.pipe_names if name not in ones]

    @functools.cache
    def parser() -> Language:
        return spacy.load(base, exclude=["ner"])

    def process(disable: list[str], texts: list[str]) -> Iterable[Doc]:
        digest = hashlib.sha256(repr(texts).encode()).hexdigest()[:16]
        path = cache and cache / f"{Path(base).name}-{digest}.spacy"
        if path and path.exists():
            parsed = DocBin().from_disk(path)
        else:
            parsed = DocBin(docs=parser().pipe(texts, batch_size=32))
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                parsed.to_disk(path)
        return components.pipe(parsed.get_docs(components.vocab), disable=disable)

    return {
        "one": functools.partial(process, others),
        "plural": functools.partial(process, ones),
    }


def run_dev_sets(
    processes: Mapping[str, Process], corpus: Path, upstream: Path
) -> dict[str, Outcome]:
    return {
        name: run_dev_set(processes[name.split("-")[0]], name, corpus, upstream)
        for name in DEV_SETS
    }


def run_present(nlp: Language, corpus: Path, upstream: Path) -> list[Example]:
    """present-dev as the pipeline resolves it, given the turns of conversations."""
    return _with_turns(nlp, read_scenes(corpus / "present-dev.jsonl", upstream))


def run_kin(nlp: Language, corpus: Path, upstream: Path) -> Outcome:
    examples = _with_turns(nlp, read_kin(corpus / "kin-dev.jsonl", upstream))
    counters = count_uses, count_antecedents, count_rewrites
    return Outcome([sum((c(eg) for c in counters), Counter()) for eg in examples])


def _with_turns(nlp: Language, records: Iterable[Record]) -> list[Example]:
    passages = [Passage("dev", *read_gold(record)) for record in records]
    examples = list(map(as_example, parse(nlp, passages)))
    ours = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, AnaphorPipe)]
    for example in examples:
        for pipe in ours:
            pipe(example.predicted)
    return examples


def _examples(
    process: Process, records: Iterable[Record], upstream: Path | None
) -> Iterator[Example]:
    gold = [read_gold(record, upstream) for record in records]
    docs = process([text for text, _ in gold])
    for doc, (_, labels) in zip(docs, gold, strict=True):
        reference = Doc(
            doc.vocab, [t.text for t in doc], [bool(t.whitespace_) for t in doc]
        )
        storage.write(reference, **labels)
        yield Example(doc, reference)


def _judged_answers(example: Example) -> Iterator[tuple[float, bool]]:
    anaphors = {
        gold["word"][0]: gold
        for gold in storage.records(example.reference, "one_anaphors")
    }
    labelled = {
        use["word"][0] for use in storage.records(example.reference, "one_uses")
    }
    for guess in storage.records(example.predicted, "one_anaphors"):
        if guess["word"][0] in labelled and guess["antecedent_head"]:
            gold = anaphors.get(guess["word"][0], {})
            yield guess["score"], has_right_head(example.predicted, gold, guess)
    for gold, guess in aligned(example, "plural_anaphors"):
        if guess.get("kind") in SET_KINDS:
            sizes = {
                len(gold["members"]),
                len(guess["members"]),
                member_hits(gold, guess),
            }
            yield guess["score"], len(sizes) == 1


def _lemma(doc: Doc, offsets: tuple[int, int]) -> str:
    return span_at(doc, offsets)[-1].lemma_.lower()
