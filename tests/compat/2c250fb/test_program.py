"""A user's program against the release: every public function, flag and name.

The presets' weights will change, so it asks them only what any good model knows.
"""

import csv
import io
import json
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import spacy_manaphor
from spacy_manaphor import (
    Member,
    OneAnaphor,
    OneUse,
    PluralAnaphor,
    from_json,
    from_turns,
    load,
    merge_chains,
    render,
    resolve_long,
    rewrite,
    to_json,
)
from spacy_manaphor.ray import Resolver

pytestmark = pytest.mark.usefixtures("stored")

COMPONENTS = ["one_classifier", "one_antecedent", "plural_clusterer"]
PAIR = "Ann met Tom at the station, and they walked home."
LIST = "Lena and Ivo came in. They sat by the fire."
KITTEN = "Take the black kitten or the brown one."
BOTH = f"{PAIR} {KITTEN}"
# It loads faster than the default.
SMALL = "en_core_web_sm"
ROBERTA = {
    "name": "FacebookAI/roberta-base",
    "revision": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}


def names(anaphor):
    return [member.name for member in anaphor.members]


def texts(spans):
    return [span.text for span in spans]


def named(registry, name, /, **settings):
    return {f"@{registry}": f"spacy_manaphor.{name}.v1", **settings}


def model(name, /, **settings):
    return named("architectures", name, **settings)


def blank(**components):
    nlp = spacy.blank("en")
    for name, config in components.items():
        nlp.add_pipe(name, config=config)
    return nlp


@pytest.fixture(scope="module")
def encoder(nlp):
    """The folder to which the release's encoder was downloaded."""
    from huggingface_hub import try_to_load_from_cache

    nlp(KITTEN)
    found = try_to_load_from_cache(
        ROBERTA["name"], "config.json", revision=ROBERTA["revision"]
    )
    return Path(found).parent


@pytest.fixture
def doc(nlp):
    return nlp(BOTH)


# Functions


def test_the_public_names():
    assert set(spacy_manaphor.__all__) >= {
        *("Member", "OneAnaphor", "OneUse", "PluralAnaphor", "from_json", "to_json"),
        *("from_turns", "load", "merge_chains", "render", "resolve_long", "rewrite"),
    }


def test_load_gives_the_components_in_order(nlp, fast_nlp):
    for pipeline in (nlp, fast_nlp):
        assert [n for n in pipeline.pipe_names if n in COMPONENTS] == COMPONENTS
        doc = pipeline(BOTH)
        assert names(doc._.plural_anaphors[0]) == ["Ann", "Tom"]
        assert doc._.one_anaphors[0].antecedent_head.text == "kitten"


def test_load_extends_a_language_with_a_local_encoder(base, encoder):
    mine = spacy.blank("en")
    assert load(preset="accurate", base=mine, encoder=encoder) is mine
    assert names(mine(base(PAIR))._.plural_anaphors[0]) == ["Ann", "Tom"]


def test_load_keeps_the_components_that_a_folder_has(base):
    nlp = load("fast", base=Path("pipelines/trained-vectors"))
    stored = next(srsly.read_jsonl("answers/trained-vectors.jsonl"))
    expected = pytest.approx(stored["plural_anaphors"][0]["score"], abs=0.001)
    assert nlp(base(PAIR))._.plural_anaphors[0].score == expected


def test_from_turns(nlp):
    turns = [("Ann", "I had lunch with Ravi."), ("Ann", "We talked for an hour.")]
    doc = from_turns(nlp=nlp, turns=turns)
    assert [(turn.label_, turn.text) for turn in doc.spans["turns"]] == turns
    assert names(doc._.plural_anaphors[0]) == ["Ann", "Ravi"]
    assert rewrite(doc.spans["turns"][-1]).text == "Ravi and I talked for an hour."


def test_rewrite(doc):
    pair, kitten = PAIR.replace("they", "Ann and Tom"), KITTEN.replace("one", "kitten")
    result = rewrite(doc)
    assert result.text == f"{pair} {kitten}"
    edit = result.edits[0]
    assert (doc.text[edit.start : edit.end], edit.replacement) == (
        "they",
        "Ann and Tom",
    )
    assert edit.anaphor.kind == "split"
    only_ones = rewrite(doc_or_span=doc, kinds=["one"], min_score=0.5)
    assert only_ones.text == f"{PAIR} {kitten}"
    assert rewrite(doc[:12], kinds=["split", "coordinated"]).text == pair
    assert rewrite(doc, kinds="split").text == f"{pair} {KITTEN}"


