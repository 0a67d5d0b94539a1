"""Made stored/, once, with release 2c250fb installed. It runs with no other version.

Usage: python make.py CHECKOUT_OF_THE_RELEASE OUTPUT_FOLDER
"""

import io
import re
import runpy
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stdout, suppress
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace
from unittest.mock import patch

import spacy
import srsly
from spacy.tokens import DocBin
from spacy_manaphor.training.install import install
from thinc.api import Adam, Config, fix_random_seed

from spacy_manaphor import from_json, from_turns, load, resolve_long, rewrite, to_json
from spacy_manaphor.cli import app
from spacy_manaphor.papers.gardiner.counts import PhraseIndex
from spacy_manaphor.training.corpus import as_example

COMPONENTS = {
    "one_classifier": "one_uses",
    "one_antecedent": "one_anaphors",
    "plural_clusterer": "plural_anaphors",
}


def at(text, word):
    """The offsets of a word. "they#2" is the second "they"."""
    word, _, count = word.partition("#")
    return list(list(re.finditer(rf"\b{word}\b", text))[int(count or 1) - 1].span())


def use(text, word, use, **fields):
    return {"text": text, "ones": [{"word": at(text, word), "use": use, **fields}]}


def one(text, word, head, kind, relation, fill, inherited=(), contrasting=()):
    return use(
        text,
        word,
        "anaphoric",
        head=at(text, head),
        antecedent_type=kind,
        relation=relation,
        inherited=[at(text, modifier) for modifier in inherited],
        contrasting=[at(text, modifier) for modifier in contrasting],
        fill=fill,
    )


def plural(text, words, kind, *members):
    """A member lists the heads of its mentions."""
    heads = [[at(text, head) for head in member.split()] for member in members]
    labels = [
        {"word": at(text, word), "kind": kind, "members": heads}
        for word in words.split()
    ]
    return {"text": text, "plurals": labels}


