import json
import random
from itertools import permutations

import numpy as np
import pytest

from project.papers.gardiner.novels import index_novels
from spacy_manaphor.papers.gardiner import counts
from spacy_manaphor.papers.gardiner.counts import PAGE_WORDS, PhraseIndex


@pytest.mark.parametrize("seed", range(20))
def test_a_count_is_the_sum_over_every_order_of_the_words(seed):
    rng = random.Random(seed)
    texts = [rng.choices("abcd", k=rng.randrange(40)) for _ in range(3)]
    index = PhraseIndex.from_texts(("", " ".join(text)) for text in texts)
    for length in (1, 2, 2, 3, 3, 4, 5):
        query = rng.choices("abcde", weights=[5, 5, 5, 5, 1], k=length)
        orders = set(permutations(query))
        assert index.phrases(query) == sum(
            tuple(text[i : i + length]) in orders
            for text in texts
            for i in range(len(text))
        )


def test_case_and_punctuation_are_ignored():
    index = PhraseIndex.from_texts([("", "An old,\n_Sea-chest_. A café!")])
    assert index.phrases(["sea-chest", "OLD"]) == index.phrases(["Café"]) == 1
    assert index.phrases([]) == index.phrases(["--"]) == index.pages([]) == 0


def test_a_page_counts_once_if_it_holds_every_word():
    filler = " x" * PAGE_WORDS
    text = f"wet x x dry wet{filler} wet{filler} dry"
    index = PhraseIndex.from_texts([("", text)])
    assert (index.pages(["wet"]), index.pages(["wet", "dry"])) == (2, 1)


def test_a_damaged_or_newer_file_is_refused(tmp_path):
    path = tmp_path / "index.npz"
    path.write_text("not an index")
    with pytest.raises(ValueError, match="not a phrase index"):
        PhraseIndex.from_disk(path)
    np.savez(path, version=1)
    with pytest.raises(ValueError, match="not a phrase index"):
        PhraseIndex.from_disk(path)
    np.savez(path, version=99)
    with pytest.raises(ValueError, match="format version 99"):
        PhraseIndex.from_disk(path)


def test_an_older_file_opens(tmp_path, monkeypatch):
    PhraseIndex.from_texts([("", "an old chest")]).to_disk(tmp_path / "index.npz")
    monkeypatch.setattr(counts, "FORMAT_VERSION", counts.FORMAT_VERSION + 1)
    assert PhraseIndex.from_disk(tmp_path / "index.npz").phrases(["old", "chest"]) == 1


def test_the_index_leaves_out_dev_novels_and_the_benchmark(tmp_path):
    folder, path = tmp_path / "litbank" / "original", tmp_path / "index.npz"
    folder.mkdir(parents=True)
    for name in ("1_kept", "2_held", "3_later", "1342_pride"):
        (folder / f"{name}.txt").write_text(name)
    with pytest.raises(OSError, match="--labels"):
        index_novels(tmp_path, tmp_path, path)

    def hold_out(labels, novel):
        record = {"source": "litbank", "file": f"original/{novel}.txt"}
        (tmp_path / labels).write_text(json.dumps(record) + "\n")
        index = index_novels(tmp_path, tmp_path, path)
        return [w for w in ("kept", "held", "later", "pride") if index.phrases([w])]

    assert hold_out("one-dev.jsonl", "2_held") == ["kept", "later"]
    assert hold_out("plural-dev.jsonl", "3_later") == ["kept"]
