"""The classifiers, described for the tools that work with any model."""

from __future__ import annotations

from rlike.plugin.api import Example, ModelKind, call
from rlike_classifiers.cases import training
from rlike_classifiers.discriminant import posterior_of
from rlike_classifiers.multinomial import multinomial_training
from rlike_classifiers.neighbour_models import vote_shares

_PASSENGERS = "transform(titanic, survived = factor(survived))"
_NEIGHBOURS = {"k": (5, 7, 9)}


def _classifier(name: str, package: str, title: str, formula: str) -> ModelKind:
    return ModelKind(
        name=name,
        package=package,
        r_class=name,
        title=title,
        examples=[Example("classification", f"{name}({formula}, data = d)", _PASSENGERS)],
        capabilities={"formula", "predict", "probabilities"},
        predict=lambda model, newdata: call("predict", model, newdata, type="raw"),
        training=training,
    )


_MIXED = "survived ~ age + gender"

KINDS = [
    _classifier("lda", "MASS", "linear discriminant analysis", _MIXED)._replace(
        predict=posterior_of
    ),
    _classifier("qda", "MASS", "quadratic discriminant analysis", _MIXED)._replace(
        predict=posterior_of
    ),
    _classifier("naiveBayes", "e1071", "naive Bayes classifier", _MIXED)._replace(
        tuning={"laplace": (0, 0.5, 1)}
    ),
    _classifier("naive_bayes", "naivebayes", "naive Bayes classifier", _MIXED)._replace(
        predict=lambda model, newdata: call("predict", model, newdata, type="prob"),
        tuning={"laplace": (0, 0.5, 1)},
    ),
    _classifier("exact_bayes", "rlike", "exact Bayes classifier", "survived ~ pclass + gender"),
    _classifier("knn3", "caret", "nearest-neighbour classifier", _MIXED)._replace(
        predict=vote_shares, tuning=_NEIGHBOURS
    ),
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
        predict=lambda model, newdata: call("predict", model, newdata, type="prob"),
        training=multinomial_training,
    ),
]
