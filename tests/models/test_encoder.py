"""The transformer in a pipeline: one load and one pass, in threads and in forks."""

import multiprocessing
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
import spacy
import torch
from threadpoolctl import ThreadpoolController

import spacy_manaphor
from spacy_manaphor import resolve_long, to_json
from spacy_manaphor.models.encoders import bert, checkpoint
from spacy_manaphor.models.encoders.student import StudentEncoder
from spacy_manaphor.pipeline.presets import ANAPHOR_COMPONENTS, COMPONENTS
from spacy_manaphor.text.words import read_words
from spacy_manaphor.training.corpus import cache_encodings

TEXT = "Ann met Tom. They chose the black kitten over the brown one."


@pytest.fixture(scope="module")
def tiny(tiny_nlp, tiny_roberta):
    return tiny_nlp(*ANAPHOR_COMPONENTS, encoder={"name": tiny_roberta})


@pytest.fixture
def loads(monkeypatch):
    """The checkpoints that are loaded from now on."""
    load, loaded = checkpoint._load, []

    def spy(wanted, folder):
        loaded.append(wanted)
        return load(wanted, folder)

    monkeypatch.setattr(checkpoint, "_load", spy)
    return loaded


@pytest.fixture
def passes(monkeypatch):
    """The texts that are encoded from now on."""
    encode, texts = bert.Bert.encode, []

    def spy(self, words, *arguments):
        texts.extend("".join(some) for some in words)
        return encode(self, words, *arguments)

    monkeypatch.setattr(bert.Bert, "encode", spy)
    return texts


def cold_copy(nlp):
    return spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())


def in_threads(work, items, count=4):
    start = threading.Barrier(count)
    with ThreadPoolExecutor(count, initializer=start.wait) as pool:
        return list(pool.map(work, items))


def test_the_components_share_their_passes(nlp, passes):
    given = [
        f"Ann met Tom on day {n}. They saw a cat and a big one." for n in range(30)
    ]
    list(nlp.pipe([*given[:15], "No anaphor here.", *given[15:]], batch_size=8))
    assert sorted(passes) == sorted([*given, "No anaphor here."])


def test_the_pieces_of_a_long_text_are_encoded_once(nlp, passes, monkeypatch):
    text = " ".join(f"On day {n} we saw a cat and a big one." for n in range(120))
    monkeypatch.setattr("spacy_manaphor.long._PIECE_SIZE", 1900)
    monkeypatch.setattr(
        bert.Bert, "cloze", lambda _, w, at, s: np.zeros((len(at), 316), "B")
    )
    assert len(list(spacy_manaphor.resolve_long(nlp, text))) == 3
    assert len(set(passes)) == len(passes) < 8


def test_a_resaved_copy_and_floats_give_the_same_answers(
    nlp, base, tmp_path, monkeypatch
):
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    original = nlp.get_pipe("one_classifier").model.encoder.loader.folder()
    for kind in (AutoModelForMaskedLM, AutoTokenizer):
        kind.from_pretrained(original).save_pretrained(tmp_path)
    monkeypatch.setattr(bert, "has_fast_int8", lambda: False)
    doc = spacy_manaphor.load(base=spacy.blank("en"), encoder=tmp_path)(base(TEXT))
    (tmp_path / "model.safetensors").unlink()
    assert doc._.one_anaphors[0].antecedent.text == "the black kitten"
    assert [m.name for m in doc._.plural_anaphors[0].members] == ["Ann", "Tom"]


def test_cold_threads_load_once_and_agree(tiny, parsed, loads):
    texts = [f"{TEXT} We met on day {n}." for n in range(6)] * 5
    expected = [to_json(tiny(parsed(text))) for text in texts]
    cold = cold_copy(tiny)
    assert loads == []
    docs = in_threads(cold, list(map(parsed, texts)))
    assert list(map(to_json, docs)) == expected
    assert len(loads) == 1


def test_cold_threads_share_a_preset(fast_nlp, parsed):
    cold = spacy.blank("en")
    for name in COMPONENTS:
        cold.add_pipe(name, config={"preset": "fast"})

    def work(doc):
        return to_json(cold(doc)), [pipe.model.id for _, pipe in cold.pipeline]

    first, *others = in_threads(work, [parsed(TEXT) for _ in range(4)])
    assert others == [first] * 3
    assert first[0] == to_json(fast_nlp(TEXT))