def test_render(doc):
    page = render(doc_or_span=doc)
    assert isinstance(page, str)
    assert "<html" in page and "kitten" in page
    assert "kitten" in page._repr_html_()
    assert "kitten" not in render(doc[:12])


def test_merge_chains(doc):
    ann, tom, they = (0, 3), (8, 11), (32, 36)
    assert merge_chains(doc=doc, clusters=[[ann]]) == [[ann, they], [tom, they]]
    assert merge_chains(doc, []) == [[ann, they], [tom, they]]
    doc.spans["coref_clusters_1"] = [doc[0:1]]
    for clusters in (doc.spans, [doc.spans["coref_clusters_1"]], [[doc[0:1]]]):
        chains = merge_chains(doc, clusters)
        assert list(map(texts, chains)) == [["Ann", "they"], ["Tom", "they"]]


def test_resolve_long(fast_nlp):
    text = f"{KITTEN}\n\n{LIST}"
    pieces = list(resolve_long(nlp=fast_nlp, text=text))
    assert "".join(piece.text for _, piece in pieces) == text
    ((start, they),) = (
        (offset + they.start_char, they)
        for offset, piece in pieces
        for they in piece._.plural_anaphors
    )
    assert (start, names(they)) == (text.index("They"), ["Lena", "Ivo"])


def test_json(nlp, doc):
    data = json.loads(json.dumps(to_json(doc=doc)))
    assert data["version"] >= 1
    assert data["plural_anaphors"][0]["word"] == [32, 36]
    assert len(data["one_uses"]) == len(data["one_anaphors"]) == 1
    restored = from_json(doc=nlp.make_doc(data["text"]), data=data)
    assert restored._.one_anaphors[0].fill == "kitten"


def test_results_survive_saving_and_retokenizing(nlp, doc):
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [
        *DocBin().from_bytes(packed).get_docs(nlp.vocab),
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
    ]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:6])
    for copy in (*copies, doc):
        assert texts(m.span for m in copy._.plural_anaphors[0].members) == [
            "Ann",
            "Tom",
        ]


def test_the_ray_resolver_takes_a_batch(encoder):
    resolver = Resolver(
        preset="accurate", base=SMALL, encoder=encoder, text_field="body"
    )
    batch = resolver({"id": [1, 2], "body": [KITTEN, None]})
    assert list(batch["id"]) == [1, 2]
    assert json.loads(batch["anaphora"][0])["one_anaphors"][0]["fill"] == "kitten"
    assert batch["anaphora"][1] == batch["anaphora_error"][0] == ""
    assert batch["anaphora_error"][1]


# Records


def test_attributes_are_none_until_a_component_runs(base):
    doc = base(BOTH)
    assert doc._.one_uses is doc._.one_anaphors is doc._.plural_anaphors is None
    assert doc[0]._.one_use is doc[0]._.one_anaphor is doc[0]._.plural_anaphor is None


def test_the_fields_of_a_one(nlp):
    doc = nlp(KITTEN)
    (use,), (one,) = doc._.one_uses, doc._.one_anaphors
    assert isinstance(use, OneUse) and isinstance(one, OneAnaphor)
    assert (doc[7]._.one_use, doc[7]._.one_anaphor) == (use, one)
    for record in (use, one):
        assert (record.token, record.start_char, record.end_char) == (doc[7], 35, 38)
        assert 0.5 < record.score <= 1
    assert (use.use, use.subtype) == ("anaphoric", None)
    assert (one.span.text, texts(one.modifiers)) == ("the brown one", ["brown"])
    assert (one.antecedent.text, one.antecedent_head) == ("the black kitten", doc[3])
    span, score = best = one.candidates[0]
    assert (span, score) == (best.span, best.score)
    assert span.text == "the black kitten"
    assert (one.antecedent_type, one.relation) == ("individual", "contrasting")
    assert (one.inherited, texts(one.contrasting), one.fill) == (
        [],
        ["black"],
        "kitten",
    )


