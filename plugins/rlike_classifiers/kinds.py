"""The classifiers, described for the tools that work with any model."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from rlike.plugin.api import Example, List, ModelKind, Value, call
from rlike_classifiers.cases import training
from rlike_classifiers.discriminant import posterior_of
from rlike_classifiers.multinomial import multinomial_training
from rlike_classifiers.neighbour_models import vote_shares

_PASSENGERS = "transform(titanic, survived = factor(survived))"
_NEIGHBOURS = {"k": (5, 7, 9)}
_SMOOTHING = {"laplace": (0, 0.5, 1)}

Predict = Callable[[List, List], Value]


def _predict_with(type_: str) -> Predict:
    return lambda model, newdata: call("predict", model, newdata, type=type_)


def _classifier(
    name: str,
    package: str,
    title: str,
    predict: Predict,
    tuning: Mapping[str, Sequence[float]] | None = None,
    predictors: str = "age + gender",
) -> ModelKind:
    example = Example("classification", f"{name}(survived ~ {predictors}, data = d)", _PASSENGERS)
    return ModelKind(
        name=name,
        package=package,
        r_class=name,
        title=title,
        examples=[example],
        capabilities={"formula", "predict", "probabilities"},
        predict=predict,
        training=training,
        tuning=tuning or {},
    )


KINDS = [
    _classifier("lda", "MASS", "linear discriminant analysis", posterior_of),
    _classifier("qda", "MASS", "quadratic discriminant analysis", posterior_of),
    _classifier("naiveBayes", "e1071", "naive Bayes classifier", _predict_with("raw"), _SMOOTHING),
    _classifier(
        "naive_bayes", "naivebayes", "naive Bayes classifier", _predict_with("prob"), _SMOOTHING
    ),
    _classifier(
        "exact_bayes",
        "rlike",
        "exact Bayes classifier",
        _predict_with("raw"),
        predictors="pclass + gender",
    ),
    _classifier("knn3", "caret", "nearest-neighbour classifier", vote_shares, _NEIGHBOURS),
    ModelKind(
        name="knnreg",
        package="caret",
        r_class="knnreg",
        title="nearest-neighbour regression",
        examples=[Example("regression", "knnreg(mpg ~ wt + qsec, data = d)", "mtcars")],
        capabilities={"formula", "predict"},
        predict=lambda model, newdata: call("predict", model, newdata),
        training=training,
        tuning=_NEIGHBOURS,
    ),
    ModelKind(
        name="multinomial_naive_bayes",
        package="naivebayes",
        r_class="multinomial_naive_bayes",
        title="multinomial naive Bayes classifier",
        examples=[
            Example(
                "classification",
                "multinomial_naive_bayes(d[c('gear', 'carb')], d$.class)",
                "transform(mtcars, .class = factor(am))",
            )
        ],
        capabilities={"predict", "probabilities"},
        predict=_predict_with("prob"),
        training=multinomial_training,
    ),
]
