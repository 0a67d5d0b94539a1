"""An encoder that is missing, partial, cut short or another one gives no answers."""

import errno
import re
import shutil
from types import SimpleNamespace

import huggingface_hub
import pytest
import spacy
import srsly
from safetensors.torch import load_file, save_file

import spacy_manaphor
from spacy_manaphor.models.encoders import checkpoint

TEXT = "Ann met Tom. They chose the black kitten over the brown one."
REVISION = "a" * 40
ON_HUB = {"name": "tests/tiny", "revision": REVISION}
TOKENIZER = ["tokenizer.json", "vocab.json", "merges.txt"]


@pytest.fixture
def empty_hub(tmp_path, monkeypatch):
    """An empty cache, and no network."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    return tmp_path


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


@pytest.fixture
def load():
    """Loads an encoder with these settings."""
    build = spacy.registry.architectures.get("spacy_manaphor.TransformerEncoder.v1")
    return lambda name, **settings: build(str(name), **settings).loader.load()


@pytest.fixture(params=["folder", "hub"])
def stored(request, roberta_copy, empty_hub):
    """An encoder's folder, and the settings that name it."""
    if request.param == "folder":
        return roberta_copy, {"name": roberta_copy}
    folder = empty_hub / "models--tests--tiny" / "snapshots" / REVISION
    return shutil.copytree(roberta_copy, folder), ON_HUB


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])


def test_a_whole_copy_needs_no_network(load, stored):
    assert len(load(**stored[1]).layers) == 3


@pytest.mark.parametrize(
    "files",
    [
        ["config.json"],
        ["model.safetensors"],
        TOKENIZER,
        ["merges.txt", "tokenizer.json"],
    ],
    ids=" ".join,
)
def test_missing_files(load, stored, files):
    folder, settings = stored
    for file in files:
        (folder / file).unlink()
    with pytest.raises(OSError, match=rf"{files[0]}.* [Cc]opy"):
        load(**settings)


@pytest.mark.parametrize("file", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_file_that_is_cut_short(load, stored, file):
    folder, settings = stored
    cut_short(folder / file)
    with pytest.raises(OSError, match=f"{re.escape(str(folder / file))}.* Copy it"):
        load(**settings)


@pytest.mark.parametrize(
    ("layout", "file", "sizes"),
    [("roberta", "merges.txt", {"vocab_size": 1000}), ("bert", "vocab.txt", {})],
)
def test_a_list_of_pieces_that_is_cut_short(
    load, save_encoder, tmp_path, layout, file, sizes
):
    (save_encoder(tmp_path, layout, **sizes) / "tokenizer.json").unlink()
    load(tmp_path)
    for size in (21, 0):
        (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:size])
        with pytest.raises(OSError, match=f"{file} is cut short. Copy it"):
            load(tmp_path)


@pytest.mark.parametrize(
    "key", ["roberta.encoder.layer.1.output.dense.bias", "lm_head.dense.weight"]
)
def test_missing_weights(load, roberta_copy, key):
    path = roberta_copy / "model.safetensors"
    kept = {k: v.clone() for k, v in load_file(path).items() if k != key}
    save_file(kept, path, {"format": "pt"})
    with pytest.raises((OSError, ValueError), match=key.removeprefix("roberta.")):
        load(roberta_copy)


def swap_two_pieces(folder):
    tokenizer = srsly.read_json(folder / "tokenizer.json")
    ids = tokenizer["model"]["vocab"]
    ids["x"], ids["y"] = ids["y"], ids["x"]
    srsly.write_json(folder / "tokenizer.json", tokenizer)


@pytest.fixture
def fingerprint(load, tiny_roberta):
    """As a user learns it: from the message for a wrong one."""
    with pytest.raises(ValueError, match="fingerprint") as caught:
        load(tiny_roberta, fingerprint="unknown")
    return re.search(r"fingerprint is (\S+),", str(caught.value))[1]


def test_the_fingerprint_covers_weights_and_tokenizer(
    load, save_encoder, roberta_copy, fingerprint
):
    load(roberta_copy, fingerprint=fingerprint)
    swap_two_pieces(roberta_copy)
    with pytest.raises(ValueError, match=r"tokenizer\.json.*fingerprint"):
        load(roberta_copy, fingerprint=fingerprint)
    with pytest.raises(ValueError, match=r"model\.safetensors.*fingerprint"):
        load(save_encoder(roberta_copy, seed=1), fingerprint=fingerprint)