def test_the_fields_of_a_plural(nlp):
    doc = nlp(f"{PAIR} Then they ate.")
    first, second = doc._.plural_anaphors
    assert isinstance(first, PluralAnaphor) and doc[8]._.plural_anaphor == first
    assert (first.token, first.start_char, first.end_char) == (doc[8], 32, 36)
    assert (first.kind, first.span.text, first.previous) == ("split", "they", None)
    assert 0.5 < first.score <= 1
    assert second.previous.token == first.token
    ann, tom = first.members
    assert isinstance(ann, Member)
    assert (ann.span.text, ann.head, ann.name) == ("Ann", doc[0], "Ann")
    assert ann.name_span.text == "Ann"
    assert ann.entity != tom.entity
    assert [member.entity for member in second.members] == [ann.entity, tom.entity]


def test_records_are_built_by_position(base):
    doc = base("One knows that Ann met Tom, and they took a cat and a big one.")
    doc._.one_uses = [
        OneUse(doc[0], "generic", "impersonal"),
        OneUse(doc[15], "anaphoric"),
    ]
    doc._.one_anaphors = [OneAnaphor(doc[15], doc[10:12], doc[11])]
    members = [Member(doc[3:4], doc[3]), Member(doc[5:6])]
    doc._.plural_anaphors = [PluralAnaphor(doc[8], "split", members)]
    assert doc[0]._.one_use.subtype == "impersonal"
    assert doc[15]._.one_anaphor.antecedent.text == "a cat"
    assert [m.head.text for m in doc[8]._.plural_anaphor.members] == ["Ann", "Tom"]


def test_records_are_built_by_keyword(base):
    doc = base("Ann met Tom. They took a big oak box and a small one, and they left.")
    word = {"token": doc[13], "start_char": 49, "end_char": 52, "score": 0.5}
    use = OneUse(**word, use="anaphoric", subtype=None)
    one = OneAnaphor(
        **word,
        antecedent=doc[6:10],
        antecedent_head=doc[9],
        span=doc[11:14],
        modifiers=[doc[12:13]],
        candidates=[(doc[6:10], 0.5)],
        antecedent_type="individual",
        relation="contrasting",
        inherited=[doc[8:9]],
        contrasting=[doc[7:8]],
        fill="oak box",
    )
    members = [
        Member(
            span=doc[0:1], head=doc[0], name="Ann Lee", name_span=doc[0:1], entity=3
        ),
        Member(span=doc[2:3], head=doc[2], name="Tom", name_span=doc[2:3], entity=7),
    ]
    first = PluralAnaphor(token=doc[4], kind="split", members=members)
    second = PluralAnaphor(
        token=doc[16],
        kind="split",
        members=members,
        span=doc[16:17],
        previous=first,
        start_char=58,
        end_char=62,
        score=0.25,
    )
    doc._.one_uses, doc._.one_anaphors = [use], [one]
    doc._.plural_anaphors = [first, second]
    assert (doc._.one_uses, doc._.one_anaphors) == ([use], [one])
    assert doc._.plural_anaphors == [first, second]
    assert doc._.plural_anaphors[1].previous == first


# Components and registered names


def test_factory_settings(base):
    shared = {"preset": "fast", "model": None, "encoder": None, "threshold": 0.1}
    nlp = blank(
        one_classifier={**shared, "scorer": named("scorers", "UseScorer")},
        one_antecedent={
            **shared,
            "sense": None,
            "scorer": named("scorers", "AntecedentScorer"),
        },
        plural_clusterer={
            **shared,
            "chains_prefix": "coref_clusters",
            "scorer": named("scorers", "PluralScorer"),
        },
    )
    doc = base(f"Beth smiled. The nurse met Tom, and they walked home. {KITTEN}")
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[3:5]]
    doc = nlp(doc)
    assert doc._.one_anaphors[0].fill == "kitten"
    assert names(doc._.plural_anaphors[0]) == ["Beth", "Tom"]
    assert [nlp.get_pipe(name).threshold for name in COMPONENTS] == [0.1] * 3


