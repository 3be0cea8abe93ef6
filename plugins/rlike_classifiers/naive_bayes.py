"""e1071's naive Bayes: a table for each categorical predictor, a normal curve for each number."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Call,
    Character,
    Context,
    Double,
    Integer,
    Invisible,
    List,
    Logical,
    ModelFrame,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_double,
    as_factor,
    builtin,
    call,
    codes_of,
    count_table,
    deparse_line,
    levels_of,
    likeliest,
    listed,
    make_factor,
    model_frame,
    note,
    print_under,
    write,
)
from rlike_classifiers import cases

R_PACKAGE = "e1071"

THRESHOLD = 0.001
"""What `predict` uses by default in place of a probability of zero."""


@builtin("naiveBayes(x, y, laplace = 0, ...)", generic=True)
def naive_bayes(x: Value, y: Promise, laplace: float, context: Context) -> List:
    """Naive Bayes: classify as if the predictors were independent within each class.

    Write `naiveBayes(y ~ a + b, data = d)`. Factors and text get a table of conditional
    probabilities; numbers get a mean and a standard deviation for each class. `laplace = 1` adds
    one to every count, so that none is zero. `predict` gives classes, or with `type = "raw"`
    probabilities, and `show_work` gives the fractions behind them.

    Example:
        m <- naiveBayes(survived ~ gender + factor(pclass), data = titanic)
        m
        predict(m, data.frame(gender = "female", pclass = 3), type = "raw")
    """
    outcome = y.value()
    if not isinstance(outcome, Vector):
        raise RError("'y' must be a vector of classes")
    frame = cases.frame_of_table(x, outcome, "all arguments must have the same length")
    return _fit(frame, laplace, deparse_line(y.expr), context.matched_call("naiveBayes.default"))


@builtin("naiveBayes.formula(formula, data, laplace = 0, ..., subset, na.action = na.pass)")
def naive_bayes_formula(
    formula: Value,
    data: Value | None,
    laplace: float,
    subset: Promise | None,
    na_action: Value,
    context: Context,
) -> List:
    """Naive Bayes from a formula, on a data frame or a table of counts."""
    is_table = data is not None and data.inherits("table")
    if is_table:
        counts = call("as.data.frame", data)
        rows = call("rep", call("seq_along", data), call("as.vector", data))
        data = call("[", counts, rows, call("seq_along", call("dim", data)))
    frame = model_frame(formula, data, subset=subset, na_action=na_action, drop_unused=False)
    if any(len(term) > 1 for term in frame.terms.terms):
        raise RError("naiveBayes cannot handle interaction terms")
    if is_table:
        return _fit(frame, laplace, frame.response_name, context.matched_call("naiveBayes.formula"))
    code = Call.of("naiveBayes.default", x=Symbol("X"), y=Symbol("Y"), laplace=Symbol("laplace"))
    return _fit(frame, laplace, "Y", code)


def _fit(frame: ModelFrame, laplace: float, heading: str, code: Call) -> List:
    y, columns = cases.bayes_classes(frame, laplace), frame.predictors
    text = [name for name, x in columns.items() if isinstance(x, Character)]
    if text and laplace:
        note(
            f"rlike has treated the text in {listed(text)} as factors. With laplace, R would make"
            " probabilities that add up to more than 1. For R to agree, use factor() first."
        )
    tables = {
        name: conditional_table(y, x, laplace, [heading, name])
        if cases.is_categorical(x)
        else moments(y, as_double(x).data, [heading, name])
        for name, x in columns.items()
    }
    components = {
        "apriori": count_table([y], [heading]),
        "tables": List.named(tables),
        "levels": Character(levels_of(y)),
        "isnumeric": Logical.named({n: not cases.is_categorical(x) for n, x in columns.items()}),
        "call": code,
    }
    return cases.classifier(components, frame, "naiveBayes").with_attr("laplace", Double([laplace]))


def categories(column: Vector) -> Integer:
    if isinstance(column, Logical):
        return make_factor(column.data.astype(np.int64), ["FALSE", "TRUE"])
    return as_factor(column)


def conditional_table(y: Integer, x: Vector, laplace: float, axes: list[str]) -> Double:
    table = count_table([y, categories(x)], axes)
    counts = table.array + laplace
    with np.errstate(invalid="ignore"):
        return Double((counts / counts.sum(axis=1, keepdims=True)).ravel("F"), table.attrs)


def moments(y: Integer, x: Array, axes: list[str]) -> Double:
    known, count = ~np.isnan(x) & ~y.is_na(), len(levels_of(y))
    codes, x = codes_of(y)[known], x[known]
    sizes = np.bincount(codes, minlength=count)
    with np.errstate(invalid="ignore", divide="ignore"):
        means = np.bincount(codes, x, count) / sizes
        spreads = np.sqrt(np.bincount(codes, (x - means[codes]) ** 2, count) / (sizes - 1))
    figures = [np.where(sizes > 0, means, NA_REAL), np.where(sizes > 1, spreads, NA_REAL)]
    return Double.from_array(np.column_stack(figures)).with_dimnames(levels_of(y), None, axes=axes)


@builtin("print.naiveBayes(x, ...)")
def print_naive_bayes(x: List) -> Invisible:
    """Show the priors and each predictor's table: for a number, its mean and its sd."""
    print_under("\nNaive Bayes Classifier for Discrete Predictors\n\nCall:\n", x.get("call"))
    print_under("\nA-priori probabilities:\n", call("prop.table", x.get("apriori")))
    write("\nConditional probabilities:\n")
    for table in x.field("tables", List).tolist():
        call("print", table)
        write("\n")
    return Invisible(x)


@builtin(
    'predict.naiveBayes(object, newdata, type = c("class", "raw"),'
    f" threshold = {THRESHOLD}, eps = 0, ...)"
)
def predict_naive_bayes(
    object_: List, newdata: Value, type_: Literal["class", "raw"], threshold: float, eps: float
) -> Value:
    """The likeliest class of each row, or with `type = "raw"` the probability of each class.

    A conditional probability of at most `eps` counts as `threshold`. A missing value is skipped.
    """
    rows, tables = cases.new_rows(object_, newdata), object_.field("tables", List).items()
    chances = (likelihoods(as_double(t), rows.columns[name], threshold, eps) for name, t in tables)
    shares = posterior(object_.field("apriori", Vector), chances, threshold, eps)
    return shares if type_ == "raw" else likeliest(shares)


def posterior(prior: Vector, chances: Iterable[Array], threshold: float, eps: float) -> Double:
    """Bayes' rule. `prior` is named by class, and `chances` has each predictor's likelihoods."""
    weights = as_double(prior).data
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.log(weights)[:, None]
        for likelihood in chances:
            scores = scores + np.log(np.where(likelihood <= eps, threshold, likelihood))
    scores[weights == 0] = -np.inf
    return Double.from_array(cases.shares(scores), None, prior.names_vector)


def likelihoods(table: Double, column: Vector, threshold: float, eps: float) -> Array:
    """The probability or density of each value, with a row for each class. It is 1 for NA."""
    if table.inherits("table"):
        chances = table.array[:, codes_of(categories(column))]
    else:
        means, spreads = table.array[:, :1], table.array[:, 1:]
        spreads = np.where(spreads <= eps, threshold, spreads)
        z = (as_double(column).data - means) / spreads
        chances = np.exp(-z * z / 2) / (spreads * np.sqrt(2 * np.pi))
    return np.where(column.is_na(), 1, chances)