SHOPPING = "Ivo met Lena. They looked at a large oak table, but bought a small one."
# Longer than a window reaches back, so its scores depend on where the window starts.
VILLAGE = (
    "The village lay at the foot of a steep hill. A narrow road ran past the church "
    "and down to the river, where an old mill stood among the willows. In winter the "
    "water rose over the meadow, and the bridge was often closed for a week. In summer "
    "the lane was white with dust. The baker opened his shop before dawn, and the "
    "smell of bread drifted across the square. A clock on the town hall struck every "
    "hour. The school had a single room, a stove and a faded map of the world. Behind "
    "the inn there was a garden with a pear tree and a deep well. The post came by van "
    "at noon, and the bus left for the coast soon after lunch. Nothing much had "
    "changed since the war. The station was now a library, and the forge had become a "
    "garage. On Saturday a market filled the main street with noise. By evening the "
    "place was quiet again, and the moon rose slowly over the wood.\n\n"
    "Nora found Felix at the gate, and they went into the kitchen. The red kettle was "
    "broken, so Nora used the green one."
)
GOLD = [
    plural(
        "Ann met Tom at the station, and they walked home.",
        "they",
        "split",
        "Ann",
        "Tom",
    ),
    plural(
        "Lena and Ivo came in. They sat by the fire.",
        "They",
        "coordinated",
        "Lena",
        "Ivo",
    ),
    one(
        "Take the black kitten or the brown one.",
        "one",
        "kitten",
        "individual",
        "contrasting",
        "kitten",
        [],
        ["black"],
    ),
    one(
        "The shop sells oak tables, and a small one costs little.",
        "one",
        "tables",
        "kind",
        "additional",
        "oak table",
        ["oak"],
    ),
    plural(
        "The dogs barked at the gate, and then they ran away.", "they", "group", "dogs"
    ),
    plural("They say that it will rain tomorrow.", "They", "none"),
    plural("They never answered my letter.", "They", "unresolved"),
    plural(
        "Mary came home late. She phoned Peter, and they talked for an hour. "
        "Then they said goodbye.",
        "they they#2",
        "split",
        "Mary She",
        "Peter",
    ),
    plural(
        "I met Ravi in the park, and we ate lunch together.", "we", "split", "I", "Ravi"
    ),
    plural(
        "Alice greeted Ben. Then Carol arrived, and the three went to dinner.",
        "three",
        "split",
        "Alice",
        "Ben",
        "Carol",
    ),
    plural(
        "A nurse spoke to a porter. Both were tired.",
        "Both",
        "split",
        "nurse",
        "porter",
    ),
    one(
        "Mia has an umbrella, and Tom wants one too.",
        "one",
        "umbrella",
        "individual",
        "identical",
        "an umbrella",
    ),
    one(
        "I bought six cups, but the blue ones broke.",
        "ones",
        "cups",
        "set",
        "additional",
        "cups",
    ),
    use("The journey took one day.", "one", "numeric"),
    use("Sam fed one of the cats.", "one", "partitive"),
    use("One should never waste food.", "One", "generic", subtype="impersonal"),
    use("No one came to the door.", "one", "generic", subtype="indefinite"),
    use("Jane is not one to complain.", "one", "generic", subtype="person"),
    use("The sisters love one another.", "one", "idiomatic"),
    use("The code is written in ones and zeros.", "ones", "object"),
    plural(SHOPPING, "They", "split", "Ivo", "Lena")
    | one(
        SHOPPING,
        "one",
        "table",
        "individual",
        "contrasting",
        "oak table",
        ["oak"],
        ["large"],
    ),
    plural(VILLAGE, "they", "split", "Nora Nora#2", "Felix")
    | one(VILLAGE, "one", "kettle", "individual", "contrasting", "kettle", [], ["red"]),
]
TEXTS = [record["text"] for record in GOLD]
# Any good model gets these right.
EASY = [TEXTS[0], TEXTS[2], TEXTS[4], TEXTS[12]]
CHAT = [
    ("Ann", "I had lunch with Ravi."),
    ("Ben", "That sounds nice."),
    ("Ann", "We talked about the budget."),
]
LONG = (
    "The day was cold. Ann met Tom at the station, and they bought a red kettle.\n\n"
    "They soon wanted a larger one."
)


def manaphor(*args):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())) as out, suppress(SystemExit):
        app(args)
    out.flush()
    return out.buffer.getvalue()


def read_docs(path):
    return list(DocBin().from_disk(path).get_docs(base.vocab))


def gist(record):
    """What the gold data says of a record, in a form that an answer shares."""
    keys = "word use subtype antecedent_head antecedent_type relation kind"
    lists = "inherited", "contrasting"
    return [record.get(k) for k in keys.split()], [record.get(k) or [] for k in lists]


def is_right(found, gold):
    members = found.get("members", []), gold.get("members", [])
    return (
        gist(found) == gist(gold)
        and len(members[0]) == len(members[1])
        and all(a["head"] in b["mentions"] for a, b in zip(*members, strict=True))
    )


def pairs(doc, gold, attribute):
    return zip(to_json(doc)[attribute], to_json(gold)[attribute] or [], strict=True)


def without_links(doc):
    """The gold Doc, as labelled by someone who found no antecedents."""
    data = to_json(doc)
    data["one_anaphors"] = [
        {"word": anaphor["word"], "antecedent_head": None}
        for anaphor in data["one_anaphors"] or []
    ]
    for anaphor in data["plural_anaphors"] or []:
        if anaphor["members"]:
            anaphor.update(kind="unresolved", members=[])
    return from_json(doc.copy(), data)