def test_a_threshold_drops_links_and_keeps_scores(base):
    nlp = spacy.load("pipelines/trained-vectors")
    for name in COMPONENTS[1:]:
        nlp.get_pipe(name).threshold = 1
    (they,), (one,) = (
        nlp(base(PAIR))._.plural_anaphors,
        nlp(base(KITTEN))._.one_anaphors,
    )
    assert (they.kind, they.members, one.antecedent) == ("unresolved", [], None)
    assert they.score > 0.5 and one.score > 0.5


def test_the_reader_and_the_scorers():
    nlp = spacy.load("pipelines/trained-vectors")
    settings = {"path": "corpus.spacy", "give_uses": True, "check_labels": True}
    corpus = spacy.registry.resolve({"corpus": named("readers", "Corpus", **settings)})
    scores = nlp.evaluate(list(corpus["corpus"](nlp)))
    perfect = (
        "one_use_acc one_anaphoric_f one_antecedent_acc one_type_acc one_relation_acc "
        "one_fill_acc plural_p plural_r plural_f plural_split_f plural_exact "
        "plural_left_alone plural_kind_acc"
    ).split()
    assert {key: scores[key] for key in perfect} == dict.fromkeys(perfect, 1.0)


def test_the_architectures_train_in_a_loop(base):
    shared = {
        "encoder": model("VectorEncoder"),
        "features": named("misc", "ParseFeatures"),
        "width": 8,
        "rows": 64,
    }
    nouns, mentions = named("misc", "NounSuggester"), named("misc", "MentionSuggester")
    plurals = {"finder": named("misc", "PluralFinder"), "suggester": mentions}
    nlp = blank(
        one_classifier={"model": model("UseClassifier", **shared)},
        one_antecedent={
            "model": model("AntecedentRanker", suggester=nouns, **shared),
            "sense": model("SenseModel", **shared),
        },
        plural_clusterer={
            "model": model("PluralResolver", node_width=8, **plurals, **shared)
        },
    )
    gold = list(DocBin().from_disk("corpus.spacy").get_docs(nlp.vocab))[:4]
    examples = [Example(base(doc.text), doc) for doc in gold]
    spacy.util.fix_random_seed(0)
    optimizer = nlp.initialize(lambda: examples)
    first, *_, last = (nlp.update(examples, sgd=optimizer) for _ in range(30))
    assert all(last[name] < first[name] for name in COMPONENTS)


def test_the_transformer_encoders_arguments_and_cache(base, tmp_path):
    encoder = model(
        "TransformerEncoder", **ROBERTA, fingerprint="b245a2eaf2e81429", layers=2
    )
    features = named("misc", "ParseFeatures")
    uses = model("UseClassifier", encoder=encoder, features=features, width=8, rows=64)
    nlp = blank(one_classifier={"model": uses})
    callback = named("callbacks", "CacheEncodings", path=str(tmp_path))
    nlp.config["initialize"]["before_init"] = callback
    gold = base(KITTEN)
    gold._.one_uses = [OneUse(gold[7], "anaphoric")]
    nlp.initialize(lambda: [Example(base(KITTEN), gold)])
    assert len(nlp(base(KITTEN))._.one_uses) == 1
    assert any(tmp_path.iterdir())


@spacy.registry.misc("compat.OnlyWe.v1")
def make_finder():
    return lambda words, stretch: [i for i in stretch if words.lower[i] == "we"]


@spacy.registry.misc("compat.AllBut.v1")
def make_suggester(word: str):
    return lambda words, stretch: [
        i for i in stretch if words.tag[i].startswith("NN") and words.text[i] != word
    ]


def test_a_users_finder_and_suggesters(base):
    def without(word):
        return {"@misc": "compat.AllBut.v1", "word": word}

    changes = {
        "components.plural_clusterer.model.finder": {"@misc": "compat.OnlyWe.v1"},
        "components.plural_clusterer.model.suggester": without("Tom"),
        "components.one_antecedent.model.suggester": without("kitten"),
    }
    nlp = spacy.load("pipelines/trained-vectors", config=changes)
    (we,) = nlp(base("Ann met Tom and they left, but we stayed."))._.plural_anaphors
    assert we.token.text == "we"
    assert "Tom" not in names(we)
    doc = nlp(base("At the shop, take the black kitten or the brown one."))
    assert texts(span for span, _ in doc._.one_anaphors[0].candidates) == ["the shop"]


