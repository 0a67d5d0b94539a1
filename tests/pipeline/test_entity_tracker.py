import random
from dataclasses import replace

import pytest
import spacy
from spacy.training import Example

from spacy_manaphor import (
    Entity,
    Quotation,
    from_json,
    from_turns,
    resolve_long,
    to_json,
)

FILLER = " The rain fell on the fields all day, and the river rose by an inch." * 22
TALK = (
    'Miss Vane met Tom Hale at the gate.\n\n"You are late," she said.\n\n'
    '"I missed the train."\n\n"I waited an hour, Tom."\n\nNora Vane laughed at him.'
)


def pipeline(base, *others, **config):
    nlp = spacy.blank("en", vocab=base.vocab)
    for name in base.pipe_names[:-1]:
        nlp.add_pipe(name, source=base)
    nlp.add_pipe("entity_tracker", config=config)
    for name in others:
        nlp.add_pipe(name, config={"preset": config.get("preset")})
    return nlp


@pytest.fixture(scope="module")
def parser():
    return spacy.load("en_core_web_md")


@pytest.fixture(scope="module")
def tracker(parser):
    return pipeline(parser, "plural_clusterer")


@pytest.fixture(scope="module")
def fast(parser):
    return pipeline(parser, "plural_clusterer", preset="fast")


def entity_at(doc, word, nth=0):
    return [token for token in doc if token.text == word][nth]._.entity


def speakers(doc):
    return [q.speaker and q.speaker.name for q in doc._.quotations]


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’"])
def test_speakers_and_addressees_with_any_marks(tracker, marks):
    parts = TALK.split('"')
    text = parts[0] + "".join(marks[n % 2] + part for n, part in enumerate(parts[1:]))
    doc = tracker(text)
    assert speakers(doc) == ["Nora Vane", "Tom Hale", "Nora Vane"]
    assert doc._.quotations[0].span.text == f"{marks[0]}You are late,{marks[1]}"
    assert [e.name for e in doc._.quotations[2].addressees] == ["Tom Hale"]
    assert [entity_at(doc, "I", n).name for n in (0, 1)] == ["Tom Hale", "Nora Vane"]


def test_a_speech_over_two_paragraphs_is_one_quotation(tracker):
    doc = tracker('Tom rose and said, "I came by sea.\n\n"I left by land."')
    (quotation,) = doc._.quotations
    assert quotation.span.text.endswith('land."')
    assert entity_at(doc, "I", 1) == quotation.speaker == entity_at(doc, "Tom")


# Each text, a word and which occurrence of it, another, and whether they are one.
WHO = [
    (
        "Sir Edwin Marsh met Clara and they dined. Sir Edwin called on Tom.",
        ("Marsh", 0),
        ("Edwin", 1),
        True,
    ),
    (
        "Tom danced with Miss Vane. Later Tom sat with Nora Vane. Then Nora rose.",
        ("Vane", 0),
        ("Nora", 1),
        True,
    ),
    (
        "Elizabeth came in. Her aunt had always liked Lizzy.",
        ("Elizabeth", 0),
        ("Lizzy", 0),
        True,
    ),
    (
        "Mr. Vane bowed. Mrs. Vane smiled. Mr. Vane left.",
        ("Vane", 0),
        ("Vane", 1),
        False,
    ),
    (
        f"Nora Vane met Tom and they danced.{FILLER} Mrs. Bell and Vane continued "
        "their talk, for he was an old friend.",
        ("Vane", 0),
        ("Vane", 1),
        False,
    ),
    (
        f"Clara and I walked to the mill.{FILLER} Tom and I rode to town.",
        ("I", 0),
        ("I", 1),
        True,
    ),
    (
        "“I must go,” said Dr. Crane.\n\n“Surely you will dine?”\n\n“No, I must go.”"
        "\n\nThe wheels died away while Lord Ashby and I turned into the hall.",
        ("Crane", 0),
        ("I", 2),
        False,
    ),
    (
        "“Tell me what happened,” said Marsh to the cabman.\n\n“A gentleman hailed me "
        "at nine. First we drove to the hotel.”",
        ("cabman", 0),
        ("me", 1),
        True,
    ),
    ("Ann met Tom", ("Ann", 0), ("Tom", 0), False),
    ("I asked Jack, John and Paul. Jack came.", ("Jack", 0), ("John", 0), False),
    (
        "Tom saw Nora and Hugh. “I don't like 'em,” he said.",
        ("Tom", 0),
        ("Hugh", 0),
        False,
    ),
    (
        "Greta Holm wrote to me. Then Greta dropped by and we played chess.",
        ("Holm", 0),
        ("Greta", 1),
        True,
    ),
    (
        "Mrs. Rachel Lynde sat down. Mrs. Lynde sighed, and then Mrs. Rachel slept.",
        ("Lynde", 1),
        ("Rachel", 1),
        True,
    ),
    (
        "Mr. John Vane bowed. Mrs. John Vane smiled.",
        ("Vane", 0),
        ("Vane", 1),
        False,
    ),
    (
        "Admiral Croft and Mrs Croft came in. Mrs Croft laughed.",
        ("Croft", 0),
        ("Croft", 2),
        False,
    ),
]


