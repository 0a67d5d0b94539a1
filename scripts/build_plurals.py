"""List the lexicon's nouns that have an irregular plural, by asking inflect.

python scripts/build_plurals.py
"""

import gzip
import json

import inflect
import srsly

from spacy_manaphor.text.morphology import PLURALS, with_s


def main():
    modern, classical = inflect.engine(), inflect.engine()
    classical.classical(ancient=True)
    modern.defnoun("thief", "thieves")
    classes = srsly.read_gzip_json(PLURALS.with_name("nouns.json.gz"))
    table = {}
    for noun in sorted(noun for nouns in classes.values() for noun in nouns):
        plurals = [modern.plural_noun(noun), classical.plural_noun(noun)]
        # To a noun that ends in s, inflect may add just another.
        plurals = [p for p in dict.fromkeys(plurals) if not p.endswith("ss")]
        if len(noun) > 2 or noun == "ox":
            table |= {noun: plurals} if set(plurals) - {with_s(noun)} else {}
    PLURALS.write_bytes(gzip.compress(json.dumps(table).encode(), mtime=0))


if __name__ == "__main__":
    main()