def train(pipe, every=50):
    """Every answer must be right and clear, yet its score far from 1.

    So the classifier stops early, and the others lose their links now and then.
    """
    attribute = COMPONENTS[pipe.name]
    examples = [as_example(doc, give_uses=True) for doc in corpus]
    doubts = [as_example(without_links(doc), give_uses=True) for doc in corpus]
    pipe.initialize(lambda: examples)
    optimizer = Adam(0.003, grad_clip=0)
    steps, least = (0, 0.8) if attribute == "one_uses" else (250, 0.52)
    for step in range(1000):
        batch = [
            doubts[n] if (step + n) % every == 0 else example
            for n, example in enumerate(examples)
        ]
        optimizer.learn_rate = 0.003 * max(0.05, 1 - step / 250)
        pipe.update(batch, sgd=optimizer, drop=0.1)
        if step >= steps and all(
            is_right(found, gold) and found["score"] >= least
            for eg in examples
            for found, gold in pairs(pipe(eg.predicted.copy()), eg.reference, attribute)
        ):
            return
    raise RuntimeError(f"{pipe.name} did not learn")


def tiny(preset, component, width=16):
    config = Config().from_disk(checkout / "configs" / preset / f"{component}.cfg")
    parts = dict(config["components"][component])
    del parts["factory"]
    sizes = {"width": width, "node_width": width, "rows": 128}
    return {
        name: {key: sizes.get(key, value) for key, value in part.items()}
        for name, part in parts.items()
    }


def blank(**settings):
    nlp = spacy.blank("en")
    for name, config in settings.items():
        nlp.add_pipe(name, config=config)
    return nlp


def store(name, nlp, texts=TEXTS):
    nlp.to_disk(f"pipelines/{name}")
    saved = spacy.load(f"pipelines/{name}")
    answers = [to_json(saved(base(text))) for text in texts]
    srsly.write_jsonl(f"answers/{name}.jsonl", answers)


def check(name):
    answers = srsly.read_jsonl(f"answers/{name}.jsonl")
    for answer, gold in zip(answers, map(to_json, corpus), strict=True):
        for key in COMPONENTS.values():
            both = zip(answer[key], gold[key] or [], strict=True)
            assert all(is_right(*pair) for pair in both), (name, answer)


def make_pipelines():
    weights = Path(mkdtemp())
    for preset, name in (("fast", "vectors"), ("accurate", "transformer")):
        fix_random_seed(0)
        nlp = blank(**{c: tiny(preset, c) for c in COMPONENTS})
        for _, pipe in nlp.pipeline:
            # The transformer's scores are compared more loosely.
            train(pipe, every=8 if name == "transformer" else 50)
        store(f"trained-{name}", nlp)
        check(f"trained-{name}")
        with patch("spacy_manaphor.training.install.preset_folder", weights.joinpath):
            install(Path(f"pipelines/trained-{name}"), preset)

    with patch("spacy_manaphor.pipe.preset_folder", weights.joinpath):
        fast = load("fast", base=spacy.blank("en"))
        store("preset-fast", fast)
        Path("preset-fast.bytes").write_bytes(fast.to_bytes())
        # A config may name the default preset, or leave it out.
        default = blank(one_classifier={})
        store("preset-accurate", load("accurate", base=default))
        sense = tiny("fast", "one_antecedent", width=12)["sense"]
        nlp = blank(
            one_classifier={"preset": "fast", "threshold": 0.25},
            one_antecedent={"preset": "fast", "sense": sense},
            plural_clusterer={"preset": "fast", "chains_prefix": "coref_clusters"},
        )
        train(nlp.get_pipe("one_antecedent"))
        store("preset-own-sense", nlp)
    for name in ("preset-fast", "preset-accurate", "preset-own-sense"):
        check(name)