@pytest.mark.parametrize(("text", "first", "second", "same"), WHO, ids=range(len(WHO)))
def test_who_is_who(tracker, text, first, second, same):
    doc = tracker(text)
    entity = entity_at(doc, *first)
    assert entity is not None
    assert (entity == entity_at(doc, *second)) == same


def test_the_narrator_is_named_by_those_who_address_them(tracker):
    doc = tracker(
        'I found Marsh at breakfast.\n\n"Good morning, Hale," said he.\n\n'
        '"You are up early," I said.\n\n"I have news, Hale."\n\n"Tell me," said I.'
    )
    (narrator,) = [entity for entity in doc._.entities if entity.is_narrator]
    assert narrator.name == "Hale"
    assert speakers(doc) == ["Marsh", "Hale", "Marsh", "Hale"]


@pytest.mark.parametrize("name", ["Jack-the-Lad", "Ann Hale-Smith"])
def test_a_name_with_hyphens_is_one_mention(fast, name):
    doc = fast(f'"Come in," said {name}. Later {name} left.')
    (entity,) = doc._.entities
    assert [mention.span.text for mention in entity.mentions] == [name, name]
    assert speakers(doc) == [name]


def test_a_nickname_is_that_of_whoever_answers_to_it(fast):
    talk = (
        '"Are you ready, Bunty?" said Tom.\n\n"Not yet," said Nora.\n\nIt rained.\n\n'
    )
    doc = fast(talk * 3)
    assert entity_at(doc, "Bunty") == entity_at(doc, "Nora") != entity_at(doc, "Tom")


@pytest.mark.parametrize(
    "letter",
    [
        "Dear Hugh,\n\nI am ill, and I need you.\n\nYours ever,\n\nNora Vane",
        "My dear Hugh, -- I am ill, and I need you.\n\nYour friend, Nora Vane.",
    ],
)
def test_a_letter_has_its_own_i(fast, letter):
    doc = fast(f"I found a note on the mat.\n\n{letter}\n\nI put on my coat at once.")
    names = [entity_at(doc, "I", n).name for n in range(4)]
    assert names == [None, "Nora Vane", "Nora Vane", None]
    assert entity_at(doc, "I", 3).is_narrator
    assert entity_at(doc, "you").name == "Hugh"
    (quotation,) = doc._.quotations
    assert (quotation.span.text, quotation.speaker.name) == (letter, "Nora Vane")


def test_the_writer_of_a_text_that_is_one_letter_is_its_narrator(fast):
    doc = fast("Hi Hugh,\n\nI have sent you the plans.\n\nBest wishes,\n\nNora")
    writer = entity_at(doc, "I")
    assert (writer.name, writer.is_narrator, doc._.quotations) == ("Nora", True, [])


def test_a_told_story_has_its_tellers_i(tracker):
    doc = tracker(
        'I asked Marsh for his story.\n\n"I was born at sea," said Marsh. "I grew up.'
        '\n\n"I went to school.\n\n"I left it early."\n\nI thanked him.'
    )
    names = [entity_at(doc, "I", n).name for n in range(6)]
    assert names == [None, *["Marsh"] * 4, None]


@pytest.mark.parametrize("words", ["Ann, can you come?", "Can you come, Ann?"])
def test_a_vocative_names_the_hearer_of_a_turn(fast, words):
    doc = from_turns(fast, [("Ann", "Hello."), ("Ben", "Hello."), ("Mia", words)])
    assert entity_at(doc, "you").name == "Ann"