class Rules:
    """Needs no training: gives the last word but one the same record in every Doc."""

    def __init__(self, fields):
        self.fields = fields

    def predict(self, docs):
        words = ([doc[-2].idx, doc[-1].idx] for doc in docs)
        return [[{"word": word, "score": 1.0, **self.fields}] for word in words]

    def describe(self, doc, record):
        start, end = record["antecedent_head"]
        return {"relation": "additional", "fill": doc.text[start:end].upper()}


@spacy.registry.architectures("compat.Rules.v1")
def make_rules(fields: dict):
    return Rules(fields)


def rules(**fields):
    return {"@architectures": "compat.Rules.v1", "fields": fields}


def test_a_users_untrained_systems(base, tmp_path):
    ranker = rules(antecedent=[5, 21], antecedent_head=[15, 21])
    blank(
        one_classifier={"model": rules(use="anaphoric")},
        one_antecedent={"model": ranker, "sense": rules()},
    ).to_disk(tmp_path)
    (one,) = spacy.load(tmp_path)(base(KITTEN))._.one_anaphors
    assert (one.antecedent.text, one.fill) == ("the black kitten", "KITTEN")

    group = rules(kind="group", members=[{"head": [0, 4], "span": [0, 4]}])
    doc = blank(plural_clusterer={"model": group})(base("Dogs ran and I fed them."))
    assert doc._.plural_anaphors[0].members[0].head.text == "Dogs"


@pytest.mark.parametrize("method", ["rules", "tags"])
def test_gardiners_classifier(base, method):
    nlp = blank(one_classifier={"model": model("GardinerClassifier", method=method)})
    assert nlp(base("The journey took one day."))._.one_uses[0].use == "numeric"


PHRASES = "papers/phrases.npz"
RANKERS = [
    *(
        model("GardinerRanker", method=method, pronouns=False)
        for method in ("previous_phrase", "previous_subject", "heuristic", "salience")
    ),
    model("GardinerCountRanker", index=PHRASES, grammar=True, pronouns=False),
]


@pytest.mark.parametrize("ranker", RANKERS)
def test_gardiners_rankers(base, ranker):
    nlp = blank(
        one_classifier={"model": model("GardinerClassifier")},
        one_antecedent={"model": ranker},
    )
    (one,) = nlp(base("The black kitten hissed at the brown one."))._.one_anaphors
    assert (one.antecedent_head.text, one.fill) == ("kitten", None)


@pytest.mark.parametrize(
    ("index", "match", "fill"),
    [
        (None, "phrase", "table"),
        (PHRASES, "phrase", "oak table"),
        (PHRASES, "page", "oak table"),
    ],
)
def test_gardiners_sense(base, index, match, fill):
    sense = model("GardinerCountSense", index=index, match=match, min_share=0.1)
    nlp = blank(
        one_classifier={"model": model("GardinerClassifier")},
        one_antecedent={
            "model": model("GardinerRanker", method="previous_phrase"),
            "sense": sense,
        },
    )
    doc = nlp(base("Sam likes oak tables. He has a small one."))
    assert doc._.one_anaphors[0].fill == fill


VALA = [
    *(
        model("ValaBaseline", method=method)
        for method in ("recent-2", "recent-3", "recent-4", "random", "rule", "lee")
    ),
    model("ValaClusterer", path="papers/vala", similarity="tree", trained_on="corpus"),
    model(
        "ValaClusterer",
        path="papers/vala",
        similarity="lcs",
        trained_on="pride",
        shortlist=5,
    ),
]


@pytest.mark.parametrize("system", VALA)
def test_valas_systems(base, system):
    nlp = blank(plural_clusterer={"model": {**system, "spans_key": "people"}})
    doc = base(LIST)
    doc.spans["people"] = [doc[0:1], doc[2:3]]
    assert names(nlp(doc)._.plural_anaphors[0]) == ["Lena", "Ivo"]


def test_gardiners_statistics(python_m, tmp_path):
    command = "spacy_manaphor.papers.gardiner", "--statistics", "corpus.spacy"
    printed = python_m(*command)
    assert printed.status == 0, printed.err
    assert "| subject |" in printed.out
    assert python_m(*command, "--output", tmp_path / "tables.md").status == 0
    assert (tmp_path / "tables.md").read_text(encoding="utf-8") == printed.out


