"""Shrink en_core_web_md's word vectors into the table of the `fast` preset.

It needs the `dev` extra: python scripts/build_vectors.py
"""

import gzip
import json
from pathlib import Path

import numpy as np
import spacy
from sklearn.decomposition import PCA

DATA = Path(__file__).parents[1] / "spacy_manaphor" / "data"
WIDTH = 80
LONGEST = 15


def main():
    vocab = spacy.load("en_core_web_md").vocab
    vectors = vocab.vectors.data
    vectors = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)
    reduced = PCA(WIDTH, svd_solver="full").fit_transform(vectors)
    table = np.round(reduced / np.abs(reduced).max(1, keepdims=True) * 127)
    words = [[] for _ in range(len(table) + 1)]
    for key, row in vocab.vectors.key2row.items():
        word = vocab.strings[key]
        if word.isalpha() and word.islower() and len(word) <= LONGEST:
            words[row + 1].append(word)
    np.save(DATA / "vectors.npy", np.vstack([np.zeros(WIDTH), table]).astype("int8"))
    listed = json.dumps([" ".join(sorted(some)) for some in words]).encode()
    (DATA / "vector-words.json.gz").write_bytes(gzip.compress(listed, mtime=0))


if __name__ == "__main__":
    main()
