"""How plural_clusterer gets its entities: from a tracker, the user, or by itself."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example
from thinc.api import Adam

from spacy_manaphor import Entity, from_json, from_turns, resolve_long, to_json
from spacy_manaphor.models.encoders.bert import Bert
from spacy_manaphor.output.json import join_json
from spacy_manaphor.pipeline.presets import ANAPHOR_COMPONENTS, preset_folder

STORY = (
    "Miss Vane met a nurse, and they danced. Nora Vane saw Tom. “We are late,” she "
    "said, “and you are slow.” The two friends ran, and we watched them."
)
RAIN = "The rain fell on the fields all day, and the river rose by an inch.\n\n"
CHAINED = "Mrs. Reed came in. Beth was there. She met Tom and they left."


def blank(*components, preset="fast"):
    nlp = spacy.blank("en")
    for name in components:
        nlp.add_pipe(name, config={"preset": preset})
    return nlp


@pytest.fixture(scope="module")
def three():
    """The released lines, with no tracker."""
    nlp = spacy.load("en_core_web_md")
    for name in ANAPHOR_COMPONENTS:
        nlp.add_pipe(name, config={"preset": "fast"})
    return nlp


def plurals(doc):
    return to_json(doc)["plural_anaphors"]


def names(doc):
    return [member.name for member in doc._.plural_anaphors[-1].members]


def test_one_name_of_a_list_is_not_the_group(nlp):
    said = (
        "Who's calling?",
        "Marie and Kate.",
        "Decline the call, but send them a message.",
    )
    turns = list(zip(("user", "agent", "user"), said, strict=True))
    assert names(from_turns(nlp, turns)) == ["Marie", "Kate"]


def test_it_answers_the_same_without_a_tracker(three, fast_nlp):
    doc = three(STORY)
    assert plurals(doc) == plurals(fast_nlp(STORY))
    assert doc._.entities is doc._.quotations is None


def test_so_it_does_in_a_long_text(three, fast_nlp, monkeypatch):
    text = f"{STORY}\n\n{RAIN * 20}" * 3
    joined = []
    for nlp in (three, fast_nlp):
        monkeypatch.setattr(nlp, "max_length", 900)
        joined.append(join_json(resolve_long(nlp, text)))
    assert joined[0]["plural_anaphors"] == joined[1]["plural_anaphors"] != []
    assert "entities" not in joined[0]


@pytest.mark.parametrize("again", [None, "plural_clusterer"])
def test_running_again_changes_nothing(base, again):
    nlp = blank("entity_tracker", "plural_clusterer")
    doc = nlp(base(STORY))
    first = to_json(doc)
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    for same in (doc, *DocBin().from_bytes(packed).get_docs(base.vocab)):
        assert to_json((nlp.get_pipe(again) if again else nlp)(same)) == first


def test_every_member_is_an_entity(fast_nlp):
    doc = fast_nlp(STORY)
    members = [m for a in doc._.plural_anaphors for m in (*a.members, *a.known)]
    assert {member.entity for member in members} <= {e.id for e in doc._.entities}


def test_entities_that_are_set_by_hand_win(base):
    doc = base("Ann met Tom. She thanked him and they left.")
    doc._.entities = [
        Entity(7, "Ann Lee", kind="person", mentions=[doc[0], doc[4]]),
        Entity(3, "Tom Hale", kind="person", mentions=[doc[2], doc[6]]),
    ]
    given = doc._.entities
    (they,) = blank("plural_clusterer")(doc)._.plural_anaphors
    assert [member.entity for member in they.members] == [7, 3]
    assert doc._.entities == given


def test_a_corrected_entity_survives_another_run(base):
    nlp = blank("entity_tracker", "plural_clusterer")
    doc = nlp(base("Ann met Tom and they left."))
    doc._.entities = [replace(entity, kind="thing") for entity in doc._.entities]
    nlp.get_pipe("plural_clusterer")(doc)
    assert {entity.kind for entity in doc._.entities} == {"thing"}


@pytest.mark.parametrize("first", [[], ["entity_tracker"]])
@pytest.mark.parametrize(
    ("start", "stop", "name"), [(0, 2, "Mrs. Reed"), (5, 6, "Beth")]
)
def test_it_takes_another_resolvers_chains(base, first, start, stop, name):
    nlp = blank(*first, "plural_clusterer")
    nlp.get_pipe("plural_clusterer").chains_prefix = "coref"
    doc = base(CHAINED)
    doc.spans["coref_1"] = [doc[start:stop], doc[9:10]]
    (they,) = nlp(doc)._.plural_anaphors
    assert {member.head.text: member.name for member in they.members}["She"] == name
    assert not first or doc[9]._.entity.name == name


def test_a_threshold_drops_the_known_members_too(base):
    nlp = blank("plural_clusterer")
    scores = [anaphor.score for anaphor in nlp(base(STORY))._.plural_anaphors]
    nlp.get_pipe("plural_clusterer").threshold = 1
    anaphors = nlp(base(STORY))._.plural_anaphors
    assert [anaphor.score for anaphor in anaphors] == scores
    assert not any(a.members or a.known or a.previous for a in anaphors if a.score < 1)


def test_its_tracker_is_saved_with_it_but_shipped_once(base, tmp_path, monkeypatch):
    assert not list(preset_folder("fast").parent.rglob("tracker.bin"))
    nlp = blank("plural_clusterer")
    expected = plurals(nlp(base(STORY)))
    nlp.to_disk(tmp_path)
    monkeypatch.setattr(
        "spacy_manaphor.pipeline.pipe.preset_folder", lambda _: tmp_path / "gone"
    )
    assert plurals(spacy.load(tmp_path)(base(STORY))) == expected
    (tmp_path / "plural_clusterer/tracker.bin").write_bytes(b"cut")
    with pytest.raises(ValueError, match=r"tracker\.bin is damaged"):
        spacy.load(tmp_path)


def test_training_leaves_its_tracker_as_it_is(base, fast_nlp):
    pipe = blank("plural_clusterer").get_pipe("plural_clusterer")
    model, tracker = pipe.parts["model"].network.to_bytes(), pipe.tracker.to_bytes()
    pipe.update([Example(base(STORY), fast_nlp(STORY))], sgd=Adam())
    assert pipe.parts["model"].network.to_bytes() != model
    assert pipe.tracker.to_bytes() == tracker


@pytest.mark.parametrize("seed", range(5))
def test_members_from_far_back_are_stored_validly(fast_nlp, monkeypatch, seed):
    rng = random.Random(seed)
    lines = [*STORY.split(". "), "We left", "They sat", "I sang", "The sisters came"]
    text = "".join(
        f"{rng.choice(lines)}.\n\n{RAIN * rng.choice([0, 0, 1, 45])}" for _ in range(16)
    )
    monkeypatch.setattr(fast_nlp, "max_length", 700)
    pieces = list(resolve_long(fast_nlp, text))
    for _, doc in pieces:
        data = to_json(doc)
        assert to_json(from_json(fast_nlp.make_doc(doc.text), data)) == data
        members = [m for a in doc._.plural_anaphors for m in (*a.members, *a.known)]
        assert {member.entity for member in members} <= {e.id for e in doc._.entities}
    from_json(fast_nlp.tokenizer(text), join_json(pieces))


def test_a_member_keeps_its_words_from_many_pieces_back(fast_nlp, monkeypatch):
    monkeypatch.setattr(fast_nlp, "max_length", 700)
    *_, (_, doc) = resolve_long(fast_nlp, f"I came home.\n\n{RAIN * 60}We were wet.")
    (we,) = doc._.plural_anaphors
    sentences = [member.span.sent.text.strip() for member in (*we.members, *we.known)]
    assert "I came home." in sentences


def test_a_short_name_in_the_cast_keeps_its_family(base, tmp_path):
    text = "Nora Vane met Tom Reed. Clara Vane came in, and the two sisters sat down."
    found = []
    for row in ("Nora Vane,Nora", "Nora,Nora Vane"):
        (cast := tmp_path / f"{len(found)}.csv").write_text(f"name,aliases\n{row}\n")
        nlp = blank("plural_clusterer")
        config = {"preset": "fast", "cast": str(cast)}
        nlp.add_pipe("entity_tracker", config=config, first=True)
        found.append([anaphor.score for anaphor in nlp(base(text))._.plural_anaphors])
    assert found[0] == found[1] != []


@pytest.fixture
def encoded(monkeypatch):
    """The windows that the transformer reads."""
    windows, encode = [], Bert.encode

    def counting(self, texts, points, depth):
        windows.extend(zip(map(tuple, texts), map(tuple, points), strict=True))
        return encode(self, texts, points, depth)

    monkeypatch.setattr(Bert, "encode", counting)
    return windows


def held(nlp):
    return len(nlp.get_pipe("entity_tracker").transformers[0].held)


@pytest.mark.parametrize("disable", [[], ["entity_tracker"]])
def test_the_transformer_reads_each_window_once(nlp, encoded, monkeypatch, disable):
    texts = [STORY, "Ann met Tom. They took the red hat and the blue one."]
    with nlp.select_pipes(disable=disable):
        list(nlp.pipe(texts))
        monkeypatch.setattr(nlp, "max_length", 60)
        list(resolve_long(nlp, "Mia met Ivo and they left.\n\n" * 3))
    assert len(encoded) == len(set(encoded)) >= 3
    assert not held(nlp)


def test_nothing_is_held_for_no_plural_model(nlp):
    with nlp.select_pipes(disable="plural_clusterer"):
        nlp(STORY)
    assert not held(nlp)


def test_what_does_not_fit_is_encoded_again(nlp, encoded, monkeypatch):
    expected = plurals(nlp(STORY))
    monkeypatch.setattr("spacy_manaphor.models.encoders.held._MAX_BYTES", 1000)
    assert plurals(nlp(STORY)) == expected
    assert len(encoded) == 3


def test_threads_hold_their_own_encodings(nlp, encoded):
    texts = [f"Ann met Tom at gate {n}, and they left." for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(nlp, texts))
    assert len(encoded) == len(texts)
    assert all(names(doc) == ["Ann", "Tom"] for doc in found)