# The command


@pytest.fixture(scope="module")
def story(stored):
    Path("story.txt").write_text(f"{BOTH}\n")
    return "story.txt"


@pytest.mark.parametrize("flag", ["--help", "-h", "--version"])
def test_help_and_version(manaphor, flag):
    assert "manaphor" in manaphor(flag)


def test_resolve_with_a_local_encoder(manaphor, story, encoder):
    printed = manaphor(
        f"resolve {story} --base {SMALL} --preset accurate --encoder", encoder
    )
    assert "Ann + Tom" in printed


def test_resolve_standard_input(manaphor, monkeypatch, tmp_path):
    (tmp_path / "input").write_text(json.dumps({"id": 7, "body": BOTH}))
    with (tmp_path / "input").open() as typed:
        monkeypatch.setattr("sys.stdin", typed)
        printed = manaphor(
            f"resolve - --preset fast --base {SMALL} -f text --kinds one,coordinated "
            "--min-score 0.1 --threshold 0.1 --input-format jsonl --text-field body "
            "--workers 1 --quiet"
        )
    body = f"{PAIR} Take the black kitten or the brown kitten."
    assert json.loads(printed) == {"id": 7, "body": body}


def test_resolve_to_csv(manaphor, story):
    printed = manaphor(f"resolve {story} --preset fast --base {SMALL} --format csv")
    rows = list(csv.DictReader(io.StringIO(printed.removeprefix("\ufeff"))))
    columns = (
        "source anaphor start_char end_char kind score mention mention_start_char "
        "mention_end_char head entity name antecedent_type relation inherited "
        "contrasting fill"
    ).split()
    assert list(rows[0])[: len(columns)] == columns
    assert [(row["kind"], row["head"]) for row in rows] == [
        ("split", "Ann"),
        ("split", "Tom"),
        ("one", "kitten"),
    ]


@pytest.mark.parametrize(
    ("options", "name", "mark"),
    [
        ("-f html --input-format auto", "story.txt.html", "<html"),
        ("-f conllu --input-format text", "story.txt.conllu", "SplitAnte="),
        ("-f pretty", "story.txt.pretty.txt", "Ann + Tom"),
    ],
)
def test_resolve_to_a_folder(manaphor, story, options, name, mark, tmp_path):
    manaphor(f"resolve {story} --preset fast --base {SMALL} {options} -q -o", tmp_path)
    assert mark in (tmp_path / name).read_text(encoding="utf-8")


def test_validate_and_convert(manaphor, base, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "text.txt").write_text(BOTH)
    place = {"source": "mine", "file": "text.txt", "start": 0, "end": len(PAIR)}
    labels = [{"word": [32, 36], "kind": "split", "members": [[[0, 3]], [[8, 11]]]}]
    srsly.write_jsonl(tmp_path / "gold.jsonl", [{**place, "plurals": labels}])
    options = "--base", SMALL, "--upstream", tmp_path
    assert "plurals 1" in manaphor("validate", tmp_path / "gold.jsonl", *options)
    manaphor("convert", tmp_path / "gold.jsonl", tmp_path / "gold.spacy", *options)
    (doc,) = DocBin().from_disk(tmp_path / "gold.spacy").get_docs(base.vocab)
    assert (doc.text, doc._.plural_anaphors[0].kind) == (PAIR, "split")


def test_init_config(manaphor, encoder, tmp_path):
    path = tmp_path / "config.cfg"
    path.touch()
    manaphor(
        "init-config --train corpus.spacy --dev corpus.spacy --from-scratch --force "
        "--components one_classifier,one_antecedent --preset accurate "
        f"--base {SMALL} --encoder",
        encoder,
        path,
    )
    config = spacy.util.load_config(path)
    assert config["paths"]["train"] == config["paths"]["dev"] == "corpus.spacy"
    assert "@architectures" in config["components"]["one_classifier"]["model"]
    assert Path(config["components"]["one_classifier"]["encoder"]) == encoder.resolve()
    assert "plural_clusterer" in config["training"]["frozen_components"]
