"""Parse training passages both ways that users do."""

from collections.abc import Iterator, Sequence
from zlib import crc32

from spacy.language import Language
from spacy.tokens import Doc

from spacy_manaphor.long.processing import Stages
from spacy_manaphor.results import storage
from spacy_manaphor.training.convert import parse
from spacy_manaphor.training.reading import Passage

# Characters. A passage of this length is a stretch of a book.
_LONG = 6000


def parse_both_ways(nlp: Language, passages: Sequence[Passage]) -> Iterator[Doc]:
    """Two in three long passages as the command parses them, without hard wraps and
    curly quotes. The rest are parsed as typed, as `nlp(text)` does.
    """
    stages = Stages(nlp)
    as_typed = parse(nlp, [passage for passage in passages if not _is_tidied(passage)])
    for passage in passages:
        if not _is_tidied(passage):
            yield next(as_typed)
            continue
        with nlp.select_pipes(disable=[n for n in nlp.pipe_names if n == "ner"]):
            doc = stages.parse([(passage.text, ())])[0].as_typed()
        doc.user_data = {}
        storage.write(doc, **passage.gold)
        yield doc


def _is_tidied(passage: Passage) -> bool:
    is_book = len(passage.text) > _LONG and not passage.gold.get("turns")
    return is_book and crc32(passage.text.encode()) % 3 > 0