def test_records_set_by_hand_win_and_may_be_incomplete(fast):
    doc = fast.make_doc('Tom met Beth. "I am late," she said. Beth and Tom left.')
    beth = Entity(7, "Beth Hale", mentions=[doc[13]])
    doc._.entities = [beth, Entity(0, "Hugh", kind="person")]
    for _ in range(2):
        doc = fast(doc)
        beth = entity_at(doc, "she")
        assert (beth.id, beth.name) == (7, "Beth Hale")
        assert [m.head.text for m in beth.mentions] == ["Beth", "I", "she", "Beth"]
        assert {e.name for e in doc._.entities} >= {"Tom", "Hugh"}
        assert len({e.id for e in doc._.entities}) == len(doc._.entities)


def test_a_quotation_set_by_hand_needs_no_marks(fast):
    doc = fast.make_doc("Ann met Tom. I like you, she said.")
    ann, tom = Entity(0, "Ann", mentions=[doc[0]]), Entity(1, "Tom", mentions=[doc[2]])
    doc._.entities = [ann, tom]
    doc._.quotations = [Quotation(doc[4:8], speaker=ann, addressees=[tom])]
    doc = fast(doc)
    assert [entity_at(doc, word).name for word in ("I", "you")] == ["Ann", "Tom"]
    assert speakers(doc) == ["Ann"]


def test_a_corrected_speaker_takes_the_i(fast):
    doc = fast('Ann met Tom and Hugh. "I am late," said Tom.')
    (quotation,) = doc._.quotations
    doc._.quotations = [replace(quotation, speaker=entity_at(doc, "Hugh"))]
    doc = fast.get_pipe("entity_tracker")(doc)
    assert speakers(doc) == [entity_at(doc, "I").name] == ["Hugh"]


def test_its_own_earlier_output_is_no_evidence(fast):
    doc = fast(TALK)
    before = to_json(doc)
    assert to_json(fast.get_pipe("entity_tracker")(doc)) == before


def test_it_has_an_entity_only_where_it_refers(tracker):
    doc = tracker("Nokia makes phones. It is based in Espoo. It is raining there.")
    assert entity_at(doc, "It", 0).name == "Nokia"
    assert entity_at(doc, "It", 1) is None


def test_turns_say_who_speaks(tracker):
    turns = [("Nora Vane", "I lost my key."), ("Tom", "I saw Nora drop it.")]
    doc = from_turns(tracker, turns)
    assert entity_at(doc, "I", 0) == entity_at(doc, "Nora")
    assert [entity_at(doc, "I", n).name for n in (0, 1)] == ["Nora Vane", "Tom"]
    assert not any(entity.is_narrator for entity in doc._.entities)


def test_members_are_the_trackers_entities(tracker):
    doc = tracker("Greta Holm wrote to me. Then Greta dropped by and we played chess.")
    by_id = {entity.id: entity for entity in doc._.entities}
    members = [by_id[member.entity] for member in doc._.plural_anaphors[0].members]
    assert {(e.name, e.is_narrator) for e in members} == {
        ("Greta Holm", False),
        (None, True),
    }


def test_a_cast_wins(parser, tmp_path):
    cast = tmp_path / "cast.csv"
    cast.write_text(
        "name,aliases,narrator,ignore\nNora Vane,Mrs. Hale|the widow,,\n"
        "Hugh Bell,,yes,\nHeaven,,,yes\n"
    )
    nlp = pipeline(parser, preset="fast", cast=str(cast))
    doc = nlp("I met Nora. Later Mrs. Hale thanked Heaven, and I fed the widow.")
    names = [entity_at(doc, word).name for word in ("I", "Nora", "Hale", "widow")]
    assert names == ["Hugh Bell", *["Nora Vane"] * 3]
    assert entity_at(doc, "Heaven") is None


def test_given_chains_hold_and_may_be_incomplete(parser):
    nlp = pipeline(parser, preset="fast", chains_prefix="coref", span_prefix="ours")
    doc = nlp.make_doc("Ann met Beth. She smiled. Beth left, and Ann stayed.")
    doc.spans["coref_1"] = [doc[4:5], doc[7:8]]
    doc = nlp(doc)
    chains = [[span.text for span in doc.spans[f"ours_{n}"]] for n in (1, 2)]
    assert chains == [["Ann", "Ann"], ["Beth", "She", "Beth"]]


def test_below_the_threshold_a_quotation_has_no_speaker(fast, monkeypatch):
    score = fast(TALK)._.quotations[1].score
    assert score < 1
    monkeypatch.setattr(fast.get_pipe("entity_tracker"), "threshold", 1.0)
    quotation = fast(TALK)._.quotations[1]
    assert (quotation.speaker, quotation.score) == (None, score)