def test_the_fingerprint_is_the_same_for_a_vocabulary_and_its_merges(
    load, roberta_copy, fingerprint
):
    (roberta_copy / "tokenizer.json").unlink()
    load(roberta_copy, fingerprint=fingerprint)
    merges = roberta_copy / "merges.txt"
    merges.write_bytes(b"".join(merges.read_bytes().splitlines(keepends=True)[:-1]))
    with pytest.raises(ValueError, match=r"tokenizer.*fingerprint"):
        load(roberta_copy, fingerprint=fingerprint)


def test_a_fingerprint_of_the_weights_alone_still_holds(
    load, save_encoder, roberta_copy, fingerprint
):
    load(roberta_copy, fingerprint=fingerprint[:16])
    with pytest.raises(ValueError, match="fingerprint"):
        load(save_encoder(roberta_copy, seed=1), fingerprint=fingerprint[:16])


def test_the_released_fingerprint_covers_the_tokenizer(nlp, load, tmp_path):
    original = nlp.get_pipe("one_classifier").model.encoder.loader.folder()
    for file in ("config.json", "model.safetensors"):
        (tmp_path / file).symlink_to(original / file)
    shutil.copyfile(original / "tokenizer.json", tmp_path / "tokenizer.json")
    swap_two_pieces(tmp_path)
    with pytest.raises(ValueError, match=r"The tokenizer.*fingerprint"):
        load(tmp_path, fingerprint="b245a2eaf2e81429")


def test_a_preset_refuses_another_model(nlp, tiny_roberta):
    # Even for a text that the right encoder has just read.
    doc = nlp(TEXT)
    with pytest.raises(ValueError, match=r"fingerprint.*roberta-base"):
        spacy_manaphor.load(base=spacy.blank("en"), encoder=tiny_roberta)(doc)


def test_a_folder_without_a_model(blank, parsed, tmp_path):
    def classifier(**config):
        return blank.create_pipe("one_classifier", config=config)

    with pytest.raises(OSError, match=r"config\.json"):
        classifier(encoder=str(tmp_path / "missing"))
    with pytest.raises(OSError, match=r"config\.json"):
        classifier(encoder=str(tmp_path))(parsed(TEXT))
    with pytest.raises(ValueError, match="uses no transformer"):
        classifier(preset="fast", encoder=str(tmp_path))


def test_a_failed_download_is_tried_again_only_after_a_while(
    tiny_nlp, tiny_roberta, empty_hub, examples, monkeypatch
):
    attempts, now = [], 0

    def download(name, **options):
        attempts.append(name)
        if not now:
            raise ConnectionError
        return tiny_roberta

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    monkeypatch.setattr(checkpoint, "time", SimpleNamespace(monotonic=lambda: now))
    names = ("one_classifier", "plural_clusterer")
    nlp = tiny_nlp(*names, encoder=ON_HUB, initialize=False)
    for name in names * 3:
        with pytest.raises(OSError, match="Connect once"):
            nlp.get_pipe(name).initialize(lambda: examples)
    assert len(attempts) == 1
    now = 600
    nlp.initialize(lambda: examples)
    assert len(attempts) == 2


@pytest.mark.parametrize(
    "error",
    [OSError(errno.ENOSPC, "Disk full"), RuntimeError("No space left on device")],
    ids=repr,
)
def test_a_full_disk_is_no_lost_connection(load, empty_hub, monkeypatch, error):
    def download(name, **options):
        raise error

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    with pytest.raises(OSError, match=r"Make room.*HF_HOME") as caught:
        load(**ON_HUB)
    assert "Connect" not in str(caught.value)


def test_the_command_stops_and_names_the_fix(python_m, empty_hub, roberta_copy, root):
    story = root / "examples" / "story.txt"
    command = ("spacy_manaphor", "resolve", story, "--base", "en_core_web_sm")
    offline = python_m(*command)
    assert (offline.status, offline.out) == (2, "")
    assert "--encoder FOLDER" in offline.err
    assert "--preset fast" in offline.err

    for file in TOKENIZER:
        (roberta_copy / file).unlink()
    partial = python_m(*command, "--encoder", roberta_copy)
    assert (partial.status, partial.out) == (2, "")
    assert f"{roberta_copy / 'tokenizer.json'} is missing. Copy it" in partial.err
