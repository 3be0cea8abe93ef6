"""Cross-tabulating by formula, and adding margins to a table."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rlike.library.base.arrays.matrices import axis_numbers
from rlike.library.base.arrays.tables import (
    as_cross_table,
    axis_names,
    count_table,
    counted_factor,
    table_shape,
)
from rlike.library.base.by_group import group_sums
from rlike.library.base.crossing import cell_codes
from rlike.library.base.frames.making import to_frame
from rlike.runtime import Context, as_function, builtin, call, write_lines
from rlike.values import (
    Array,
    Call,
    Character,
    Double,
    Integer,
    List,
    Numeric,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_double,
    class_of,
    is_factor,
    row_count,
)
from rlike.values.combining import combine
from rlike.values.deparse import deparse_line
from rlike.values.factors import drop_unused_levels
from rlike.values.language import is_call_to

_Statistics = list[tuple[str, Value]]
"""The functions for one margin, each with its label."""


@builtin(
    "xtabs(formula = ~., data, subset, sparse = FALSE, na.action, na.rm = FALSE, addNA = FALSE,"
    " exclude, drop.unused.levels = FALSE)"
)
def xtabs(
    formula: Value,
    data: Value | None,
    subset: Promise | None,
    na_action: Value | None,
    na_rm: bool,
    add_na: bool,
    exclude: Vector | None,
    drop_unused_levels_: bool,
    context: Context,
) -> Vector:
    """Count the rows in each combination, `~ a + b`, or total a column, `sales ~ a + b`."""
    from rlike.modeling import model_frame

    if not context.supplied("formula") and data is None:
        raise RError("must supply either 'formula' or 'data'")
    if isinstance(formula, List):  # a data frame's first column is totalled by the others
        formula, data = call("formula", formula), formula
    if data and "dim" in data.attrs:
        data = to_frame(data)
    frame = model_frame(
        formula, data, subset=subset, na_action=na_action or "na.pass", drop_unused=False
    )
    if any(len(term) > 1 for term in frame.terms.terms):
        raise RError("interactions are not allowed", hint="Join the variables with +.")
    by = dict(list(frame.columns.items())[frame.terms.response is not None :])
    if not by:
        raise RError("nothing to tabulate")
    if any(len(x) != row_count(x) for x in by.values()):
        raise RError("all arguments must have the same length")
    use_na = "ifany" if add_na else "no"
    factors = [counted_factor(x, None if is_factor(x) else exclude, use_na) for x in by.values()]
    if drop_unused_levels_:
        factors = list(map(drop_unused_levels, factors))
    if frame.terms.response is None:
        table = count_table(factors, list(by))
    else:
        table = _totals(frame.response, factors, list(by), na_rm)
    return table.with_class("xtabs", "table").with_attr("call", context.matched_call())


def _totals(amounts: Vector, factors: Sequence[Vector], names: list[str], na_rm: bool) -> Vector:
    if is_factor(amounts):
        raise RError("‘sum’ not meaningful for factors")
    if not isinstance(amounts, Numeric):
        hint = "To count rows, leave the left side empty: ~ a + b."
        raise RError(f"invalid 'type' ({amounts.type_name}) of argument", hint=hint)
    cells, size = cell_codes(factors), math.prod(table_shape(factors))
    if not amounts.is_matrix:
        return as_cross_table(group_sums(amounts, cells, size, na_rm), factors, names)
    layers = [group_sums(amounts.like(column), cells, size, na_rm) for column in amounts.array.T]
    labels = amounts.axis_labels(1) or Character([f"V{j + 1}" for j in range(len(layers))])
    last_axis = Integer([], {"levels": labels})
    return as_cross_table(combine(layers), [*factors, last_axis], [*names, ""])


def _statistics(value: Value, expr: Value, name: str = "") -> _Statistics:
    """A function, or a list of them. One without a name is labelled as it was written."""
    if not isinstance(value, List):
        return [(name or deparse_line(expr), value)]
    return [(own or deparse_line(code), item) for own, item, code in _written_items(value, expr)]


def _written_items(items: List, expr: Value) -> list[tuple[str, Value, Value]]:
    spelled_out = isinstance(expr, Call) and is_call_to(expr, "list", "c")
    codes = expr.args if isinstance(expr, Call) and spelled_out else ()
    return [
        (name, item, codes[i] if len(codes) == len(items) else Symbol("Margin"))
        for i, (name, item) in enumerate(items.items())
    ]


def _margin_statistics(fun: Promise | None, margins: int) -> list[_Statistics]:
    if fun is None:
        return [[("Sum", Character(["sum"]))]] * margins
    value = fun.value()
    if not isinstance(value, List):
        return [_statistics(value, fun.expr)] * margins
    each = [_statistics(item, code, name) for name, item, code in _written_items(value, fun.expr)]
    if len(each) not in (1, margins):
        raise RError(
            f"length of FUN, {len(each)},\n does not match the length of the margins, {margins}"
        )
    return each * (margins // len(each))


@builtin("addmargins(A, margin, FUN, quiet = FALSE)")
def add_margins(
    a: Value, margin: Vector | None, fun: Promise | None, quiet: bool, context: Context
) -> Vector:
    """Add totals, or another statistic, to the edges of a table."""
    if not isinstance(a, Vector) or a.dim is None:
        raise RError("'A' must be an array or table")
    axes = axis_numbers(a, margin) if margin else list(range(len(a.dim)))
    if not set(axes) <= set(range(len(a.dim))):
        raise RError("subscript out of bounds", hint=f"The margins run from 1 to {len(a.dim)}.")
    cells = as_double(a).array
    labels = [(a.axis_labels(k) or Character([""] * n)).tolist() for k, n in enumerate(a.dim)]
    for axis, statistics in zip(axes, _margin_statistics(fun, len(axes)), strict=True):
        edges = [_along(cells, axis, as_function(f, context.env)) for _, f in statistics]
        cells = np.concatenate([cells, *edges], axis)
        labels[axis] += [label for label, _ in statistics]
    if fun and not quiet and len(axes) > 1:
        order = [f"{i}: {axis_names(a)[axis]}" for i, axis in enumerate(axes, start=1)]
        write_lines(["Margins computed over dimensions", "in the following order:", *order])
    result = Double.from_array(cells).with_dimnames(*labels, axes=a.dimnames and a.dimnames.names)
    return result.with_class("table", *class_of(result)) if a.inherits("table") else result


def _along(cells: Array, axis: int, fun: Value) -> Array:
    lines = np.moveaxis(cells, axis, -1)
    results = np.empty(lines.shape[:-1])
    for place in np.ndindex(results.shape):
        result = as_double(call(fun, Double(lines[place].copy())))
        if len(result) != 1:
            raise RError("each function in 'FUN' must give one number")
        results[place] = result.data[0]
    return np.expand_dims(results, axis)
