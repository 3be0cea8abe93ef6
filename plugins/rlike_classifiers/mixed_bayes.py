"""The naivebayes package's `naive_bayes`, which gives each predictor a distribution to suit it."""

from __future__ import annotations

from collections import Counter
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Character,
    Context,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    ModelFrame,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_character,
    as_double,
    as_list,
    box,
    builtin,
    call,
    codes_of,
    levels_of,
    likeliest,
    listed,
    make_frame,
    model_frame,
    print_under,
    warn,
    write,
)
from rlike_classifiers import bayes_display, cases
from rlike_classifiers.naive_bayes import (
    THRESHOLD,
    conditional_table,
    likelihoods,
    moments,
    posterior,
)

R_PACKAGE = "naivebayes"

_TITLE = "Naive Bayes"
_SETTINGS = "prior = NULL, laplace = 0, usekernel = FALSE, usepoisson = FALSE"
_DISTRIBUTIONS = ("Bernoulli", "Categorical", "Poisson", "Gaussian", "KDE")
_TABLES_SHOWN = 5


@builtin(f"naive_bayes(x, y, {_SETTINGS}, ...)", generic=True)
def naive_bayes(
    x: Value,
    y: Vector,
    prior: Double | None,
    laplace: float,
    usekernel: bool,
    usepoisson: bool,
    dots: Dots,
    context: Context,
) -> List:
    """Naive Bayes, as `naiveBayes`, but with a choice of priors and of distributions.

    Numbers follow a normal curve in each class, or with `usekernel = TRUE` a smoothed histogram.
    With `usepoisson = TRUE`, integer columns are counts. `tables` shows what was learnt, and
    `predict` gives classes, or with `type = "prob"` probabilities.

    Example:
        m <- naive_bayes(factor(survived) ~ gender + age, data = titanic, laplace = 1)
        tables(m, "gender")
        get_cond_dist(m)
        predict(m, data.frame(gender = "female", age = 30), type = "prob")
    """
    frame = cases.frame_of_table(x, y, "naive_bayes(): x and y must have the same length")
    code = context.matched_call("naive_bayes.default")
    return _fit(frame, prior, laplace, usekernel, usepoisson, dots, code)


@builtin(f"naive_bayes.formula(formula, data, {_SETTINGS}, subset, na.action = na.pass, ...)")
def naive_bayes_formula(
    formula: Value,
    data: Value | None,
    prior: Double | None,
    laplace: float,
    usekernel: bool,
    usepoisson: bool,
    subset: Promise | None,
    na_action: Value,
    dots: Dots,
    context: Context,
) -> List:
    """Naive Bayes from a formula."""
    frame = model_frame(formula, data, subset=subset, na_action=na_action, drop_unused=False)
    code = context.matched_call("naive_bayes.formula")
    return _fit(frame, prior, laplace, usekernel, usepoisson, dots, code)


def _fit(
    frame: ModelFrame,
    prior: Double | None,
    laplace: float,
    kernel: bool,
    counts: bool,
    smoothing: Dots,
    code: Call,
) -> List:
    y = cases.bayes_classes(frame, laplace)
    levels, learnt = levels_of(y), {}
    for name, x in frame.predictors.items():
        if cases.is_categorical(x):
            learnt[name] = _shares(name, x, y, laplace)
        elif counts and isinstance(x, Integer):
            learnt[name] = _rates(name, as_double(x).data, y, laplace)
        elif kernel:
            learnt[name] = _densities(name, as_double(x).data, y, smoothing)
        else:
            learnt[name] = _normals(name, as_double(x).data, y)
    components = {
        "data": List.named({"x": make_frame(frame.predictors, frame.row_names), "y": y}),
        "levels": Character(levels),
        "laplace": laplace,
        "tables": _collected(learnt),
        "prior": bayes_display.priors(y, prior),
        "usekernel": kernel,
        "usepoisson": counts,
        "call": code,
    }
    return cases.classifier(components, frame, "naive_bayes")


def _following(distribution: str, table: Value) -> Value:
    return table.with_attr("cond_dist", Character([distribution]))


def _distribution(table: Value) -> str:
    return str(as_character(table.attr("cond_dist") or NULL).data[0])


def _collected(learnt: dict[str, Value]) -> Value:
    kinds = Character.named({name: _distribution(table) for name, table in learnt.items()})
    return List.named(learnt).with_attr("cond_dist", kinds).with_class("naive_bayes_tables")


def _shares(name: str, x: Vector, y: Integer, laplace: float) -> Value:
    table = conditional_table(y, x, laplace, ["", name])
    if (table.data == 0).any():
        warn(
            f"naive_bayes(): Feature {name} - zero probabilities are present."
            " Consider Laplace smoothing."
        )
    return _following("Bernoulli" if table.array.shape[1] == 2 else "Categorical", call("t", table))


def _normals(name: str, x: Array, y: Integer) -> Value:
    table = Double.from_array(moments(y, x, ["", name]).array.T)
    labelled = table.with_dimnames(["mean", "sd"], levels_of(y), axes=[name, ""])
    return _following("Gaussian", labelled.with_class("table"))


def _rates(name: str, x: Array, y: Integer, laplace: float) -> Value:
    if (x < 0).any():
        raise RError(f"naive_bayes(): The feature {name} is modelled as a count, but is negative.")
    members = cases.indicators(y) * ~np.isnan(x)
    with np.errstate(invalid="ignore", divide="ignore"):
        rates = (members @ np.nan_to_num(x) + laplace) / members.sum(axis=1)
    table = Double.from_array(rates[None], ["lambda"], levels_of(y))
    return _following("Poisson", table.with_class("table"))


