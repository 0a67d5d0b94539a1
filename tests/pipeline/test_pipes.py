"""Settings, errors and training, which the three components share."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

import spacy_manaphor
from spacy_manaphor import from_json, to_json

COMPONENTS = ["one_classifier", "one_antecedent", "plural_clusterer"]
TEXT = "Ann met Tom at the shelter. They chose the black kitten over the brown one."
TEXTS = [
    TEXT,
    "",
    "No one knows.",
    "I met Ravi and we left. " * 40,
    "Pass me the red one.",
]


def components(config=None, preset="fast"):
    """A pipeline of our components alone, for Docs that are already parsed."""
    nlp = spacy.blank("en")
    for name in COMPONENTS:
        nlp.add_pipe(name, config={"preset": preset, **(config or {})})
    return nlp


def run_python(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=300, **options
    )


@pytest.mark.parametrize("preset", ["accurate", "fast"])
@pytest.mark.parametrize("size", ["sm", "md", "lg", "trf"])
def test_each_base_and_preset(size, preset):
    if not spacy.util.is_package(f"en_core_web_{size}"):
        pytest.skip(f"en_core_web_{size} is not installed")
    doc = spacy_manaphor.load(preset, base=f"en_core_web_{size}")(TEXT)
    assert doc._.one_anaphors[0].antecedent.text == "the black kitten"
    assert [member.name for member in doc._.plural_anaphors[0].members] == [
        "Ann",
        "Tom",
    ]


def test_results_do_not_depend_on_the_batch(nlp):
    alone = [to_json(nlp(text)) for text in TEXTS]
    together = [to_json(doc) for doc in nlp.pipe(TEXTS)]
    for one, other in zip(alone, together, strict=True):
        scores = [pop_scores(data) for data in (one, other)]
        assert one == other
        assert scores[0] == pytest.approx(scores[1], abs=2e-3)


def pop_scores(data):
    records = [
        r for key in ("one_uses", "one_anaphors", "plural_anaphors") for r in data[key]
    ]
    records += [c for record in records for c in record.get("candidates", [])]
    return [record.pop("score") for record in records]


def test_results_survive_serialising(nlp):
    doc = nlp(TEXT)
    stored = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes())
    copies = [
        next(stored.get_docs(nlp.vocab)),
        spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        from_json(nlp.make_doc(TEXT), to_json(doc)),
    ]
    assert [to_json(copy) for copy in copies] == [to_json(doc)] * 3


def test_below_the_threshold_a_record_keeps_its_score_and_loses_its_links(
    base, tmp_path
):
    text = (
        "Ann met Tom and Mia. They saw a cat, a dog and a bird, and took the small one."
    )
    nlp = components()
    before = nlp(base(text))
    nlp.to_disk(tmp_path)
    strict = {"components": {name: {"threshold": 1.0} for name in COMPONENTS[1:]}}
    after = spacy.load(tmp_path, config=strict)(base(text))
    (one,), (they,) = after._.one_anaphors, after._.plural_anaphors
    assert (one.antecedent, one.fill, one.score) == (
        None,
        None,
        before._.one_anaphors[0].score,
    )
    assert (they.kind, they.members) == ("unresolved", [])
    assert they.score == before._.plural_anaphors[0].score


def test_a_doubtful_use_gets_no_antecedent(base):
    text = "The cat saw the bird, and then came the one who knew."
    nlp = components()
    doc = base(text)
    classifier = nlp.get_pipe("one_classifier")
    classifier.threshold = 0.9
    start = text.index("one")
    use = {
        "word": [start, start + 3],
        "use": "anaphoric",
        "subtype": None,
        "score": 0.6,
    }
    classifier.set_annotations([doc], [[use]])
    (one,) = nlp.get_pipe("one_antecedent")(doc)._.one_anaphors
    assert one.antecedent is None


@pytest.mark.parametrize("threshold", ["0.7", 70, -1, float("nan")])
def test_a_bad_threshold(threshold):
    with pytest.raises(ValueError, match="threshold"):
        spacy.blank("en").add_pipe("one_classifier", config={"threshold": threshold})


@pytest.mark.parametrize("name", COMPONENTS)
def test_set_up_errors_name_the_fix(name):
    with pytest.raises(ValueError, match=r"English only.*en_core_web_md"):
        spacy.blank("de").add_pipe(name)
    with pytest.raises(
        ValueError, match=r"'quick'\. Choose one of: 'accurate', 'fast'"
    ):
        spacy.blank("en").add_pipe(name, config={"preset": "quick"})
    nlp = spacy.blank("en")
    nlp.add_pipe(name)
    with pytest.raises(ValueError, match="a tagger and a parser"):
        nlp(TEXT)


def test_antecedents_need_the_classifier(base):
    with pytest.raises(ValueError, match=r"add_pipe\('one_classifier'"):
        spacy.blank("en").add_pipe("one_antecedent")(base(TEXT))


def test_a_missing_base():
    with pytest.raises(OSError, match="python -m spacy download en_core_web_xl"):
        spacy_manaphor.load(base="en_core_web_xl")


def model_config(name):
    configs = Path(__file__).parents[2] / "configs" / "fast"
    settings = spacy.util.load_config(configs / f"{name}.cfg")["components"][name]
    return {key: value for key, value in settings.items() if key != "factory"}


def test_a_model_excludes_a_preset_and_needs_training(base):
    config = model_config("one_classifier")
    with pytest.raises(ValueError, match="both preset='fast' and a model"):
        spacy.blank("en").add_pipe(
            "one_classifier", config={**config, "preset": "fast"}
        )
    with pytest.raises(ValueError, match="spacy train"):
        spacy.blank("en").add_pipe("one_classifier", config=config)(base(TEXT))


def test_a_bad_doc_does_not_take_its_batch_with_it(base):
    nlp = components()
    nlp.set_error_handler(lambda *arguments: None)
    docs = [base(TEXT), base.make_doc(TEXT), base(TEXT)]
    assert [len(doc._.one_uses) for doc in nlp.pipe(docs)] == [1, 1]


def test_networks_overfit_and_reload(base, nlp):
    texts = [
        TEXT,
        "The dogs saw Mia and Ivo. They barked at one of the cats.",
        "One day a red pen broke, so I lent Lena a blue one and we wrote.",
    ]
    examples = [Example(base(text), nlp(text)) for text in texts]
    student = spacy.blank("en")
    for name in COMPONENTS:
        student.add_pipe(name, config=model_config(name))
    spacy.util.fix_random_seed(0)
    optimizer = student.initialize(lambda: examples)
    optimizer.learn_rate = 0.005
    for _ in range(60):
        student.update(examples, sgd=optimizer)
    reloaded = spacy.util.load_model_from_config(student.config).from_bytes(
        student.to_bytes()
    )
    scores = reloaded.evaluate(examples)
    metrics = ["one_use_acc", "one_antecedent_acc", "one_relation_acc", "plural_f"]
    assert [scores[metric] for metric in metrics] == [1.0] * 4


def test_every_registered_name_has_an_entry_point(root):
    project = tomllib.loads((root / "pyproject.toml").read_text("utf8"))["project"]
    points = {
        name: EntryPoint(name, value, group)
        for group, values in project["entry-points"].items()
        for name, value in values.items()
    }
    source = Path(spacy_manaphor.__file__).parent
    pattern = re.compile(r'@registry\.(\w+)\(\s*"(spacy_manaphor\.[\w.]+)"')
    found = [
        m
        for file in source.rglob("*.py")
        for m in pattern.findall(file.read_text("utf8"))
    ]
    assert {name for _, name in found} == {
        n for n in points if n.startswith("spacy_manaphor.")
    }
    for registry, name in found:
        owner = "thinc" if registry == "optimizers" else "spacy"
        assert points[name].group == f"{owner}_{registry}"
        assert points[name].load() is spacy.registry.get(registry, name)


def test_fast_needs_no_torch_and_inference_no_training_code():
    result = run_python(
        f"""
import sys

class NotInstalled:
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] in ("torch", "transformers", "huggingface_hub"):
            raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, NotInstalled())
import importlib.metadata as metadata
found = metadata.entry_points
metadata.entry_points = lambda **kw: metadata.EntryPoints(
    point for point in found(**kw).select() if "transformers" not in point.value
) if kw else metadata.EntryPoints(
    point for dist in metadata.distributions() for point in dist.entry_points
    if "transformers" not in point.value
)
import spacy
nlp = spacy.load("en_core_web_sm")
for name in {COMPONENTS}:
    nlp.add_pipe(name, config={{"preset": "fast"}})
doc = nlp({TEXT!r})
print(doc._.one_anaphors[0].fill)
private = tuple("spacy_manaphor." + p for p in ("training", "papers", "evaluation"))
print([m for m in sys.modules if m.startswith(private)])
try:
    spacy.blank("en").add_pipe("one_classifier")(doc)
except ImportError as error:
    print(error)
"""
    )
    assert result.returncode == 0, result.stderr
    fill, imported, error = result.stdout.splitlines()
    assert (fill, imported) == ("kitten", "[]")
    assert "pip install spacy-transformers" in error
