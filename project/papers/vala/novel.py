"""Pride and Prejudice with its gold mentions, counted in words of the parse."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_manaphor.papers.vala.text import Text
from spacy_manaphor.pipeline.scorers import Counts
from spacy_manaphor.results.schema import Record

from ...evaluation.pride import TEST_START, VALIDATION_START, Pride


class Novel:
    def __init__(self, pride: Pride, doc: Doc) -> None:
        self.pride = pride
        self.doc = doc
        self.text = Text(doc, pride.characters)
        self.words = words = self.text.words
        #: The characters of each gold mention, by its head.
        self.characters = {
            i: characters
            for offsets, characters in pride.characters.items()
            for i in words.within(offsets)[-1:]
        }
        self.benchmark = sorted(words.within(word)[-1] for word in pride.anaphors)
        validation, test = (
            bisect_left(words.start, at) for at in (VALIDATION_START, TEST_START)
        )
        self.train = range(validation)
        self.validation = range(validation, test)
        self.test = range(test, len(words))
        #: The mentions of each character alone.
        self.chains: dict[str, list[int]] = defaultdict(list)
        for i in self.text.mentions:
            if len(self.characters[i]) == 1:
                self.chains[min(self.characters[i])].append(i)

    def antecedents(self, anaphor: int) -> list[int]:
        """The nearest earlier mention of each of its characters that has one."""
        chains = (self.chains.get(name, []) for name in self.characters[anaphor])
        return sorted(c[n - 1] for c in chains if (n := bisect_left(c, anaphor)))

    def count(self, records: Sequence[Record]) -> dict[int, Counts]:
        """The counts of each benchmark anaphor, given these answers."""
        return {
            self.words.within((start, start + 1))[0]: counts
            for start, counts in self.pride.count(records)
        }


def inside(heads: Iterable[int], portion: range) -> list[int]:
    return [i for i in heads if i in portion]


def parsed(text: str, nlp: Language, path: Path) -> Doc:
    """The text as one Doc, which is kept in this file."""
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        DocBin(docs=[nlp(text)]).to_disk(path)
    doc = next(iter(DocBin().from_disk(path).get_docs(nlp.vocab)))
    if doc.text != text:
        raise ValueError(f"{path} holds another text. Delete it to parse the novel.")
    return doc
