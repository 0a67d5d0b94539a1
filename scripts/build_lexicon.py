"""Derive the package's word classes from a WordNet 3.0 database folder.

python scripts/build_lexicon.py /usr/share/wordnet
"""

import gzip
import json
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

DATA = Path(__file__).parents[1] / "spacy_manaphor" / "data"
NOUN_FILES = (
    "top act animal artifact attribute body cognition communication event feeling "
    "food group location motive object person phenomenon plant possession process "
    "quantity relation shape state substance time"
).split()
# An attribute for every noun below these synsets, given as (word, sense number).
ROOTS = {
    "colour": [("color", 1)],
    "material": [("material", 1), ("fabric", 1), ("metal", 1), ("alloy", 1),
                 ("building_material", 1), ("glass", 1), ("plastic", 1)],
    "place": [("region", 3), ("land", 4), ("natural_language", 1), ("inhabitant", 1)],
    "time": [("time_period", 1), ("time_unit", 1)],
    "food": [("food", 1), ("food", 2)],
    "shape": [("shape", 2)],
}  # fmt: skip


def read_database(folder, part):
    synsets = {}
    for line in (folder / f"data.{part}").read_text().splitlines():
        if not line.startswith(" "):
            fields = line.split(" | ")[0].split()
            at = 4 + 2 * int(fields[3], 16)
            pointers = [fields[at + 1 + 4 * n :][:3] for n in range(int(fields[at]))]
            synsets[fields[0]] = (int(fields[1]), fields[2], fields[4], pointers)
    return synsets, read_index(folder, part)


def read_index(folder, part):
    lines = (folder / f"index.{part}").read_text().splitlines()
    rows = (line.split() for line in lines if not line.startswith(" "))
    return {fields[0]: fields[-int(fields[2]) :] for fields in rows}


def targets(synset, symbols, parts="nas"):
    return [to for symbol, to, part in synset[3] if symbol in symbols and part in parts]


def main(folder):
    nouns, noun_senses = read_database(folder, "noun")
    adjectives, adjective_senses = read_database(folder, "adj")
    roots = {
        noun_senses[word][sense - 1]: label
        for label, senses in ROOTS.items()
        for word, sense in senses
    }

    @cache
    def of_noun(synset):
        above = map(of_noun, targets(nouns[synset], ("@", "@i")))
        return roots.get(synset) or next(filter(None, above), None)

    def of_adjective(synset):
        """The noun it pertains to, else its attribute, else its pair of opposites."""
        for noun in targets(adjectives[synset], ("\\", "+"), "n"):
            if of_noun(noun):
                return of_noun(noun)
        if adjectives[synset][1] == "s":
            synset = targets(adjectives[synset], ("&",))[0]
        poles = sorted([synset, *targets(adjectives[synset], ("!",))])
        if "chromatic" in adjectives[synset][2]:
            return "colour"
        for pole in poles:
            for noun in targets(adjectives[pole], ("=",), "n"):
                return nouns[noun][2].lower()
        return adjectives[poles[0]][2].lower() if len(poles) > 1 else None

    classes, attributes = {}, {}
    for word, senses in noun_senses.items():
        common = [s for s in senses if not targets(nouns[s], ("@i",))]
        if common:
            label = NOUN_FILES[nouns[common[0]][0] - 3]
            top = nouns[common[0]][2]
            classes[word] = top if label == "top" and top in NOUN_FILES else label
        attributes[word] = next(filter(None, map(of_noun, senses[:2])), None)
    for word, senses in adjective_senses.items():
        attributes[word] = of_adjective(senses[0]) or attributes.get(word)
    others = {
        *adjective_senses,
        *read_index(folder, "verb"),
        *read_index(folder, "adv"),
    }
    others.update((folder / "verb.exc").read_text().split())
    only_nouns = {
        word: "noun"
        for word in classes
        if word not in others and not word.endswith(("s", "ed", "ing", "er"))
    }
    tables = {"nouns": classes, "attributes": attributes, "only-nouns": only_nouns}
    for name, table in tables.items():
        grouped = defaultdict(list)
        for word, label in sorted(table.items()):
            if label and word.isalpha():
                grouped[label].append(word)
        packed = gzip.compress(json.dumps(grouped).encode(), mtime=0)
        (DATA / f"{name}.json.gz").write_bytes(packed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