def test_the_pieces_of_a_long_text_share_their_entities(fast, monkeypatch):
    text = f"Miss Vane met Tom, and they danced.{FILLER}\n\n" * 3
    text += "Nora Vane met Tom, and they left."
    monkeypatch.setattr(fast, "max_length", 1700)
    pieces = [doc for _, doc in resolve_long(fast, text)]
    assert len(pieces) > 2
    ids = {entity_at(doc, "Vane").id for doc in pieces if "Vane" in doc.text}
    assert len(ids) == 1
    sets = {
        frozenset(member.entity for member in anaphor.members)
        for doc in pieces
        for anaphor in doc._.plural_anaphors
    }
    assert sets == {frozenset({*ids, entity_at(pieces[0], "Tom").id})}


def test_two_members_that_are_one_entity_count_once(parser, tmp_path):
    (cast := tmp_path / "cast.csv").write_text("name,aliases\nTom,Hugh\n")
    nlp = pipeline(parser, "plural_clusterer", preset="fast", cast=str(cast))
    text = "Ann, Tom and Hugh came in. They sat down."
    nlp.max_length = 1700
    pieces = resolve_long(nlp, f"{text}{FILLER}\n\n{FILLER}")
    for doc in (nlp(text), next(pieces)[1]):
        assert [m.name for m in doc._.plural_anaphors[0].members] == ["Ann", "Tom"]


@pytest.mark.parametrize("seed", range(10))
def test_any_mixture_is_stored_validly(fast, monkeypatch, seed):
    rng = random.Random(seed)
    parts = ['"', "'", "“", "”", "said", "Mr.", "Vane", "Nora", "I", "you", "he", "we"]
    parts += ["they", "and", "the", "dog", "`x`", "O'", "my name is", "Ann:", "ÉMILE"]
    gaps = [" "] * 6 + ["", ", ", ". ", "\n", "\n\n", "-"]
    text = "".join(rng.choice(parts) + rng.choice(gaps) for _ in range(150))
    monkeypatch.setattr(fast, "max_length", rng.choice([120, 300, 10_000]))
    for _, doc in resolve_long(fast, text):
        data = to_json(doc)
        assert to_json(from_json(fast.make_doc(doc.text), data)) == data
        ids = {entity.id for entity in doc._.entities}
        assert {m.entity for a in doc._.plural_anaphors for m in a.members} <= ids


@pytest.mark.parametrize("text", ["", " \n", "Rain.", '"', '""'])
def test_a_text_without_people_has_empty_lists(fast, text):
    doc = fast(text)
    assert doc._.entities == doc._.quotations == []


def test_it_learns_from_scratch_and_survives_saving(parser, tracker, root):
    config = spacy.util.load_config(root / "configs/fast/entity_tracker.cfg")
    model = config["components"]["entity_tracker"]["model"]
    student = spacy.blank("en")
    student.add_pipe("entity_tracker", config={"model": {**model, "rows": 512}})
    examples = [Example(parser(TALK), tracker(TALK))]
    spacy.util.fix_random_seed(0)
    optimizer = student.initialize(lambda: examples)
    for _ in range(40):
        student.update(examples, sgd=optimizer)
    reloaded = spacy.util.load_model_from_config(student.config)
    scores = reloaded.from_bytes(student.to_bytes()).evaluate(examples)
    assert (scores["entity_conll_f"], scores["speaker_acc"]) == (1.0, 1.0)


@pytest.mark.parametrize("greeting", ["Hello", "Hi", "Thanks", "Welcome"])
def test_a_greeting_is_no_part_of_a_name(tracker, greeting):
    doc = from_turns(
        tracker, [("Dana", "I need help."), ("Marco", f"{greeting} Dana!")]
    )
    assert entity_at(doc, "Dana") == entity_at(doc, "I")
    assert (entity_at(doc, "I").name, entity_at(doc, "I").aliases) == ("Dana", [])


@pytest.mark.parametrize(("title", "noun"), [("Aunt", "mother"), ("Uncle", "father")])
def test_a_grandparent_is_no_aunt_or_uncle(tracker, title, noun):
    doc = tracker(
        f"We cleared our grand{noun}'s house. {title} Sam met us. Grand{noun} had died."
    )
    assert entity_at(doc, "Sam") not in (None, entity_at(doc, f"grand{noun}"))


def test_exclamations_and_full_stops_make_no_names(tracker):
    doc = tracker('"Tut!" said I. We waited for the King. Josef came, and Josef sat.')
    names = {entity.name for entity in doc._.entities if entity.is_named}
    assert "Josef" in names and names <= {"Josef", "King", "the King"}
