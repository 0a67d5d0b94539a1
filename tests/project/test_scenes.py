import pytest
import srsly

from project.scenes.answers import read_answers
from project.scenes.gold import as_entities
from project.scenes.joining import join_scenes
from project.scenes.scripts import scripts_of
from project.scenes.sheets import choose_run
from spacy_manaphor.training.labels import read_gold

STORY = (
    "Nora met her brother by the boats. “They leak,\n_Tom_,” she said. “Shall we "
    "walk?”\n\n“You never know.” So they went home, and the servants let them in.\n"
)
SHEET = (
    'Nora/1 met her/2 brother/3 by the boats/4. [Q1]"They/5 leak, Tom/6," she/7 said. '
    '[Q2]"Shall we/8 walk?"\n\n[Q3]"You/9 never know." So they/10 went home, and the '
    "servants/11 let them/12 in.\n"
)
ANSWERS = """nora = Nora Vane | woman
tom = Tom Vane | man
1,2:nora 3:tom Q1:nora>tom 5:@4 6:tom 7:nora Q2:nora>tom 8:nora+tom
Q3:tom>nora 9:- 10:nora+tom 11:x 12:nora+?
"""


@pytest.fixture
def scenes(python_m, tmp_path, monkeypatch, base):
    """Runs a command on a folder of sheets, which holds one for the story."""
    monkeypatch.setattr("spacy.load", lambda name: base)
    (tmp_path / "tales").mkdir()
    (tmp_path / "tales/boats.txt").write_text(STORY, encoding="utf-8")

    def run(command, path, *options):
        folder = tmp_path / "sheets"
        args = command, tmp_path, folder, tmp_path / path, *options
        return python_m("project.scenes", *args)

    assert run("sheets", "tales/boats.txt", "--start", 0).status == 0
    return run


def test_from_a_sheet_to_gold(scenes, tmp_path):
    assert (tmp_path / "sheets/boats-0.txt").read_text().endswith(SHEET)
    (tmp_path / "sheets/boats-0.ans").write_text(ANSWERS)
    for _ in range(2):
        assert scenes("answers", "scenes.jsonl").status == 0
    (scene,) = srsly.read_jsonl(tmp_path / "scenes.jsonl")
    text, gold = read_gold(as_entities(scene), tmp_path)
    assert [
        (e.get("kind"), [text[slice(*m["head"])] for m in e["mentions"]])
        for e in gold["entities"]
    ] == [
        ("person", ["Nora", "her", "she"]),
        ("person", ["brother", "Tom"]),
        ("thing", ["boats", "They"]),
        (None, ["servants"]),
        ("group", ["we", "they"]),
    ]
    assert gold["entities"][-1]["members"] == [0, 1]
    assert [text[slice(*at)] for at in gold["coverage"]["unknown"]] == ["them"]
    last = gold["quotations"][-1]
    assert text[slice(*last["span"])] == "“You never know.”"
    assert (last["speaker"], last["addressees"]) == (1, [0])
    assert "answers the sheet" in scenes("sheets", "tales/boats.txt", "--start", 0).err


def test_every_mistake_is_named_and_nothing_is_written(scenes, tmp_path):
    wrong = ANSWERS.replace("7:nora", "7:tom").replace("9:-", "").replace(":x", ":bob")
    (tmp_path / "sheets/boats-0.ans").write_text(wrong + "99:tom")
    status, _, err = scenes("answers", "scenes.jsonl")
    assert status == 1
    for problem in ("she/7 can't be tom", "You/9 has no", "bob is not", "99:tom: no"):
        assert f"boats-0.ans: {problem}" in err
    assert not (tmp_path / "scenes.jsonl").exists()


@pytest.mark.parametrize(
    ("token", "word"),
    [("Tom,--I", "I"), ("it.--Ann", "Ann"), ("Ann----Oh", "Ann"), ("Ann-Lee",) * 2],
)
def test_a_label_on_glued_words_goes_to_one_of_them(token, word):
    key = {"words": [[0, len(token)]], "quotes": []}
    (ann,) = read_answers(key, token, "ann = Ann | woman\n1:ann")["entities"]
    assert [token[slice(*at)] for at in ann["mentions"]] == [word]


def test_a_they_shares_the_set_of_its_noun():
    key = {"words": [[0, 4], [5, 9]], "quotes": []}
    scene = read_answers(key, "pair they", "a = A | man\nb = B | man\n1:a+b 2:@1")
    assert [found["entities"] for found in scene["sets"]] == [[0, 1], [0, 1]]


def test_a_run_starts_at_the_chapter_with_most_talk_and_plurals():
    quiet, lively = "Rain fell.\n\n" * 1400, '"We saw them."\n\n' * 1000
    chapters = [quiet, quiet, quiet, lively, quiet, quiet]
    text = "".join(f"\n\nCHAPTER {n}\n\n{body}" for n, body in enumerate(chapters))
    assert choose_run(text) == text.index(lively)


def test_runs_that_follow_each_other_share_their_named_entities():
    def run(start, *names):
        entities = [
            {"name": name, "mentions": [[n, n + 1]]} for n, name in enumerate(names)
        ]
        said = {"span": [0, 9], "speaker": 0, "addressees": [1]}
        place = {"source": "litbank", "file": "a", "start": start, "end": start + 100}
        sets = [{"word": [5, 7], "entities": [0, 1]}]
        return place | {"entities": entities, "sets": sets, "quotations": [said]}

    far = run(900, "Ann", "Tom")
    joined, apart = join_scenes([run(0, "Ann", "Tom"), run(102, "Mia", "Ann"), far])
    assert apart == far
    assert joined["entities"][0] == {"name": "Ann", "mentions": [[0, 1], [103, 104]]}
    assert joined["sets"][1] == {"word": [107, 109], "entities": [0, 2]}
    assert joined["quotations"][1] == {
        "span": [102, 111],
        "speaker": 2,
        "addressees": [0],
    }


def test_a_script_keeps_the_talk_and_what_it_shows_of_each_set():
    line, names = "“We go,” said X.\n", ["Ann", "Tom", "the cook", "Mia"]
    starts = range(0, 5 * len(line), len(line))
    scene = {
        "entities": [{"name": name, "mentions": []} for name in names],
        "quotations": [
            {"span": [at, at + 8], "speaker": n % 3} for n, at in enumerate(starts)
        ],
        "sets": [{"word": [at + 1, at + 3], "entities": [0, 1]} for at in starts],
    }
    scene["sets"][-1]["entities"] = [1, 3]
    (script,) = scripts_of(scene, line * 5)
    assert script["text"] == "\n".join(["We go."] * 5)
    assert [turn["speaker"] for turn in script["turns"][:3]] == ["Ann", "Tom", "cook"]
    assert script["sets"][-1] == {"word": [28, 30], "entities": [1], "is_partial": True}