def _densities(name: str, x: Array, y: Integer, smoothing: Dots) -> Value:
    """`smoothing` holds arguments for `density`, such as `adjust` or `bw`."""
    settings = {argument: value for argument, value in smoothing.items() if argument}
    code = Call.of("density", x=Symbol("x"), **settings, **{"na.rm": box(True)})
    curves = {}
    for i, level in enumerate(levels_of(y)):
        own = x[(codes_of(y) == i) & ~np.isnan(x)]
        if len(own) < 2:
            hint = f"{name} has fewer than 2 values in the class '{level}'."
            raise RError("need at least 2 points to select a bandwidth automatically", hint=hint)
        curves[level] = call("with", List.named({"x": Double(own)}), code)
    return _following("KDE", List.named(curves))


@builtin(
    'predict.naive_bayes(object, newdata = NULL, type = c("class", "prob"),'
    f" threshold = {THRESHOLD}, eps = 0, ...)"
)
def predict(
    object_: List,
    newdata: Value | None,
    type_: Literal["class", "prob"],
    threshold: float,
    eps: float,
) -> Value:
    """The likeliest class of each row, or with `type = "prob"` the probability of each class.

    A conditional probability of at most `eps` counts as `threshold`. A missing value is skipped.
    """
    rows, learnt = cases.new_rows(object_, newdata), object_.field("tables", List).items()
    chances = (_likelihoods(table, rows.columns[name], threshold, eps) for name, table in learnt)
    shares = posterior(object_.field("prior", Double), chances, threshold, eps)
    return shares if type_ == "prob" else likeliest(shares)


def _likelihoods(table: Value, column: Vector, threshold: float, eps: float) -> Array:
    distribution = _distribution(table)
    if distribution == "KDE":
        curves = [
            [as_list(curve).field(axis, Double).data for axis in "xy"]
            for curve in as_list(table).tolist()
        ]
        chances = [np.interp(as_double(column).data, x, y) for x, y in curves]
    elif distribution == "Poisson":
        rates = as_double(table).tolist()
        chances = [as_double(call("dpois", column, rate)).data for rate in rates]
    else:
        by_row = as_double(call("t", table))
        plain = by_row.without("class") if distribution == "Gaussian" else by_row
        return likelihoods(plain, column, threshold, eps)
    return np.where(column.is_na(), 1, chances)


@builtin("tables(object, which = NULL)")
def tables(object_: List, which: Vector | None) -> Value:
    """What a `naive_bayes` model learnt about each predictor, or about those in `which`.

    Example:
        tables(naive_bayes(Species ~ ., iris), "Petal.Width")
    """
    learnt = object_.get("tables")
    if not isinstance(learnt, List):
        raise RError("tables(): expects a model fitted by naive_bayes()")
    chosen = learnt if which is None else as_list(call("[", learnt.without("class"), which))
    if any(table is NULL for table in chosen.tolist()):
        hint = f"The predictors are {listed(learnt.names or [])}."
        raise RError("tables(): at least one table is not available", hint=hint)
    return _collected(dict(chosen.items()))


@builtin("get_cond_dist(object)")
def get_cond_dist(object_: List) -> Value:
    """The kind of distribution that a `naive_bayes` model gives each predictor.

    Example:
        get_cond_dist(naive_bayes(Species ~ ., iris))
    """
    return tables(object_, None).attr("cond_dist") or NULL


@builtin("print.naive_bayes_tables(x, ...)")
def print_tables(x: List) -> Invisible:
    """Show each predictor's distribution in each class."""
    dashes = bayes_display.dashes()
    for name, table in x.items():
        if isinstance(table, List):
            for level, curve in table.items():
                print_under(f"{dashes} \n:: {name}::{level} (KDE)\n{dashes} \n", curve)
        else:
            kind = _distribution(table)
            gap = "\n" * (kind == "Poisson")
            print_under(f"{dashes} \n:: {name} ({kind}) \n{dashes} \n{gap}", table)
        write("\n")
    write(dashes)
    return Invisible(x)


@builtin("print.naive_bayes(x, ...)")
def print_model(x: List) -> Invisible:
    """Show the priors and the first few predictors' tables."""
    bayes_display.print_opening(x, _TITLE)
    write(f"{bayes_display.rule()} \nTables: \n\n")
    learnt = list(x.field("tables", List).items())
    print_tables(List.named(dict(learnt[:_TABLES_SHOWN])))
    if (more := len(learnt) - _TABLES_SHOWN) > 0:
        write(f"\n\n# ... and {more} more table{'s' * (more > 1)}\n\n{bayes_display.dashes()}")
    write("\n\n")
    return Invisible(x)


@builtin("summary.naive_bayes(object, ...)")
def summary(object_: List) -> None:
    """Show the size of the problem, the kinds of distribution and the priors."""
    kinds = Counter(map(_distribution, object_.field("tables", List).tolist()))
    listing = [f"    - {name}: {kinds[name]}" for name in _DISTRIBUTIONS if kinds[name]]
    details = ["- Conditional distributions: ", *listing]
    bayes_display.print_summary(object_, _TITLE, kinds.total(), details)


@builtin("`%class%`(lhs, rhs)")
def classify(lhs: Value, rhs: Value) -> Value:
    """Short for `predict(lhs, rhs, type = "class")`.

    Example:
        naive_bayes(Species ~ ., iris) %class% head(iris)
    """
    return call("predict", lhs, rhs, type="class")


@builtin("`%prob%`(lhs, rhs)")
def probabilities(lhs: Value, rhs: Value) -> Value:
    """Short for `predict(lhs, rhs, type = "prob")`.

    Example:
        naive_bayes(Species ~ ., iris) %prob% head(iris)
    """
    return call("predict", lhs, rhs, type="prob")
