"""`lm` and `glm`, described for the tools that work with any model."""

from __future__ import annotations

from rlike.plugin.api import (
    Double,
    Example,
    List,
    ModelKind,
    Training,
    Value,
    Vector,
    as_double,
    as_factor,
    call,
    codes_of,
    formula_training,
    is_factor,
    levels_of,
    make_formula,
    model_frame,
)
from rlike_regression.fitting.families import BINOMIAL
from rlike_regression.model import regression

_CARS = "transform(mtcars, cyl = factor(cyl))"


def _predict(model: List, newdata: List) -> Value:
    return call("predict", model, newdata=newdata, type="response")


def _training(model: List) -> Training:
    """A binomial outcome is a class if it has two values, and otherwise a rate."""
    training, fit = formula_training(model)._replace(task="regression"), regression(model)
    if fit.family.variance is not BINOMIAL:
        return training
    y = fit.frame.response
    if not y.dim and fit.outcome.is_binary and len(levels_of(as_factor(y))) == 2:
        return training._replace(task="classification")
    data = training.data.updated({fit.frame.response_name: Double(fit.outcome.y)})
    terms = fit.frame.terms
    outcome = make_formula(terms.response, Double([1]), terms.env)

    def observe(rows: List) -> Double:
        if rows is data:
            return Double(fit.outcome.y)
        return _rate(model_frame(outcome, rows, na_action="na.pass").response)

    return training._replace(data=data, observe=observe)


def _rate(y: Vector) -> Double:
    if is_factor(y):
        return Double(codes_of(y) > 0)
    counts = as_double(y).array
    return Double(counts[:, 0] / counts.sum(axis=1) if y.dim else counts)


LM = ModelKind(
    name="lm",
    package="stats",
    r_class="lm",
    title="linear regression",
    examples=[Example("regression", "lm(mpg ~ wt * cyl + log(hp), data = d)", _CARS)],
    capabilities={"formula", "predict", "coefficients", "likelihood"},
    predict=_predict,
    training=_training,
)

GLM = LM._replace(
    name="glm",
    r_class="glm",
    title="generalised linear model",
    examples=[
        Example("classification", "glm(survived ~ age + gender, binomial, data = d)", "titanic"),
        Example("regression", "glm(carb ~ hp + cyl, poisson, data = d)", _CARS),
    ],
    capabilities={*LM.capabilities, "probabilities"},
)
