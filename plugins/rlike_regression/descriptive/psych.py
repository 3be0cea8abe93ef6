"""psych's `describe` and `describeBy`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Character,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    as_formula,
    as_list,
    builtin,
    call,
    format_number,
    is_factor,
    make_formula,
    make_frame,
    model_frame,
    number,
    option,
    row_count,
    row_labels,
    write,
)
from rlike_regression.descriptive import moments
from rlike_regression.descriptive.moments import quantile

R_PACKAGE = "psych"


@builtin(
    "describe(x, na.rm = TRUE, interp = FALSE, skew = TRUE, ranges = TRUE, trim = 0.1, type = 3,"
    " check = TRUE, fast = NULL, quant = NULL, IQR = FALSE, omit = FALSE, data = NULL)"
)
def describe(
    x: Vector,
    na_rm: bool,
    skew: bool,
    ranges: bool,
    trim: float,
    type_: int,
    fast: bool | None,
    quant: list[float] | None,
    iqr: bool,
    omit: bool,
) -> List:
    """Each column's count, mean, standard deviation, median, range, skewness and kurtosis.

    Text and factors are numbered by their levels, and marked with a star.

    Example:
    describe(mtcars)
    """
    if not all(0 <= share <= 1 for share in quant or []):
        raise RError("'probs' outside [0,1]")
    wanted = _statistics(ranges, ranges and skew and not fast, skew, trim, type_)
    wanted |= {"IQR": moments.interquartile_range} if iqr else {}
    for share in quant or []:
        wanted[f"Q{format_number(share)}"] = partial(quantile, share=share)
    columns = _columns(x)
    places = [i for i, (name, _) in enumerate(columns) if not (omit and name.endswith("*"))]
    if not places:
        raise RError("there are no columns to describe")
    samples = [columns[i][1] for i in places]
    if len(set(map(len, samples))) > 1:
        raise RError("a column of the table is itself a matrix")
    complete = ~np.isnan(np.column_stack(samples)).any(axis=1)
    samples = [sample[~np.isnan(sample) if na_rm else complete] for sample in samples]
    with np.errstate(all="ignore"):
        cells = {name: Double([f(sample) for sample in samples]) for name, f in wanted.items()}
    labels = Character([columns[i][0] for i in places])
    table = make_frame({"vars": Integer(np.add(places, 1)), **cells}, labels)
    return table.with_class("psych", "Pdescribe", "data.frame")


def _columns(x: Vector) -> list[tuple[str, Array]]:
    if not isinstance(x, List) and not x.is_matrix:
        return [_numbered("X1", x)]
    if not isinstance(x, List) and x.axis_labels(1) is None:
        x = x.with_dimnames(None, [f"X{j + 1}" for j in range(x.array.shape[1])])
    return [_numbered(*column) for column in as_list(call("as.data.frame", x)).items()]


def _numbered(name: str, column: Value) -> tuple[str, Array]:
    if isinstance(column, Character) or (isinstance(column, Integer) and is_factor(column)):
        return f"{name}*", as_double(as_factor(column).bare()).data
    return name, as_double(column).data


def _statistics(
    ranges: bool, robust: bool, shape: bool, trim: float, kind: int
) -> dict[str, Callable[[Array], float]]:
    def trimmed(x: Array) -> float:
        return number(call("mean", Double(x), trim=trim))

    offered: list[tuple[bool, str, Callable[[Array], float]]] = [
        (True, "n", len),
        (True, "mean", moments.mean),
        (True, "sd", moments.standard_deviation),
        (ranges, "median", lambda x: quantile(x, 0.5)),
        (robust, "trimmed", trimmed),
        (robust, "mad", lambda x: number(call("mad", Double(x)))),
        (ranges, "min", lambda x: x.min(initial=np.inf)),
        (ranges, "max", lambda x: x.max(initial=-np.inf)),
        (ranges, "range", lambda x: x.max(initial=-np.inf) - x.min(initial=np.inf)),
        (shape, "skew", lambda x: moments.skewness(x, kind)),
        (shape, "kurtosis", lambda x: moments.kurtosis(x, kind)),
        (True, "se", moments.standard_error),
    ]
    return {name: statistic for is_wanted, name, statistic in offered if is_wanted}


@builtin("print.Pdescribe(x, digits = 2, ...)")
def print_describe(x: List, digits: int) -> Invisible:
    """Show the statistics, rounded."""
    columns = {name: call("round", column, digits) for name, column in x.items()}
    call("print", make_frame(columns, row_labels(x)))
    return Invisible(x)


@builtin("describeBy(x, group, mat = FALSE, ..., data)")
def describe_by(x: Value, group: Value | None, data: Value | None, dots: Dots) -> List:
    """`describe`, for each level of `group`. A formula such as `mpg ~ am` will do for both.

    Example:
        describeBy(mtcars$mpg, mtcars$am)
    """
    label = "group"
    if x.inherits("formula"):
        x, group = (_side(as_formula(x), place, data) for place in (0, -1))
    if isinstance(group, List) and len(group) == 1:
        ((label, group),) = group.items()
    if group is None or isinstance(group, List) or len(group) != row_count(x):
        raise RError("'group' must be one column, with a value for each row")
    parts = as_list(call("split", x if "dim" not in x.attrs else call("data.frame", x), group))
    tables = {level: call("describe", part, dots) for level, part in parts.items()}
    return List.named(tables).with_attr("by", Character([label])).with_class("psych", "describeBy")


def _side(formula: Call, place: int, data: Value | None) -> List:
    """The columns on one side of a formula such as `mpg + wt ~ am`."""
    one_sided = make_formula(None, formula.args[place], formula.attr(".Environment"))
    return make_frame(model_frame(one_sided, data, na_action="na.pass").predictors)


@builtin("print.describeBy(x, digits = 2, ...)")
def print_describe_by(x: List, digits: int) -> Invisible:
    """Show each group's statistics."""
    write("\n Descriptive statistics by group \n")
    label = "".join(as_character(x.attr("by") or NULL).tolist())
    for position, (level, table) in enumerate(x.items()):
        if position:
            write("-" * int(0.75 * option("width", 80)) + " \n")
        write(f"{label}: {level}\n")
        print_describe(as_list(table), digits)
    return Invisible(x)
