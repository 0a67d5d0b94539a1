"""The sets that the entity tracker is trained and tuned on."""

from pathlib import Path

import spacy

from spacy_manaphor.results.schema import Record

from .gap import read_gap
from .gum import read_gum, split_test
from .kin.gold import kin_files, read_things
from .litbank.entities import read_entities
from .scenes.gold import read_scenes, read_scripts
from .splits import split_novels

# Always this tagger, so that LitBank's heads are the same whichever base is in use.
_TAGGER = "en_core_web_md"


def read_entity_sets(
    corpus: Path, upstream: Path, split: str
) -> dict[str, list[Record]]:
    """Each source's gold records for "train" or "dev", with their texts."""
    novels = split_novels(corpus)[split]
    tagger = spacy.load(_TAGGER, enable=["tok2vec", "tagger"])
    tested = split_test(upstream / "gum", corpus) if split == "train" else ()
    return {
        "litbank": list(read_entities(upstream / "litbank", novels, tagger)),
        "scenes": list(read_scenes(corpus / f"scenes-{split}.jsonl", upstream)),
        "present": list(read_scenes(corpus / f"present-{split}.jsonl", upstream)),
        "scripts": list(read_scripts(corpus / f"scenes-{split}.jsonl", upstream)),
        "things": [
            r for path in kin_files(corpus, split) for r in read_things(path, upstream)
        ],
        "gum": list(read_gum(upstream / "gum", split, left_out=tested)),
        "gap": list(read_gap(upstream / "gap", split)),
    }
