"""Results under spaCy's own ways to cut, join, merge, show and match Docs."""

import gc
import pickle
import weakref

import pytest
from spacy import displacy
from spacy.matcher import Matcher
from spacy.pipeline.functions import merge_entities, merge_noun_chunks
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_manaphor import PluralAnaphor, from_json, resolve_long, to_json
from spacy_manaphor.results import ownership

TEXT = (
    "Ann Lee met Tom Hale in New York, and they left. "
    "The two sold the red bike and kept the blue one."
)
SHOWN = [("they", "split"), ("The two", "split"), ("one", "one")]


@pytest.fixture
def doc(fast_nlp):
    return fast_nlp(TEXT)


def shown(doc):
    return [(span.text, span.label_) for span in doc.spans["anaphors"]]


def without_hash(doc):
    """The Doc as release 0.1 stored it."""
    stored = doc.user_data["spacy_manaphor"]
    doc.user_data["spacy_manaphor"] = {k: stored[k] for k in stored if k != "text_hash"}
    return doc


@pytest.mark.parametrize("store", [lambda doc: doc, without_hash])
@pytest.mark.parametrize(
    "text",
    [
        "Bo met Cy and they ran. The dog was asleep under the old table by the door.",
        "They say so. They say no. They say so, and the days go by.",
        TEXT,
    ],
)
def test_a_part_of_a_doc_has_right_records_or_none(fast_nlp, store, text):
    doc = fast_nlp(text)
    whole = to_json(doc)
    assert to_json(store(doc)) == to_json(doc[:].as_doc(copy_user_data=True)) == whole
    for start in range(len(doc)):
        for end in range(start + 1, len(doc) + 1):
            part = doc[start:end].as_doc(copy_user_data=True)
            if part._.plural_anaphors is None:
                assert part._.one_uses is part._.one_anaphors is None
                assert not any(token._.anaphor_kind for token in part)
            else:
                assert start == 0 and to_json(part) == whole | {"text": part.text}


def test_a_part_can_be_resolved_again(fast_nlp, doc):
    part = doc[12:].as_doc(copy_user_data=True)
    fast_nlp.get_pipe("one_classifier")(part)
    assert [use.token.text for use in part._.one_uses] == ["one"]
    assert part._.plural_anaphors is None and len(doc._.plural_anaphors) == 2


def test_another_text_of_the_same_length_has_no_records(fast_nlp, doc):
    other = fast_nlp.make_doc(TEXT.replace("Ann", "Eva"))
    other.user_data = doc.user_data
    assert other._.plural_anaphors is None


def test_old_records_on_unusual_words_still_open(fast_nlp):
    doc = fast_nlp.make_doc("Ann told Tom: you are late.")
    doc._.plural_anaphors = [PluralAnaphor(doc[4], "split", [doc[0], doc[2]])]
    assert without_hash(doc)._.plural_anaphors[0].token.text == "you"
    from_json(
        doc, {"version": 1, "plural_anaphors": [{"word": [1, 6], "kind": "none"}]}
    )
    assert len(without_hash(doc)._.plural_anaphors) == 1


def test_the_text_is_checked_once_for_all_tokens(doc, monkeypatch):
    hashed, hash_text, copy = [], ownership.hash_text, doc.copy()
    monkeypatch.setattr(
        ownership, "hash_text", lambda text: hashed.append(text) or hash_text(text)
    )
    assert sum(token._.plural_anaphor is not None for token in copy) == 2
    assert hashed == [TEXT]


def test_reading_results_does_not_keep_the_doc_alive(doc):
    copy = doc.copy()
    assert copy._.plural_anaphors and shown(copy)
    reference = weakref.ref(copy)
    del copy
    gc.collect()
    assert reference() is None


@pytest.mark.filterwarnings("ignore:.W102")
def test_joined_docs_keep_the_span_group_alone(doc):
    joined = Doc.from_docs([doc, doc])
    assert joined._.plural_anaphors is None and shown(joined) == SHOWN * 2


def test_spacy_shows_and_stores_the_span_group(doc):
    page = displacy.render(doc, style="span", options={"spans_key": "anaphors"})
    assert page.count("split") == 2
    [stored] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)
    assert shown(doc) == shown(stored) == SHOWN


def test_the_span_group_follows_the_records(fast_nlp, doc):
    assert shown(from_json(fast_nlp.make_doc(TEXT), to_json(doc))) == SHOWN
    doc._.plural_anaphors = [PluralAnaphor(doc[10], "none")]
    assert shown(doc) == [("they", "none"), ("one", "one")]
    fast_nlp.get_pipe("one_classifier")(doc)
    assert shown(doc) == [("they", "none")]
    doc._.plural_anaphors = None
    assert "anaphors" not in doc.spans


def test_each_piece_has_its_own_span_group(fast_nlp, monkeypatch):
    monkeypatch.setattr("spacy_manaphor.long._PIECE_SIZE", 70)
    pieces = resolve_long(fast_nlp, TEXT.replace(". ", ".\n\n").replace("e m", "e\nm"))
    assert [shown(piece) for _, piece in pieces] == [SHOWN[:1], SHOWN[1:]]


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: doc,
        Doc.copy,
        lambda doc: Doc.from_docs([doc], exclude=["user_data"]),
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: next(DocBin(docs=[doc]).get_docs(doc.vocab)),
    ],
)
def test_the_span_group_survives_retokenising(doc, copy):
    assert shown(copy(merge_entities(doc))) == SHOWN
    doc = doc.copy()
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[-4:-1])
        retokenizer.split(doc[1], ["m", "e", "t"], [(doc[1], 0)] * 3)
    assert doc.spans["anaphors"][-1].text == "the blue one"
    assert shown(copy(doc)) == [*SHOWN[:2], ("the blue one", "one")]


def test_a_doc_with_the_span_group_can_be_pickled():
    small = Doc(Vocab(), ["They"])
    small._.plural_anaphors = [PluralAnaphor(small[0], "none")]
    assert shown(pickle.loads(pickle.dumps(small))) == [("They", "none")]


@pytest.mark.parametrize("merge", [lambda doc: doc, merge_noun_chunks])
def test_matcher_matches_on_the_kind(doc, merge):
    matcher = Matcher(doc.vocab)
    matcher.add("verb", [[{"_": {"anaphor_kind": "split"}}, {"POS": "VERB"}]])
    matcher.add("end", [[{"_": {"anaphor_kind": {"IN": ["one"]}}}, {"ORTH": "."}]])
    found = [span[-1].text for span in matcher(merge(doc), as_spans=True)]
    assert found == ["left", "sold", "."]
    with pytest.raises(AttributeError, match="plural_anaphors"):
        doc[0]._.anaphor_kind = "split"
