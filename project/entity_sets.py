"""The sets that the entity tracker is trained and tuned on."""

from pathlib import Path

import spacy
import srsly

from spacy_manaphor.results.schema import Record
from spacy_manaphor.training.sources import passage

from .gap import read_gap
from .gum import read_gum, split_test
from .litbank.entities import read_entities
from .scenes.gold import as_entities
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
        "scenes": [
            {"id": Path(scene["file"]).stem, "text": passage(scene, upstream)}
            | as_entities(scene)
            for scene in srsly.read_jsonl(corpus / f"scenes-{split}.jsonl")
        ],
        "gum": list(read_gum(upstream / "gum", split, left_out=tested)),
        "gap": list(read_gap(upstream / "gap", split)),
    }
