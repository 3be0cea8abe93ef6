"""`explain` for the classifiers: how each reaches its verdict, in the model's own numbers."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Double,
    List,
    Logical,
    Value,
    Vector,
    as_double,
    builtin,
    explanation,
    fitted_model,
    influences,
    listed,
    number,
    overview,
    percent,
    performance,
    plain,
    row_count,
)
from rlike_classifiers.discriminant_display import trace_shares

R_PACKAGE = "rlike"

_LOPSIDED = 5


def _around(model: List, *paragraphs: str | None) -> Value:
    fitted = fitted_model(model)
    return explanation(overview(fitted), *paragraphs, performance(fitted), influences(fitted))


def _shares(values: Vector) -> str:
    shares = as_double(values).data / as_double(values).data.sum()
    pairs = zip(values.names or [], shares, strict=True)
    return listed(f"{percent(share)} for {name}" for name, share in pairs)


@builtin("explain.lda(model, ...)", "explain.qda(model, ...)")
def explain_discriminant(model: List) -> Value:
    """Read a discriminant analysis in plain words."""
    prior, is_linear = model.field("prior", Double), model.inherits("lda")
    spread = "one spread for all classes" if is_linear else "each class's own spread"
    rule = (
        f"It measures a row's squared distance to the mean of each class, using {spread};"
        f" class_distances() shows these. The priors are {_shares(prior)}"
    )
    if is_linear and np.allclose(prior.data, prior.data[0]):
        rule += ". Since they are equal, the class with the smallest distance wins."
    else:
        rule += ". The nearest class does not always win: a commoner one gets a head start"
        rule += "." if is_linear else ", and so does a tighter one."
    parting = None
    if is_linear and len(trace := trace_shares(model)) > 1:
        parting = f"The discriminants' shares of the separation are {_shares(trace)}."
    return _around(model, rule, parting)


@builtin("explain.naiveBayes(model, ...)")
def explain_naive_bayes(model: List) -> Value:
    """Read a naive Bayes classifier in plain words."""
    flags = model.field("isnumeric", Logical)
    numeric = [name for name, flag in zip(flags.names or [], flags.tolist(), strict=True) if flag]
    tables = model.field("tables", List).items()
    zeros = [name for name, t in tables if name not in numeric and (as_double(t).data == 0).any()]
    return _around(
        model,
        f"It starts from the priors, {_shares(model.field('apriori', Vector))}, multiplies each by"
        " the chance of every predictor's value in that class, and rescales so that the results"
        ' add up to 1. It is "naive" to multiply, which treats the predictors as independent within'
        " a class. show_work(model, newdata) writes out the fractions.",
        f"It fits a normal curve to {listed(numeric)}. Use factor() on numbers that are only codes."
        if numeric
        else None,
        f"Some value of {listed(zeros)} never occurs in some class, which all but rules that class"
        " out. laplace = 1 softens this."
        if zeros
        else None,
    )


@builtin("explain.exact_bayes(model, ...)")
def explain_exact_bayes(model: List) -> Value:
    """Read an exact Bayes classifier in plain words."""
    sizes = model.field("counts", Vector).array.sum(axis=1)
    fitted = fitted_model(model)
    rule = (
        "It finds the training rows that match a new one on every predictor, and takes the share"
        f" of each class among them. It has seen {row_count(model.field('profiles', List)):,}"
        f" combinations, the rarest in {sizes.min():,} of the rows, and can answer for no other."
    )
    return explanation(overview(fitted), rule, performance(fitted))


@builtin("explain.knn3(model, ...)", "explain.knnreg(model, ...)")
def explain_neighbours(model: List) -> Value:
    """Read a nearest-neighbour model in plain words."""
    x = model.field("learn", List).field("X", Double)
    spreads, labels = x.array.std(axis=0, ddof=1), x.axis_labels(1)
    rule = (
        f"It finds the {number(model.get('k')):.0f} training rows nearest to a new one, and takes"
        f" their {'vote' if model.inherits('knn3') else 'mean'}. A smaller k follows the training"
        " rows more closely, noise included."
    )
    warning = None
    if labels and spreads.max() > _LOPSIDED * spreads.min():
        warning = (
            f"{labels.data[spreads.argmax()]} has a standard deviation of {plain(spreads.max())}"
            f" and {labels.data[spreads.argmin()]} only {plain(spreads.min())}, so the first counts"
            " for far more in the distances. Scale the predictors to give each an equal say."
        )
    return _around(model, rule, warning)
