"""Every bundled question, and the example in the authors' guide."""

import re
from pathlib import Path

import pytest

from rlike import Interpreter
from rlike.tutor.banks.library import Library, load_library
from rlike.tutor.checking import faults_of
from rlike.tutor.questions import NumberKey

TEMPLATES = load_library().templates
NUMERIC = [name for name, template in TEMPLATES.items() if template.type == "numeric"]
MODEL_FAMILIES = (
    "regression logit selection jmp panel choice nets lda bayes knn trees forests kmeans"
    " hierarchical evaluation"
).split()
GUIDE = Path(__file__).parents[2] / "docs" / "writing-quizzes.md"


def test_every_bank_loads(library):
    assert library.faults == []


@pytest.mark.parametrize("name", TEMPLATES)
def test_own_answer_is_right_and_each_misconception_is_named(name, tutor, library):
    assert faults_of(TEMPLATES[name], range(1, 3), tutor, library) == []


@pytest.mark.parametrize("name", NUMERIC)
def test_setup_and_key_stand_alone(name, tutor):
    question = tutor.build(TEMPLATES[name], 7)
    assert isinstance(question.key, NumberKey)
    r = Interpreter(restricted=True)
    events = r.run(f"{question.setup}\n.answer <- as.vector({question.key.code})")
    assert r[".answer"] == pytest.approx(question.key.value)
    assert not any("needs library(" in str(event) for event in events)


def test_the_banks_are_large_and_mostly_live():
    graded = [t for t in TEMPLATES.values() if not t.short and not t.follow_up]
    assert len(graded) >= 200
    assert sum(t.live for t in graded) >= 95


@pytest.mark.parametrize("topic", MODEL_FAMILIES)
def test_each_model_family_has_five_live_questions(topic):
    assert sum(t.live for t in TEMPLATES.values() if t.topic == topic) >= 5


def test_many_numeric_questions_run_in_gnu_r(tutor):
    assert sum(tutor.build(TEMPLATES[name], 7).portable for name in NUMERIC) >= 55


def test_the_guides_example_has_no_faults(write_bank, tutor):
    example = re.search(r"```toml\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]
    bank = Library([write_bank(example)])
    assert not bank.faults and len(bank.templates) == 6
    assert not any(faults_of(t, range(1, 3), tutor, bank) for t in bank.templates.values())


@pytest.mark.parametrize(
    "name, words",
    [
        ("handout-9.1", ["Two or more"]),
        ("handout-9.2", ["adjusts the weights"]),
        ("handout-9.3", ["random weights", "local optimum"]),
        ("handout-9.4", ["Lower the threshold", "Add hidden layers", "Add hidden nodes"]),
    ],
)
def test_review_questions_keep_the_courses_key(name, words, tutor):
    right = [option.text for option in tutor.build(TEMPLATES[name], 1).options if option.correct]
    assert len(right) == len(words)
    assert all(any(word in text for text in right) for word in words)
