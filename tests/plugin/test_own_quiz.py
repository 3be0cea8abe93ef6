"""`quiz(m)`: every answer is right by an independent route, and every slip is named."""

import io
import re
import sys

import pytest

from rlike.plugin.api import fitted_model, model_kinds
from rlike.tutor.own_model import OwnModelTutor, model_scope, own_questions

LOGIT = "glm(survived ~ age * gender + pclass, binomial, titanic)"
FITS = [
    LOGIT,
    'glm(survived ~ age + gender, binomial("probit"), titanic)',
    "lm(Price ~ KM + Fuel_Type, ToyotaCorolla)",
    "lm(log(mpg) ~ wt * hp, mtcars)",
    "glm(carb ~ hp + factor(am), poisson, mtcars)",
]
EXAMPLES = [
    f"{{library({kind.package}); d <- {x.data}; {x.fit}}}"
    for kind in model_kinds()
    for x in kind.examples
]


def questions(r, fit, seeds):
    r.run(f"set.seed(1); m <- {fit}")
    with r.active():
        model = fitted_model(r.evaluate("m"))
        scope = model_scope(model, r.session.globals)
        return scope, [q for seed in seeds for q in own_questions(model, scope, seed)]


@pytest.mark.parametrize("fit", FITS + EXAMPLES)
def test_the_answer_is_correct_and_each_slip_gets_its_own_feedback(r, fit):
    scope, asked = questions(r, fit, range(3))
    with r.active(), OwnModelTutor(scope) as tutor:
        for question in asked:
            assert tutor.grade(question, question.answer).verdict == "correct", question.prompt
            for slip in question.misconceptions:
                assert tutor.grade(question, slip.answer).feedback == slip.feedback


@pytest.mark.parametrize("fit", FITS)
def test_a_prediction_by_hand_agrees_with_predict(r, fit):
    asked = [
        q for q in questions(r, fit, range(10))[1] if "does the model predict when" in q.prompt
    ]
    assert len({question.answer for question in asked}) > 3
    for question in asked:
        pairs = re.findall(r"(\w+) is ([\w.]+)", question.prompt)
        case = ", ".join(f"{name} = {x if x[0].isdigit() else repr(x)}" for name, x in pairs)
        expected = r.value(f'predict(m, data.frame({case}), type = "response")')
        assert [question.key.value] == pytest.approx(expected)


def test_a_networks_node_agrees_with_compute(r):
    fit = "neuralnet::neuralnet(am ~ wt, mtcars, linear.output = FALSE, threshold = 0.3)"
    asked = [q for q in questions(r, fit, range(5))[1] if "The node 1layhid1" in q.prompt]
    assert asked
    for question in asked:
        weight = re.search(r"wt is ([\d.]+)", question.prompt)[1]
        expected = r.value(f"neuralnet::compute(m, data.frame(wt = {weight}))$neurons[[2]][, 2]")
        assert [question.key.value] == pytest.approx(expected, abs=2e-4)


def test_a_network_with_two_outcomes_still_gets_its_own_questions(r):
    fit = "neuralnet::neuralnet(mpg + hp ~ wt, as.data.frame(scale(mtcars)), threshold = 1)"
    assert questions(r, fit, [1])[1][0].answer == "6"


def test_a_piped_quiz_takes_r_answers_and_hands_the_console_back(command, monkeypatch):
    typed = """fit <- glm(survived ~ gender, binomial, titanic)
quiz(fit, n = 2, seed = 1)
R
fit <- "changed"; nobs(m)
q()
skip
coef(fit)[2]
exp(coef(m)["gendermale"])
class(fit)
"""
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), encoding="utf-8")
    )
    status, out, _ = command()
    said = ["[1] 1046", "change in the log-odds", "Correct.", "Score:", '[1] "glm" "lm"']
    assert status == 0
    assert re.search(".*".join(map(re.escape, said)), out, re.DOTALL), out


def test_a_plugin_whose_questions_fail_is_named_and_the_quiz_goes_on(
    install, r, capsys, monkeypatch
):
    install("aaa", "import rlike\n@rlike.hookimpl\ndef rlike_questions(model): return 1 / 0")
    monkeypatch.setattr(sys, "stdin", io.StringIO(""))
    r.run("quiz(lm(mpg ~ wt, mtcars))")
    out = capsys.readouterr().out
    assert "Plugin 'aaa' failed in rlike_questions" in out
    assert "Question 1 of" in out


def test_graded_code_cannot_start_a_quiz(r):
    r.session.restricted = True
    assert "cannot be used here" in r.error("quiz(lm(mpg ~ wt, mtcars))").message
