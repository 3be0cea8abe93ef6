import json
import sys
import tomllib
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlike.tutor.banks.library import Library, load_library
from rlike.tutor.checking import faults_of
from rlike.tutor.short_answers import judge, rubric_problems

ANSWERS = Path(__file__).parent / "short_answers"
GUIDE = Path(__file__).parents[2] / "docs" / "writing-quizzes.md"
SHORT = [name for name, template in load_library().templates.items() if template.short]
quickly = settings(max_examples=60, deadline=None, derandomize=True)


@pytest.fixture(scope="module")
def questions(tutor, library):
    return {name: tutor.build(library.templates[name], 1) for name in SHORT}


@pytest.mark.parametrize("name", ["development", "sample"])
def test_verdicts_are_rarely_wrong_and_often_given(name, questions):
    lines = (ANSWERS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    rows = list(map(json.loads, lines))
    labels = Counter(row["label"] for row in rows)
    seen = Counter((r["label"], judge(questions[r["id"]], r["answer"]).verdict) for r in rows)
    assert seen["incorrect", "correct"] <= 0.02 * labels["incorrect"]
    assert seen["correct", "incorrect"] <= 0.02 * labels["correct"]
    assert seen["correct", "unsure"] + seen["incorrect", "unsure"] <= 0.5 * len(rows)


@pytest.mark.parametrize("name", SHORT)
def test_a_question_can_always_be_settled_and_explained(name, questions):
    short = questions[name].template.short
    assert short.points and 1 <= len(short.follow_ups) <= 2
    assert judge(questions[name], short.answer).verdict != "incorrect"
    assert judge(questions[name], questions[name].prompt).verdict != "correct"


@pytest.mark.parametrize(
    "answer, verdict",
    [
        ("It is for a binary outcome.", "correct"),
        ("when the outcmoe is binery", "correct"),
        ("It can't ever predict below 0.", "correct"),
        ("Unlike linear regression, it stays between 0 and 1.", "correct"),
        ("Unlike logit, linear regression stays between 0 and 1.", "incorrect"),
        ("It is not for a binary outcome.", "incorrect"),
        ("binary, outcome, probability, curve, odds", "incorrect"),
        ("Pick logit over linear regression.", "incorrect"),
        ("I don't know", "incorrect"),
        ("Maybe it is for a binary outcome?", "unsure"),
        ("It is for a binary outcome, and it cures outliers.", "unsure"),
        ("When it is heads or tails.", "unsure"),
    ],
)
def test_reading(answer, verdict, questions):
    assert judge(questions["why-logit"], answer).verdict == verdict


def test_a_misconception_is_named(questions):
    grade = judge(questions["odds-ratio"], "Each visit raises the probability by 25%.")
    assert (grade.verdict, grade.misconception) == ("incorrect", "probability-for-odds")


@quickly
@given(st.sampled_from(SHORT), st.text(max_size=80) | st.text(" \t\n.,;()?-/", max_size=20))
def test_nonsense_and_empty_text_never_pass(questions, name, text):
    assert judge(questions[name], text).verdict != "correct"


@quickly
@given(st.sampled_from(SHORT), st.randoms(use_true_random=False))
def test_the_model_answers_long_words_never_pass_as_a_list(questions, name, random):
    terms = [word for word in questions[name].answer.split() if word.isalpha() and len(word) > 7]
    terms = random.sample(terms * 3, len(terms) * 3)
    assert judge(questions[name], ", ".join(terms)).verdict != "correct"


def calls_made(work):
    calls = Counter()
    sys.setprofile(lambda frame, event, argument: calls.update([event]))
    try:
        work()
    finally:
        sys.setprofile(None)
    return calls.total()


@settings(quickly, max_examples=8)
@given(st.lists(st.sampled_from("not logit binary outcome , but 0 ( xqzzy".split()), min_size=1))
def test_work_is_linear_on_a_huge_answer(questions, words):
    def work(length):
        answer = " ".join((words * length)[:length])
        return calls_made(lambda: judge(questions["why-logit"], answer))

    assert work(8000) <= 4 * work(2000)


@pytest.mark.parametrize(
    "rubric, problem",
    [
        ('point.a = "x"', "Did you mean 'points'?"),
        ('need = "any"', "needs 'points'"),
        ('points.a = "OUTCOM is binary"', "Did you mean 'OUTCOME'?"),
        ('points.a = "TREE: x"', "not one of the rubric's 'subjects'"),
        ('points.a = "x ..."', "must start and end with a word"),
        ('points.a = "x & "', "must start and end with a word"),
        ("points.a = 3", "must be text"),
        ('points.a = "LOOP"\nwords.LOOP = "x, LOOP"', "uses itself"),
        ('points.a = "x"\nwords.big = "x"', "in capitals"),
        ('points.a = "x"\nmisconception = [{id = "m", feedback = "."}]', "'says' is missing"),
    ],
)
def test_a_faulty_rubric_is_explained(rubric, problem):
    assert problem in rubric_problems(tomllib.loads(rubric))[0]


def test_the_guides_rubric_works(write_bank, tutor):
    section = GUIDE.read_text(encoding="utf-8").partition("## `short`")[2]
    bank = Library([write_bank(section.partition("```toml\n")[2].partition("```")[0])])
    template = bank.templates["cars-holdout"]
    assert faults_of(template, range(1), tutor, bank) == []
    question = tutor.build(template, 1)
    assert judge(question, "to check it on cars it hasn't seen").verdict == "correct"
    assert judge(question, "It makes the fitting faster.").misconception == "holdout-for-speed"
