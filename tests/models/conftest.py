import shutil

import pytest
import spacy
import srsly
from spacy.tokens import Doc
from spacy.training import Example

from spacy_manaphor.results import storage
from spacy_manaphor.training.labels import read_gold

SPELLED = "Ann and Tom chose the black kitten over the brown one, as it is a cat."


@pytest.fixture(scope="session")
def save_encoder():
    """Saves a tiny random masked language model, with all its tokenizer's files."""
    import tokenizers
    import torch
    from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer

    splitters = {
        "roberta": tokenizers.ByteLevelBPETokenizer(),
        "bert": tokenizers.BertWordPieceTokenizer(),
    }
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    splitters["roberta"].train_from_iterator(
        [SPELLED] * 2, special_tokens=special, show_progress=False
    )
    splitters["bert"].train_from_iterator(
        [SPELLED] * 2, initial_alphabet=list("fgjpqsuxyz,"), show_progress=False
    )

    def save(folder, layout="roberta", seed=0, **settings):
        torch.manual_seed(seed)
        sizes = {
            "vocab_size": splitters[layout].get_vocab_size(),
            "hidden_size": 32,
            "num_attention_heads": 2,
            "num_hidden_layers": 3,
            "intermediate_size": 64,
            "max_position_embeddings": 130,
        }
        config = AutoConfig.for_model(layout, **{**sizes, **settings})
        model = AutoModelForMaskedLM.from_config(config)
        # As they start, biases are zero, norms are one and attention is even.
        for weight in model.parameters():
            weight.data += 0.2 * torch.randn_like(weight)
        model.save_pretrained(folder)
        splitters[layout].save_model(str(folder))
        AutoTokenizer.from_pretrained(folder).save_pretrained(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def tiny_roberta(save_encoder, tmp_path_factory):
    """Don't change it."""
    return save_encoder(tmp_path_factory.mktemp("roberta"))


@pytest.fixture
def roberta_copy(tiny_roberta, tmp_path):
    return shutil.copytree(tiny_roberta, tmp_path / "encoder")


@pytest.fixture(scope="session")
def examples(base, root):
    """Short passages with every use of *one* and every kind of plural."""
    chosen = {}
    for name in ("one-written-train", "plural-written-train"):
        for record in srsly.read_jsonl(root / "corpus" / f"{name}.jsonl"):
            for label in record.get("ones") or record.get("plurals") or ():
                keys = ("use", "subtype", "relation", "kind")
                chosen.setdefault(tuple(map(label.get, keys)), record)
    made = []
    for text, gold in map(read_gold, chosen.values()):
        doc = base(text)
        reference = doc.copy()
        storage.write(reference, **gold)
        made.append(Example(doc, reference))
    return made


@pytest.fixture(scope="session")
def tiny_nlp(root, examples):
    """Makes a pipeline of small random networks, for Docs that are already parsed.

    `encoder` is the settings of a transformer, and `model` more for each `model`.
    `legacy` takes the first plural model.
    """

    def make(*names, encoder=None, model=None, initialize=True, legacy=False):
        nlp = spacy.blank("en")
        for name in names:
            path = root / "configs" / "test" / f"{name}.cfg"
            config = dict(spacy.util.load_config(path)["components"][name])
            del config["factory"]
            if legacy and name == "plural_clusterer":
                config["model"]["@architectures"] = "spacy_manaphor.PluralResolver.v1"
                config["model"]["finder"]["@misc"] = "spacy_manaphor.PluralFinder.v1"
            for part in config.values() if encoder else ():
                part["encoder"] = {
                    "@architectures": "spacy_manaphor.TransformerEncoder.v1",
                    **encoder,
                    "name": str(encoder["name"]),
                }
            config["model"].update(model or {})
            pipe = nlp.add_pipe(name, config=config)
            if initialize:
                spacy.util.fix_random_seed(0)
                pipe.initialize(lambda: examples)
        return nlp

    return make


@pytest.fixture(scope="session")
def parsed(base):
    """Gives a new parsed Doc for a text, which it parses only once."""
    known = {}

    def parse(text):
        if text not in known:
            known[text] = base(text).to_bytes(exclude=["tensor"])
        return Doc(base.vocab).from_bytes(known[text])

    return parse