def test_numpy_has_one_thread_only_while_we_work(fast_nlp, monkeypatch):
    blas = ThreadpoolController().select(threading_layer="pthreads")
    if not len(blas):
        pytest.skip("numpy's BLAS has no threads of its own")
    seen, encode = set(), StudentEncoder.encode

    def counts():
        return {library["num_threads"] for library in blas.info()}

    def counting(self, windows):
        seen.update(counts())
        return encode(self, windows)

    monkeypatch.setattr(StudentEncoder, "encode", counting)
    with blas.limit(limits=2):
        fast_nlp(TEXT)
        list(resolve_long(fast_nlp, TEXT))
        assert seen == {1}
        in_threads(fast_nlp, [TEXT * n for n in range(1, 9)])
        assert counts() == {2}


def test_threads_share_a_whole_pipeline(nlp):
    texts = [f"{TEXT} We met on day {n}." for n in range(4)]
    expected = [to_json(nlp(text)) for text in texts]
    assert list(map(to_json, in_threads(nlp, texts * 3))) == expected * 3


def test_another_thread_loads_onto_the_pipelines_device(parsed, monkeypatch):
    with monkeypatch.context() as patch:
        ops = SimpleNamespace(name="mps")
        patch.setattr("spacy_manaphor.pipeline.pipe.get_current_ops", lambda: ops)
        pipe = spacy.blank("en").add_pipe("one_classifier")

    def stop(loader):
        raise RuntimeError(f"loading onto {loader.checkpoint.device}")

    monkeypatch.setattr(checkpoint.Loader, "load", stop)
    with pytest.raises(RuntimeError, match="loading onto mps"):
        in_threads(pipe, [parsed(TEXT)], count=1)


def test_a_pipeline_that_has_run_can_be_pickled(tiny, parsed, loads):
    expected = to_json(tiny(parsed(TEXT)))
    assert to_json(pickle.loads(pickle.dumps(tiny))(parsed(TEXT))) == expected
    assert len(loads) == 1


@pytest.fixture
def two_torch_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    torch.ones(500, 500).exp()  # This starts them.
    yield
    torch.set_num_threads(before)


def test_more_threads_give_the_same_answers(nlp, root, two_torch_threads):
    text = (root / "examples" / "story.txt").read_text(encoding="utf-8")
    shared = to_json(nlp(text))
    torch.set_num_threads(1)
    assert to_json(nlp(text)) == shared


def test_the_users_own_threads_keep_their_share_of_torch(
    tiny_nlp, tiny_roberta, parsed, two_torch_threads
):
    tiny_nlp("one_classifier", encoder={"name": tiny_roberta})(parsed(TEXT))
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(torch.get_num_threads).result() == 2
    assert torch.get_num_threads() == 2


@pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="no fork here"
)
def test_only_a_fork_that_runs_the_encoder_loses_its_threads(
    tiny, parsed, two_torch_threads
):
    tiny(parsed(TEXT))
    doc = parsed("I met Ravi and we left.")
    context = multiprocessing.get_context("fork")
    counts = context.Queue()

    def child():
        before = torch.get_num_threads()
        tiny(doc)
        counts.put((before, torch.get_num_threads()))

    context.Process(target=child, daemon=True).start()
    assert counts.get(timeout=120) == (2, 1)
    assert torch.get_num_threads() == 2


def test_two_processes_after_a_first_call(nlp, two_torch_threads):
    nlp(TEXT)
    texts = [f"{TEXT} It was day {n}." for n in range(4)]
    answers = [
        ([m.name for m in doc._.plural_anaphors[0].members], doc._.one_anaphors[0].fill)
        for doc in nlp.pipe(texts, n_process=2, batch_size=2)
    ]
    assert answers == [(["Ann", "Tom"], "kitten")] * 4


def test_a_training_cache_serves_only_the_encoder_that_filled_it(
    tiny_nlp, save_encoder, roberta_copy, parsed, tmp_path, loads
):
    def features(cache):
        nlp = tiny_nlp(
            ANAPHOR_COMPONENTS[0], encoder={"name": roberta_copy}, initialize=False
        )
        model = cache_encodings(nlp, cache).get_pipe(ANAPHOR_COMPONENTS[0]).model
        (window,) = model.windows(read_words(parsed(TEXT)))
        (encoding,) = model.encoder.predict([window])
        cloze = model.encoder.cloze(window, window.ones[0], [0, 2])
        return np.concatenate([a.ravel() for a in (*encoding, cloze)]).tolist()

    first = features(tmp_path / "cache")
    assert features(tmp_path / "cache") == first
    assert len(loads) == 1
    save_encoder(roberta_copy, seed=1)
    assert features(tmp_path / "cache") == features(None) != first
