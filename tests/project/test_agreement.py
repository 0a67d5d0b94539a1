from project.evaluation.agreement import compare, read_answers


def test_answers_are_placed_in_the_whole_text(nlp):
    doc = nlp("Ann met Tom and they left. Mia has an umbrella and Bo wants one.")
    answers = {at: answer.value for at, answer in read_answers([(100, doc)]).items()}
    assert answers == {116: ("split", 100, 108), 160: ("anaphoric", 138)}


def test_the_two_ways_agree_on_clean_text(nlp):
    assert compare(nlp, "Ann met Tom and they left.") == ["1", "0.0", "1", "0.0"]
