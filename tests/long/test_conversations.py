import json

import numpy as np

from spacy_manaphor import from_turns, to_json
from spacy_manaphor.long import resolve_conversation
from spacy_manaphor.ray import Resolver
from spacy_manaphor.text.conversation import Conversation

CHAT = [
    {"role": "Ben", "content": "How was Friday?"},
    {"role": "Ann", "content": "I met Ravi and we left."},
]


def test_speakers_reach_every_piece_of_an_untidy_conversation(fast_nlp, monkeypatch):
    monkeypatch.setattr(fast_nlp, "max_length", 70)
    turns = [
        ("Ben", " how  was\u200b it"),
        ("Ben", ""),
        ("Ann", "I met Ravi and we left."),
    ]
    pieces = list(resolve_conversation(fast_nlp, Conversation.read(turns * 4)))
    assert len(pieces) > 2
    anaphors = [a for _, doc in pieces for a in doc._.plural_anaphors]
    assert ["Ann" in [m.name for m in a.members] for a in anaphors] == [True] * 4
    words = [
        (turn.label_, word)
        for _, doc in pieces
        for turn in doc.spans["turns"]
        for word in turn.text.split()
    ]
    assert words == [(who, word) for who, text in turns * 4 for word in text.split()]


def test_a_batch_of_conversations_as_arrow_gives_it(fast_nlp, monkeypatch):
    monkeypatch.setattr("spacy_manaphor.long.engine.assemble", lambda *a, **k: fast_nlp)
    pairs = np.array([list(turn.values()) for turn in CHAT], dtype=object)
    rows = [np.array(CHAT), pairs, [("Ann", "")], [{"role": "Ann"}], None]
    batch = Resolver("fast")({"messages": rows})
    expected = [to_json(from_turns(fast_nlp, t)) for t in (CHAT, CHAT, rows[2])]
    assert [json.loads(data) for data in batch["anaphora"][:3]] == expected
    assert "messages[0]" in batch["anaphora_error"][3]
    assert "not a string" in batch["anaphora_error"][4]
