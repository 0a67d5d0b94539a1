from pathlib import Path

import pytest
import spacy
from spacy.cli._util import app
from typer.testing import CliRunner

from spacy_manaphor import from_json, to_json
from spacy_manaphor.papers.gardiner import ranking, rules
from spacy_manaphor.papers.gardiner.counts import PhraseIndex
from spacy_manaphor.papers.gardiner.properties import property_heads
from spacy_manaphor.text.words import read_words

CONFIGS = Path(__file__).parents[3] / "configs" / "papers"


def system(name, **settings):
    return {"@architectures": f"spacy_manaphor.Gardiner{name}.v1", **settings}


def run(doc, classifier=None, **parts):
    nlp = spacy.blank("en")
    nlp.add_pipe("one_classifier", config={"model": classifier or system("Classifier")})
    if parts:
        nlp.add_pipe("one_antecedent", config=parts)
    return nlp(doc)


def places(doc, *wanted):
    words = read_words(doc)
    return words, *(words.lower.index(word) for word in wanted)


@pytest.fixture
def index(tmp_path):
    text = "A federal state. " * 2 + "No doubt. Brown wooden chair. A brown chair."
    PhraseIndex.from_texts([("text", text)]).to_disk(tmp_path / "index.npz")
    return str(tmp_path / "index.npz")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("One of the cats scratched me.", rules.OF_PLURAL),
        ("One of them might leave.", rules.OF_PLURAL),
        ("The problem was one of cost.", rules.OF_SINGULAR),
        ("I have one dog.", rules.QUANTIFIES),
        ("One might be excused for that.", rules.MODAL),
        ("One can only marvel at it.", rules.VERB_CHAIN),
        ("One never knows.", rules.ANIMATE),
        ("The red one fell.", rules.DEFAULT),
        ("She might want the brown one.", rules.DEFAULT),
    ],
)
def test_the_first_rule_that_fits_decides(base, text, rule):
    doc = run(base(text))
    assert rules.first_rule(*places(doc, "one")) == rule
    assert [use.use for use in doc._.one_uses] == [rule.use]


@pytest.mark.parametrize(
    ("tagged", "use"),
    [
        ("the/DT big/JJ one/NN", "anaphoric"),
        ("the/DT big/JJ one/CD", "numeric"),
        ("this/DT one/NN", "anaphoric"),
        ("the/DT first/JJ ones/NNS", "anaphoric"),
        ("one/NN who/WP", "anaphoric"),
        ("one/PRP can/MD", "anaphoric"),
        ("one/PRP knows/VBZ", "generic"),
    ],
)
def test_the_tag_method_reads_only_tags(base, tagged, use):
    words, tags = zip(*(pair.split("/") for pair in tagged.split()), strict=True)
    parse = {"heads": [0] * len(words), "deps": ["dep"] * len(words)}
    doc = spacy.tokens.Doc(base.vocab, list(words), tags=list(tags), **parse)
    assert run(doc, system("Classifier", method="tags"))._.one_uses[0].use == use


@pytest.mark.parametrize(
    ("method", "head"),
    [
        ("previous_phrase", "box"),
        ("previous_subject", "girl"),
        ("heuristic", "kitten"),
        ("salience", "kitten"),
    ],
)
def test_a_ranker_is_chosen_by_name(base, method, head):
    doc = base("The girl came home. She put a kitten in a box and fed a brown one.")
    [anaphor] = run(doc, model=system("Ranker", method=method))._.one_anaphors
    assert anaphor.antecedent_head.text == head
    assert to_json(from_json(base(doc.text), to_json(doc))) == to_json(doc)


def test_salience_matches_the_thesis_example_with_recency_added(base):
    doc = base("Angela heard noises. She made one.")
    words, subject, thing, one = places(doc, "angela", "noises", "one")
    for noun, published in ((subject, 210), (thing, 180)):
        assert ranking.salience(words, noun, noun) == published + 100
        assert ranking.salience(words, one, noun) == (published + 100) / 2


@pytest.mark.parametrize(
    ("text", "noun", "score"),
    [
        ("The question is a hard one.", "question", 100 + 50 + 100),
        ("I need a large hammer and a small one.", "hammer", 100 + 100 + 100),
        ("She bought a boat, a big one.", "boat", 100 + 100),
        ("The dog barked. She fed the big one.", "dog", 100),
    ],
)
def test_the_heuristic_adds_up_its_weights(base, text, noun, score):
    assert ranking.heuristic(*places(base(text), "one", noun)) == score


def test_pronouns_compete_only_on_request(base):
    text = "The boats were cheap, so she bought one."
    for pronouns, head in ((False, "boats"), (True, "she")):
        model = system("Ranker", method="previous_subject", pronouns=pronouns)
        [anaphor] = run(base(text), model=model)._.one_anaphors
        assert anaphor.antecedent_head.text == head


@pytest.mark.parametrize("before", ["", "I saw a dog. " + "It rained. " * 3])
def test_an_anaphor_without_candidates_has_no_antecedent(base, before):
    doc = run(base(f"{before}She wants the big one."), model=system("Ranker"))
    assert [anaphor.antecedent for anaphor in doc._.one_anaphors] == [None]


def test_properties_are_reduced_to_their_semantic_heads(base):
    doc = base("I want the very large one with red wings.")
    assert property_heads(*places(doc, "one")) == ["large", "wings"]


def test_counts_choose_the_noun_until_grammar_outweighs_them(base, index):
    text = "They wanted a state. The doubt killed the federal one."
    for grammar, head in ((False, "state"), (True, "doubt")):
        model = system("CountRanker", index=index, grammar=grammar)
        [anaphor] = run(base(text), model=model)._.one_anaphors
        assert anaphor.antecedent_head.text == head


def test_a_property_with_hits_is_inherited_and_one_without_contrasts(base, index):
    doc = base("She kept the black wooden chair and sold the brown one.")
    run(doc, model=system("Ranker"), sense=system("CountSense", index=index))
    [anaphor] = doc._.one_anaphors
    assert [span.text for span in anaphor.inherited] == ["wooden"]
    assert [span.text for span in anaphor.contrasting] == ["black"]
    assert (anaphor.relation, anaphor.fill) == ("contrasting", "wooden chair")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (system("Ranker", method="google"), "Choose one of: 'previous_phrase'"),
        (system("CountRanker", index="nowhere.npz"), "Build it with"),
        (system("CountSense", index=None, min_share=2.0), "from 0 to 1"),
    ],
)
def test_bad_settings_name_the_fix(model, message):
    with pytest.raises((OSError, ValueError), match=message):
        spacy.blank("en").add_pipe("one_antecedent", config={"model": model})


@pytest.mark.parametrize(
    ("config", "fill"), [("gardiner", "chair"), ("gardiner-counts", "wooden chair")]
)
def test_a_config_assembles_into_a_working_pipeline(tmp_path, index, config, fill):
    arguments = ["assemble", str(CONFIGS / f"{config}.cfg"), str(tmp_path / "out")]
    if config == "gardiner-counts":
        arguments += ["--paths.index", index]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0, result.output
    nlp = spacy.load(tmp_path / "out")
    doc = nlp("She kept the black wooden chair and sold the brown one.")
    [anaphor] = doc._.one_anaphors
    assert (anaphor.antecedent.text, anaphor.fill) == ("the black wooden chair", fill)
