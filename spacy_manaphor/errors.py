"""Messages for the mistakes that users can make. Each names the cause and the fix."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer


class Errors:
    NOT_ENGLISH = (
        "{name} works on English only, but this pipeline's language is {lang!r}. "
        "Add it to an English pipeline, such as spacy.load('en_core_web_md')."
    )
    NO_PARSE = (
        "{name} needs part-of-speech tags and a dependency parse, but this Doc has no "
        "{missing}. Start from a pipeline with a tagger and a parser, such as "
        "spacy.load('en_core_web_md'), keep both enabled, and add {name} after them."
    )
    NO_CLASSIFIER = (
        "{name} needs the uses of 'one', but doc._.one_uses is not set. Add the "
        "classifier first: nlp.add_pipe('one_classifier', before={name!r})."
    )
    NO_TRACKER_FOR_CHAINS = (
        "Chains are taken by entity_tracker, which this pipeline lacks. Add it before "
        "our other components, or use spacy_manaphor.load()."
    )
    UNKNOWN_PRESET = "Unknown preset {preset!r}. Choose one of: {known}."
    PRESET_AND_MODEL = (
        "{name} was given both preset={preset!r} and a model. Keep the preset to use "
        "its trained weights, or the model to train your own."
    )
    THRESHOLD = "threshold must be a number from 0 to 1, such as 0.5, but is {value!r}."
    UNTRAINED = (
        "The model of {name} has no weights yet. Train it with `spacy train`, or "
        "leave out `model` to use a preset's trained weights."
    )
    NO_BASE = (
        "Can't find the base pipeline {base!r}. Install it with `python -m spacy "
        "download {base}`, or give the name or folder of an installed English pipeline."
    )
    NO_HUB = (
        "Can't download the encoder {name!r} from huggingface.co ({cause}), and it is "
        "not whole in the local cache. Connect once to fetch it; or copy the model to "
        "a folder and pass encoder='FOLDER' (--encoder FOLDER); or use preset='fast' "
        "(--preset fast), which needs no download."
    )
    NO_DISK = (
        "Can't store the encoder {name!r} in {folder}: {cause}. It needs 500 MB. Make "
        "room there, or set HF_HOME to another folder."
    )
    NO_TORCH = (
        "The transformer encoder needs {missing!r}, which is not installed. Run `pip "
        "install spacy-transformers`, or use preset='fast' (--preset fast)."
    )
    NO_TORCH_TO_TRAIN = (
        "entity_tracker and plural_clusterer run without torch, but need it to train. "
        "Run `pip install torch`, or leave them out of the training."
    )
    NO_TRACKER_MODEL = (
        "The model of {name} must be built by spacy_manaphor.EntityTracker.v1. To use "
        "another resolver's chains, name their span groups with `chains_prefix`."
    )
    NO_ITEM_MODEL = (
        "The `items` of {name} must be built by spacy_manaphor.ItemModel.v1. Leave it "
        "out to do without referents and the kin of *one*."
    )
    NO_PART = "{name} has no part {part!r} to freeze. Choose from {known}."
    NO_CAST = (
        "Can't read the cast {path!r}: {cause}. Give the path of a CSV file that has "
        "a column headed name."
    )
    ENCODER_FOLDER = (
        "Can't load an encoder from '{folder}'. Give a folder that holds its "
        "config.json, its model.safetensors and its tokenizer's files."
    )
    ENCODER_FILE = (
        "Can't load the encoder: {path} {fault}. Copy it again from {name!r}, which "
        "needs config.json, model.safetensors and its tokenizer's files. If the folder "
        "is in Hugging Face's cache, delete it and connect to download it again."
    )
    WRONG_ENCODER = (
        "The {part} in '{folder}' is not the one that these weights were trained on "
        "(the fingerprint is {found}, not {expected}). Give a copy of {name!r}."
    )
    NO_ADAPTER = (
        "This release has no encoder adapter {name!r}, only {known}. Correct the name "
        "in the config, or upgrade spacy-manaphor if a later release saved the model."
    )
    UNFIT_ENCODER = (
        "Can't use the model in '{folder}': {why}. Give a masked language model with "
        "RoBERTa's or BERT's layout, with its model.safetensors as it is on the hub or "
        "as AutoModelForMaskedLM saves it."
    )
    NO_ENCODER_TO_REPLACE = (
        "{name} was given encoder={folder!r}, but its model uses no transformer. "
        "Leave out `encoder`, or use preset='accurate'."
    )
    NEWER_FORMAT = (
        "{what} has format version {found!r}, but this release reads versions up to "
        "{known}. Upgrade spacy-manaphor to open it."
    )
    BAD_VERSION = (
        "{what} is damaged: its format version is {found!r:.40}, not a whole number "
        "from 1. Restore it from a copy, or make it again."
    )
    SAVED_FILE = (
        "Can't load {name}: {path} {fault}. Restore it from a copy, or save the "
        "pipeline again. If it is in the package, install spacy-manaphor again."
    )
    PRESET_OVERRIDDEN = (
        "{name} was saved with its own weights, so preset={preset!r} can't replace "
        "them. Leave `preset` out of the overrides, or load with exclude=[{name!r}] "
        "and then add the component with that preset."
    )
    BAD_WORD = (
        "The finder or suggester {name} gave {i!r:.40}, which is not in {stretch}. It "
        "takes (words, stretch), and must return indices of words in that stretch."
    )
    NO_WORDS = (
        "The finder or suggester {name} returned {found!r:.40}. It must return a list "
        "of indices of words, which may be empty."
    )
    TOO_SMALL = "{setting} must be at least {least}, but is {value!r}."
    BAD_LABELS = "{setting} must be {known} in some order, but is {labels!r}."
    NO_GOLD = (
        "The training data has no gold for {name} (network {network!r}). Check it with "
        "`manaphor validate`, and convert it with `manaphor convert`, since a plain "
        "DocBin drops the labels."
    )


def check_at_least(least: int, **settings: float) -> None:
    for setting, value in settings.items():
        if not value >= least:
            raise ValueError(
                Errors.TOO_SMALL.format(setting=setting, least=least, value=value)
            )


def check_version(what: str, found: object, known: int) -> None:
    """Every version up to the one that this release writes must open."""
    if isinstance(found, bool) or not isinstance(found, int) or found < 1:
        raise ValueError(Errors.BAD_VERSION.format(what=what, found=found))
    if found > known:
        raise ValueError(
            Errors.NEWER_FORMAT.format(what=what, found=found, known=known)
        )


@contextmanager
def plain_errors() -> Iterator[None]:
    """In a command, a user's mistake ends with its message and no traceback."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        typer.echo(str(error), err=True)
        raise SystemExit(1) from None