def make_papers():
    phrases = (
        "A brown kitten slept beside a black kitten. The brown kitten woke up. "
        "Small tables are cheap, and small oak tables are strong."
    )
    index = "papers/phrases.npz"
    PhraseIndex.from_texts([("phrases", phrases)]).to_disk(Path(index))
    fixtures = runpy.run_path(str(checkout / "tests/papers/vala/conftest.py"))
    folders = SimpleNamespace(mktemp=lambda name: Path(mkdtemp()))
    shutil.copytree(fixtures["built"].__wrapped__(base, folders).models, "papers/vala")

    def system(name, **settings):
        return {"@architectures": f"spacy_manaphor.{name}.v1", **settings}

    nlp = blank(
        one_classifier={"model": system("GardinerClassifier")},
        one_antecedent={
            "model": system("GardinerCountRanker", index=index, grammar=False),
            "sense": system("GardinerCountSense", index=index),
        },
        plural_clusterer={"model": system("ValaClusterer", path="papers/vala")},
    )
    store("papers", nlp, [*TEXTS[:3], "Sam likes oak tables. He has a small one."])


def make_results():
    nlp = load()
    docs = list(nlp.pipe([*TEXTS[:6], *TEXTS[7:16], SHOPPING]))
    docs.append(from_turns(nlp, CHAT))
    nlp.max_length = 90
    docs += [piece for _, piece in resolve_long(nlp, LONG)]
    doubtful = spacy.load("pipelines/trained-vectors")
    for _, pipe in doubtful.pipeline:
        pipe.threshold = 1
    docs.append(doubtful(base(SHOPPING)))
    DocBin(docs=docs, store_user_data=True).to_disk("docs.spacy")
    srsly.write_jsonl("docs.jsonl", map(to_json, docs))
    srsly.write_json("answers/rewritten.json", [rewrite(doc).text for doc in docs])

    Path("inputs").mkdir()
    Path("inputs/first.txt").write_text(f"{EASY[0]}\n")
    lines = [{"id": n, "text": text} for n, text in enumerate(EASY)]
    srsly.write_jsonl("inputs/second.jsonl", lines)
    Path("inputs/third.txt").write_text(f"{EASY[1]}\n")
    more = [TEXTS[n] for n in (1, 5, 7, 8, 10, 13, 14, 15, 20)]
    srsly.write_jsonl("more.jsonl", ({"text": text} for text in more))
    for suffix in ("jsonl", "conllu"):
        exported = manaphor("resolve", "inputs", "more.jsonl", "--format", suffix)
        Path(f"resolved.{suffix}").write_bytes(exported)
        converted = f"{mkdtemp()}/gold.spacy"
        manaphor("convert", f"resolved.{suffix}", converted)
        labels = map(to_json, read_docs(converted))
        srsly.write_jsonl(f"answers/converted-{suffix}.jsonl", labels)
    Path("more.jsonl").unlink()


KILLED_RUN = """
import os
from spacy_manaphor.cli import app, folder

advance = folder.OutputFolder.advance

def advance_or_die(self, job, out, problem):
    if job.documents == 2:
        out.flush()
        os._exit(9)
    advance(self, job, out, problem)

folder.OutputFolder.advance = advance_or_die
app("resolve inputs --preset fast --format jsonl --output half-finished".split())
"""

checkout, output = (Path(arg).resolve() for arg in sys.argv[1:])
base = spacy.load("en_core_web_md")
for part in ("answers", "pipelines"):
    (output / part).mkdir(parents=True)
with chdir(output):
    srsly.write_jsonl("corpus.jsonl", GOLD)
    manaphor("convert", "corpus.jsonl", "corpus.spacy")
    corpus = read_docs("corpus.spacy")
    srsly.write_jsonl("answers/corpus.jsonl", map(to_json, corpus))
    # The small base trains faster.
    small = "--base", "en_core_web_sm"
    manaphor("convert", "corpus.jsonl", "train.spacy", *small)
    data = "--train", "train.spacy", "--dev", "train.spacy", *small
    manaphor("init-config", "from-preset.cfg", "--preset", "fast", *data)
    manaphor("init-config", "from-scratch.cfg", "--from-scratch", *data)
    make_papers()
    make_pipelines()
    make_results()
    assert subprocess.run([sys.executable, "-c", KILLED_RUN]).returncode == 9
