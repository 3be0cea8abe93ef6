"""`multinom` and `mlogit`, described for the tools that work with any model."""

from __future__ import annotations

from rlike.plugin.api import (
    Call,
    Example,
    List,
    ModelKind,
    Training,
    Unsupported,
    Vector,
    deparse_line,
    formula_training,
    free_names,
    make_factor,
)
from rlike_choice.mlogit import prediction
from rlike_choice.mlogit.design import Grid, Specification
from rlike_choice.mlogit.fitting import chosen_rows
from rlike_choice.multinom import methods

_TRIPS = """local({
  set.seed(1)
  wide <- data.frame(cost.bus = runif(80), cost.car = runif(80), cost.train = runif(80))
  wide$income <- rnorm(80)
  wide$mode <- c("bus", "car", "train")[apply(runif(240) - wide[1:3], 1, which.max)]
  dfidx::dfidx(wide, shape = "wide", choice = "mode", varying = 1:3)
})"""


def _multinom_training(model: List) -> Training:
    if model.get("lev") is None:
        raise Unsupported("this works on a multinom fitted to a factor, not to a matrix of counts")
    return formula_training(model)._replace(task="classification")


def _mlogit_training(model: List) -> Training:
    formula, long = model.field("formula", Call), model.field("model", List)
    alternatives = Specification.of_model(model).alternatives

    def observe(rows: List) -> Vector:
        marked = Grid.of(rows, alternatives).spread(chosen_rows(rows, formula))
        return make_factor(marked.argmax(axis=0), alternatives)

    predictors = [name for name in dict.fromkeys(free_names(formula.args[1])) if long.get(name)]
    return Training("classification", long, predictors, deparse_line(formula.args[0]), observe)


MULTINOM = ModelKind(
    name="multinom",
    package="nnet",
    r_class="multinom",
    title="multinomial logit",
    examples=[
        Example(
            "classification",
            "multinom(pclass ~ age + gender, data = d, trace = FALSE)",
            "transform(titanic, pclass = factor(pclass))",
        )
    ],
    capabilities={"formula", "predict", "probabilities", "coefficients", "likelihood"},
    predict=methods.probabilities,
    training=_multinom_training,
    tuning={"decay": (0, 0.0001, 0.1)},
)

MLOGIT = ModelKind(
    name="mlogit",
    package="mlogit",
    r_class="mlogit",
    title="conditional logit",
    examples=[
        Example("classification", "mlogit(mode ~ cost | income, data = d)", _TRIPS, case_size=3)
    ],
    capabilities={"predict", "probabilities", "coefficients", "likelihood"},
    predict=prediction.probabilities,
    training=_mlogit_training,
)
